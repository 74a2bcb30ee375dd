// The commands that a plan labels as checks, and the tests that it leaves to a person.

import { isSearch, type Kind, kindOf, RUNNER, withoutQuotes } from "./command.ts";
import { topicOf } from "./labels.ts";
import { type Block, type BlockOf, newlinesIn, plainText } from "./markdown.ts";
import { leadIn, type Section } from "./outline.ts";

export interface Check {
  command: string;
  /** `nothing` is for a search that the plan says finds nothing, and so must exit with exactly 1. */
  expect: "pass" | "nothing";
  /** In the text as given, from 1. */
  line: number;
}

/** `first` is a test that is expected to fail, since it is written before its code. */
type Outcome = Check["expect"] | "first";

/** For an outcome, `text` is the command. */
export interface Finding {
  is: Outcome | "manual" | "fault";
  text: string;
  line: number;
}

const WORDS =
  "[Cc]hecks?|CHECK|[Vv]erify|VERIFY|Verification|Validation|" +
  "检查|验证|確認|検証(?:方法)?|검증|확인|Prüfung|Verificación|Vérification|Verificação|Проверка";
// The label starts a line or a sentence, so "Add a health check: `GET /health`" names none.
const START = "(?<=^|[\\n.;,!。；，(（—–|→✅]|\\s-) {0,8}[*_]{0,2}";
const COLON = "[*_]{0,2} ?[:：][*_]{0,2}";
const LABEL =
  `(?:${START}(?:${WORDS})(?: (?:with|by running)(?:${COLON})?|${COLON})` +
  `|(?<=(?:^|\\s)[^A-Z\\s]\\S{0,80} )[*_]{0,2}Check${COLON})`;
const HAS_LABEL = new RegExp(LABEL);
const ENDS_IN_LABEL = new RegExp(`${LABEL}\\s*(?:[Rr]un )?$`);
const BY_HAND = `${START}(?:[Mm]anual(?:ly)?(?: \\w+)?${COLON}|[Mm]anually (?:verify|test|check|confirm)|By hand${COLON})`;
const LABELLED_WORDS = new RegExp(`(?:${LABEL}|${BY_HAND})([^\\n|]*)`, "g");
const SPAN = /``((?:[^`]|`(?!`))+)``|`([^`]+)`/g;
const LABELLED_SPAN = new RegExp(`${LABEL}\\s*(?:${SPAN.source})`, "g");
/** Between two commands of one label: "`a` green; `b`", "`a` passes and `b`". */
const JOINS = /^(?: (?:is |should |must )?\w+| finds nothing)?(?:[,;]|,? and|,? then| &&)\s+$/;
const EXPECTED = /(?:\bexpect(?:ed|s)?\b[\w ]{0,12}?|[预期][期待]\p{L}{0,2})[*_]*[:：][\s*_]*/iu;
const NOT_NOW = /\b(?:don['’]t|do not|never|no need to|instead of|rather than|skip|if|optional(?:ly)?|terminal)\b/i;
/** It tells someone what to do. Much else under "Test plan" only says what the automatic tests will cover. */
const FOR_A_PERSON =
  /(?:^|: )(?:open|click|visit|go to|navigate|start|launch|run|try|log in|sign in|create|send|confirm|verify|check|inspect|look)\b(?!.*\btests\b)|\bmanu[ae]l|by hand|by eye|visual|browser|手[動动]/i;
const NO_COMMAND =
  "This check names no command that passes. Put one in backticks, or start a test for a person with `Manually:`.";

const opening = (words: string) =>
  new RegExp(`^[\\s*_,(#:→—–>-]*(?:(?:expected:?|should|must|will|now|still|all|is|are|stays?|to) )*(?:${words})`, "i");
const NOTHING =
  "(?:(?:find|return|print|show|give|yield|output|report|produce|match|be|come back)(?:e?s)? |has |have )?" +
  "(?:nothing|empty|none(?! of)|(?:no|zero|0) (?:\\w+ )?(?:match|result|hit|output|line|occurrence|reference)|0[\\s.)]*$|exits? (?:with )?1\\b)";
const BEFORE_THE_STEP = "\\b(?:before|until(?! step \\d)|today|yet|currently|at first|without|now\\b.*\\bafter)\\b";
const PASSES = opening(
  "pass|ok\\b|succe|green|clean|exits? 0|(?:\\w+ )?(?:no|without) (?:\\w+ )?(?:errors|warnings|issues)|通[过過]|が通",
);

/** What the words after a command say of it; the first match decides. `fails` is `first` for a test, or else unclear. */
const REMARKS: readonly (readonly [RegExp, Outcome | "fails" | "unclear", "of a search"?])[] = [
  [opening(`${NOTHING}[^(,]*${BEFORE_THE_STEP}`), "pass", "of a search"],
  [
    opening(`${NOTHING}.*\\b(?:except|exclud\\w+|ignoring|outside|other than|besides|apart|only|but|or)\\b`),
    "unclear",
    "of a search",
  ],
  [opening(NOTHING), "nothing", "of a search"],
  [PASSES, "pass"],
  [/\bfail.*\b(?:pass(?:es)? (?:after|now|with|once)|(?:then|now) pass)/i, "pass"],
  [/\b(?:may|might) (?:still )?fail/i, "unclear"],
  [/^expected: (?:(?!no\b|not\b|0|zero|without)\w+ ){0,3}(?:fail(?!.*\bexit)|red\b|失[败敗])/i, "first"],
  [/^expected: (?:(?!no\b|0|zero)\w+ )?(?:fail|error)/i, "fails"],
  [new RegExp(`^[^.]{0,30}\\bfail.*${BEFORE_THE_STEP}`, "i"), "pass"],
  [/^\W*(?:(?:is )?expected to|should|must) fail|^ fails(?:\W*$| with| because| until)/i, "fails"],
  [opening("(?<!\\()exits? (?:with )?(?:code |status )?(?:[1-9]|non-?zero)"), "unclear"],
];
const WANTS_NO_MATCH =
  /\b(?:no|not|none|nothing|zero(?!-)|0|empty|gone|removed|only|absent|remain\w*|left\w*|stale)\b|[无無没零]|ない|なし|없/i;
const FAILS_OR_ACTS =
  /\b(?:fail|error|reject|refus|non-?zero|no such|not (?:found|exist)|creat|writ|generat|start|listen)/i;

/**
 * The less a place says, the more its command must: after `Check:`; after `Verify:`, or alone under "Verification";
 * after a caption there, such as "Try the wizard:"; and inside a sentence.
 */
type Place = "declared" | "labelled" | "captioned" | "listed";
const ADMITS: Record<Kind, readonly Place[]> = {
  test: ["labelled", "captioned", "listed"],
  script: ["labelled", "captioned"],
  unknown: ["labelled"],
  action: [],
};
const placeAfter = (label: string): Place => (/check|检查/i.test(label) ? "declared" : "labelled");

/** What a command is in its place, given the words around it. In doubt it is no check. */
function judge(command: string, place: Place, before: string, after: string): Outcome | undefined {
  const kind = kindOf(command);
  if (!kind || (place !== "declared" && (kind === "action" || NOT_NOW.test(before)))) return undefined;
  const expected = after.split(EXPECTED)[1];
  const [clause = ""] = (expected === undefined ? after : `expected: ${expected}`).split(/\n|[.;]\s|,? and `/);
  const remark = clause.replaceAll("`", "");
  const said = REMARKS.find(([words, , ofSearch]) => (!ofSearch || isSearch(command)) && words.test(remark))?.[1];
  if (said === "fails" && kind === "test") return "first";
  if (said) return said === "fails" || said === "unclear" ? undefined : said;
  if (place === "declared") return "pass";
  if (!ADMITS[kind].includes(place) || /\bterminal/.test(remark)) return undefined;
  // More words after an unknown program usually tell a person what to look for, and a bare path is a file to look at.
  if (kind === "unknown" && (/\p{L}/u.test(remark) || /^\w\S*\/\S*$/.test(command))) return undefined;
  const isInDoubt = isSearch(command) ? WANTS_NO_MATCH.test(`${before} ${remark}`) : FAILS_OR_ACTS.test(remark);
  return kind === "script" && isInDoubt ? undefined : "pass";
}

/** Under `verification` commands are checks. Under `related`, such as "Acceptance criteria", tests, builds and lints are. */
type Heading = "verification" | "related" | "manual" | undefined;

const RELATED =
  /\b(?:verif|validat|test|acceptance|success|completion|gates?\b|smoke|done\b)|[验驗][证證收]|测试|検証|テスト|검증|테스트|pr[üu]f|prueba|провер/i;

function headingOf(label: string, outer: Heading): Heading {
  if (/^\W*manual(?:ly|\W*$| (?:test|verif|check|qa|valid|smoke))/i.test(label)) return "manual";
  if (topicOf(label) === "proof") return outer === "manual" ? outer : "verification";
  const isWork = /^(?:add|create|write|update|edit|modify|implement|fix)\b/i.test(label) || label.split(" ").length > 5;
  return outer ?? (RELATED.test(label) && !isWork ? "related" : undefined);
}

/** `isInStep` tells the lines that belong to a step. Elsewhere, sections such as "Rollback" hold no checks. */
export function findingsOf(section: Section, isInStep: (line: number) => boolean, outer?: Heading): Finding[] {
  const label = section.depth === 0 ? "" : (section.numbering?.rest ?? section.label);
  const heading = headingOf(label, outer);
  const findings = [
    ...inText(section.depth === 0 ? "" : section.source, section.from, undefined),
    ...inBlocks(section.blocks, heading),
    ...section.children.flatMap((child) => findingsOf(child, isInStep, heading)),
  ];
  return topicOf(label) === "aside" && !RELATED.test(label) ? findings.filter(({ line }) => isInStep(line)) : findings;
}

function wordsOf(block: Block): string[] {
  if (block.kind === "list") return block.items.flatMap((item) => item.blocks.flatMap(wordsOf));
  return "text" in block ? [block.text] : [];
}

/** A paragraph or an item that names no check may be for a person to do. */
function orManual(findings: Finding[], blocks: readonly Block[], heading: Heading): Finding[] {
  if (!heading || heading === "related" || findings.some(({ is }) => is !== "manual")) return findings;
  const text = plainText(blocks.flatMap(wordsOf).join(" "));
  const isManual = text !== "" && (heading === "manual" || FOR_A_PERSON.test(text));
  return isManual ? [{ is: "manual", text, line: blocks[0]?.from ?? 1 }] : findings;
}

/** `itemLabel` is given for a list's item: the label above the list, or nothing. */
function inBlocks(blocks: readonly Block[], heading: Heading, itemLabel?: string): Finding[] {
  const textAt = (at: number) => (blocks[at]?.kind === "text" ? blocks[at].text : "");
  return blocks.flatMap((block, at): Finding[] => {
    const [before, next] = [textAt(at - 1).slice(-200), textAt(at + 1).slice(0, 200)];
    const expected = next.replace(/^[\s*_>]+/, "").search(EXPECTED) === 0 ? next : "";
    const below = headingOf(leadIn(blocks[at - 1]) ?? "", heading);
    const label = ENDS_IN_LABEL.exec(before)?.[0] ?? "";
    switch (block.kind) {
      case "text": {
        const findings = inText(`${(at === 0 && itemLabel) || ""}${block.text}`, block.from, heading, expected);
        const isPart = itemLabel !== undefined || /[:：]\W*$/.test(block.text) || EXPECTED.test(block.text);
        return isPart ? findings : orManual(findings, [block], heading);
      }
      case "quote":
        return inBlocks(block.blocks, heading);
      case "list": {
        const inherited = below !== "verification" || placeAfter(label) === "declared" ? label : "";
        return block.items.flatMap((item) => orManual(inBlocks(item.blocks, below, inherited), item.blocks, below));
      }
      case "table":
        return block.rows.flatMap((row, n) =>
          inText(row.map((cell, column) => `${block.header[column]}: ${cell}`).join(" | "), block.from + 2 + n, below),
        );
      case "code": {
        const isRun = expected !== "" && /\b(?:run|command|verify)\b/i.test(before);
        if (label || isRun) return inCode(block, placeAfter(label), before, expected);
        if (below !== "verification") return below ? inCode(block, "listed", before, expected) : [];
        return inCode(block, /^\W*(?:run\W*)?$/i.test(before) ? "labelled" : "captioned", before, expected);
      }
      default:
        return [];
    }
  });
}

const unwrapped = (lines: string) => lines.replace(/(?<![ \t])[ \t]*\\?\n\s*/g, " ").trim();

/** The place of a code span that follows no label, by the part of its sentence before it. */
function placeIn(sentence: string, after: string, heading: Heading): Place | undefined {
  if (/\b(?:run|command)[*_]*:?[*_]*\s*$/i.test(sentence) && EXPECTED.test(after)) return "labelled";
  if (EXPECTED.test(sentence.slice(sentence.lastIndexOf("\n") + 1))) return undefined;
  if (heading !== "verification" || /manual/i.test(sentence))
    return heading || HAS_LABEL.test(sentence) ? "listed" : undefined;
  if (sentence === "") return "labelled";
  return /(?:[:：;]|\brun)[\s*_]*$/i.test(sentence) ? "captioned" : "listed";
}

/** The code spans of a paragraph that are checks. `label` is where the label of one starts. */
function spansIn(text: string, heading: Heading, expected = "") {
  let previous: { end: number; place: Place | undefined; label: number | undefined } | undefined;
  return [...text.matchAll(SPAN)].flatMap(({ 0: span, 1: double, 2: single, index: start }) => {
    const end = start + span.length;
    const written = (double ?? single ?? "").trim().replace(/^\$ /, "");
    // A line break is the paragraph's wrapping, unless it opens a quoted script.
    const command = / -[ce] ["']\n/.test(written) ? written : unwrapped(written);
    const before = text.slice(Math.max(0, start - 200), start);
    const [after = ""] = `${text.slice(end, end + 200)}\n${expected}`.split(/\n\W*(?:Run|Check|Verify)\b/);
    const sentence = before.replace(SPAN, "code").replace(/^.*(?:[.!?]\s|。)/s, "");
    const own = ENDS_IN_LABEL.exec(before);
    const joined = previous?.place && JOINS.test(text.slice(previous.end, start)) ? previous : undefined;
    const place = own ? placeAfter(own[0]) : (joined?.place ?? placeIn(sentence, after, heading));
    const label = own ? start - before.length + own.index : joined?.label;
    previous = { end, place, label };
    // One word is a name, unless a label calls it a check and no more is said of it: "`users` has the column".
    const isDescribed = label === undefined || (/^ (?!and |then )\p{L}/u.test(after) && !PASSES.test(after));
    const isName = isDescribed && !/[\s/]/.test(command) && !RUNNER.test(command);
    const is = place && !isName && judge(command, place, own ? "" : sentence, after);
    return is ? [{ is, command, start, end, label }] : [];
  });
}

function inText(text: string, from: number, heading: Heading, expected = ""): Finding[] {
  const lineAt = (index: number) => from + newlinesIn(text.slice(0, index));
  const spans = spansIn(text, heading, expected);
  const findings = spans.map(({ is, command, start }): Finding => ({ is, text: command, line: lineAt(start) }));
  for (const { 1: rest = "", index } of text
    .replace(SPAN, (span) => "x".repeat(span.length))
    .matchAll(LABELLED_WORDS)) {
    const hasCheck = spans.some(({ start }) => start > index && !text.slice(index, start).trim().includes("\n"));
    if (hasCheck || /^\P{L}*(?:$|(?:none|n\/a|no|not needed|run\W*$|same|covered)\b)/iu.test(rest)) continue;
    const words = plainText(text.slice(index).split(/\n(?=\W*\w+:)| \| \w+: /)[0] ?? "");
    const isFault = /^(?:check|检查)/i.test(words) && !/manual|by hand|by eye|visual/i.test(rest);
    if (isFault) findings.push({ is: "fault", text: NO_COMMAND, line: lineAt(index) });
    else if (FOR_A_PERSON.test(words)) findings.push({ is: "manual", text: words, line: lineAt(index) });
  }
  return findings;
}

const SHELLS = /^(?:|(?:ba|z|pw)?sh|shell|console|terminal|powershell)$/;
/** A loop, a here-document or an open quote needs the lines around it. */
const FRAGMENT = /^(?:if|for|while|until|case)\s(?!.*\b(?:fi|done|esac)$)|<<(?!<)|[{(]$|['"]/;
const SETS_UP = /^(?:cd|export|source|\.) [^|)]*$|^\w+=\S*$/;

function inCode(block: BlockOf<"code">, place: Place, before: string, expected: string): Finding[] {
  const { text, language, textFrom } = block;
  if (!SHELLS.test(language) || /\b(?:expected|output|prints?|shows?)[*_]*:[*_]*\s*$/i.test(before)) return [];
  // In a transcript, the lines with no prompt are output.
  const hasPrompts = /^ *\$ /m.test(text) && (place !== "declared" || !language.endsWith("sh"));
  let next = textFrom;
  const lines = text.split(/(?<!\\|&&|\|)\n/).map((source) => {
    const line = next;
    next += newlinesIn(source) + 1;
    const whole = hasPrompts && !/^ *[$#] /.test(source) ? "" : unwrapped(source).replace(/^\$ /, "");
    const hash = `${whole} #`.search(/^#|\s#(?![^'"#]*['"][^'"]*$)/);
    return { code: whole.slice(0, hash).trim(), comment: whole.slice(hash), line };
  });
  if (lines.length > 100 || lines.some(({ code }) => FRAGMENT.test(withoutQuotes(code).replaceAll("''", "")))) {
    return place === "declared" ? [{ is: "pass", text: text.trim(), line: textFrom }] : [];
  }
  const remark = (at: number) => (lines[at]?.code === "" ? lines[at].comment : "");
  // Each check runs in a shell of its own, so it takes along what earlier lines did to theirs.
  let setUp: { code: string; lasts: boolean }[] = [];
  return lines.flatMap(({ code, comment, line }, at): Finding[] => {
    // After `cd api && …`, a line that starts `cd web && …` is written from the root again.
    if (/^\(?cd (?!\.\.|-)/.test(code)) setUp = setUp.filter(({ lasts }) => lasts);
    const command = [...setUp.map((each) => each.code), code].join(" && ");
    const parts = code.startsWith("(") ? [code] : code.split(/&&|;/).map((part) => part.trim());
    const onlySetsUp = parts.every((part) => SETS_UP.test(part));
    for (const part of parts.filter((each) => SETS_UP.test(each))) {
      setUp.push({ code: part.replace(/^(?=\w+=)/, "export "), lasts: onlySetsUp || !part.startsWith("cd ") });
    }
    const outcome = comment || (EXPECTED.test(remark(at + 1)) ? remark(at + 1) : expected);
    const is = !onlySetsUp && kindOf(code) && judge(command, place, remark(at - 1) || before, outcome);
    return is ? [{ is, text: command, line }] : [];
  });
}

/** A step's text without its labelled check. A label that names nothing to pass is part of the text. */
export function withoutCheck(source: string): string {
  const spans = spansIn(source, undefined);
  const first = spans.find(({ label }) => label !== undefined);
  if (first?.is !== "pass") return source.replace(ENDS_IN_LABEL, "");
  const before = source.slice(0, first.label).trimEnd();
  // What is left of the check's sentence ("passes") goes with it; what comes later belongs to the step.
  const end = /[(（]$/.test(before) ? /[)）]/ : /[.。]\s|\n/;
  const after = source.slice(spans.findLast(({ label }) => label === first.label)?.end);
  const later = end.test(after) ? after.slice(after.search(end) + 1) : "";
  return before.replace(/\s?[(（,;，；—–→✅-]$/, "") + later.replace(LABELLED_SPAN, "");
}
