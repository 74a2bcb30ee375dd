import { MAX_COMMAND_LENGTH } from "../limits.ts";
import { type Input, PIPE, type Site, unproven } from "../site.ts";
import {
  type Arg,
  COUNT,
  concat,
  EMPTY,
  either,
  exactly,
  INTEGER,
  is,
  startingWith,
  TOKEN,
  toArg,
  UNKNOWN,
  type Value,
} from "../value.ts";
import { bare, type Part, type Pipeline, type Redirect, type Statement, type Word } from "./ast.ts";
import { assign, type Scope, type ShellState } from "./scope.ts";

/** Expands a word where bash neither splits nor globs it, and judges the commands inside it. */
export function expandString(state: ShellState, { parts }: Word): Value {
  const value = joinValues(valuesOf(state, parts));
  return /:~/.test(skeleton(parts)) ? { ...UNKNOWN, dashless: value.dashless } : value;
}

/** Expands a command's words. One that comes to nothing is dropped, as bash drops it. */
export function expandArgs(state: ShellState, words: readonly Word[]): Arg[] {
  return words.map((word) => expandArg(state, word)).filter((arg) => arg !== undefined);
}

function expandArg(state: ShellState, { parts, span }: Word): Arg | undefined {
  const [first] = parts;
  if (parts.length === 1 && first?.kind === "text" && (first.quoted || !/[~*?[{]/.test(first.text))) {
    return toArg(exactly(first.text), span);
  }
  const values = valuesOf(state, parts);
  const value = joinValues(values);
  const shape = skeleton(parts);
  if (hasBraces(shape)) return toArg(expandBraces(state, { parts, span }, value), span, true);

  const splits = (part: Part, index: number) => isList(part) || (isSplit(part) && !values[index]?.solid);
  if (parts.some(splits)) return toArg(wordsOf(value), span, true);
  if (/[*?]/.test(shape) || /^[^[]*\[.*\]/s.test(shape)) return toArg(matchesOf(value), span, true);
  if (/^\w+=(.*:)?~/s.test(shape)) return toArg(before(/~/, value), span);
  if (!parts.every(isSplit)) return toArg(value, span);
  return is(value, "") ? undefined : toArg(value, span, value.text === "");
}

const isSplit = (part: Part) => (part.kind === "parameter" || part.kind === "output") && !part.quoted;
const isList = (part: Part) => part.kind === "parameter" && part.list;

/** The unquoted text of a word, with a stand-in for everything else. */
const skeleton = (parts: readonly Part[]) =>
  parts.map((part) => (part.kind === "text" && !part.quoted ? part.text : "_")).join("");

/** All that is known of a value up to the first character that the shell replaces. */
function before(special: RegExp, { text }: Value): Value {
  const index = text.search(special);
  return startingWith(index < 0 ? text : text.slice(0, index));
}

/** What holds of each word that a value is split into. */
const wordsOf = ({ tame, numeric, lineRange }: Value): Value => (tame ? { ...TOKEN, numeric, lineRange } : UNKNOWN);

/** What holds of each path that a pattern matches. */
function matchesOf(pattern: Value): Value {
  const isName = pattern.exact && !pattern.text.includes("/");
  return { ...before(/[*?[]/, pattern), extension: (isName && /\.(\w+)$/.exec(pattern.text)?.[1]) || "" };
}

function hasBraces(shape: string): boolean {
  const open = shape.indexOf("{");
  return open >= 0 && /,|\.\./.test(shape.slice(open, Math.max(open, shape.lastIndexOf("}"))));
}

function expandBraces(state: ShellState, { parts, span }: Word, value: Value): Value {
  const shape = skeleton(parts);
  // Braces go first, so they can assemble an expansion: from a bare dollar, or from the backtick within {Z..a}.
  if (/\$|[A-Z]\.\.[a-z]|[a-z]\.\.[A-Z]/.test(shape) || state.dialect !== "bash") {
    unproven(state.site, span, "these braces could expand into anything");
  }
  if (parts.some((part) => part.kind !== "text")) return UNKNOWN;
  if (/^\{\d+\.\.\d+(\.\.\d+)?\}$/.test(shape)) return COUNT;
  const known = before(/[{*?[]/, value);
  return { ...known, dashless: known.dashless || (value.exact && !/(^|[{,}])[-*?[]|\.\.-/.test(value.text)) };
}

function joinValues(values: readonly Value[]): Value {
  return values.reduce((left, right) => concat(left, left.text.length > MAX_COMMAND_LENGTH ? UNKNOWN : right), EMPTY);
}

function valuesOf(state: ShellState, parts: readonly Part[]): Value[] {
  return parts.map((part, index) => {
    if (index > 0 || part.kind !== "text" || part.quoted || !part.text.startsWith("~")) return partValue(state, part);
    if (!part.text.startsWith("~/") && (part.text !== "~" || parts.length > 1)) return { ...UNKNOWN, dashless: true };
    return concat(state.scope.get("HOME"), exactly(part.text.slice(1)));
  });
}

function partValue(state: ShellState, part: Part): Value {
  switch (part.kind) {
    case "text":
      return exactly(part.text);
    case "parameter":
      return parameterValue(state, part);
    case "output":
      return substitutedValue(state, part.body);
    case "pipe":
      state.substitute(part.body, state);
      return exactly(PIPE);
    case "arithmetic":
      return evaluate(state, part.expression);
    case "encoded":
      return UNKNOWN;
    default:
      return part satisfies never;
  }
}

/** `mktemp` prints the path that it makes, for which its template stands. */
function substitutedValue(state: ShellState, body: Statement): Value {
  let made: string | undefined;
  const report: Site["report"] = (finding) => {
    if (finding.effect === "write" && finding.command?.[0] === "mktemp") made = finding.targets?.[0];
    state.site.report(finding);
  };
  state.substitute(body, body.kind === "simple" ? { ...state, site: { ...state.site, report } } : state);
  return made?.startsWith("/") ? exactly(made) : outputOf(body, state.scope);
}

function parameterValue(state: ShellState, { name, operator, operand }: Part & { kind: "parameter" }): Value {
  const value = state.scope.get(name);
  if (operator === "") return value;
  state.line.mayFail = true;
  let fallback = UNKNOWN;
  state.scope.perhaps(() => {
    fallback = joinValues(valuesOf(state, operand));
  });
  if (operator === "length") return COUNT;
  if (operator === ":-" && value.exact && value.text !== "") return value;
  if (operator === "%" && value.exact && is(fallback, "/")) return exactly(value.text.replace(/\/$/, ""));
  // Quotes and backslashes in the operand follow rules of their own, so its text is not relied on.
  if (operator === ":-") return { ...either(value, fallback), text: "", exact: false };
  return operator.startsWith("%") ? { ...UNKNOWN, dashless: value.dashless, solid: value.solid } : UNKNOWN;
}

/** Bash evaluates a variable's text as more arithmetic, and a subscript in that text can run a command. */
function evaluate(state: ShellState, { parts, span }: Word): Value {
  state.line.mayFail = true;
  const text = parts.map((part) => (part.kind === "text" ? part.text : " 0 ")).join("");
  const [initializer = "", initialized] = /^\s*([A-Za-z_]\w*)\s*=(?!=)/.exec(text) ?? [];
  const names = text.slice(initializer.length).match(/\b[A-Za-z_]\w*/g) ?? [];
  const expanded = parts.filter((part) => part.kind !== "text").map((part) => partValue(state, part));
  if (![...expanded, ...names.map((name) => state.scope.get(name))].every((value) => value.numeric)) {
    unproven(state.site, span, "arithmetic on a value that may not be a number can run a command");
  }
  if (/=|\+\+|--/.test(text)) for (const name of names) assign(state, name, INTEGER, span);
  if (initialized) assign(state, initialized, INTEGER, span);
  return expanded.length > 0 ? INTEGER : sum(state, text);
}

/** Works out `start + 20`, so that a range of lines for sed is exact. */
function sum({ scope }: ShellState, text: string): Value {
  const [, left = "", sign, right = ""] = /^ *(\w+) *([-+]) *(\w+) *$/.exec(text) ?? [];
  const terms = [left, right].map((term) => (/^\d/.test(term) ? exactly(term) : scope.get(term)));
  // A leading zero means octal.
  if (!terms.every((term) => term.exact && /^(0|[1-9]\d{0,8})$/.test(term.text))) return INTEGER;
  const [a = 0, b = 0] = terms.map((term) => Number(term.text));
  return exactly(String(sign === "+" ? a + b : a - b));
}

/** How far back from xargs a pipeline is followed, which keeps a long one linear. */
const MAX_STAGES = 4;

const TOKENS: Value = { ...TOKEN, solid: false };
/** Told from other tokens by identity. */
const HASHES: Value = { ...TOKENS };
/** BSD wc pads its count with blanks, and seq prints several. */
const COUNTS: Value = { ...COUNT, solid: false };
/** BSD grep may print "Binary file … matches" instead, which sed rejects but arithmetic would evaluate. */
const LINE_NUMBERS: Value = { ...UNKNOWN, dashless: true, lineRange: true };

const OPERAND = String.raw`[^-\s]\S*`;
const PATHS = `( --( ${OPERAND})*)?`;
const REVISIONS = String.raw`( ${OPERAND}| -n ?\d+| -\d+| -[SG]\S+| --(max-count|max-parents|grep|author|since|until|diff-filter)=\S+| --(all|reverse|no-merges|first-parent|fork-point))*`;
const GH_FILTERS = `( (-[LR] |--(repo|limit|head|branch|workflow|state) )?${OPERAND})*`;
const GH_ID = String.raw`(\.(jobs)?\[\d*\])?\.(number|databaseId|headRefOid|nameWithOwner)`;

const SOME_LINES = /^(head|tail) -(n ?)?\d+$/;
const MATCHING = String.raw`( -[EFiw]+| -m ?\d+)*`;
const NUMBERING_GREP = new RegExp(`^grep${MATCHING} -[EFiw]*n[EFiw]*${MATCHING}( ${OPERAND}){1,2}$`);
const FIRST_FIELD = /^cut (-d ?: -f ?1|-f ?1 -d ?:)$/;
const FIND_TEST = String.raw`-(i?name|i?path|type|m(ax|in)depth|newer|mtime|mmin|size) \S+|-(a|o|not|prune)`;
const FINDS_PATHS = new RegExp(`^find( (${OPERAND}|${FIND_TEST}))* -print0$`);

/** Commands whose output cannot be taken for an option, by their words. */
const OUTPUTS: readonly (readonly [RegExp, Value])[] = [
  [/^(wc -[lcwm]|seq( \d+){1,3})$/, COUNTS],
  [/^(nproc|date \+%s|id -[ug])$/, COUNT],
  [new RegExp(`^grep -[iEFv]*c[iEFv]*( ${OPERAND}){1,2}$`), COUNT],
  [new RegExp(`^git rev-list --count ${OPERAND}$`), COUNT],
  [new RegExp(`^git (merge-base|rev-list)${REVISIONS}${PATHS}$`), HASHES],
  [new RegExp(`^git log${REVISIONS} --(format=|pretty=(format:)?)%[hH]${REVISIONS}${PATHS}$`), HASHES],
  // The short name of a branch could start with a dash; the full one cannot.
  [new RegExp(String.raw`^git for-each-ref --format=%\((refname|objectname)\)( ${OPERAND})*$`), TOKENS],
  // rev-parse echoes what it takes for a path, so its operand must be one word.
  [/^git rev-parse( --short| --verify| --abbrev-ref)* [\w@][\w@{}^~./-]*$/, TOKENS],
  [/^git (branch --show-current|rev-parse --show-toplevel|describe( --tags| --abbrev=0| --always)*)$/, TOKEN],
  [/^(go env GO(PATH|ROOT|MODCACHE)|go list -m -f \{\{\.Dir\}\} \w\S*|npm (root|prefix)( -g)?)$/, TOKEN],
  [new RegExp(`^gh (pr|issue|run|repo) (view|list)${GH_FILTERS} --json \\w+ (-q|--jq) ${GH_ID}$`), TOKENS],
  [/^(whoami|date \+%[YF](-?%[mdHMS])*)$/, TOKEN],
];

/** What is known about the text that `$(body)` stands for. */
function outputOf(body: Statement, scope: Scope): Value {
  if (body.kind === "moved" || body.kind === "optional") return outputOf(body.body, scope);
  if (commandLine(body, scope) === "pwd") return scope.get("PWD");
  const stages = body.kind === "pipeline" ? body.stages.slice(body.pipesErrors ? -1 : 0) : [body];
  return printedBy(flowOf(stages, scope));
}

/** What is known about the items that a pipeline feeds to its stage at `index`, if that is xargs. */
export function inputOf({ stages, pipesErrors }: Pipeline, index: number, scope: Scope): Input | undefined {
  const stage = stages[index];
  const name = stage?.kind === "simple" && !readsElsewhere(stage) ? stage.words[0] : undefined;
  if (pipesErrors || !name || bare(name) !== "xargs") return undefined;
  const flow = flowOf(stages.slice(Math.max(0, index - MAX_STAGES), index), scope);
  if (FINDS_PATHS.test(flow.at(-1) ?? "")) return { item: { ...UNKNOWN, dashless: true }, nullTerminated: true };
  // xargs removes quotes, which the name of a ref may hold.
  return printedBy(flow) === HASHES ? { item: TOKEN, nullTerminated: false } : undefined;
}

/** The last commands of a pipeline, each of which reads what the one before it prints. */
const flowOf = (stages: readonly Statement[], scope: Scope) =>
  stages.slice(Math.max(0, stages.findLastIndex(readsElsewhere))).map((stage) => commandLine(stage, scope));

function printedBy(flow: readonly string[]): Value {
  const [last = "", before = ""] = flow.filter((line) => !SOME_LINES.test(line)).reverse();
  if (FIRST_FIELD.test(last) && NUMBERING_GREP.test(before)) return LINE_NUMBERS;
  return OUTPUTS.find(([pattern]) => pattern.test(last))?.[1] ?? UNKNOWN;
}

/** Empty unless the statement is one command that prints only its own output. */
function commandLine(statement: Statement, scope: Scope): string {
  if (statement.kind !== "simple" || !statement.redirects.every((each) => leavesOutputAlone(each, scope))) return "";
  return statement.words.map((word) => spelling(word, scope)).join(" ");
}

const readsElsewhere = (stage: Statement) =>
  stage.kind === "simple" &&
  stage.redirects.some(({ operator, descriptor }) => operator[0] === "<" || descriptor === 0);

const leavesOutputAlone = ({ operator, target }: Redirect, scope: Scope) =>
  operator === "<" || operator === "<<<" || (operator === ">" && spelling(target, scope) === "/dev/null");

/** Blanks and unknown text become `?`. A word that may be an option, or several words, becomes a line break. */
function spelling({ parts }: Word, scope: Scope): string {
  const spell = (part: Part) => {
    if (part.kind === "text")
      return part.quoted || !/[*?[,]|\{.*\.\./.test(part.text) ? part.text.replace(/\s/g, "?") : "\n";
    return part.kind === "parameter" && part.quoted && !part.operator && scope.get(part.name).text.match(/^[^-]/)
      ? "?"
      : "\n";
  };
  return parts.map(spell).join("");
}
