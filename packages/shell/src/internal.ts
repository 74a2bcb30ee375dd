// For the umbrella alone. Nothing here is released: it changes without notice, and no tarball exports it.
import type { Link, Word } from "./bash/ast.ts";
import { readScript } from "./bash/read.ts";
import { pastLimits } from "./limits.ts";
import { loadParser, type Parse } from "./parser.ts";

export { classify } from "./classify.ts";

/** A command as it is written in a list, with the operator that follows it. */
export interface Command extends Pick<Link, "span" | "operator" | "negated"> {
  text: string;
  /** Of a simple command, without their quotes. A word with an expansion is left as written. */
  words: string[];
  /** What opens a compound command: `(`, `{`, `[[`, `if`, `for`. */
  keyword: string | undefined;
  /** The commands inside a compound one, or in the script of `bash -c`, from which their spans then count. */
  body: Command[];
}

/** The commands of a bash script; none unless all of it can be read. */
export async function readCommands(source: string): Promise<Command[]> {
  try {
    return pastLimits(source) ? [] : commandsOf(source, (await loadParser("bash"))());
  } catch {
    return [];
  }
}

function commandsOf(source: string, parse: Parse): Command[] {
  const { links, doubts } = readScript(source, "bash", parse);
  const literal = ({ parts, span }: Word) =>
    parts.every((part) => part.kind === "text")
      ? parts.map(({ text }) => text).join("")
      : source.slice(span.start, span.end);
  const list: Command[] = [];
  // A compound command is listed after those inside it.
  for (const { command, span: read, operator, negated } of doubts.length > 0 ? [] : links) {
    const text = source.slice(read.start, read.end).trimEnd();
    const span = { start: read.start, end: read.start + text.length };
    const inner = list.splice(list.findLastIndex((earlier) => earlier.span.start < span.start) + 1);
    const keyword = /^(?:\(|\[\[|(?:\{|if|for|while|until|case)(?=\s))/.exec(text)?.[0];
    const words = command.kind === "simple" && !keyword ? command.words.map(literal) : [];
    const runsScript = words.some((word) => /(?:^|\/)(?:ba|da|z)?sh$/.test(word));
    const script = runsScript && words.find((_, at) => /^-[a-z]*c$/.test(words[at - 1] ?? ""));
    list.push({ span, operator, negated, text, words, keyword, body: script ? commandsOf(script, parse) : inner });
  }
  return list;
}
