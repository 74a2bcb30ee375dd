import { COUNT, TOKEN, UNKNOWN, type Value } from "../value.ts";
import type { SimpleCommand, Statement } from "./ast.ts";
import type { Scope } from "./scope.ts";

const REVISION = String.raw`[\w@][\w@{}^~./-]*`;

/** Commands whose output cannot be taken for an option, by their literal words. */
const OUTPUTS: readonly (readonly [RegExp, Value])[] = [
  [/^(wc -[lcwm]|nproc|date \+%s|id -[ug]|grep -[iEFv]*c[iEFv]* [^-\s]\S*|seq( \d+){1,3})$/, COUNT],
  [new RegExp(`^git rev-list --count ${REVISION}$`), COUNT],
  [new RegExp(`^git (merge-base|rev-list)( --fork-point| --max-parents=0| -n ?1| -1)?( ${REVISION})+$`), TOKEN],
  [new RegExp(`^git rev-parse( --short| --verify| --abbrev-ref)* ${REVISION}$`), TOKEN],
  [/^git (branch --show-current|rev-parse --show-toplevel|describe( --tags| --abbrev=0| --always)*)$/, TOKEN],
  [/^(whoami|date \+%[YF](-?%[mdHMS])*)$/, TOKEN],
];

/** What is known about the text that `$(body)` stands for. */
export function outputOf(body: Statement, scope: Scope): Value {
  if (body.kind === "moved" || body.kind === "optional") return outputOf(body.body, scope);
  const last = body.kind === "pipeline" ? body.stages.at(-1) : body;
  if (last?.kind !== "simple" || last.redirects.some(({ operator }) => !/^[<>]$/.test(operator))) return UNKNOWN;
  if (last.redirects.some(({ operator, target }) => operator === ">" && literal(target) !== "/dev/null"))
    return UNKNOWN;
  const line = last.words.map(literal).join(" ");
  if (line === "pwd") return scope.get("PWD");
  return OUTPUTS.find(([pattern]) => pattern.test(line))?.[1] ?? UNKNOWN;
}

/** A word that the shell could change becomes a line break, which no pattern matches. */
function literal({ parts }: SimpleCommand["words"][number]): string {
  return parts
    .map((part) => (part.kind === "text" && (part.quoted || !/[*?[,]/.test(part.text)) ? part.text : "\n"))
    .join("")
    .replaceAll(" ", "?");
}
