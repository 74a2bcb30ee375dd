// What was planned and done, as Markdown for a pull request. No model is asked.

import type { Plan, PlanStep } from "@pi-plan/core/internal";
import { stateOf } from "@pi-plan/core/internal";
import { listed, oneLine, shorten, titleOf } from "../base/labels.ts";
import { checksOf, evidenceOf, type Section } from "../workspace/sections.ts";

/** One line that shows as it was written. Only its code spans stay Markdown. */
const plain = (text: string): string =>
  oneLine(text)
    .replace(/(?<!`)`[^`]+`(?!`)|([\\`*_[\]<>&~|$])/g, (match, special) => (special ? `\\${special}` : match))
    .replace(/^(\d*)([#+.)=-])/, "$1\\$2");

function code(text: string): string {
  const longest = Math.max(0, ...Array.from(text.matchAll(/`+/g), ([run]) => run.length));
  const [fence, gap] = ["`".repeat(longest + 1), longest > 0 ? " " : ""];
  return fence + gap + oneLine(text) + gap + fence;
}

const part = (title: string, lines: readonly string[]): string[] =>
  lines.length > 0 ? [`## ${title}\n\n${lines.join("\n")}`] : [];

/** The plan's opening prose: the first paragraph that comes before any list or code. */
function openingOf(text: string): string | undefined {
  const blocks = text
    .replace(/^---\n.*?\n---\n/s, "")
    .replace(/^#{1,6} .*$/gm, "")
    .split(/\n\s*\n/);
  const first = blocks.map((block) => block.trim()).find((block) => block && !/^(?:>|<!--|---)/.test(block));
  const prose = first?.split(/^\s*(?:[-*+]\s|\d+[.)]\s|```|~~~|\|)/m)[0];
  return prose?.replace(/\*\*(.+?)\*\*/g, "$1").replace(/^Goal:\s*/i, "") || undefined;
}

function goal({ text, task }: Plan): string[] {
  const paragraphs = [openingOf(text), task && `Asked for: ${task}`].flatMap((each) => each || []);
  return paragraphs.length > 0 ? [paragraphs.map((each) => plain(shorten(each, 1500))).join("\n\n")] : [];
}

const decisions = ({ decisions, notes, alternatives }: Plan): string[] => [
  ...decisions.map(
    ({ question, answer, note }) => `- ${plain(question)} **${plain(answer)}**${note ? ` (${plain(note)})` : ""}`,
  ),
  ...alternatives.flatMap(({ title, summary, recommended }) =>
    recommended ? [] : `- Considered and not taken: ${plain(`${title}. ${summary}`)}`,
  ),
  ...notes.flatMap(({ quote, text, approved }) =>
    approved ? `- ${quote.trim() && `On “${plain(shorten(quote, 120))}”: `}${plain(text)}` : [],
  ),
];

const amendments = ({ amendments = [] }: Plan): string[] =>
  amendments.map(({ added, removed }, at) => {
    const changes = [
      ...added.map((text) => `Added “${plain(text)}”.`),
      ...removed.map((text) => `Dropped “${plain(text)}”.`),
    ];
    return `${at + 1}. ${changes.join(" ") || "The plan's text changed; its list of steps did not."}`;
  });

/** Without a file that one step made and another removed. */
function unplannedIn(sections: readonly Section[]): string[] {
  const files = sections.flatMap((section) => section.files.filter(({ unplanned }) => unplanned));
  return [...Map.groupBy(files, ({ path }) => path)]
    .filter(([, versions]) => versions[0]?.status !== "added" || versions.at(-1)?.status !== "deleted")
    .map(([path]) => path);
}

const checkLine = ({ command, result = "not run" }: { command: string; result?: string | undefined }) =>
  `${code(command)}: ${plain(result)}`;

function stepLines(step: PlanStep, at: number, sections: readonly Section[]): string[] {
  const evidence = evidenceOf(step);
  const own = sections.filter((section) => section.step === step.id);
  const files = [...new Set(own.flatMap((section) => section.files.map(({ path }) => code(path))))];
  const details = [
    ...checksOf(step).map((check) => `Check ${checkLine(check)}`),
    ...(evidence ? [`${step.status.state === "skipped" ? "Reason" : "Evidence"}: ${plain(evidence)}`] : []),
    ...(files.length > 0 ? [`Files: ${listed(files, 20)}`] : []),
  ];
  const number = `${at + 1}. `;
  return [
    `${number}${plain(step.text)} (**${stateOf(step).state}**)`,
    ...details.map((line) => `${" ".repeat(number.length)}- ${line}`),
  ];
}

/** `work` is the plan's changes, or why they are unknown. The export shows the steps its own way. */
export function describe(plan: Plan, work: readonly Section[] | string, { withSteps = true } = {}): string[] {
  const sections = typeof work === "string" ? [] : work;
  const checks = checksOf(plan);
  const unplanned = unplannedIn(sections).map((path) => `- ${code(path)}`);
  return [
    ...part("Goal", goal(plan)),
    ...part("Decisions", decisions(plan)),
    ...part("Amendments", amendments(plan)),
    ...part("Steps", withSteps ? plan.steps.flatMap((step, at) => stepLines(step, at, sections)) : []),
    ...part(
      "Checks of the whole plan",
      checks.map((check) => `- ${checkLine(check)}`),
    ),
    ...part("Files that the plan does not name", typeof work === "string" ? [`Unknown. ${plain(work)}`] : unplanned),
  ];
}

export const pullRequestText = (plan: Plan, work: readonly Section[] | string): string =>
  [`# ${plain(titleOf(plan.text))}`, ...describe(plan, work)].join("\n\n");

/** The user's comments on the code. */
export const describeComments = ({ codeComments = [] }: Plan): string[] =>
  part(
    "Comments on the code",
    codeComments.map(
      ({ path, from, text, sent }) => `- ${code(`${path}:${from}`)} ${plain(text)}${sent ? "" : " (not sent)"}`,
    ),
  );
