import { Scanner } from "../scanner.ts";
import { type Arg, exactly, is } from "../value.ts";
import type { Call } from "./call.ts";
import { type Programs, reads } from "./spec.ts";

/** What a script does besides printing. */
interface ScriptEffects {
  files: string[];
  executes: boolean;
}

const SEPARATORS = /[\s;]*/y;
const LINE_ADDRESS = /\d+(~\d+)?|[+~]\d+|\$/y;
const ADDRESS_OPENER = /\/|\\[!-Z^-~]/y;
const REPLACING_COMMAND = /[sy][!-Z^-~]/y;
const PLAIN_COMMAND = /[{}]|[=dDFgGhHnNpPxz]|[lqQ] *\d*/y;
const LABEL_COMMAND = /[:btT][ \t]*[\w.-]*(?=[ \t]*($|[;\n}]))/y;
const TEXT_COMMAND = /[aic](?:[^\\\n]|\\[\s\S])*|[#rR][^\n]*/y;
const BRACKET = /\[\^?\]?(?:\[:\w+:\]|\[(?![:.=])|[^[\]\n])*\]/y;

/** Undefined for a script that is wrong, or that GNU and BSD sed could read differently. */
function readScript(text: string): ScriptEffects | undefined {
  const effects: ScriptEffects = { files: [], executes: false };
  const script = new Scanner(text);
  for (script.take(SEPARATORS); !script.done; script.take(SEPARATORS)) {
    if (!skipAddress(script) || (script.take(/ *, */y) && !skipAddress(script))) return undefined;
    script.take(/[ \t!]*/y);
    if (!readCommand(script, effects)) return undefined;
  }
  return effects;
}

function skipAddress(script: Scanner): boolean {
  const delimiter = script.take(LINE_ADDRESS) ? undefined : script.take(ADDRESS_OPENER)?.at(-1);
  return !delimiter || (skipDelimited(script, delimiter, BRACKET) && script.take(/[IM]*/y) !== undefined);
}

function readCommand(script: Scanner, effects: ScriptEffects): boolean {
  if (script.take(PLAIN_COMMAND) || script.take(LABEL_COMMAND) || script.take(TEXT_COMMAND)) return true;
  const [letter, delimiter] = script.take(REPLACING_COMMAND) ?? "";
  if (delimiter) {
    const closed =
      skipDelimited(script, delimiter, letter === "s" ? BRACKET : undefined) && skipDelimited(script, delimiter);
    if (!closed) return false;
    if (script.take(/[\dgpiImMe \t]*/y)?.includes("e")) effects.executes = true;
    if (script.sees(/$|[;\n}#]/y)) return true;
  }
  const command = script.take(/[ewW][^\n]*/y);
  if (command?.startsWith("e")) effects.executes = true;
  else if (command) effects.files.push(command.slice(1).trimStart());
  return command !== undefined;
}

/** Moves past the closing delimiter. In a pattern, a `bracket` expression may hold the delimiter. */
function skipDelimited(script: Scanner, delimiter: string, bracket?: RegExp): boolean {
  while (!script.skip(delimiter)) {
    if (!script.take(bracket && script.sees(/\[/y) ? bracket : /\\[\s\S]|[^\n]/y)) return false;
  }
  return true;
}

function judgeScripts(call: Call, scripts: readonly Arg[]): void {
  const read = scripts
    .filter(({ lineRange, many }) => many || !lineRange)
    .map((script) => ({ script, effects: script.exact ? readScript(script.text) : undefined }));
  const unread = read.find(({ effects }) => !effects)?.script;
  if (unread) {
    const why = unread.exact ? "is not proven to only print" : "is only known when the command runs";
    call.report("run", `is given a script that ${why}`, unread.span);
  }
  const executing = read.find(({ effects }) => effects?.executes)?.script;
  if (executing) call.report("run", "runs a program with its e command", executing.span);
  const files = read.flatMap(({ effects }) => effects?.files ?? []).map(exactly);
  call.writesTo(files, "writes a file with its w command", read.find(({ effects }) => effects?.files[0])?.script.span);
}

function judgeSed(call: Call): void {
  const expressions = call.all("-e --expression");
  const [inPlace] = call.all("-i -I --in-place");
  // BSD's `-i ''` gives the backup suffix as a word of its own.
  const operands = inPlace && is(call.operands[0], "") ? call.operands.slice(1) : call.operands;
  const [first] = operands;
  // BSD sed stops at the first operand, so that is its script even when -e follows.
  const leads = first && !(expressions[0] && expressions[0].span.start < first.span.start) && !call.has("-f --file");
  judgeScripts(call, [...call.values("-e --expression"), ...(leads ? [first] : [])]);
  if (inPlace) {
    const files = inPlace.value ? [] : operands.slice(expressions.length > 0 ? 0 : 1);
    call.changes(files, `${inPlace.name} edits files in place`, inPlace.span);
  }
}

export const SED: Programs = {
  "sed gsed": {
    ...reads(
      `-n -E -r -s -u -z --quiet --silent --regexp-extended --separate --unbuffered --null-data --posix --debug
       --sandbox`,
      "-e --expression",
      { "-i -I --in-place": "optional", "-f --file": "run" },
    ),
    ignoresEnvironment: true,
    // A range that starts with a negative number is no option that sed has.
    standIns: (arg) => (arg.lineRange ? [{ ...arg, dashless: true }] : undefined),
    judge: judgeSed,
    examples: { "sed -n '1,20p;/w out/{s/e/w/gp}' f": "read", "sed -ni 1p f": "write", "sed 's/a/b/e' f": "run" },
  },
};
