import { Scanner } from "../scanner.ts";
import type { Arg } from "../value.ts";
import type { Call } from "./call.ts";
import { type Programs, reads } from "./spec.ts";

type Verdict = "prints" | "redirects" | "executes" | "unreadable";

const STRING = /"(?:[^"\\\n]|\\[^\n])*"/y;
// Awks disagree on whether a slash inside brackets ends the pattern.
const PATTERN = /\/(?:[^/\\[\n]|\\[^\n]|\[\^?\]?(?:\[:\w+:\]|\\[^\n]|[^\]/\\\n])*\])*\//y;
const BRACKETED_SLASH = /\/(?:[\w .^$*+?()|-]|\\[^\n]|\[\^?[\w /.-]+\])*\/(?=[ \t]*[,){;\n]|$)/y;
// They also disagree on whether a continuation can join two halves of a name.
const TOKEN =
  /[ \t]+|(?<!\w)\\\n|\\\n(?!\w)|#[^\n]*|[A-Za-z_]\w*|[\d.]+(?:[eE]\d+)?(?![\w.])|\|\||&&|\+\+|--|[^\w."/\\]/y;
const BEFORE_PATTERN = /^([-+*/%^<>=!~,;:?({}[\n]|\|\||&&|print|printf|return|else|do)$/;
const BEFORE_DIVISION = /^([\w.]+|[)\]"])$/;
/** After these, awks disagree on what a slash starts. */
const AMBIGUOUS = /^(length|getline|case|in|exit|\+\+|--|\$|condition\))$/;
const CONTINUES_LINE = /^([,{?:]|\|\||&&)$/;
const STANDARD_STREAM = /[> \t]*"\/dev\/(stderr|stdout|null)"(?=[ \t]*($|[;}\n]))/y;

/** Splits a program into tokens, with `"` for every string and pattern. Undefined when that cannot be done for sure. */
function tokenize(program: string): string[] | undefined {
  const tokens: string[] = [];
  const parentheses: string[] = [];
  const scanner = new Scanner(program);
  while (!scanner.done) {
    const previous = tokens.at(-1) ?? "\n";
    let token: string | undefined;
    if (program[scanner.at] === '"') token = scanner.take(STRING) && '"';
    else if (program[scanner.at] !== "/") token = scanner.take(TOKEN);
    else if (BEFORE_PATTERN.test(previous)) token = (scanner.take(PATTERN) ?? scanner.take(BRACKETED_SLASH)) && '"';
    else if (BEFORE_DIVISION.test(previous) && !AMBIGUOUS.test(previous)) token = scanner.take(/\//y);
    if (token === undefined) return undefined;

    if (token === "(") parentheses.push(previous);
    if (token === ")" && /^(if|while|for)$/.test(parentheses.pop() ?? "")) token = "condition)";
    if (token === ">" && scanner.take(STANDARD_STREAM)) continue;
    if (!/^([ \t#]|\\\n)/.test(token) && !(token === "\n" && CONTINUES_LINE.test(previous))) tokens.push(token);
  }
  return tokens;
}

function verdictOf(program: string): Verdict {
  const tokens = tokenize(program);
  if (!tokens) return "unreadable";
  // gawk opens a network connection for a file whose name starts with /inet.
  let verdict: Verdict = program.includes("/inet") ? "executes" : "prints";
  let printing = false;
  let depth = 0;
  for (const token of tokens) {
    if (token === "system" || token === "|" || token === "@") verdict = "executes";
    else if (token === "print" || token === "printf") [printing, depth] = [true, 0];
    else if (token === "(") depth++;
    else if (token === ")") depth--;
    else if (token === ">" && printing && depth <= 0) return "redirects";
    else if (/^[;}\n]$/.test(token) && depth <= 0) printing = false;
  }
  return verdict;
}

function judgeProgramText(call: Call, program: Arg): void {
  const verdict = program.exact ? verdictOf(program.text) : "unreadable";
  if (verdict === "redirects") call.report("write", "redirects print to a file", program.span);
  if (verdict === "executes") call.report("run", "can run a command from this program", program.span);
  if (verdict === "unreadable") call.report("run", "is given a program that is not proven to only print", program.span);
}

// The awk of macOS skips an option that it does not know, and would take the value of --assign for the program.
export const AWK: Programs = {
  "awk gawk mawk nawk": {
    ...reads("--posix --traditional --re-interval --csv --sandbox", "-F -v", {
      "-f -e -E -i -l --file --source --exec --include --load": "run",
      "-d -o -p --dump-variables --pretty-print --profile": "change",
    }),
    syntax: { optionsFirst: true },
    ignoresEnvironment: true,
    judge(call) {
      const [program] = call.operands;
      if (call.has("-i --include") && program?.text === "inplace")
        call.report("write", "-i inplace edits files in place");
      else if (program && !call.has("-f --file")) judgeProgramText(call, program);
    },
    examples: { "gawk -i inplace 1 f": "write", "awk '{ \"date\" | getline d }' f": "run" },
  },
};
