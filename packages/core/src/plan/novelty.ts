// What a plan says of a file: that it does not exist yet, or that it does. In doubt it is new, or nothing is claimed.

/** What a heading or lead-in says of the paths below it: all are new, or those that stand alone on a line are new or edited. */
export type Scope = "all new" | "creating" | "editing" | undefined;

/** A file that is `edited` must be in the project. One that is `cited` exists, though perhaps in another. */
export type Claim = "new" | "edited" | "cited" | undefined;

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

export function scopeOf(label: string): Scope {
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

export function claimOf(wording: Wording, scope: Scope): Claim {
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
