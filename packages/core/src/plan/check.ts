// Whether a command is a check where it stands, and what the words around it expect of it.
import { FITNESS, type Fitness, fitnessOf, isSearch } from "./command.ts";

/** A command that proves a step or a plan. */
export interface Check {
  command: string;
  expect: "pass" | "fail";
  /** In the text as given, from 1. */
  line: number;
}

/** The least fitness that makes a command a check in some place. The less the place says, the more the command must. */
export type Bar = Fitness | typeof NO_CHECKS;
export const NO_CHECKS = 5;
/** After `Check:`, the documented label, the writer is taken at their word. */
export const DECLARED = FITNESS.unfit;
export const lower = (a: Bar, b: Bar) => Math.min(a, b) as Bar;

export const EXPECTED =
  /^[\s*_.,(#>→—–-]*(?:expect(?:ed|s)?\b[\w ]{0,12}?[*_]*[:：]|[预期][期待]\p{L}{0,2}[:：])[\s*_]*/iu;
export const PASSES =
  /^[\s*_,(:→—–-]*(?:(?:should|must|now|still|all|is|are|stays?) )*(?:pass|succeed|green|clean|exits? 0|\w+ (?:no|without) (?:errors|warnings|issues)|[验驗][证證]|通[过過]|が通)/i;
export const FAILS =
  /^[\s*_,(#:→—–-]*(?:(?:should|must|will|now|still|to|and|see|watch|confirm|verify|expected|that|it|they|them|the|new|tests?) )*(?:fails?\b|exits? (?:with )?(?:1|non-?zero)|失[败敗])/i;
/** After `Expected:` fewer words are needed: "compile errors", but not "no errors". */
const NAMES_FAILURE = /^(?:(?!no\b|not\b|zero|without|pass|green|clean|succe)[a-z]+ ){0,2}(?:fail|red\b|errors?\b)/i;
const FAILS_FIRST = /\b(?:it|they|tests?) (?:should |must )?fails?\b(?!.*\bpass)/i;
const FINDS_NOTHING = /\b(?:no|not|none|nothing|zero|0|empty|gone|removed)\b|[无無没零]|ない|なし|없/i;

export function checkOf(code: string, bar: Bar, before: string, after: string): Omit<Check, "line"> | undefined {
  if (bar === NO_CHECKS) return undefined;
  // A filter at the end would hide the exit status.
  const command = bar === DECLARED ? code : code.replace(/(?: 2>&1)? ?\| ?(?:tail|head|tee)\b[^|&;'"]*$/, "");
  if (fitnessOf(command) < bar) return undefined;
  const lines = PASSES.test(after) ? [] : after.split(/\n|(?=expect\w*[*_]*:)/i);
  const expected = lines.find((line) => EXPECTED.test(line))?.replace(EXPECTED, "");
  const [outcome = ""] = (expected ?? after).split(/\n|[.;]\s/);
  // Before `Check:` stands the step's work, which says nothing of the outcome.
  const wording = bar === DECLARED ? outcome.split(" ", 5).join(" ") : `${before} ${outcome}`;
  const eitherWay = isSearch(command) ? /\b(?:only|except)\b/i : /\b(?:may|might) (?:still )?fail/i;
  if (bar !== DECLARED && eitherWay.test(wording)) return undefined;
  if (isSearch(command) && FINDS_NOTHING.test(wording.replace(/exits? (?:with )?(?:code |status )?0/, ""))) {
    return { command, expect: "fail" };
  }
  const fails =
    FAILS.test(outcome) || (expected === undefined ? FAILS_FIRST.test(wording) : NAMES_FAILURE.test(outcome));
  const passesLater = /\bpass(?:es)? (?:after|now|with|once)|\b(?:then|now) pass/i.test(outcome);
  return { command, expect: fails && !passesLater ? "fail" : "pass" };
}
