import type { MarkedToken, Tokens } from "marked";
import { numberingOf, type Topic, topicOf } from "./labels.ts";
import { known } from "./markdown.ts";
import { leadIn, type Section } from "./outline.ts";
import { namesSteps, type Step, stepOfSection, stepsOfItems, stepsOfTable } from "./step.ts";

type Form = "headings" | "tasks" | "numbers" | "table" | "bullets" | "subsections" | "lone heading" | "quote";

/** Something that could be the plan's steps, or a part of them. */
interface Run {
  form: Form;
  topic: Topic | undefined;
  /** The first number of a numbered list. */
  start?: number;
  steps: Step[];
}

interface Choice {
  forms: readonly Form[];
  under: readonly (Topic | undefined)[];
}

const LOOSE = ["hint", undefined] as const;
const ANY_WORK = ["steps", "work", ...LOOSE] as const;

/** The first row that matches any run decides, and every run that it matches is taken. */
const PREFERENCE: readonly Choice[] = [
  { forms: ["headings"], under: ["steps"] },
  { forms: ["tasks", "numbers"], under: ["steps"] },
  { forms: ["table"], under: ["steps"] },
  { forms: ["bullets"], under: ["steps"] },
  { forms: ["subsections"], under: ["steps"] },
  { forms: ["headings"], under: ["work"] },
  { forms: ["tasks", "numbers"], under: ["work"] },
  { forms: ["headings"], under: LOOSE },
  { forms: ["tasks"], under: LOOSE },
  { forms: ["numbers"], under: LOOSE },
  { forms: ["lone heading"], under: ANY_WORK },
  { forms: ["bullets"], under: ["work"] },
  { forms: ["table"], under: ["work"] },
  { forms: ["bullets"], under: ["hint"] },
  { forms: ["subsections"], under: ["work"] },
  { forms: ["headings", "tasks", "numbers"], under: ["summary"] },
  { forms: ["quote"], under: ANY_WORK },
];

const INSIDE_A_PHASE: readonly Choice[] = [
  { forms: ["headings", "lone heading"], under: ANY_WORK },
  { forms: ["tasks", "numbers"], under: ["steps"] },
  { forms: ["tasks", "numbers"], under: ANY_WORK },
  { forms: ["bullets", "table"], under: ["steps"] },
];

/** A numbered list below `## 2. Add the route` is that step's detail. */
const INSIDE_A_NUMBERED_HEADING: readonly Choice[] = [{ forms: ["headings", "tasks"], under: ANY_WORK }];

export function stepsOf(root: Section, title: string | undefined): Step[] {
  const named = topicOf(title ?? "");
  // Bullets right below "# Plan" are steps; those below its other headings are not.
  const opening = named === "work" || named === "steps" ? "hint" : undefined;
  const runs = [...runsInBlocks(root.blocks, opening), ...runsInSections(root.children, undefined)];
  return choose(runs, PREFERENCE).filter((step) => step.text !== "");
}

function choose(runs: readonly Run[], preference: readonly Choice[]): Step[] {
  const matches = (run: Run, { forms, under }: Choice) => forms.includes(run.form) && under.includes(run.topic);
  const choice = preference.find((row) => runs.some((run) => matches(run, row)));
  if (!choice) return [];
  const steps: Step[] = [];
  for (const run of runs) {
    const continues = steps.length > 0 && run.start === steps.length + 1;
    const isTestWork = run.topic === "tests" && choice.under.includes(undefined) && choice.forms.includes(run.form);
    if (matches(run, choice) || continues || isTestWork) steps.push(...run.steps);
  }
  return steps;
}

function runsInSection(section: Section, topic: Topic | undefined): Run[] {
  return [...runsInBlocks(section.blocks, topic), ...runsInSections(section.children, topic)];
}

function runsInSections(sections: readonly Section[], outer: Topic | undefined): Run[] {
  const numbered = sections.filter((section) => section.numbering);
  const chapters = new Set(outer === "steps" || outer === "work" ? [] : chaptersAmong(numbered));
  return sections.flatMap((section): Run[] => {
    const { numbering, label } = section;
    if (!numbering || chapters.has(section)) {
      const topic = narrow(outer, topicOf(numbering?.rest ?? label));
      const runs = runsInSection(section, topic);
      const isWork = runs.length === 0 && topic === outer;
      return isWork ? [{ form: "subsections", topic, steps: [stepOfSection(section)] }] : runs;
    }
    const topic = numbering.kind !== "bare" && [...ANY_WORK, "summary"].includes(outer) ? "steps" : outer;
    const whole: Run = { form: "headings", topic, steps: stepsOfNumbered(section) };
    const isFirst = /^\D*[01](?!\d)/.test(label);
    if (numbered.length > 1 || (topic === "steps" && isFirst) || outer === "steps") return [whole];
    return [{ ...whole, form: "lone heading" }];
  });
}

/** In `## 1. Background`, `## 2. Design`, the numbers count chapters. One `## 3. Risks` after two steps is alone in that. */
function chaptersAmong(numbered: readonly Section[]): readonly Section[] {
  const chapters = numbered.filter(isChapter);
  const [first] = chapters;
  if (!first) return [];
  const isOutline = chapters.length > 1 || first === numbered[0] || topicOf(first.numbering?.rest ?? "") === "steps";
  return isOutline ? numbered.filter((section) => section.numbering?.kind === "bare") : chapters;
}

function isChapter({ numbering }: Section): boolean {
  if (numbering?.kind !== "bare") return false;
  const topic = topicOf(numbering.rest);
  return (
    topic === "steps" ||
    topic === "summary" ||
    (topic === "aside" && !/^(?:verif|valid|review|check|dependenc|research|test|验证)/i.test(numbering.rest))
  );
}

function stepsOfNumbered(section: Section): Step[] {
  const kind = section.numbering?.kind;
  const preference = kind === "phase" ? INSIDE_A_PHASE : INSIDE_A_NUMBERED_HEADING;
  const inner = kind === "step" ? [] : choose(runsInSection(section, undefined), preference);
  return inner.length > 0 ? inner : [stepOfSection(section)];
}

/** A vague label inside "Steps" is still about steps, and anything inside "Alternatives" is about alternatives. */
function narrow(outer: Topic | undefined, inner: Topic | undefined): Topic | undefined {
  if (outer === "aside" || inner === undefined) return outer;
  if (inner === "aside" || inner === "summary" || inner === "steps") return inner;
  return outer === "steps" || outer === "work" ? outer : inner;
}

function runsInBlocks(blocks: readonly MarkedToken[], outer: Topic | undefined): Run[] {
  return blocks.flatMap((block, at): Run[] => {
    if (block.type === "blockquote") {
      const quoted = runsInBlocks(known(block.tokens), outer).filter((run) => run.form !== "bullets");
      return quoted.map((run) => ({ form: "quote", topic: run.topic, steps: run.steps }));
    }
    if (block.type !== "list" && block.type !== "table") return [];
    const label = topicOf(leadIn(blocks[at - 1]) ?? "");
    // "Steps:" may follow "## Context" with no heading of its own.
    const topic = (label === "steps" || label === "work") && outer === "aside" ? "hint" : narrow(outer, label);
    if (block.type === "list") return runsInList(block, topic, detailsAfter(blocks, at));
    const steps = stepsOfTable(block);
    const isWork = namesSteps(block) && (topic === undefined || topic === "hint");
    return steps.length > 0 ? [{ form: "table", topic: isWork ? "work" : topic, steps }] : [];
  });
}

/** What a writer forgot to indent below a list's last item. */
function detailsAfter(blocks: readonly MarkedToken[], at: number): MarkedToken[] {
  const details: MarkedToken[] = [];
  for (let next = at + 1; next < blocks.length; next++) {
    const block = blocks[next];
    if (!block || block.type === "hr" || (block.type === "list" && (block.ordered || details.length > 0))) break;
    details.push(block);
  }
  return details;
}

function runsInList(list: Tokens.List, topic: Topic | undefined, following: readonly MarkedToken[]): Run[] {
  const toSteps = (items: readonly Tokens.ListItem[]) =>
    stepsOfItems(items, items.at(-1) === list.items.at(-1) ? following : []);
  const hasBoxes = list.items.some((item) => item.task);
  // A line that happens to begin with a year.
  if (Number(list.start) > 999) return [];
  if (list.ordered) {
    return [{ form: hasBoxes ? "tasks" : "numbers", topic, start: Number(list.start), steps: toSteps(list.items) }];
  }
  if (hasBoxes)
    return [{ form: "tasks", topic, steps: toSteps(list.items.filter((item) => /^\W+\[.\]/.test(item.raw))) }];
  const groups = list.items.flatMap((item) => runsInGroup(item, topic));
  const isNumbered = list.items.every((item) => numberingOf(item.text.slice(0, 40).replaceAll("**", "")));
  if (isNumbered && groups.length === 0) return [{ form: "numbers", topic, steps: toSteps(list.items) }];
  return [...groups, { form: "bullets", topic, steps: toSteps(list.items) }];
}

/** A bullet that only groups the list inside it: `- Backend` above tasks, `- Steps:` above numbers. */
function runsInGroup(item: Tokens.ListItem, topic: Topic | undefined): Run[] {
  const blocks = known(item.tokens).filter((block) => block.type !== "space");
  const label = leadIn(blocks[0]) ?? "";
  const isGroup = topicOf(label) === "steps" || numberingOf(label)?.kind === "phase";
  return runsInBlocks(blocks, topic).filter((run) => run.form === "tasks" || (isGroup && run.form === "numbers"));
}
