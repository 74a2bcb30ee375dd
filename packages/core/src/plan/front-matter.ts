import { isMap, isSeq, LineCounter, type ParsedNode, parseDocument } from "yaml";
import { plainText } from "./inline.ts";
import type { Line } from "./lines.ts";
import type { PlacedStep } from "./step.ts";

interface FrontMatter {
  title: string | undefined;
  /** Cursor keeps a plan's steps here. */
  todos: PlacedStep[];
  body: readonly Line[];
}

const FRONT_MATTER = /^\s*(---|\+\+\+)[ \t]*\n(?=(?:#.*\n)*[\w-]+ *[:=])(?:.*\n)*?(?:\1|\.\.\.)[ \t]*$/my;

export function frontMatterOf(lines: readonly Line[]): FrontMatter {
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
