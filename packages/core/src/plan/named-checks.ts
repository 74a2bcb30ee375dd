// The commands that a step names as its proof.
import type { MarkedToken } from "marked";
import { known } from "./markdown.ts";
import { pathIn } from "./path-shape.ts";

const WORDS =
  "[Cc]hecks?|CHECK|[Vv]erify|Verification|" +
  "检查|验证|確認|検証|검증|확인|Prüfung|Verificación|Vérification|Verificação|Проверка";
// The label starts a line or a sentence, so "Add a health check: `GET /health`" names none.
const START = "(?<=^|[\\n.;,!。；，(（—–|→✅]|\\s-) {0,8}[*_]{0,2}";
const COLON = "[*_]{0,2} ?[:：][*_]{0,2}";
const LABEL =
  `(?:${START}(?:${WORDS})(?: (?:with|by running)(?:${COLON})?|${COLON})` +
  `|(?<=(?:^|\\s)[^A-Z\\s]\\S{0,80} )[*_]{0,2}Check${COLON})`;
const SPAN = "(?:``(?:[^`]|`(?!`))+``|`[^`]+`)";
const AND = "(?: passes| succeeds)?(?:,|,? and|,? then| &&) ";
const INLINE_CHECK = new RegExp(`${LABEL}\\s*(?:[Rr]un )?(${SPAN}(?:${AND}${SPAN})*)`, "g");
const TRAILING_LABEL = new RegExp(`${LABEL}\\s*$`);
const SPANS = new RegExp(SPAN, "g");

/** A search that should find nothing, or a test that should fail, exits with 0 just when the step has not worked. */
const EXPECTS_FAILURE =
  /^[\s,(→—–-]*(?:(?:should|must|now|still) )*(?:fails?\b|(?:return|print|find|show|match|give|ha)(?:s|es|ve)? (?:no(?:thing)?|zero|0) ?(?:$|[.,;)\n]|match|result|hit|output))/i;

export function checksIn(blocks: readonly MarkedToken[]): string[] {
  const content = blocks.filter((block) => block.type !== "space");
  return content.flatMap((block, at) => {
    if (block.type === "list") return block.items.flatMap((item) => checksIn(known(item.tokens)));
    if (block.type === "blockquote") return checksIn(known(block.tokens));
    if (block.type !== "paragraph" && block.type !== "text") return [];
    const next = content[at + 1];
    return [...inlineChecks(block.text), ...(next && TRAILING_LABEL.test(block.text) ? checksBelowLabel(next) : [])];
  });
}

function checksBelowLabel(block: MarkedToken): string[] {
  if (block.type === "code") return commandLines(block.text);
  return block.type === "list" ? block.items.flatMap((item) => inlineChecks(`Check: ${item.text}`)) : [];
}

export const inlineChecks = (text: string): string[] => labelledCommands(text).flatMap(({ commands }) => commands);

/** A step's text without its checks. A label that names no command is part of the text. */
export function withoutCheck(source: string): string {
  const [match] = labelledCommands(source);
  if (!match) return source.replace(TRAILING_LABEL, "");
  const before = source.slice(0, match.start).trimEnd();
  // What is left of the check's sentence ("passes") goes with it; what comes later belongs to the step.
  const end = /[(（]$/.test(before) ? /[)）]/ : /[.。]\s|\n/;
  const after = source.slice(match.end);
  const later = end.test(after) ? after.slice(after.search(end) + 1) : "";
  return before.replace(/\s?[(（,;，；—–→✅-]$/, "") + later.replace(INLINE_CHECK, "");
}

function labelledCommands(text: string): { start: number; end: number; commands: string[] }[] {
  return [...text.matchAll(INLINE_CHECK)].flatMap(({ 0: whole, 1: spans = "", index: start }) => {
    const end = start + whole.length;
    const code = (spans.match(SPANS) ?? []).map((span) => span.replace(/^(``?)(.*)\1$/s, "$2").replaceAll("\n", " "));
    const passing = EXPECTS_FAILURE.test(text.slice(end, end + 80)) ? code.slice(0, -1) : code;
    const commands = passing.flatMap(commandLines).filter(isCommand);
    return commands.length > 0 ? [{ start, end, commands }] : [];
  });
}

/** Not a request, a route, an identifier or a file to look at: "Check: `src/a.ts` exports it". */
function isCommand(code: string): boolean {
  if (/^(?:GET|POST|PUT|PATCH|DELETE) \/|^https?:|^[\w.]+\(|^[a-z]*[A-Z]\w*$/.test(code)) return false;
  return (
    /\s|^\.\/|\.(?:sh|ps1)$|(?:^|\/)(?:bin|scripts)\//.test(code) || (!code.startsWith("/") && !pathIn(code, true))
  );
}

function commandLines(code: string): string[] {
  return code
    .replaceAll("\\\n", "")
    .split("\n")
    .map((line) => line.trim().replace(/^\$ /, ""))
    .filter((line) => line !== "" && !line.startsWith("#"));
}
