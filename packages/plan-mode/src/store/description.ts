// What was planned and built, as Markdown: a pull request's description, and the end of the exported page.

import type { Finding, Plan, PlanStep } from "@pi-plan/core/internal";
import {
  editedTests,
  finalChecks,
  isDone,
  isWork,
  readPlan,
  resultLine,
  staleChecks,
  stateOf,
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

/** A heading of the plan and the lines under it, as far as the next. The first has no heading. */
interface Passage {
  depth: number;
  heading: string;
  lines: string[];
  /** It holds steps or checks, of which the description has its own account. */
  isTold?: boolean;
}

const TOLD = /^\W*(?:steps|verification|test plan|manual|progress|(?:\w+ )?files\b)/i;

function passagesOf(text: string): Passage[] {
  const { steps, checks } = readPlan(text);
  const told = new Set([...steps.map(({ from }) => from), ...checks.map(({ line }) => line)]);
  const start = /^\s*---\n.*?\n---\n/s.exec(text)?.[0].split("\n").length ?? 1;
  let passage: Passage = { depth: 1, heading: "", lines: [] };
  const passages = [passage];
  let fence: string | undefined;
  for (const [at, line] of text.split("\n").entries()) {
    if (at + 1 < start) continue;
    const [, marks, info] = /^[\s>]*(`{3,}(?!.*`)|~{3,})(.*)/.exec(line) ?? [];
    const [, hashes, heading = ""] = (!fence && /^(#{1,6}) +(.*)/.exec(line)) || [];
    const isTitle = hashes === "#" && passages.length === 1;
    if (hashes && !isTitle) {
      const parent = passages.findLast(({ depth }) => depth > 1 && depth < hashes.length);
      const inStep = steps.some(({ from, to }) => from <= at + 1 && at < to);
      const isTold = inStep || TOLD.test(heading) || TOLD.test(parent?.heading ?? "");
      passage = { depth: Math.max(2, hashes.length), heading, lines: [], isTold };
      passages.push(passage);
    } else if (told.has(at + 1) && !passage.heading && !passage.isTold) {
      // In a plan with no headings, the steps end the opening.
      passage = { depth: 2, heading: "", lines: [], isTold: true };
      passages.push(passage);
    } else if (!isTitle) passage.lines.push(fence || marks ? line : inert(line));
    passage.isTold ||= told.has(at + 1);
    if (marks && (!fence || (marks.startsWith(fence) && !info?.trim()))) fence = fence ? undefined : marks;
  }
  if (fence) passage.lines.push(fence);
  return passages.filter(({ isTold }) => !isTold);
}

const WHY = /^\W*(?:goal|context|summary|overview|problem|why|motivation|background|purpose|objective)/i;

/** The plan's own sections, with what the user decided. Those that say why come before the account of the work. */
function planParts(plan: Plan): { before: string[]; after: string[] } {
  const passages = passagesOf(plan.text.replace(/\r\n/g, "\n"));
  const decided = bullets([
    ...plan.decisions.map(
      ({ question, answer, note }) => `${plain(question)} **${plain(answer)}**${note ? ` (${plain(note)})` : ""}`,
    ),
    ...plan.alternatives.map(
      ({ title, summary, recommended }) => !recommended && `Considered and not taken: ${plain(`${title}. ${summary}`)}`,
    ),
    ...plan.notes.map(({ text, approved }) => approved && `Noted at approval: ${plain(text)}`),
  ]);
  const own = passages.find(({ heading }) => /\bdecisions?\b/i.test(heading));
  if (!own) passages.push({ depth: 2, heading: "Decisions", lines: decided });
  else own.lines = [own.lines.join("\n").trim(), ...decided];

  const [before, after]: [string[], string[]] = [[], []];
  let side = before;
  for (const [at, { depth, heading, lines }] of passages.entries()) {
    const body = lines
      .join("\n")
      .replace(/^\n+|\n---\s*$/g, "")
      .trimEnd();
    if (depth === 2) side = WHY.test(heading) ? before : after;
    if (!body && (!heading || (passages[at + 1]?.depth ?? 0) <= depth)) continue;
    side.push(heading ? `${"#".repeat(depth)} ${inert(heading)}\n\n${body}`.trimEnd() : body);
  }
  return { before: before.length === 0 && plan.task ? [plain(plan.task)] : before, after };
}

/** Its reader is not the user. */
const reasonOf = ({ reason }: Finding) => plain(reason.replace(/^([\w ]+) by you\b/, "$1 by the author"));

const finding = (found: Finding) => `**${found.state}**: ${reasonOf(found)}`;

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

function builtLines(step: PlanStep, number: number, sections: readonly Section[]): string[] {
  const files = filesIn(sections.filter((section) => section.steps.includes(step.id)));
  const evidence = step.status.state === "ticked" && step.status.by === "model" && step.status.evidence;
  const isChecked = step.checks.length > 0 && stateOf(step).state !== "claimed";
  const details = bullets([
    files.length > 0 && `Files: ${listed(files, 20)}`,
    (step.checks.length > 0 || !evidence) && finding(stateOf(step)),
    !isChecked && evidence && `The agent reports: ${plain(evidence)}`,
  ]);
  return [`- Step ${number}: ${plain(step.text)}`, ...details.map((line) => `  ${line}`)];
}

function proofLines(plan: Plan): string[] {
  const whole = wholePlanState(plan);
  const stale = [...new Set(staleChecks(plan).map(({ command }) => code(command)))];
  const states = plan.steps.filter(isDone).map((step) => stateOf(step).state);
  const verified = states.filter((state) => state === "verified").length;
  return bullets([
    verified > 0 &&
      `${verified} of ${states.length} steps ${verified > 1 ? "are" : "is"} **verified**: a check passes with the step's code, and fails without it.`,
    ...(whole
      ? [`The whole change is ${finding(whole)}.`]
      : plan.checks.map((check) => `${plain(resultLine(check))}.`)),
    finalChecks(plan).length === 0 && "No check was run.",
    stale.length > 0 && `Not run again since the files last changed: ${listed(stale)}.`,
    ...(plan.checksLeftOut ?? []).map((command) => `Left out by the author: ${code(command)}.`),
  ]);
}

/** What was really built, how that is known, and what is still to do. */
export function accountOf(plan: Plan, work: Work): string[] {
  const sections = typeof work === "string" ? [] : work;
  const numbered = plan.steps.map((step, at) => ({ step, number: at + 1 }));
  const built = numbered
    .filter(({ step }) => isDone(step))
    .flatMap(({ step, number }) => builtLines(step, number, sections));
  // With a todo extension, or in a plan with no steps, there is work and no tick.
  const unticked = built.length === 0 ? filesIn(sections.filter(isWork)) : [];
  const left = numbered
    .filter(({ step }) => !isDone(step))
    .map(({ step, number }) => {
      const reason = reasonOf(stateOf(step));
      return `Step ${number}: ${plain(step.text)}${reason && ` (${reason})`}`;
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
    ...part("Files that the plan does not name", unplanned),
  ];
}

export function pullRequestText(plan: Plan, work: Work): string {
  const { before, after } = planParts(plan);
  const causes = whyNotDone(plan);
  const warning = causes.length > 0 ? [`> **Not finished:** ${causes.join(", and ")}.`] : [];
  return [`# ${plain(titleOf(plan.text))}`, ...warning, ...before, ...accountOf(plan, work), ...after].join("\n\n");
}

/** The user's comments on the code. */
export const describeComments = ({ codeComments = [] }: Plan): string[] =>
  part(
    "Comments on the code",
    bullets(
      codeComments.map(
        ({ path, from, text, sent }) => `${code(`${path}:${from}`)} ${plain(text)}${sent ? "" : " (not sent)"}`,
      ),
    ),
  );
