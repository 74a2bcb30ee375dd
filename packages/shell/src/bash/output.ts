import type { Input } from "../site.ts";
import { COUNT, TOKEN, UNKNOWN, type Value } from "../value.ts";
import { bare, type Part, type Pipeline, type Redirect, type Statement, type Word } from "./ast.ts";
import type { Scope } from "./scope.ts";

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
export function outputOf(body: Statement, scope: Scope): Value {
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
