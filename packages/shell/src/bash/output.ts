import { COUNT, TOKEN, UNKNOWN, type Value } from "../value.ts";
import type { Part, Redirect, Statement, Word } from "./ast.ts";
import type { Scope } from "./scope.ts";

const TOKENS: Value = { ...TOKEN, solid: false };
/** BSD wc pads its count with blanks, and seq prints several. */
const COUNTS: Value = { ...COUNT, solid: false };

const OPERAND = String.raw`[^-\s]\S*`;
const PATHS = `( ${OPERAND})*( --( ${OPERAND})*)?`;
const LIMITS = String.raw`( -n ?\d+| -\d+| --(max-count=\d+|max-parents=0|all|reverse|no-merges|first-parent|fork-point))*`;

/** Commands whose output cannot be taken for an option, by their words. */
const OUTPUTS: readonly (readonly [RegExp, Value])[] = [
  [/^(wc -[lcwm]|seq( \d+){1,3})$/, COUNTS],
  [/^(nproc|date \+%s|id -[ug])$/, COUNT],
  [new RegExp(`^grep -[iEFv]*c[iEFv]*( ${OPERAND}){1,2}$`), COUNT],
  [new RegExp(`^git rev-list --count ${OPERAND}$`), COUNT],
  [new RegExp(`^git (merge-base|rev-list)${LIMITS}${PATHS}$`), TOKENS],
  [new RegExp(`^git log${LIMITS} --(format=|pretty=(format:)?)%[hH]${LIMITS}${PATHS}$`), TOKENS],
  // The short name of a branch could start with a dash; the full one cannot.
  [new RegExp(String.raw`^git for-each-ref --format=%\((refname|objectname)\)( ${OPERAND})*$`), TOKENS],
  // rev-parse echoes what it takes for a path, so its operand must be one word.
  [/^git rev-parse( --short| --verify| --abbrev-ref)* [\w@][\w@{}^~./-]*$/, TOKENS],
  [/^git (branch --show-current|rev-parse --show-toplevel|describe( --tags| --abbrev=0| --always)*)$/, TOKEN],
  [/^(go env GO(PATH|ROOT|MODCACHE)|go list -m -f \{\{\.Dir\}\} \w\S*|npm (root|prefix)( -g)?)$/, TOKEN],
  [/^(whoami|date \+%[YF](-?%[mdHMS])*)$/, TOKEN],
];

/** What is known about the text that `$(body)` stands for. */
export function outputOf(body: Statement, scope: Scope): Value {
  if (body.kind === "moved" || body.kind === "optional") return outputOf(body.body, scope);
  const last = body.kind === "pipeline" ? body.stages.at(-1) : body;
  if (last?.kind !== "simple" || !last.redirects.every((redirect) => leavesOutputAlone(redirect, scope)))
    return UNKNOWN;
  const line = last.words.map((word) => spelling(word, scope)).join(" ");
  if (line === "pwd") return scope.get("PWD");
  return OUTPUTS.find(([pattern]) => pattern.test(line))?.[1] ?? UNKNOWN;
}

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
