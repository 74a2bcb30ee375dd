// Which of a plan's headings, lists and tables are its steps.

import { withoutCheck } from "./checks.ts";
import { numberingOf, type Topic, topicOf } from "./labels.ts";
import { type Block, type BlockOf, type Item, plainText, type Span } from "./markdown.ts";
import { leadIn, type Outline, type Section } from "./outline.ts";
import { pathIn } from "./paths.ts";

type Form = "ours" | "headings" | "tasks" | "numbers" | "subsections" | "table" | "bullets";

/** Something that could be the plan's steps, or a part of them. */
interface Run {
  form: Form;
  topic: Topic | undefined;
  /** The first number of a numbered list. */
  start?: number | undefined;
  /** `Phase 2`, for the steps of a phase. */
  phase?: string | undefined;
  /** The word of a series of headings that starts at one: `phase`, `milestone`. */
  series?: string | undefined;
  steps: PlacedStep[];
}

/** The first row that matches any run decides, and every run that it matches is taken. */
type Preference = readonly (readonly [forms: readonly Form[], under: readonly (Topic | undefined)[]])[];

const LOOSE = ["hint", undefined] as const;
const ANY_WORK = ["steps", "work", "tests", "testing", "summary", ...LOOSE] as const;

const IN_A_PLAN: Preference = [
  [["ours"], ["steps"]],
  [["headings"], ["steps"]],
  [["tasks", "numbers"], ["steps"]],
  [["subsections"], ["steps"]],
  [["table"], ["steps"]],
  [["bullets"], ["steps"]],
  [["headings"], ["work"]],
  [["tasks", "numbers"], ["work"]],
  [["headings"], LOOSE],
  [["tasks"], LOOSE],
  [["subsections"], ["work"]],
  [["numbers"], LOOSE],
  [["bullets"], ["work"]],
  [["table"], ["work"]],
  [["bullets"], ["hint"]],
  [["headings", "tasks", "numbers"], ["summary"]],
];

/** A numbered list below `## 2. Add the route` is that step's detail. */
const IN_A_HEADING: Preference = [
  [["headings"], ANY_WORK],
  [["tasks"], ANY_WORK],
];

const IN_A_PHASE: Preference = [
  ...IN_A_HEADING,
  [["numbers"], ["steps"]],
  [["numbers"], ["work", ...LOOSE]],
  [["bullets", "table"], ["steps"]],
];

export function stepsOf({ root, title, todos }: Outline): PlacedStep[] {
  // Bullets right below "# Plan" are steps; those below its other headings are not.
  const opening = isWork(topicOf(title ?? "")) ? "hint" : undefined;
  const runs = [...runsInBlocks(root.blocks, opening), ...runsInSections(root.children, undefined)];
  const steps = todos.length > 0 && !runs.some(({ form }) => form === "ours") ? todos : choose(runs, IN_A_PLAN);
  return steps.filter((step) => step.text !== "");
}

function choose(runs: readonly Run[], preference: Preference): PlacedStep[] {
  const [forms = [], under = []] =
    preference.find(([forms, under]) => runs.some((run) => forms.includes(run.form) && under.includes(run.topic))) ??
    [];
  const steps: PlacedStep[] = [];
  const phases = new Set<string | undefined>();
  let firstSeries: string | undefined;
  for (const { form, topic, start, phase, series, steps: more } of runs) {
    const matches = forms.includes(form) && (under.includes(topic) || (topic === "tests" && under.includes(undefined)));
    const continues = steps.length > 0 && start === steps.length + 1;
    // A phase that is named again, in a timeline or a log, is the same phase.
    if (!(matches || continues) || (phase && phases.has(phase))) continue;
    // Milestones that start again at one, after the phases, tell the same work a second time.
    firstSeries ??= series;
    if (series && series !== firstSeries) continue;
    phases.add(phase);
    steps.push(...more);
  }
  return steps;
}

const isWork = (topic: Topic | undefined) => topic === "steps" || topic === "work";
const isAside = (topic: Topic | undefined) => topic === "aside" || topic === "proof";

/** A vague label inside "Steps" is still about steps, and anything inside "Alternatives" is about alternatives. */
function narrow(outer: Topic | undefined, inner: Topic | undefined): Topic | undefined {
  if (isAside(outer) || inner === undefined) return outer;
  return isWork(outer) && !isAside(inner) && inner !== "steps" ? outer : inner;
}

function runsInSection(section: Section, topic: Topic | undefined): Run[] {
  // A numbered list right under `## Steps` is the outline that we ask the model for.
  const isOurs = section.depth <= 2 && /^\P{L}*steps\P{L}*$/iu.test(section.label);
  const own = runsInBlocks(section.blocks, topic).map(
    (run): Run => (isOurs && run.start !== undefined ? { ...run, form: "ours" } : run),
  );
  return [...own, ...runsInSections(section.children, topic)];
}

const IS_FIRST = /^\D*(?:[01]|\b[AI])\s*(?:$|[^\p{L}\p{N}\s])/u;

function runsInSections(sections: readonly Section[], outer: Topic | undefined): Run[] {
  const units = unitsAmong(sections, outer);
  const steps = stepsOfUnits(units);
  const ofKind = Map.groupBy(units, (unit) => unit.numbering?.kind);
  const areHeadings = units.some((unit) => unit.numbering || namesFile(unit));
  const opener = units.find((unit) => unit.numbering && unit.numbering.kind !== "bare");
  const series = opener && IS_FIRST.test(opener.label) ? /\p{L}+/u.exec(opener.label.toLowerCase())?.[0] : undefined;
  return sections.flatMap((section): Run[] => {
    const { numbering, label } = section;
    const own = steps.get(section);
    if (!own) {
      const topic = narrow(outer, topicOf(numbering?.rest ?? label));
      // Below a chapter that is about no work, 4.1 and 4.2 are subchapters.
      return runsInSection(section, topic).filter((run) => !numbering || topic || run.form !== "headings");
    }
    if (!numbering) return [{ form: areHeadings ? "headings" : "subsections", topic: outer, steps: own }];
    // A lone "Phase 2" is work left for later.
    const isStray =
      numbering.kind !== "step" && ofKind.get(numbering.kind)?.length === 1 && !isWork(outer) && !IS_FIRST.test(label);
    const topic = isStray ? narrow(outer, "summary") : numbering.kind === "bare" ? outer : narrow(outer, "steps");
    const number = label.slice(0, label.length - numbering.rest.length).replace(/[^\p{L}\p{N}]/gu, "");
    return [{ form: "headings", topic, series, phase: numbering.kind === "phase" ? number : undefined, steps: own }];
  });
}

/** The sections that are units of work: the numbered ones, or else the parts of a section on the work. */
function unitsAmong(sections: readonly Section[], outer: Topic | undefined): Section[] {
  const numbered = sections.filter((section) => section.numbering);
  if (!isWork(outer)) {
    const chapters = new Set(chaptersAmong(numbered));
    if (numbered.length > 0) return numbered.filter((section) => !chapters.has(section));
    const files = sections.filter(({ label }) => pathIn(label.split(/[\s:]/)[0] ?? "", false));
    return files.length > 1 ? files : [];
  }
  const parts = sections.filter((section) => section.numbering || narrow(outer, topicOf(section.label)) === outer);
  if (numbered.length > 0) return parts.filter((part) => part.numbering || blocksBelow(part).some(hasBoxes));
  if (parts.some(namesFile)) return parts;
  // "Backend" and "Frontend", with nothing but lists below them, only group those lists.
  return parts.flatMap(blocksBelow).every((block) => block.kind === "list") ? [] : parts;
}

/**
 * Keeps steps of one size. The lists inside the units are the steps if most units have one, and either they are task
 * lists or the other units are one-liners. Otherwise each unit is a step, and its lists are its detail.
 */
function stepsOfUnits(units: readonly Section[]): Map<Section, PlacedStep[]> {
  const inner = units.map((unit) => {
    const kind = unit.numbering?.kind;
    if (kind === "step" || (!kind && namesFile(unit))) return [];
    return choose(runsInSection(unit, undefined), kind === "bare" ? IN_A_HEADING : IN_A_PHASE);
  });
  const whole = units.filter((_, at) => inner[at]?.length === 0);
  const isBrief = (unit: Section) => blocksBelow(unit).length <= 1 && unit.blocks[0]?.kind !== "list";
  const areTasks = units.every((unit, at) => inner[at]?.length === 0 || blocksBelow(unit).some(hasBoxes));
  const breaksDown = whole.length <= units.length / 2 && (areTasks || whole.every(isBrief));
  return new Map(units.map((unit, at) => [unit, breaksDown && inner[at]?.length ? inner[at] : [stepOfSection(unit)]]));
}

const namesFile = ({ label }: Section) => label.split(/[\s:,()]+/).some((word) => pathIn(word, false));

/**
 * The numbered headings that are chapters and not steps: all of them beside `## 1. Background` or `## 2. Steps`, but
 * only the last where steps end in `## 3. Risks`.
 */
function chaptersAmong(numbered: readonly Section[]): readonly Section[] {
  const bare = numbered.filter((section) => section.numbering?.kind === "bare");
  const topicAfterNumber = (section: Section) => topicOf(section.numbering?.rest ?? "");
  const chapters = bare.filter((section) => ["steps", "summary", "aside"].includes(topicAfterNumber(section) ?? ""));
  const [first] = chapters;
  if (!first || bare.every((section) => blocksBelow(section).some(hasBoxes))) return [];
  return chapters.length > 1 || first === numbered[0] || topicAfterNumber(first) === "steps"
    ? bare
    : chapters.filter((only) => only === numbered.at(-1));
}

function runsInBlocks(blocks: readonly Block[], outer: Topic | undefined): Run[] {
  return blocks.flatMap((block, at): Run[] => {
    if (block.kind === "quote") return runsInBlocks(block.blocks, narrow(outer, "summary"));
    if (block.kind !== "list" && block.kind !== "table") return [];
    const label = topicOf(leadIn(blocks[at - 1]) ?? "");
    // "Steps:" may follow "## Context" with no heading of its own.
    const topic = isWork(label) && outer === "aside" ? "hint" : narrow(outer, label);
    if (block.kind === "list") return runsInList(block, topic, endOfDetails(blocks, at));
    const steps = stepsOfTable(block);
    const namesSteps = block.header.some((cell) => /^(?:step|task|步骤|任务)$/i.test(plainText(cell)));
    const isLoose = topic === undefined || topic === "hint";
    return steps.length > 0 ? [{ form: "table", topic: namesSteps && isLoose ? "work" : topic, steps }] : [];
  });
}

/** The last line of what a writer forgot to indent below a list's last item. */
function endOfDetails(blocks: readonly Block[], at: number): number {
  let last = at;
  for (let next = blocks[last + 1]; next && next.kind !== "rule"; next = blocks[++last + 1]) {
    if (next.kind === "list" && (next.start !== undefined || last > at || hasBoxes(next))) break;
    const label = leadIn(next) ?? "";
    if (topicOf(label) && !/^check/i.test(label)) break;
  }
  return blocks[last]?.to ?? 0;
}

const isOnlyCommand = ({ blocks: [first] }: Item) =>
  first?.kind === "text" && /^`[^` ]+ [^`]+`$/.test(first.text.trim());

const hasBoxes = (block: Block) => block.kind === "list" && block.items.some((item) => item.ticked !== undefined);

function runsInList(list: BlockOf<"list">, topic: Topic | undefined, end: number): Run[] {
  const { start } = list;
  const items = list.items.map((item, at) => (at === list.items.length - 1 ? { ...item, to: end } : item));
  // A line that happens to begin with a year.
  if (start !== undefined && start > 999) return [];
  // Nothing but commands, under a heading that promises no steps, is a list of checks.
  if (topic === undefined && items.every(isOnlyCommand)) return [];
  if (start !== undefined)
    return [{ form: hasBoxes(list) ? "tasks" : "numbers", topic, start, steps: stepsOfItems(items) }];
  if (hasBoxes(list)) {
    const tasks = items.filter((item, at) => item.ticked !== undefined && !isParent(item, items[at + 1]));
    // A task with an id of its own is a step under any heading.
    const haveIds = tasks.every((task) => /^(?:T\d+|\d+\.\d+)\b/.test(openingOf(task)));
    return [{ form: "tasks", topic: haveIds && isAside(topic) ? undefined : topic, steps: stepsOfItems(tasks) }];
  }
  // A bullet may only group the tasks inside it.
  const groups = items.flatMap((item) => runsInBlocks(item.blocks, topic)).filter((run) => run.form === "tasks");
  const isNumbered = items.every((item) => numberingOf(openingOf(item)));
  return [...groups, { form: isNumbered ? "numbers" : "bullets", topic, steps: stepsOfItems(items) }];
}

/** Task 2 only groups tasks 2.1 and 2.2, when they follow it in the same list. */
function isParent(item: Item, next: Item | undefined): boolean {
  const number = /^\d+(?:\.\d+)*/.exec(openingOf(item))?.[0];
  return number !== undefined && next !== undefined && openingOf(next).startsWith(`${number}.1`);
}

// One step, from a list item, a heading or a table's row.

export interface PlacedStep extends Span {
  /** One line of plain text, without its number or its check. */
  text: string;
  /** Whether the plan itself ticks the step. */
  done: boolean;
}

function stepsOfItems(items: readonly Item[]): PlacedStep[] {
  const isNumbered = items.length > 1 && items.every((item) => numberingOf(openingOf(item)));
  return items.map(({ blocks, ticked, from, to }) => ({
    text: textOf(firstText(blocks), isNumbered),
    done: ticked === true,
    from,
    to,
  }));
}

/** Enough of an item to tell its number. */
const openingOf = (item: Item): string => firstText(item.blocks).slice(0, 40).replaceAll("**", "");

function stepOfSection(section: Section): PlacedStep {
  const { label, numbering, source, from, to } = section;
  const blocks = blocksBelow(section);
  const boxes = blocks.flatMap((block) => (block.kind === "list" ? block.items.flatMap((i) => i.ticked ?? []) : []));
  const done = /^\[x\]/i.test(label) || (boxes.length > 0 && boxes.every(Boolean));
  return { text: textOf((numbering?.rest === "" && firstText(blocks)) || source, true), done, from, to };
}

/** One step a row, from a table that has a column of steps. */
function stepsOfTable({ header, rows, from }: BlockOf<"table">): PlacedStep[] {
  const column = header.findIndex(
    (name, at) =>
      /^(?:step|task|action|change|description|what|步骤|任务)$/i.test(plainText(name)) &&
      rows.some((row) => /\p{L}{2}/u.test(row[at] ?? "")),
  );
  return (column < 0 ? [] : rows).map((row, at) => {
    const line = from + 2 + at;
    return { text: textOf(row[column] ?? "", false), done: false, from: line, to: line };
  });
}

function textOf(source: string, isNumbered: boolean): string {
  // A bold first line is a caption for the lines after it.
  const captioned = source.replace(/^(\*\*[^*\n]*[^*\n.:：。]\*\*) *\n(?=\s*\S)/, "$1: ");
  return sentence(withoutCheck(captioned), isNumbered) || sentence(source, isNumbered);
}

/** `isNumbered` says that a number at the start is known to be a label, as in a heading. */
function sentence(source: string, isNumbered: boolean): string {
  const text = plainText(source).replace(/ ?[:：]$/, "");
  const { kind, rest } = numberingOf(text) ?? {};
  if (!rest || kind === "phase") return text;
  // Otherwise it goes only if punctuation or a new sentence shows it to be a label: "1.5 GB…" and "Step 2 of…" keep it.
  const isLabel = !/\w $/.test(text.slice(0, -rest.length)) || /^(?:\p{Lu}\p{Ll}|\p{Lo})/u.test(rest);
  return isNumbered || isLabel ? rest : text;
}

function firstText([first]: readonly Block[]): string {
  if (first?.kind === "list") return firstText(first.items[0]?.blocks ?? []);
  return first && "text" in first ? first.text : "";
}

function blocksBelow(section: Section): Block[] {
  return [...section.blocks, ...section.children.flatMap(blocksBelow)];
}
