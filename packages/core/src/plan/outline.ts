// A plan as a title, front matter and nested sections.
import { isMap, isSeq, LineCounter, type ParsedNode, parseDocument } from "yaml";
import { type Numbering, numberingOf, topicOf } from "./labels.ts";
import { type Block, blocksOf, type Line, linesOf, plainText, type Span } from "./markdown.ts";
import type { PlacedStep } from "./steps.ts";

export interface Section extends Span {
  /** The heading as written, and as plain text. The root has the title's. */
  source: string;
  label: string;
  numbering: Numbering | undefined;
  /** 1 to 6 for a heading; more for a line that only acts as one. */
  depth: number;
  /** What stands between the heading and the first subsection. */
  blocks: Block[];
  children: Section[];
}

export interface Outline {
  title: string | undefined;
  /** Cursor keeps a plan's steps in front matter. */
  todos: PlacedStep[];
  /** Everything, with the title's heading dissolved: a title names the plan and says nothing of its lists. */
  root: Section;
}

export function outlineOf(markdown: string): Outline {
  const { title, todos, body } = frontMatterOf(linesOf(markdown));
  const blocks = unwrapped(body);
  const heading = titleHeading(blocks);
  const below = blocks.filter((block) => block !== heading);
  return { title: plainText(heading?.text ?? "") || title, todos, root: nest(heading?.text ?? "", below) };
}

/** Models sometimes put the whole plan in a `markdown` fence. */
function unwrapped(lines: readonly Line[]): Block[] {
  const blocks = blocksOf(lines);
  const [only, ...rest] = blocks.filter((block) => block.kind !== "text");
  if (only?.kind !== "code" || rest.length > 0 || !/^(?:markdown|md)$/.test(only.language)) return blocks;
  return blocksOf(lines.filter(({ number }) => number > only.from && number <= only.to));
}

/** The first heading, unless it is one section among its like. */
function titleHeading(blocks: readonly Block[]) {
  const [first, ...others] = blocks.filter((block) => block.kind === "heading");
  if (!first || first.depth > 6) return undefined;
  const label = plainText(first.text);
  const hasPeers = others.some((other) => other.depth <= first.depth);
  const isSerial = others.some((other) => follows(serialOf(label), serialOf(plainText(other.text))));
  if (numberingOf(label) || isSerial) return first.depth === 1 && !hasPeers ? first : undefined;
  const topic = topicOf(label);
  const isSection = topic !== undefined && topic !== "hint" && !/[:：—–-]\s*\S/.test(label);
  if (!isSection || (!hasPeers && (first.depth === 1 || topic === "work") && topic !== "steps")) return first;
  return others.find((other) => other.depth === 1 && first.depth > 1);
}

function nest(title: string, blocks: readonly Block[]): Section {
  const section = (source: string, depth: number, from: number): Section => {
    const label = plainText(source);
    return { source, label, numbering: numberingOf(label), depth, from, to: from, blocks: [], children: [] };
  };
  const root = section(title, 0, 1);
  const open = [root];
  for (const block of blocks) {
    if (block.kind === "heading") {
      while ((open.at(-1)?.depth ?? 0) >= block.depth) open.pop();
      const child = section(block.text, block.depth, block.from);
      const siblings = open.at(-1)?.children ?? [];
      numberAsSeries(siblings.at(-1), child);
      siblings.push(child);
      open.push(child);
    } else {
      open.at(-1)?.blocks.push(block);
    }
    if (block.kind !== "rule") for (const parent of open) parent.to = block.to;
  }
  return root;
}

type Serial = { name: string; number: number; rest: string } | undefined;

function serialOf(label: string): Serial {
  const [, name, number, rest = ""] =
    /^\P{L}{0,4}(?:\p{L}{1,12}: )?(\p{L}{1,12})[ -]?(\d{1,3})(?:[\s:：.)—–-]+|$)(.*)/u.exec(label) ?? [];
  return name && topicOf(name) !== "aside" ? { name, number: Number(number), rest } : undefined;
}

const follows = (a: Serial, b: Serial) => a !== undefined && a.name === b?.name && a.number + 1 === b.number;

/** `T1`, `U1.` and `Slice 1:` are numbers when the next heading counts on. `S3 bucket` is none. */
function numberAsSeries(previous: Section | undefined, next: Section): void {
  if (!previous || !follows(serialOf(previous.label), serialOf(next.label))) return;
  for (const section of [previous, next]) {
    section.numbering ??= { kind: "bare", rest: serialOf(section.label)?.rest ?? "" };
  }
}

/** The line that introduces what follows a paragraph: `Steps:`, `**Risks**`. Not `**Purpose**: to be fast`. */
export function leadIn(block: Block | undefined): string | undefined {
  if (block?.kind !== "text") return undefined;
  const label = plainText(block.text.trimEnd().split("\n").at(-1) ?? "");
  return /[:：]$/.test(label) || !/[.。!?]$|[:：]/.test(label) ? label.split(/[.!?] /).at(-1) : undefined;
}

const FRONT_MATTER = /^\s*(---|\+\+\+)[ \t]*\n(?=(?:#.*\n)*[\w-]+ *[:=])(?:.*\n)*?(?:\1|\.\.\.)[ \t]*$/my;

function frontMatterOf(lines: readonly Line[]) {
  const [source] = new RegExp(FRONT_MATTER).exec(lines.map(({ text }) => text).join("\n")) ?? [];
  if (source === undefined) return { title: undefined, todos: [], body: lines };
  const field = (key: string) => new RegExp(`^${key} *[:=] *(["']?)([^>|\\s].*?)\\1 *$`, "im").exec(source)?.[2];
  return {
    title: plainText(field("title") ?? field("name") ?? "") || undefined,
    todos: /^todos:/m.test(source) ? todosIn(source) : [],
    body: lines.slice(source.split("\n").length),
  };
}

function todosIn(source: string): PlacedStep[] {
  const lineCounter = new LineCounter();
  const todos = parseDocument(source, { lineCounter, schema: "failsafe", uniqueKeys: false }).get("todos");
  return (isSeq<ParsedNode>(todos) ? todos.items : []).map((todo) => {
    const text = isMap(todo) ? (todo.get("content") ?? todo.get("title") ?? todo.get("id") ?? "") : todo;
    const [start, end] = todo.range;
    return {
      text: plainText(String(text)),
      done: isMap(todo) && /^(?:completed|done)$/.test(String(todo.get("status"))),
      from: lineCounter.linePos(start).line,
      to: lineCounter.linePos(Math.max(start, end - 1)).line,
    };
  });
}
