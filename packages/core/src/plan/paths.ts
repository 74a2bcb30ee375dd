// The files that a plan names, and whether it expects them to exist.
import type { Block } from "./markdown.ts";
import { leadIn, type Section } from "./outline.ts";

export interface Mention {
  /** As the plan spells it, without `./` or a line number. */
  path: string;
  claim: Claim;
}

/** A code span, a link, or a run of characters that neither punctuation nor CJK prose interrupts. */
const MENTION =
  /`([^`\n]+)`|\[[^[\]\n]*\]\(([^()\s]+)\)|(?:\/\(\w+\)|[\p{Script=Latin}\p{Script=Cyrillic}\d_./\\@~$<>{}*:#=?&%+[\]-])+/gu;
const CONTEXT_LENGTH = 200;

/** Each path once, with the strongest of its claims. */
export function pathsOf(root: Section): Mention[] {
  const mentions = inSection(root, undefined);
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
  // A title says nothing of the paths below it.
  const scope = (section.depth > 0 && scopeOf(section.numbering?.rest ?? section.label)) || outer;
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
    const citesLine = /\.\w+(?::|#L)\d/.test(word) ? "cited" : undefined;
    found.push({ path, claim: claimOf({ sentence, gap, after, previous }, scope) ?? citesLine });
  }
  return found;
}

// What a plan says of a file: that it does not exist yet, or that it does. In doubt it is new, or nothing is claimed.

/** What a heading or lead-in says of the paths below it: all are new, or those that stand alone on a line are new or edited. */
type Scope = "all new" | "creating" | "editing" | undefined;

/** A file that is `edited` must be in the project. One that is `cited` exists, though perhaps in another. */
type Claim = "new" | "edited" | "cited" | undefined;

interface Wording {
  /** From the start of the sentence to the path. */
  sentence: string;
  /** The end of `sentence` that follows the previous path. */
  gap: string;
  after: string;
  /** What this sentence claims of the previous path. */
  previous: Claim;
}

const CREATES = "creat(?:e|es|ing)|generat(?:e|es|ing)|scaffold|introduc(?:e|es|ing)|touch|mkdir|produces?|emits?";
const PLACES = "add(?:s|ing)?|writ(?:e|es|ing)|new|implement|define|put|build|set up|document";
const USES =
  "update|edit|modify|change|fix|remove|delete|read|see|uses?|using|reuse|imports?|calls?|register|wire|extend|" +
  "refactor|from|like|following|mirroring|existing|based on|similar to|next to|beside|alongside|modell?ed on|replaces?";
const LAST_VERB = new RegExp(`^.*\\b(?:(?<creates>${CREATES})|(?<places>${PLACES})|${USES})\\b(?<rest>.*)`, "is");
const MOVES = /\b(?:renam(?:e|es|ing)|mov(?:e|es|ing)|extract|split|copy|convert|save|write)\b/i;
const FILE_NOUN =
  /\b(?:file|module|folder|directory|package|script|migration|component|class|workflow|page|test|spec|suite)s?\b/i;
const ENDS_IN_EXISTING = /\b(?:to|for|of|on|with|by)[\s*]*$/i;
const CONJUNCTION = /^[\s,、和*]*(?:\([^()]*\)[\s,]*)?(?:(?:and|or|plus|&)[\s*]*)?$/;

const MARKS_BEFORE = [
  /(?:→|->|=>|\bno|\bnew(?: [\w-]+){0,2}(?<! in| to| of| for| on))[\s*:,\]]*$/i,
  /(?:新建|创建|新增|建立|重命名为)[^，在到]{0,12}$/,
  /(?<!\p{L})(?:erstell|neue|crear?(?!\p{L})|nuev[oa]|crée|nouve(?:au|l)|cri(?:e|ar)(?!\p{L})|nov[oa](?!\p{L})|созда|нов(?:ый|ая|ую)|새 )\p{L}*(?: [\p{L}'’]+){0,2}[\s*:]*$/iu,
  /(?:^|\n)\W*Tests?:\W*$/,
  // An example, or a package: neither is expected in the project.
  /\b(?:named|called|such as|for example|install|dependency|library|package)[\s*:,]*$/i,
];
const MARKS_AFTER = [
  /^[\s*_]*(?:[(（[—–:-]\s*)+[*_]*(?:a )?(?:new (?:file|module|folder|directory)|(?:new|created?|neu|nuevo|nouveau|novo)\b(?! [\w`])|generated|新|нов|신규)/i,
  /^[\s*_,(]*(?:which |that )?(?:is (?:a )?new|(?:will|to) be (?:created|added|generated)|does(?: not|n['’]t) (?:yet )?exist)/i,
  /^[\s*_,(]*(?:if (?:it )?(?:is )?(?:missing|absent|present|exists)|を(?:新規)?作成)/i,
  /^[\s*_]*(?:(?:neu )?(?:anlegen|erstellen)|(?:파일)?[을를]? ?(?:새로 )?생성|lib(?:rary)?\b|package\b)/i,
];

function scopeOf(label: string): Scope {
  const words = label.replace(/^\P{L}+|\P{L}+$/gu, "");
  const all =
    /^(?:new(?: files?| modules?)?|(?:files? )?(?:to (?:be )?)?(?:created?|add(?:ed)?)|create (?:\w+ ){0,3}files|(?:新[增建規]|신규)(?:的?文件|作成|ファイル| 파일)?)$/i;
  if (all.test(words)) return "all new";
  if (/^(?:files? to (?:modify|edit|update)|(?:modified|edited|existing) files|modify|edit|update)$/i.test(words))
    return "editing";
  return /^(?:(?:create|new|scaffold|add (?:a )?new)\b|新[增建規]|신규)/i.test(words) ? "creating" : undefined;
}

const NEAR = "(?:[\\s*:：[]*|[\\s*]+(?:[\\w`-]+ ){1,4}[\\s*[]*)$";
const EDITS = new RegExp(
  `(?:(?<!or |/)\\b(?:edit|modify|update|change|fix|refactor|extend|patch|existing)\\b|修改|更新)${NEAR}`,
  "i",
);
const CITES = new RegExp(
  `\\b(?:see|read|reuse|follow(?:ing)?|like|mirror(?:ing)?|similar to|modell?ed on|already)\\b${NEAR}|\\badd [^,:]* to[\\s*]*$`,
  "i",
);
const STANDS_ALONE = /(?:^|\n)\W*(?:(?:file|path|location)s?\W*)?$/i;

function claimOf(wording: Wording, scope: Scope): Claim {
  const { sentence, gap, after, previous } = wording;
  if (callsNew(wording, scope)) return "new";
  if (previous && CONJUNCTION.test(gap)) return previous;
  if (/^[^.\n]{0,20}(?:\b(?:or|if)\b|->|→)/.test(after) || /\b(?:not|never|don['’]t)\b|不/i.test(gap)) return undefined;
  if (EDITS.test(gap) || (scope === "editing" && STANDS_ALONE.test(sentence))) return "edited";
  return CITES.test(gap) ? "cited" : undefined;
}

function callsNew({ sentence, gap, after, previous }: Wording, scope: Scope): boolean {
  const followsNew = previous === "new";
  if (scope === "all new" || (followsNew && CONJUNCTION.test(gap))) return true;
  if (scope === "creating" && STANDS_ALONE.test(sentence)) return true;
  if (MARKS_BEFORE.some((mark) => mark.test(gap)) || MARKS_AFTER.some((mark) => mark.test(after))) return true;
  if (/\b(?:to|into|as)(?: an?| the)?[\s*]*$/i.test(gap) && MOVES.test(sentence)) return true;
  // Otherwise the nearest verb decides. A word in code, such as `create()`, is no verb.
  const { creates, places, rest = "" } = LAST_VERB.exec(gap.replace(/`[^`]*`/g, "code"))?.groups ?? {};
  // "Add `a.ts` with the parser, and `b.ts`": the first verb still holds.
  if (followsNew && rest === "" && /, and[\s*]*$/.test(gap)) return true;
  if (ENDS_IN_EXISTING.test(rest)) return false;
  if (creates) return true;
  return places !== undefined && (/^[\s:*\]]*(?:an? |the )?$/i.test(rest) || FILE_NOUN.test(rest));
}

const EXTENSION = new RegExp(
  "[^./]\\.(?:[cm]?[jt]sx?|json[c5l]?|mdx?|rst|txt|ya?ml|toml|ini|cfg|conf|xml|html?|s?css|vue|svelte|astro|" +
    "pyi?|ipynb|rb|erb|go|rs|java|kts?|scala|swift|cs|csproj|cpp|cc|hpp|php|exs?|dart|lua|zig|sh|ps1|sql|prisma|" +
    "graphql|proto|tf|nix|gradle)$",
);
/** Behind a folder these name files; alone they are as often a property or a user's data: `console.log`, `photo.png`. */
const WEAK_EXTENSION = /[^./]\.(?:[chmr]|log|lock|env|mod|properties|snap|tmpl|j2|less|csv|tsv|svg|png)$/;
const WELL_KNOWN =
  /^(?:Makefile|Dockerfile|Gemfile|Justfile|go\.(?:mod|sum)|(?:Cargo|yarn|uv|poetry)\.lock|\.env\.(?:example|sample)|\.[a-z]+(?:ignore|rc)|\.editorconfig|\.gitattributes)$/;
export const SOURCE_FOLDER = /^(?:\.\.?|src|lib|apps?|packages|crates|cmd|pkg|internal|tests?|scripts|docs|\.github)\//;

/** With a space it is a command, unless it starts like a path and goes on like a name: docs/Release Notes.md. */
const SPACED_NAME = /^(?:[^ ./]+\/[^ .]*[^ ./]|\p{Lu}\p{Ll}+(?= \p{Lu}.*\/))(?: [^ ./-][^ .]*)+\.\w+$/u;
const RUNS_A_SCRIPT = /^(?:\S*\/)?(?:bin|scripts?|tools)\//;

const LOOKALIKES = [
  // Products, calls and host names
  /(?:^|^[A-Z]\w*\/)(?:Node|Next|Nuxt|Vue)\.js$|^(?:docs\.rs|llama\.cpp)$|^[^/]*\w@/,
  /^(?:node|next|nuxt|vue|react|express|nest|three|d3|chart|moment|day|ember|angular|backbone|alpine|solid|p5|pdf|highlight|discord|video)\.js$/i,
  /^(?:res|resp|response|req|request|ctx|this|self|express|console|window|JSON|Response|NextResponse|router|[a-z])\.(?:\w+\.)*(?:json|html|go|sql|txt|xml|csv|conf|cfg)$/,
  /^(?:[\w-]+\.)+(?:com|org|net|io|dev|ai|app|co|sh|rs|in)\//,
  // Git's refs, API prefixes and system headers
  /^refs\/|^(?:api\/)?v\d+\/$|^(?:sys|linux|arpa|netinet)\/\w+\.h$/,
  // Placeholders, and a choice between two files
  /(?:^|\/)path\/to\/|\.\.\.|XXX|NNN|YYYY|^(?:foo|bar)\.|\.(?:[jt]sx?|json|md|py)\/./,
  // A suffix that names a kind of file
  /^\.(?:d|test|spec|stories|module|config|min)\./,
  // Built or installed, so absent from a fresh checkout
  /(?:^|\/)(?:node_modules|dist|\.git|\.next|\.venv|__pycache__)\/|^(?:build|out|target|coverage|tmp)\//,
];

/**
 * The file or folder that a word names, without line numbers; undefined if it only looks like one.
 * Outside code, `and/or` and `I/O` are words, so a folder counts there only with its final slash.
 */
export function pathIn(word: string, isCode: boolean): string | undefined {
  if (word.length > 300) return undefined;
  // Pi's file completion writes @src/a.ts; @scope/name/a.js is a package.
  const path = (SOURCE_FOLDER.test(word.slice(1)) ? word.replace(/^@/, "") : word)
    .replace(/(?<=\.\w+)(?:::?|#)[\w:.,#–()-]*$/, "")
    .replace(/(?<=\w)\\(?=\w)/g, "/");
  if (!/^[\p{L}\p{N}_./[(][\p{L}\p{M}\p{N}_./+@()[\] -]*$/u.test(path) || path.includes("//")) return undefined;
  if (/[^/]\(|\)[^/]/.test(path)) return undefined;
  if (path.includes(" ") && (!SPACED_NAME.test(path) || RUNS_A_SCRIPT.test(path))) return undefined;
  const short = path.replace(/^\.\/(?=.)/, "");
  if (LOOKALIKES.some((pattern) => pattern.test(path))) return undefined;
  const name = path.slice(path.lastIndexOf("/") + 1);
  const isProduct = !isCode && /^[A-Z]\w*\.js$/.test(path);
  const isFile = EXTENSION.test(name) || ((isCode || name.includes(".")) && WELL_KNOWN.test(name));
  if (!path.includes("/")) return isFile && !isProduct ? short : undefined;
  if (EXTENSION.test(name) || WEAK_EXTENSION.test(name) || WELL_KNOWN.test(name)) return short;
  if (path.startsWith("/") || !/\p{L}/u.test(path)) return undefined;
  const isFolder = path.endsWith("/") ? isCode || SOURCE_FOLDER.test(path) : isCode && SOURCE_FOLDER.test(short);
  return isFolder ? short : undefined;
}

/**
 * Whether a path in a plan may mean `file`: by its last parts, as an import, which has `../db.js` for `src/db.ts`, or
 * with a dotted folder's name cut short, as `Api/Db.cs` for `Shop.Api/Db.cs`.
 */
export function pathMayMean(path: string, file: string): boolean {
  const tail = path.replace(/^(?:\.\.\/)+|\/$/g, "");
  const forms = [file, file.replace(/\.\w+$/, ""), file.replace(/\.tsx?$/, ".js")];
  return forms.some(
    (form) => `/${form}`.endsWith(`/${tail}`) || (/^[A-Z].*\//.test(tail) && form.endsWith(`.${tail}`)),
  );
}
