// What a command's words suggest that it does. This proves nothing: it keeps the set-up and the servers that a plan
// lists beside its checks from being taken for checks, and the user sees each check before approval.
import { pathIn } from "./paths.ts";

/** From the worst. An `action` writes, serves or needs a service. A `script` is the project's own, or looks at its files. */
const KINDS = ["action", "unknown", "test", "script"] as const;
export type Kind = (typeof KINDS)[number];

const oneOf = (words: string) => new RegExp(`^(?:${words.trim().split(/\s+/).join("|")})$`);
const RUNNERS =
  "(?:c|py|vi)test (?:es|py)lint shellcheck rspec jest mocha ava bats [tn]ox phpunit tsc mypy pyright rubocop";
const TESTS = oneOf(`${RUNNERS} (?:go|unit|nex|doc)?tests? test[A-Z]\\w* \\w*checks? coverage \\w*lint verify validate
  build compile assemble vet clippy analy[sz]e gate e2e smoke spec xcodebuild flake8 phpstan`);
const ACTIONS = oneOf(`i ci install\\w* uninstall add remove rm delete drop get sync upgrade tidy link init new create
  setup bootstrap scaffold \\w*gen (?:re)?generate (?:make)?migrat\\w+ seed backfill import export reset restore clean prune
  purge fmt format black isort gofmt prettier commit push publish release deploy apply destroy bump version tag pack login
  send dev start serve\\w* runserver preview up down stop restart daemon worker storybook studio repl shell console
  bench\\w* logs? logcat main index app`);
/** In an option or a task's name these outweigh a test beside them: `lint:fix`, `test --watch`. */
const NEVER = oneOf(`fix write watch\\w* update\\w* bless autogenerate ui open interactive headed looponfail pdb
  deploy publish prod install reset`);
const ACTING_PROGRAMS = oneOf(`sudo su rm rmdir mv cp ln mkdir touch chmod chown dd truncate patch tar unzip rsync sed
  xargs eval p?kill killall curl wget https? ssh scp git gh aws gcloud az kubectl helm docker podman adb psql
  mysql sqlite3 redis systemctl apt brew pip3? watch nohup top less more vim? nano code xdg open
  gunicorn uvicorn nodemon jupyter find`);
const NEUTRAL = /^(?:cd|export|set|source|\.|echo|printf|sleep|pwd|head|tail|tee|wc|sort|uniq|cut|tr|which)(?: |$)|^$/;
const LOOKS = /^(?:(?:test|\[\[?|(?:git |[ef])?grep|rg|diff|cmp|ls|cat|stat|jq) (?:-\S+ )*[^-]|true$|false$)/;
const NOT_A_COMMAND =
  /^[A-Z]{3,} |^https?:|^[\w.]+(?:\(|:\s|\s*={2,}|=\S*$)|^\S+ = |^[a-z]*[A-Z]\w*$|^(?:[-<{@#"'*\d]|\[\S|\/[\w:-]*(?:\s|$))/;
const PLACEHOLDER =
  /<\p{L}[^<>]*(?<!\s)>|\{\{|(?<![$@^])\{[\w-]+\}|(?:^|\s)\.{3}(?:\s|$)|…|\bpath\/to\/|\bYOUR_|\s\[[a-z][\w -]*\](?:\s|$)/u;
/** A redirection, a background job, a value that only the writer's shell had, source code, or a server's address. */
const NEEDS_MORE = />|(?<!&)&(?!&)|\$\{?(?!PWD|HOME|PATH)[A-Z]|[\w.][({]|\s\((?!cd )|https?:\/\/|localhost/;

const PROGRAM = /^(?:[a-z_.~/][\w./~@+\\-]*|[A-Z][a-z]+-[A-Z]\w+|Rscript)(?: |$)/;
const RUNS_ON =
  /^(?:cargo|go|dotnet|swift|flutter|flask|make) run\b|(?:test|jest|tsc|build)\S* (?:.* )?-[uw]$| --help$|^(?:node|python3?|[ef]?grep(?: -\S+)*)$/;
const SCRIPT = /^(?:node|tsx|python[\d.]*|ruby|php|(?:ba|z|pw)?sh) |^\.\/\S*\.(?:sh|ps1|py)\b/;
const SAYS_NOTHING = / (?:--(?:filter|workspace|cwd|prefix|project|package|with)|-[CFp]) \S+| clean(?= \w)| -- .*/g;
const SEARCH = /(?:^|&& ?|\| ?)(?:git |[ef])?(?:grep|rg)\s(?:[^|&]|>&)*(?:\| ?(?:head|tail|cat)\b[^|&]*)?$/;

export const RUNNER = oneOf(RUNNERS);
export const withoutQuotes = (line: string): string => line.slice(0, 2000).replace(/'[^']*'|"(?:[^"\\]|\\.)*"/g, "''");
export const isSearch = (line: string): boolean => SEARCH.test(withoutQuotes(line));

/** Undefined for a name, a path, or a command with a blank to fill in. */
export function kindOf(line: string): Kind | undefined {
  const bare = withoutQuotes(line).replace(/[\d&]?>+ ?(?:&\d|\/dev\/null)/g, "");
  const mayRun = /\s|^\.\/|\.(?:sh|ps1)$|(?:^|\/)(?:bin|scripts)\//.test(line);
  if (!mayRun && (/[/*]|^$/.test(line) || pathIn(line, true))) return undefined;
  if (NOT_A_COMMAND.test(line) || PLACEHOLDER.test(bare)) return undefined;
  if (NEEDS_MORE.test(bare) || line.length > 2000) return "action";
  const kinds = bare
    .split(/&&|\|\|?|;|\$\(|`/)
    .map((call) => call.trim().replace(/^(?:[!({]\s*|\w+=\S*\s+|(?:time|env|timeout \S+)\s+)+|\)+$/g, ""))
    .flatMap((call) => (NEUTRAL.test(call) ? [] : kindOfCall(call)));
  return KINDS.find((kind) => kinds.includes(kind)) ?? "action";
}

function kindOfCall(call: string): Kind {
  if (LOOKS.test(call) || /^git diff .*--(?:check|quiet|exit-code)/.test(call)) return "script";
  const names: string[] = call.replace(SAYS_NOTHING, "").match(/(?<!\S)[^\s-]\S*/g) ?? [];
  const partsOf = (words: string[]) => words.flatMap((word) => word.replace(/.*\//, "").split(/[:_.@=-]/));
  const options = call.match(/ --[\w-]+(?![\w-]|=false)/g) ?? [];
  if (!PROGRAM.test(call) || ACTING_PROGRAMS.test(partsOf(names)[0] ?? "") || RUNS_ON.test(call)) return "action";
  const tasks = names.filter((name) => !/[./]/.test(name));
  if (partsOf([...tasks, ...options]).some((part) => NEVER.test(part))) return "action";
  if (/(?:[:-]check|--verify-no-changes|--list-different)(?: |$)/.test(call)) return "test";
  // The first word that tells decides: `test:server` tests, and `seed_test_data.py` seeds.
  const telling = partsOf(names.slice(0, 5)).find((part) => TESTS.test(part) || ACTIONS.test(part));
  if (telling) return TESTS.test(telling) ? "test" : "action";
  return SCRIPT.test(call) ? "script" : "unknown";
}
