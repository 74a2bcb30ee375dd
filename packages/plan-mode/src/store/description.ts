// What was planned and built, as Markdown: a pull request's description, and the end of the exported page.

import type { Finding, Plan, PlanStep } from "@pi-plan/core/internal";
import {
  editedTests,
  finalChecks,
  isChecked,
  isDone,
  isWork,
  outlineOf,
  readPlan,
  resultLine,
  staleChecks,
  stateOf,
  stepsName,
  wholePlanState,
  whyNotDone,
} from "@pi-plan/core/internal";
import { listed, oneLine, titleOf } from "../base/labels.ts";
import type { Section } from "../workspace/sections.ts";

/** The plan's changes, or why they are unknown. */
export type Work = readonly Section[] | string;

const escaping = (special: RegExp) => (text: string) =>
  text.replace(new RegExp(`(?<![\`\\\\])\`[^\`]+\`(?!\`)|(${special.source})`, "g"), (match, found) =>
    found ? `\\${found}` : match,
  );

/** One line that shows as it was written. Only its code spans stay Markdown. */
const plain = (text: string): string =>
  escaping(/[\\`*_[\]<>&~|$]/)(oneLine(text)).replace(/^(\d*)([#+.)=-])/, "$1\\$2");

/** The plan's own Markdown stays Markdown, but hides nothing in HTML and loads no image. */
const inert = escaping(/(?<!\\)<|(?<=!)\[/);

function code(text: string): string {
  const longest = Math.max(0, ...Array.from(text.matchAll(/`+/g), ([run]) => run.length));
  const [fence, gap] = ["`".repeat(longest + 1), longest > 0 ? " " : ""];
  return fence + gap + oneLine(text) + gap + fence;
}

const part = (title: string, lines: readonly string[]): string[] =>
  lines.length > 0 ? [`## ${title}\n\n${lines.join("\n")}`] : [];

const bullets = (items: readonly (string | false | undefined)[]) => items.flatMap((item) => (item ? `- ${item}` : []));

/** Headings of what the description tells in its own way. */
const TOLD = /^\W*(?:steps|verification|test plan|manual|progress|(?:\w+ )?files\b)/i;
const WHY = /^\W*(?:goal|context|summary|overview|problem|why|motivation|background|purpose|objective)/i;

type PlanSection = ReturnType<typeof outlineOf>["root"];
type Blocks = PlanSection["blocks"];

function codeIn(blocks: Blocks): Blocks {
  return blocks.flatMap((block) => {
    if (block.kind === "list") return codeIn(block.items.flatMap((item) => item.blocks));
    return block.kind === "quote" ? codeIn(block.blocks) : block.kind === "code" ? block : [];
  });
}

/** The blocks as the plan has them. A fence that is left open is closed, or it would swallow the rest. */
function sourceOf(blocks: Blocks, lines: readonly string[]): string {
  const [first, last] = [blocks[0], blocks.findLast(({ kind }) => kind !== "rule")];
  if (!first || !last) return "";
  const code = codeIn(blocks);
  const source = lines.slice(first.from - 1, last.to).flatMap((line, at) => {
    const isCode = code.some(({ from, to }) => from <= first.from + at && first.from + at <= to);
    return isCode ? line : line.startsWith("# ") ? [] : inert(line);
  });
  const fence = last.kind === "code" && /`{3,}|~{3,}/.exec(lines[last.from - 1] ?? "")?.[0];
  const isOpen = fence && (last.to === last.from || !source.at(-1)?.trimStart().startsWith(fence));
  return [...source, ...(isOpen ? [fence] : [])].join("\n");
}

/** The plan's own sections, with what the user decided. Those that say why come before the account of the work. */
function planParts(plan: Plan): { before: string[]; after: string[] } {
  const lines = plan.text.split(/\r?\n/);
  const { root } = outlineOf(plan.text);
  const { steps, checks } = readPlan(plan.text);
  const told = [...steps, ...checks.map(({ line }) => ({ from: line, to: line }))];
  const isTold = (span: { from: number; to: number }) =>
    told.some(({ from, to }) => from <= span.to && span.from <= to);
  const decided = bullets([
    ...plan.decisions.map(
      ({ question, answer, note }) => `${plain(question)} **${plain(answer)}**${note ? ` (${plain(note)})` : ""}`,
    ),
    ...plan.alternatives.map(
      ({ title, summary, recommended }) => !recommended && `Considered and not taken: ${plain(`${title}. ${summary}`)}`,
    ),
    ...plan.notes.map(({ text, approved }) => approved && `Noted at approval: ${plain(text)}`),
  ]);
  const decisions = root.children.find(({ label }) => /\bdecisions?\b/i.test(label));
  const written = (section: PlanSection, depth = 2): string[] => {
    const { source, label, from, blocks, children } = section;
    if (TOLD.test(label)) return [];
    const below = children.flatMap((child) => written(child, Math.min(depth + 1, 6)));
    if (isTold({ from, to: blocks.at(-1)?.to ?? from })) return below;
    const own = [sourceOf(blocks, lines), ...(section === decisions ? decided : [])].filter(Boolean).join("\n");
    return own || below.length > 0 ? [`${"#".repeat(depth)} ${inert(source)}`, own, ...below].filter(Boolean) : [];
  };
  const sections = (saysWhy: boolean) =>
    root.children.filter(({ label }) => WHY.test(label) === saysWhy).flatMap((section) => written(section));
  // In a plan with no headings, the steps end the opening.
  const opening = root.blocks.slice(0, root.blocks.some(isTold) ? root.blocks.findIndex(isTold) : undefined);
  const before = [sourceOf(opening, lines), ...sections(true)].filter(Boolean);
  return {
    before: before.length === 0 && plan.task ? [plain(plan.task)] : before,
    after: [...(decisions ? [] : part("Decisions", decided)), ...sections(false)],
  };
}

/** A step's text is plain, so this gives it back the code spans that the plan has. */
function stepText({ text }: PlanStep, plan: Plan): string {
  const spans = Array.from(plan.text.matchAll(/`([^`\n]+)`/g), ([, span = ""]) => span);
  const names = [...new Set(spans)].filter((span) => /[^a-z ]/.test(span) && text.includes(span));
  const patterns = names.sort((a, b) => b.length - a.length).map((name) => name.replace(/\W/g, "\\$&"));
  return plain(
    names.length > 0 ? text.replace(new RegExp(`(?<![\\w/.])(?:${patterns.join("|")})(?![\\w/])`, "g"), "`$&`") : text,
  );
}

/** Its reader is not the user. */
const reasonOf = ({ reason }: Finding) => plain(reason.replace(/^([\w ]+) by you\b/, "$1 by the author"));

const finding = (found: Finding) => `**${found.state}**: ${reasonOf(found)}.`;

/** Without a file that was made and then removed. */
function filesIn(
  sections: readonly Section[],
  wanted: (file: Section["files"][number]) => unknown = () => true,
): string[] {
  const files = sections.flatMap((section) => section.files.filter(wanted));
  return [...Map.groupBy(files, ({ path }) => path)]
    .filter(([, versions]) => versions[0]?.status !== "added" || versions.at(-1)?.status !== "deleted")
    .map(([path]) => code(path));
}

/** What the agent says of a step is all that there is to go by where no check ran. */
function builtLines(plan: Plan, step: PlanStep, sections: readonly Section[]): string[] {
  const files = filesIn(sections.filter((section) => section.steps.includes(step.id)));
  const evidence = step.status.state === "ticked" && step.status.by === "model" && step.status.evidence;
  const text = stepText(step, plan);
  const details = bullets([
    files.some((file) => !text.includes(file)) && `Files: ${listed(files, 20)}`,
    stateOf(step).state === "claimed" && evidence && `The agent reports: ${plain(evidence)}`,
  ]);
  return [`- Step ${plan.steps.indexOf(step) + 1}: ${text}`, ...details.map((line) => `  ${line}`)];
}

function proofLines(plan: Plan): string[] {
  const whole = wholePlanState(plan);
  const stale = [...new Set(staleChecks(plan).map(({ command }) => code(command)))];
  const checked = plan.steps.filter((step) => isDone(step) && (step.checks.length > 0 || !isChecked(step)));
  const byFinding = Map.groupBy(checked, (step) => finding(stateOf(step)));
  return bullets([
    ...(whole ? [`The whole change, ${finding(whole)}`] : plan.checks.map((check) => `${plain(resultLine(check))}.`)),
    ...Array.from(byFinding, ([found, steps]) => {
      const ids = steps.map(({ id }) => id);
      return `${stepsName(plan, ids).replace("step", "Step")}, ${found}`;
    }),
    finalChecks(plan).length === 0 && "No check was run.",
    stale.length > 0 && `Not run again since the files last changed: ${listed(stale)}.`,
    ...(plan.checksLeftOut ?? []).map((command) => `Left out by the author: ${code(command)}.`),
  ]);
}

/** What was really built, how that is known, and what is still to do. */
export function accountOf(plan: Plan, work: Work): string[] {
  const sections = typeof work === "string" ? [] : work;
  const built = plan.steps.filter(isDone).flatMap((step) => builtLines(plan, step, sections));
  // With a todo extension, or in a plan with no steps, there is work and no tick.
  const unticked = built.length === 0 ? filesIn(sections.filter(isWork)) : [];
  const left = plan.steps.map((step, at) => {
    const reason = reasonOf(stateOf(step));
    return !isDone(step) && `Step ${at + 1}: ${stepText(step, plan)}${reason && ` (${reason})`}`;
  });
  const edited = editedTests(plan).map(
    ({ step, paths, concern }) =>
      `${listed(paths.map(code), 20)}${step ? `, in step ${step}` : ""}: a check fails with them as they were.${concern ? ` **They need a look**, as ${concern}.` : ""}`,
  );
  const unplanned =
    typeof work === "string" ? [`Unknown. ${plain(work)}`] : bullets(filesIn(sections, ({ unplanned }) => unplanned));
  return [
    ...part("What was built", unticked.length > 0 ? [`Files: ${listed(unticked, 50)}`] : built),
    ...part(unticked.length > 0 ? "Steps that were not ticked" : "Not built", bullets(left)),
    ...part("Proof", proofLines(plan)),
    ...part("Edited tests", bullets(edited)),
    ...part(
      "Left for you",
      readPlan(plan.text).manual.map((test) => `- [ ] ${plain(test.replace(/^manual(?:ly)?: */i, ""))}`),
    ),
    ...part("Changed, but not in the plan", unplanned),
  ];
}

export function pullRequestText(plan: Plan, work: Work): string {
  const { before, after } = planParts(plan);
  const causes = whyNotDone(plan);
  const warning = causes.length > 0 ? [`> **Not finished:** ${causes.join(", and ")}.`] : [];
  return [`# ${plain(titleOf(plan.text))}`, ...warning, ...before, ...accountOf(plan, work), ...after].join("\n\n");
}

/** The comments on the code, without those of a second opinion that the user has not kept. */
export const describeComments = ({ codeComments = [] }: Plan): string[] =>
  part(
    "Comments on the code",
    bullets(
      codeComments.map(
        ({ path, from, text, sent, suggested }) =>
          !suggested && `${code(`${path}:${from}`)} ${plain(text)}${sent ? "" : " (not sent)"}`,
      ),
    ),
  );
