import type { Block } from "./blocks.ts";
import { type Claim, claimOf, type Scope, scopeOf } from "./novelty.ts";
import { leadIn, type Section } from "./outline.ts";
import { pathIn } from "./path-shape.ts";

export interface NamedPath {
  /** As the plan spells it, without `./` or a line number. */
  path: string;
  /** The plan does not expect it to exist yet. */
  isNew: boolean;
}

export interface Mention {
  path: string;
  claim: Claim;
}

/** A code span, a link, or a run of characters that neither punctuation nor CJK prose interrupts. */
const MENTION =
  /`([^`\n]+)`|\[[^[\]\n]*\]\(([^()\s]+)\)|(?:\/\(\w+\)|[\p{Script=Latin}\p{Script=Cyrillic}\d_./\\@~$<>{}*:#=?&%+[\]-])+/gu;
const CONTEXT_LENGTH = 200;

/** Each path once, with the strongest of its claims. */
export function pathsOf(root: Section): Mention[] {
  const mentions = [
    ...inText(root.source, undefined),
    ...inBlocks(root.blocks, undefined),
    ...root.children.flatMap((child) => inSection(child, undefined)),
  ];
  const isNew = relatedTo(mentions.filter((mention) => mention.claim === "new").map(({ path }) => path));
  return [...Map.groupBy(mentions, ({ path }) => path)].map(([path, all]) => {
    const claim = (["edited", "cited"] as const).find((claim) => all.some((mention) => mention.claim === claim));
    return { path, claim: isNew(path) ? "new" : claim };
  });
}

/** A new path may be named again by a shorter or longer spelling, and its folder and contents may be new too. */
function relatedTo(newPaths: readonly string[]): (path: string) => boolean {
  const parts = (path: string) => path.replace(/\/$/, "").split("/");
  const heads = (path: string) => parts(path).map((_, at, all) => all.slice(0, at + 1).join("/"));
  const tails = (path: string) => parts(path).map((_, at, all) => all.slice(at).join("/"));
  const whole = new Set(newPaths.map((path) => parts(path).join("/")));
  const pieces = new Set(newPaths.flatMap((path) => [...heads(path), ...tails(path)]));
  return (path) =>
    pieces.has(parts(path).join("/")) || [...heads(path), ...tails(path)].some((piece) => whole.has(piece));
}

function inSection(section: Section, outer: Scope): Mention[] {
  const scope = scopeOf(section.numbering?.rest ?? section.label) ?? outer;
  return [
    ...inText(section.source, outer),
    ...inBlocks(section.blocks, scope),
    ...section.children.flatMap((child) => inSection(child, scope)),
  ];
}

function inBlocks(blocks: readonly Block[], scope: Scope): Mention[] {
  return blocks.flatMap((block, at) => {
    switch (block.kind) {
      case "heading":
      case "text":
        return inText(block.text, scope);
      case "quote":
        return inBlocks(block.blocks, scope);
      case "list": {
        const inner = scopeOf(leadIn(blocks[at - 1]) ?? "") ?? scope;
        return block.items.flatMap((item) => inBlocks(item.blocks, inner));
      }
      case "table":
        return block.rows.flatMap((row) => {
          const inner = row.map(scopeOf).find(Boolean) ?? scope;
          return row.flatMap((cell) => inText(cell, inner));
        });
      case "code":
        return block.text.split("\n").flatMap(inTreeLine);
      default:
        return [];
    }
  });
}

/** Code names much that is no file of the project, so only a file tree's `a.ts  # new` is taken from it. */
function inTreeLine(line: string): Mention[] {
  const word = /^[\s│├└─|`+-]*(\S+)\s+(?:#|\/\/|\(|←|<-|\[)\s*new\b/i.exec(line.slice(0, CONTEXT_LENGTH))?.[1];
  const path = word && pathIn(word, true);
  return path ? [{ path, claim: "new" }] : [];
}

function inText(text: string, scope: Scope): Mention[] {
  const found: Mention[] = [];
  let previousEnd = -Infinity;
  for (const { 0: whole, 1: code, 2: target, index } of text.matchAll(MENTION)) {
    const word = code ?? target ?? whole.slice(0, 400).replace(/^[*[]+|[*.:?\]]+$/g, "");
    const path = pathIn(word, code !== undefined || target !== undefined);
    if (path === undefined) continue;
    const before = text.slice(Math.max(0, index - CONTEXT_LENGTH), index);
    const sentence = before.split(/[.!?;]\s|[。；]/).at(-1) ?? "";
    const gap = sentence.slice(Math.max(0, sentence.length - (index - previousEnd)));
    const previous = gap.length < sentence.length ? found.at(-1)?.claim : undefined;
    previousEnd = index + whole.length;
    const after = text.slice(previousEnd, previousEnd + CONTEXT_LENGTH);
    const citesLine = /\.\w+(?::|#L)\d/.test(word);
    found.push({
      path,
      claim: claimOf({ sentence, gap, after, previous }, scope) ?? (citesLine ? "cited" : undefined),
    });
  }
  return found;
}
