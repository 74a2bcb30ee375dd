// The checks that a paragraph names in code spans.
import { type Bar, type Check, checkOf, DECLARED, EXPECTED, FAILS, lower, NO_CHECKS, PASSES } from "./check.ts";
import { CHECKERS, FITNESS, fitnessOf, unwrap } from "./command.ts";

const WORDS =
  "[Cc]hecks?|CHECK|[Vv]erify|Verification|Validation|" +
  "检查|验证|確認|検証|검증|확인|Prüfung|Verificación|Vérification|Verificação|Проверка";
// The label starts a line or a sentence, so "Add a health check: `GET /health`" names none.
const START = "(?<=^|[\\n.;,!。；，(（—–|→✅]|\\s-) {0,8}[*_]{0,2}";
const COLON = "[*_]{0,2} ?[:：][*_]{0,2}";
const LABEL =
  `(?:${START}(?:${WORDS})(?: (?:with|by running)(?:${COLON})?|${COLON})` +
  `|(?<=(?:^|\\s)[^A-Z\\s]\\S{0,80} )[*_]{0,2}Check${COLON})`;
const HAS_LABEL = new RegExp(LABEL);
const ENDS_IN_LABEL = new RegExp(`${LABEL}\\s*(?:[Rr]un )?$`);
const SPAN = /``((?:[^`]|`(?!`))+)``|`([^`]+)`/g;
const LABELLED_SPAN = new RegExp(`${LABEL}\\s*(?:${SPAN.source})`, "g");
/** Between two commands of one label: "`a` green; `b`", "`a` passes and `b`". */
const JOINS = /^(?: (?:is |should |must )?\w+)?(?:[,;]|,? and|,? then| &&)\s+$/;

export const ENDS_IN_RUN = /\b(?:run|command)[*_]*:?[*_]*\s*$/i;
/** A clause that tells the reader to run something, unlike "Make CI run `x`". */
const ORDERS_A_RUN =
  /(?:^|[,:;(—–\]]|\b(?:and|then|\w*\d))[\s*_]*(?:(?:re-?)?run|execute|verif(?:y|ied)|confirm|ensure|validate)\b|\b(?:pass(?:es)?|verification)[*_]*:|[执執运運]行|[验驗][证證]/i;
const TO_PROVE = /^ to (?:ensure|verify|confirm|check)\b/i;
const FORBIDS =
  /\b(?:don['’]t|do not|never|no need to|instead of|rather than|without|skip|if|optional(?:ly)?)\b[^,;:]*$/i;

/** How far to look on either side of a command. */
const REACH = 200;

interface Mention extends Omit<Check, "line"> {
  start: number;
  end: number;
  /** Where its label starts, if it follows one. */
  label: number | undefined;
}

/** `Verify:` and the like are used more loosely than `Check:`. */
export function barAfterLabel(before: string): Bar {
  const label = ENDS_IN_LABEL.exec(before.slice(-REACH))?.[0];
  if (label === undefined) return NO_CHECKS;
  return /check|检查/i.test(label) ? DECLARED : FITNESS.unknown;
}

/** `opening` is the bar of a label above the text, and `next` the paragraph below it. */
export function mentionsIn(text: string, place: Bar = NO_CHECKS, opening: Bar = NO_CHECKS, next = ""): Mention[] {
  const mentions: Mention[] = [];
  const withNext = `${text}\n${next}`;
  let previous: { end: number; bar: Bar; label: number | undefined } | undefined;
  for (const { 0: span, 1: double, 2: single, index: start } of text.matchAll(SPAN)) {
    const end = start + span.length;
    const written = (double ?? single ?? "").trim().replace(/^\$ /, "");
    // A line break is the paragraph's wrapping, unless it opens a quoted script.
    const code = / -[ce] ["']\n/.test(written) ? written : unwrap(written);
    const before = text.slice(Math.max(0, start - REACH), start);
    const after = withNext.slice(end, end + REACH);
    const sentences = before.replace(SPAN, "code").split(/[.!?]\s|。/);
    const sentence = sentences.at(-1) ?? "";

    const joined = previous && JOINS.test(text.slice(previous.end, start)) ? previous : undefined;
    const isRun = ENDS_IN_RUN.test(before) && EXPECTED.test(after.replace(/^[^\n]*?(?=\n|expect)/i, ""));
    const labelled = isRun ? FITNESS.unknown : (joined?.bar ?? (start === 0 ? opening : barAfterLabel(before)));
    const labelAt = before.search(ENDS_IN_LABEL);
    const label = labelAt < 0 ? joined?.label : start - before.length + labelAt;
    previous = { end, bar: labelled, label };

    if (isName(code, after, labelled)) continue;
    const standsAlone = start === 0 && text.length <= end + 1;
    const bar = lower(labelled, standsAlone && place !== NO_CHECKS ? place : barOfSentence(sentence, after, place));
    const check = checkOf(code, bar, sentence, after);
    if (check) mentions.push({ ...check, start, end, label });
  }
  return mentions;
}

function barOfSentence(before: string, after: string, place: Bar): Bar {
  if (FORBIDS.test(before)) return NO_CHECKS;
  if (place === NO_CHECKS) {
    return ORDERS_A_RUN.test(before) || PASSES.test(after) || HAS_LABEL.test(before) ? FITNESS.check : NO_CHECKS;
  }
  if (PASSES.test(after) || TO_PROVE.test(after)) return FITNESS.unknown;
  // In mid-sentence a script is as often spoken of as run.
  if (!/(?:^|[:：;]|\brun)[\s*_]*$/i.test(before)) return FITNESS.check;
  // More words after an unknown program usually tell a person what to look for.
  return place === FITNESS.unknown ? FITNESS.script : place;
}

/** One word is a name, unless a label calls it a check and no more is said of it: "`users` has the column". */
function isName(code: string, after: string, labelled: Bar): boolean {
  if (/\s|^\.\//.test(code) || CHECKERS.test(code)) return false;
  const isDescribed = /^ (?!and |then )\p{L}/u.test(after) && !PASSES.test(after) && !FAILS.test(after);
  return labelled === NO_CHECKS || (isDescribed && fitnessOf(code) < FITNESS.script);
}

/** A step's text without its labelled check. A label that names nothing to pass is part of the text. */
export function withoutCheck(source: string): string {
  const mentions = mentionsIn(source);
  const first = mentions.find(({ label }) => label !== undefined);
  if (first?.expect !== "pass") return source.replace(ENDS_IN_LABEL, "");
  const before = source.slice(0, first.label).trimEnd();
  // What is left of the check's sentence ("passes") goes with it; what comes later belongs to the step.
  const end = /[(（]$/.test(before) ? /[)）]/ : /[.。]\s|\n/;
  const after = source.slice(mentions.findLast(({ label }) => label === first.label)?.end);
  const later = end.test(after) ? after.slice(after.search(end) + 1) : "";
  return before.replace(/\s?[(（,;，；—–→✅-]$/, "") + later.replace(LABELLED_SPAN, "");
}
