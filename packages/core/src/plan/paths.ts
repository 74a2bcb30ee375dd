import type { MarkedToken } from "marked";
import { known } from "./markdown.ts";
import { leadIn, type Section } from "./outline.ts";
import { pathIn } from "./path-shape.ts";

export interface NamedPath {
  /** As the plan spells it, without `./` or a line number. */
  path: string;
  /** The plan does not expect it to exist yet. */
  isNew: boolean;
}

/** A code span, a link, or a run of characters that neither punctuation nor CJK prose interrupts. */
const MENTION = /`([^`\n]+)`|\[[^[\]\n]*\]\(([^()\s]+)\)|[\p{Script=Latin}\d_./\\@~$<>{}*:#=?&%+[\]-]+/gu;

const CREATES =
  "creat(?:e|es|ing)|generat(?:e|es|ing)|scaffold|introduc(?:e|es|ing)|new|touch|mkdir|produces?|emits?|outputs?";
const PLACES = "add(?:s|ing)?|writ(?:e|es|ing)|implement|define|put|build|set up|document";
const MOVES = "renam(?:e|es|ing)|mov(?:e|es|ing)|extract|split|copy|convert|save";
const USES =
  "update|edit|modify|change|fix|remove|delete|read|see|use|uses|using|reuse|imports?|calls?|register|wire|extend|" +
  "refactor|from|like|following|mirroring|existing|based on|similar to|next to|beside|alongside|modell?ed on|replaces?";
const LAST_VERB = new RegExp(`.*\\b(?:(?<creates>${CREATES})|(?<places>${PLACES})|${USES})\\b(?<rest>.*)`, "is");
const MOVE = new RegExp(`\\b(?:${MOVES})\\b`, "i");
const FILE_NOUN = /\b(?:file|module|folder|directory|package|script|migration|component|page|tests?|spec|suite)\b/i;
const NEW_AFTER =
  /^[\s*_]*(?:[(（[—–:-]\s*)+[*_]*(?:a )?(?:new(?: file| module| folder| directory|(?! \w))|created?(?! \w)|to be created|generated|新)|^[\s*_,]*(?:\(|which |that )?(?:is (?:a )?new|(?:will|to) be (?:created|added|generated)|does(?: not|n['’]t) (?:yet )?exist|if (?:it is )?(?:missing|absent|present)|を(?:新規)?作成)/i;
const NEW_LABEL =
  /^\W*(?:new(?: files?| modules?)?|create[ds]?|add(?:ed)?|(?:files? )?(?:to (?:be )?)?(?:created?|add(?:ed)?)|create (?:\w+ ){0,3}files|新[增建規].{0,4})\W*$/i;

export function pathsOf(root: Section): NamedPath[] {
  const mentions = inSection(root, false);
  const created = new Set(mentions.filter((mention) => mention.isNew).map(({ path }) => path.replace(/\/$/, "")));
  // What lies in a new folder is new, and so is a new file that is named again by a shorter path.
  const tails = new Set(
    [...created].flatMap((path) => path.split("/").map((_, at, parts) => parts.slice(at).join("/"))),
  );
  const isNew = (path: string) =>
    tails.has(path.replace(/\/$/, "")) ||
    path.split("/").some((_, at, parts) => created.has(parts.slice(0, at).join("/")));
  return [...new Set(mentions.map(({ path }) => path))].map((path) => ({ path, isNew: isNew(path) }));
}

function inSection(section: Section, allNew: boolean): NamedPath[] {
  const isNew = allNew || NEW_LABEL.test(section.label);
  return [
    ...inText(section.source, allNew),
    ...inBlocks(section.blocks, isNew),
    ...section.children.flatMap((child) => inSection(child, isNew)),
  ];
}

function inBlocks(blocks: readonly MarkedToken[], allNew: boolean): NamedPath[] {
  return blocks.flatMap((block, at) => {
    switch (block.type) {
      case "paragraph":
      case "text":
        return inText(block.text, allNew);
      case "blockquote":
        return inBlocks(known(block.tokens), allNew);
      case "list": {
        const isNew = allNew || NEW_LABEL.test(leadIn(blocks[at - 1]) ?? "");
        return block.items.flatMap((item) => inBlocks(known(item.tokens), isNew));
      }
      case "table":
        return block.rows.flatMap((row) => {
          const isNew =
            allNew || row.some((cell) => NEW_LABEL.test(cell.text) || /^\W*new (?:file|module)/i.test(cell.text));
          return row.flatMap((cell) => inText(cell.text, isNew));
        });
      // Code names much that is no file of the project, so only a file tree's "# new" is taken from it.
      case "code":
        return block.text.split("\n").flatMap((line) => {
          const word = /^[\s│├└─|`+-]*(\S+)\s+(?:#|\/\/|\(|←|<-|\[)\s*new\b/i.exec(line.slice(0, 300))?.[1];
          const path = word && pathIn(word, true);
          return path ? [{ path, isNew: true }] : [];
        });
      default:
        return [];
    }
  });
}

function inText(text: string, allNew: boolean): NamedPath[] {
  const found: NamedPath[] = [];
  let previousEnd = 0;
  for (const match of text.matchAll(MENTION)) {
    const [whole, code, target] = match;
    const word = code ?? target ?? whole.slice(0, 400).replace(/^[*[]+|[*.:?\]]+$/g, "");
    const path = pathIn(word, code !== undefined || target !== undefined);
    if (path === undefined) continue;
    const end = match.index + whole.length;
    const sentence =
      text
        .slice(Math.max(0, match.index - 200), match.index)
        .split(/[.!?;]\s|[。；]/)
        .at(-1) ?? "";
    const gap = sentence.slice(Math.max(0, sentence.length - (match.index - previousEnd)));
    const previous = gap.length < sentence.length ? found.at(-1) : undefined;
    const isListed = previous?.isNew === true && /^[\s,、和*]*(?:\([^()]*\))?[\s,]*(?:and|or|plus|&)?[\s*]*$/.test(gap);
    const isMarked = NEW_AFTER.test(text.slice(end, end + 60));
    found.push({ path, isNew: allNew || isListed || isMarked || announcesNew(gap, sentence) });
    previousEnd = end;
  }
  return found;
}

/** `gap` is the part of the sentence since the previous path. The verb nearest to the path decides. */
function announcesNew(gap: string, sentence: string): boolean {
  if (/(?:→|->|=>|\bno)[\s*]*$|(?:新建|创建|新增|建立|重命名为)[^，在到]{0,12}$/.test(gap)) return true;
  if (/\b(?:to|into|as)(?: an?| the)?[\s*]*$/i.test(gap) && MOVE.test(sentence)) return true;
  const { creates, places, rest = "" } = LAST_VERB.exec(gap)?.groups ?? {};
  if (creates) return !/\b(?:to|for|of|on|with|by)[\s*]*$/i.test(rest);
  if (!places) return false;
  return /^[\s:*\]]*(?:an? |the )?$/i.test(rest) || (FILE_NOUN.test(rest) && !/\b(?:to|for|of|on)[\s*]*$/i.test(rest));
}
