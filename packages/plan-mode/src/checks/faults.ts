// Why a command cannot work as a check. What cannot be read or is not known gets the benefit of the doubt.
import { tmpdir } from "node:os";
import { posix } from "node:path";
import type { Command } from "@pi-plan/shell/internal";
import { isTestFile } from "./test-files.ts";

const shell = () => import("@pi-plan/shell/internal");
const oneOf = (names: string) => new RegExp(`^(?:${names.replaceAll(" ", "|")})$`);

/** Their failure is not what a check is about. */
const INCIDENTAL = oneOf(
  " cd export set source \\. trap echo printf cat true : exit sleep mkdir rm cp touch kill wait",
);
const DISPLAYS = oneOf("tail head tee cat");
/** They succeed whatever they are given. */
const FILTERS = oneOf("tail head tee cat sed awk sort uniq wc cut tr nl column less more true");
const LAUNCHERS =
  "npm pnpm yarn bunx? npx deno node uv poetry bundle python[\\d.]* cargo go dotnet make just mvnw? gradlew?";

// These match a call's words, less its launcher and any `run` or `exec`.
const TESTS =
  /^(?:\w\S* )?(?:(?:py|vi|unit|c)?tests?|jest|mocha|rspec|tox|tsc|mypy|\w*lint|\w*check|clippy|vet|build|verify)(?:[: ]|$)/;
const ENDLESS = [
  /^(?:dev|start|serve|watch|preview|storybook|vite|(?:\S*\/)?server\.\w+)(?::\S+)?(?: -(?!- ).*)?$|^\S+:watch\b/,
  /^(?:nodemon|uvicorn|gunicorn|http\.server|http-server|watch)(?: |$)|^\S+ (?:runserver|watch)(?: |$)/,
  /^(?:vite|next|nuxt|astro|webpack|ng|rails|flask|hugo|mkdocs|cypress) (?:dev|start|serve|server|s|preview|run$(?<=flask run)|open)(?: |$)/,
  / --(?:watch|watchAll|looponfail)(?:=true)?(?: |$)|^(?:tsc|vitest|mocha)\b.* -w(?: |$)/,
  /^(?:tail|journalctl|(?:docker|kubectl)\b.* logs)\b.* (?:-[fF]|--follow)\b|^adb\b.* logcat(?!.* -[dtc]\b)/,
  /^docker[ -]compose\b.* up(?!.* (?:-d|--detach|--wait|--abort-on-container-exit|--exit-code-from)\b)/,
];
/** What the classifier takes for any other run of the project's code. */
const WRITES =
  /^(?:\S+:)?(?:fix|deploy|publish|release|migrate)$|\bmigrations add |^\S+ (?:db:)?(?:migrate|makemigrations)(?! status| .*--check| --check)\b|^(?:jest|vitest|pytest|test)\b.* (?:-u|--update\w*|--snapshot-update)(?: |$)/;

/** The program and its arguments, without what only wraps it. */
function callOf({ words }: Command): string[] {
  const at = words.findIndex((word) => !/^(?:env|time|timeout|nice|exec|\w+=.*|-.*|\d+[smh]?)$/s.test(word));
  return at < 0 ? [] : words.slice(at).map((word, index) => (index > 0 ? word : word.replace(/.*\//, "")));
}
const programOf = (command: Command) => callOf(command)[0] ?? "";
const everyIn = (list: readonly Command[]): Command[] => list.flatMap((each) => [each, ...everyIn(each.body)]);

/** `pnpm --filter web run test -u` is "test -u". */
function taskOf(command: Command): string {
  const call = callOf(command).join(" ");
  if (!oneOf(LAUNCHERS).test(programOf(command))) return call;
  return call.replace(/^\S+ (?:(?:--filter|--prefix|--cwd|-[CF]) \S+ |(?:run|exec|python3?|-[mrsy]|--silent) )*/, "");
}

function runsTests(command: Command): boolean {
  const [program = "", script = ""] = callOf(command);
  if (command.words.some((word) => /^--(?:help|version|list\w*|collect-only)$/.test(word))) return false;
  if (/^(?:node|python3?|bash|sh)$/.test(program) && (script === "--test" || isTestFile(script))) return true;
  const task = taskOf(command).split(" ", oneOf(LAUNCHERS).test(program) && program !== "node" ? 2 : 1);
  return program !== "test" && (isTestFile(program) || TESTS.test(task.join(" ")));
}

const matters = (command: Command): boolean =>
  command.keyword === "[[" || !INCIDENTAL.test(programOf(command)) || command.body.some(matters);
const givesUp = ({ words: [name, status] }: Command) => name === "false" || (name === "exit" && status !== "0");

/** Cuts a list after each command whose operator is not one of `joins`. */
function split(list: readonly Command[], joins: RegExp): Command[][] {
  const ends = list.flatMap(({ operator }, at) => (joins.test(operator) && at < list.length - 1 ? [] : [at + 1]));
  return ends.map((end, at) => list.slice(ends[at - 1], end));
}
const PIPE = /^\|&?$/;

function pipeHides(stages: readonly Command[]): boolean {
  const [last, ...earlier] = stages.toReversed();
  if (!last || stages[0]?.negated) return false;
  const onlyShows = FILTERS.test(programOf(last)) && !last.words.some((word) => /\bexit\b/.test(word));
  // A search of a program's output is the author's own test. A search of a test run's output replaces its verdict.
  return onlyShows ? earlier.some(matters) : everyIn(earlier).some(runsTests);
}

/** `options` are the shell's so far. In a loop even the last status is lost, to the next round. */
function hides(list: readonly Command[], options: readonly string[] = [], isLoop = false): boolean {
  const statements = split(list, /^(?:&&|\|[|&]?)$/);
  const set = [...options];
  return statements.some((chain, at) => {
    const [{ words, operator }] = chain as [Command];
    if (words[0] === "set" && !PIPE.test(operator)) set.push(...words);
    const next = statements[at + 1]?.[0];
    if (!set.includes("pipefail") && split(chain, PIPE).some(pipeHides)) return true;
    if (chain.some((command) => hidesInside(command, set))) return true;
    if (!chain.some(matters) || everyIn(chain).some(givesUp)) return false;
    if (chain.at(-1)?.operator === "&") return !next;
    const orElse = chain.findIndex(({ operator }) => operator === "||") + 1;
    if (orElse > 0 && (everyIn(chain).some(runsTests) || !chain.slice(orElse).some(matters))) return true;
    // `set -e` overlooks a failure before `&&`.
    const stops =
      set.some((flag) => /^-[a-z]*e|^errexit$/.test(flag)) &&
      !chain.some((each) => each.operator === "&&" && matters(each));
    const isKept = next?.text.includes("$?") && !/^(?:echo|printf)$/.test(programOf(next));
    return (isLoop || next !== undefined) && !stops && !isKept;
  });
}

function hidesInside(command: Command, set: readonly string[]): boolean {
  const { keyword, body, words } = command;
  if (!keyword) return hides(body, words);
  if (keyword === "(" || keyword === "{" || keyword === "for") return hides(body, set, keyword === "for");
  // `if`, `case` and `while` use up the status of their conditions.
  if (everyIn(body).some(givesUp)) return false;
  const [condition, ...branches] = body;
  return keyword === "if" ? !!condition && (runsTests(condition) || !branches.some(matters)) : body.some(runsTests);
}

/** The scripts that a check runs with no argument and no pipe. They give its verdict, so they are part of it. */
export async function scriptsOf(command: string): Promise<string[]> {
  const list = await (await shell()).readCommands(command);
  return list.flatMap(({ words, operator }) => {
    const [script, ...rest] = /^(?:(?:ba|z)?sh|node|tsx|python3?|ruby)$/.test(words[0] ?? "") ? words.slice(1) : words;
    return script && /[./]/.test(script) && rest.length === 0 && !PIPE.test(operator) ? posix.normalize(script) : [];
  });
}

/** Whether the command can exit with 0 although a test in it failed. */
export const hidesExitCode = async (command: string): Promise<boolean> =>
  hides(await (await shell()).readCommands(command));

/** The command less what only shows its output: `| tail`, `| head`, `| cat`, and at its end `| tee` and `; echo`. */
export async function withoutDisplay(command: string): Promise<string> {
  const cuts = (list: readonly Command[], isEnd: boolean): [from: number, to: number][] => {
    const [last, previous] = list.toReversed();
    if (!last) return [];
    const rest = list.slice(0, -1);
    const program = programOf(last);
    const isDisplay = PIPE.test(previous?.operator ?? "")
      ? DISPLAYS.test(program) && (isEnd || (program !== "tee" && !/>(?!&\d)/.test(last.text)))
      : isEnd && /^;?$/.test(previous?.operator ?? "&") && /^(?:echo|printf)$/.test(program) && rest.some(matters);
    if (previous && isDisplay) return [[previous.span.end, last.span.end], ...cuts(rest, isEnd)];
    return [
      ...(last.keyword === "(" ? cuts(last.body, isEnd) : []),
      ...cuts(split(list, PIPE).slice(0, -1).flat(), false),
    ];
  };
  const found = cuts(await (await shell()).readCommands(command), true);
  return found.reduce((text, [from, to]) => text.slice(0, from) + text.slice(to), command);
}

const endless = (list: readonly Command[]): Command[] =>
  list
    .filter(
      ({ operator, words }) => operator !== "&" && !words.some((word) => /^(?:timeout|--help|--version)$/.test(word)),
    )
    .flatMap((each) => (ENDLESS.some((form) => form.test(taskOf(each))) ? [each] : endless(each.body)));

/** One sentence, with the fix, if the command hides its exit code, does not end, or is known to write. */
export async function faultOf(command: string): Promise<string | undefined> {
  const { classify, readCommands } = await shell();
  const list = await readCommands(command);
  const [waits] = endless(list);
  if (waits)
    return `\`${waits.text}\` does not end by itself: use a command that does, or make this a test for a person.`;
  if (hides(list)) {
    return "It can exit with 0 when a command in it fails: drop any filter or `|| …`, and join commands with `&&`.";
  }
  const { findings } = await classify(command, { variables: { TMPDIR: tmpdir() } });
  const isTemporary = (path: string) => [tmpdir(), "/tmp"].some((folder) => path.startsWith(`${folder}/`));
  const written = findings
    .filter(({ effect, reach }) => effect === "write" && reach !== "process" && reach !== "loopback")
    .map(({ span, targets, near }) => ({ text: command.slice(span.start, span.end), paths: targets ?? near }))
    // A path in a variable is usually from mktemp.
    .find(({ text, paths }) => !text.includes("$") && !paths?.every(isTemporary));
  const writer = written ?? everyIn(list).find((each) => WRITES.test(taskOf(each)));
  return (
    writer &&
    `\`${writer.text}\` changes things: do that in the step, and check the result with a command that does not.`
  );
}
