import type { Span } from "./types.ts";

/** What is known about a string before the command runs. */
export interface Value {
  /** The whole string when `exact`, otherwise a prefix of it. */
  readonly text: string;
  readonly exact: boolean;
  /** It does not start with a dash, so no program takes it for an option. */
  readonly dashless: boolean;
  /** It holds no blank and no wildcard, so leaving it unquoted changes nothing. */
  readonly solid: boolean;
  /** Left unquoted, it gives no word that starts with a dash or holds a wildcard. */
  readonly tame: boolean;
  /** It is an integer, so arithmetic on it evaluates nothing else. */
  readonly numeric: boolean;
  /** It holds only line numbers and what sed needs to print them, as in `10,+5p`. */
  readonly lineRange: boolean;
  /** When not empty, it is a file name with no slash that ends in this extension, as the matches of `*.md` are. */
  readonly extension: string;
}

/** One word of a program call, after expansion. */
export interface Arg extends Value {
  /** It stands for any number of arguments, each of which fits the value. */
  readonly many: boolean;
  readonly span: Span;
}

export const UNKNOWN: Value = {
  text: "",
  exact: false,
  dashless: false,
  solid: false,
  tame: false,
  numeric: false,
  lineRange: false,
  extension: "",
};
const FACTS = Object.keys(UNKNOWN) as (keyof Value)[];

export const INTEGER: Value = { ...UNKNOWN, solid: true, numeric: true, lineRange: true };
export const COUNT: Value = { ...INTEGER, dashless: true, tame: true };
/** A hash or the name of a git ref. It may be empty. */
export const TOKEN: Value = { ...UNKNOWN, dashless: true, solid: true, tame: true };
export const ABSOLUTE_PATH: Value = { ...TOKEN, text: "/" };

export function exactly(text: string): Value {
  const dashless = !text.startsWith("-");
  const solid = !/[\s*?[]/.test(text);
  const tame = dashless && (solid || !/\s-|[*?[]/.test(text));
  const lineRange = /^[\d,+$;=dpq ]*$/.test(text);
  return { text, exact: true, dashless, solid, tame, numeric: /^-?\d+$/.test(text), lineRange, extension: "" };
}

export const EMPTY = exactly("");

export const startingWith = (text: string): Value => ({ ...UNKNOWN, text, dashless: /^[^-]/.test(text) });

export function toArg(value: Value, span: Span, many = false): Arg {
  const { text, exact, dashless, solid, tame, numeric, lineRange, extension } = value;
  return { text, exact, dashless, solid, tame, numeric, lineRange, extension, many, span };
}

/** What is left of an argument after its first `length` known characters. */
export function rest(arg: Arg, length: number): Arg {
  const text = arg.text.slice(length);
  return toArg(arg.exact ? exactly(text) : startingWith(text), arg.span, arg.many);
}

export const is = (value: Value | undefined, text: string) => value?.exact === true && value.text === text;

export const mayBe = (value: Value, text: string) =>
  value.exact ? value.text === text : text.startsWith(value.text) && !(value.dashless && text.startsWith("-"));

export function concat(left: Value, right: Value): Value {
  if (is(left, "")) return right;
  if (is(right, "")) return left;
  return {
    text: left.exact ? left.text + right.text : left.text,
    exact: left.exact && right.exact,
    dashless: left.dashless && (left.text !== "" || right.dashless),
    solid: left.solid && right.solid,
    tame: left.tame && (right.tame || (left.solid && left.text !== "" && right.solid)),
    numeric: false,
    lineRange: left.lineRange && right.lineRange,
    extension: "",
  };
}

/** What holds of both. It returns `a` itself when `a` already covers `b`. */
export function either(a: Value, b: Value): Value {
  let shared = 0;
  while (shared < a.text.length && a.text[shared] === b.text[shared]) shared++;
  const both: Value = {
    text: a.text.slice(0, shared),
    exact: a.exact && is(b, a.text),
    dashless: a.dashless && b.dashless,
    solid: a.solid && b.solid,
    tame: a.tame && b.tame,
    numeric: a.numeric && b.numeric,
    lineRange: a.lineRange && b.lineRange,
    extension: a.extension === b.extension ? a.extension : "",
  };
  return FACTS.every((fact) => both[fact] === a[fact]) ? a : both;
}

export const spanning = (first: Span, last: Span = first): Span => ({ start: first.start, end: last.end });
