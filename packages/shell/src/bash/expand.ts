import { MAX_COMMAND_LENGTH } from "../limits.ts";
import { PIPE } from "../paths.ts";
import { type Site, unproven } from "../site.ts";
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
import type { Part, Statement, Word } from "./ast.ts";
import { outputOf } from "./output.ts";
import { assign, type ShellState } from "./state.ts";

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
