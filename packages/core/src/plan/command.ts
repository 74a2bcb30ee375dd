// What a command line's own words say about its use as a check. This is no safety proof: the user sees each check
// before approval. It keeps a command that a plan merely mentions from being run.
import { pathIn } from "./path-shape.ts";

/**
 * - `none`: not a command, or one with a blank to fill in.
 * - `unfit`: it writes, does not end, reaches a service, or succeeds whatever the work.
 * - `unknown`: any other program or task. `script`: the project's own code, or a look at its files.
 * - `check`: it calls itself a test, a lint, a build or the like.
 */
export const FITNESS = { none: 0, unfit: 1, unknown: 2, script: 3, check: 4 } as const;
export type Fitness = (typeof FITNESS)[keyof typeof FITNESS];

/** A longer line is not looked into. */
const MAX_LENGTH = 2000;

const oneOf = (words: string) => new RegExp(`^(?:${words.trim().split(/\s+/).join("|")})$`);

const CHECKER_NAMES = `
  (?:c|py|vi)test eslint pylint shellcheck rspec jest mocha ava bats tox nox phpunit phpstan tsc tsgo mypy pyright flake8 rubocop`;
/** Programs that check when they are given no arguments. */
export const CHECKERS = oneOf(CHECKER_NAMES);
const CHECKS = oneOf(`${CHECKER_NAMES}
  (?:go|unit|nex|doc)?tests? test[A-Z]\\w* (?:type|spell|static)?checks? coverage \\w*lint verify validate build compile
  assemble vet clippy analy[sz]e gate e2e smoke spec xcodebuild`);
const CHANGES = oneOf(`
  i ci install\\w* uninstall add remove rm delete drop get sync upgrade tidy link init new create setup bootstrap scaffold
  gen generate codegen regen\\w* (?:make)?migrat\\w+ seed backfill import export reset restore clean prune purge
  fmt format black isort gofmt prettier commit push publish release deploy apply destroy bump version tag pack login send
  dev start serve\\w* runserver preview up down stop restart daemon worker storybook studio repl shell console bench\\w*`);
/** These outweigh a check beside them: `lint:fix`, `test --watch`. */
const NEVER = oneOf(
  "fix write watch\\w* update\\w* bless autogenerate ui open interactive headed looponfail pdb help deploy publish prod",
);
const ONLY_LOOKS = /^--(?:check|verify-no-changes|list-different|noEmit|exit-code)$/;

/** The arguments of these programs are data, and say nothing of what they do. */
const READERS = oneOf("test \\[\\[? [ef]?grep rg diff cmp ls cat stat jq true false");
const UNFIT_PROGRAMS = oneOf(`
  sudo su rm rmdir mv cp ln mkdir touch chmod chown dd truncate tee patch tar unzip rsync sed xargs eval kill pkill killall
  curl wget https? ssh scp gh aws gcloud az kubectl helm docker docker-compose podman psql mysql sqlite3 redis-cli systemctl
  apt apt-get brew pip3? watch nohup top less more vim? nano code open xdg-open tail uvicorn gunicorn nodemon jupyter`);
/** They neither help nor harm a line: `cd app && …`, `… && echo ok`. */
const NEUTRAL = oneOf("cd export set source \\. echo printf sleep pwd head wc sort uniq cut tr find which");
const INTERPRETERS = oneOf("node tsx python[\\d.]* ruby php sh bash zsh pwsh");
/** These run what their operands name. Any other program tells what it does in its first. */
const LAUNCHERS = oneOf("npm pnpm yarn bun npx bunx deno uvx? poetry pdm hatch bundle composer cargo go mise nx");
const PROGRAM = /^(?:[a-z_.~/][\w./~@+\\-]*(?<!^\/\/.*)|\[\[?|[A-Z][a-z]+-[A-Z]\w+|Rscript)$/;
/** Each operand is a target, so `make test install` installs. */
const TAKES_TARGETS = oneOf("make just task rake mvnw? gradlew? turbo");
const TAKES_A_VALUE =
  /^(?:--(?:filter|workspace|cwd|prefix|dir|directory|project|package|with|extra|group)|-[CFwp]|workspace)$/;
const PREFIX = /^(?:[!({]\s*|\w+=\S*\s+|(?:time|env|timeout \S+)\s+)*/;

const NOT_A_COMMAND =
  /^[A-Z]{3,} |^https?:|^[\w.]+(?:\(|:\s|\s*={2,}|\s=\s|=\S*$)|^[a-z]*[A-Z]\w*$|^(?:[-<{@#"'*\d]|\[\S|\/[\w:-]*(?:\s|$))/;
const PLACEHOLDER =
  /<\p{L}[^<>]*(?<!\s)>|\{\{|(?<![$@^])\{[\w-]+\}|(?:^|\s)\.{3}(?:\s|$)|…|\bpath\/to\/|\bYOUR_|\s\[[a-z][\w -]*\](?:\s|$)/u;

export const unwrap = (lines: string): string =>
  lines
    .split("\n")
    .map((line) => line.trim())
    .join(" ");

const withoutQuotes = (line: string) => line.replace(/'[^']*'|"(?:[^"\\]|\\.)*"/g, "''");

/** Whether a line of a script needs the lines around it: a loop, a here-document, an open quote. */
export const isFragment = (line: string): boolean =>
  /^(?:(?:if|for|while|until|case)\s(?!.*\b(?:fi|done|esac)$))|<<(?!<)|[{(]$|['"]/.test(
    withoutQuotes(line).replaceAll("''", ""),
  );

/** A search exits with 0 when it finds something, so a plan that wants nothing found expects it to fail. */
export const isSearch = (line: string): boolean =>
  /(?:^|&& ?|\| ?)(?:git |[ef])?(?:grep|rg)\s[^|&]*$/.test(withoutQuotes(line));

export function fitnessOf(line: string): Fitness {
  if (line.length > MAX_LENGTH) return FITNESS.unfit;
  const bare = withoutQuotes(line);
  const isFile =
    !/\s|^\.\/|\.(?:sh|ps1)$|(?:^|\/)(?:bin|scripts)\//.test(line) && (/[/*]/.test(line) || pathIn(line, true));
  if (line === "" || isFile || NOT_A_COMMAND.test(line) || PLACEHOLDER.test(bare)) return FITNESS.none;
  const quiet = bare.replace(/[\d&]?>+ ?(?:&\d|\/dev\/null)/g, "");
  // A redirection, a background job, a hidden status, or a value that only the writer's shell had.
  if (/>|(?<!&)&(?!&)|\|\| *(?:true|:|echo)|\$\{?(?!PWD|HOME|PATH)[A-Z]/.test(quiet)) return FITNESS.unfit;
  // Source code, or an address at which something must already be serving.
  if (/[\w.][({]|\s\((?!cd )|\) \w|https?:\/\/|localhost/.test(quiet)) return FITNESS.unfit;
  const commands = quiet.split(/&&|\|\|?|;|\$\(|`/).map((part) => part.trim().replace(PREFIX, "").replace(/\)+$/, ""));
  const parts = commands.flatMap((command) => fitnessOfWords(command.split(/\s+/)) ?? []);
  const worst = Math.min(...parts, parts.length > 0 ? FITNESS.check : FITNESS.unfit) as Fitness;
  return worst === FITNESS.script && parts.includes(FITNESS.check) ? FITNESS.check : worst;
}

/** Undefined for a neutral command. Otherwise the first word that tells decides: `npm test -- reset` resets nothing. */
function fitnessOfWords([path = "", ...rest]: readonly string[]): Fitness | undefined {
  const program = path.replace(/.*\//, "");
  const flags = rest.filter((word) => word.startsWith("-"));
  const onlyLooks = flags.some((flag) => ONLY_LOOKS.test(flag));
  if (UNFIT_PROGRAMS.test(program) || flags.some((flag) => /^-(?:delete|exec)/.test(flag))) return FITNESS.unfit;
  if (path === "" || NEUTRAL.test(path)) return undefined;
  // A sentence, or a program's output.
  if (!PROGRAM.test(path) || rest[0] === "=") return FITNESS.unfit;
  if (READERS.test(path) || (program === "git" && rest[0] === "grep")) {
    return rest.length > flags.length || /^(?:true|false)$/.test(path) ? FITNESS.script : FITNESS.unfit;
  }
  if (program === "git")
    return rest[0] === "diff" && (onlyLooks || flags.includes("--quiet")) ? FITNESS.check : FITNESS.unfit;
  const isSwitchedOn = (flag: string) =>
    !flag.endsWith("=false") &&
    flag
      .replace(/=.*/, "")
      .split("-")
      .some((word) => NEVER.test(word));
  if (flags.some(isSwitchedOn) || /(?:test|jest|tsc|build)\S* (?:.* )?-[uw]$/.test([program, ...rest].join(" ")))
    return FITNESS.unfit;

  const operands = rest.filter((word, at) => !word.startsWith("-") && !TAKES_A_VALUE.test(rest[at - 1] ?? ""));
  if (/^(?:cargo|go|dotnet|swift|flutter|flask|make)$/.test(program) && operands[0] === "run") return FITNESS.unfit;
  const launches = [LAUNCHERS, INTERPRETERS, TAKES_TARGETS].some((programs) => programs.test(program));
  const told = [path, ...operands.slice(0, launches ? 4 : 1)].flatMap((word) => toldBy(word, onlyLooks) ?? []);
  const targets = TAKES_TARGETS.test(program) ? operands.filter((word) => word !== "clean") : [];
  if (targets.some((word) => toldBy(word, onlyLooks) === FITNESS.unfit)) return FITNESS.unfit;
  if (targets.length > 0 && told.includes(FITNESS.check)) return FITNESS.check;
  // `vitest watch`, `playwright test update`
  if (told[0] === FITNESS.check && operands.some((word) => /^(?:watch|dev)$/.test(word))) return FITNESS.unfit;
  if (told[0] !== undefined || onlyLooks) return told[0] ?? FITNESS.check;
  // A program's entry point usually serves or waits for input.
  if (/\b(?:main|index|app)\.\w+$/.test(operands.at(-1) ?? "")) return FITNESS.unfit;
  if (!INTERPRETERS.test(program)) return /^\.\/.*\.(?:sh|ps1|py)$/.test(path) ? FITNESS.script : FITNESS.unknown;
  return rest.length > 0 ? FITNESS.script : FITNESS.unfit;
}

function toldBy(word: string, onlyLooks: boolean): Fitness | undefined {
  const parts = word.replace(/.*\//, "").split(/[:_.@-]/);
  const has = (words: RegExp) => parts.some((part) => words.test(part));
  // In `db:test:reset` the check's word only says which database; in `test:server` it leads.
  const leads = CHECKS.test(parts[0] ?? "") || /[:_.-](?:check|test|spec)(?:\.\w+)?$/.test(word);
  if (has(NEVER) || (has(CHANGES) && !leads && !onlyLooks)) return FITNESS.unfit;
  return has(CHECKS) ? FITNESS.check : undefined;
}
