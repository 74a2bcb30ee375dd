import { getDefaults, Lexer, type MarkedToken, type Token } from "marked";

/** Inline syntax can cost marked quadratic time, so longer text is taken as written. */
const MAX_INLINE_LENGTH = 2000;
const MAX_RUN_OF_LINES = 300;
const ENTITIES: Readonly<Record<string, string>> = { amp: "&", lt: "<", gt: ">", quot: '"', "#39": "'", nbsp: " " };

/** We add no marked extensions, so every token is one of marked's own. */
export const known = (tokens: readonly Token[]) => tokens as readonly MarkedToken[];

/** Block tokens only: their inline text is left unparsed. Options are ours, whatever the host set on marked. */
export function lexBlocks(markdown: string): readonly MarkedToken[] {
  return known(new Lexer(getDefaults()).blockTokens(tame(markdown))).filter((token) => token.type !== "space");
}

/** marked recurses into each level of nesting, and rescans a run of lines from each of them. Both get a bound. */
function tame(markdown: string): string {
  let run = 0;
  return markdown
    .split("\n")
    .map((line) => {
      run = line.trim() === "" ? 0 : run + 1;
      const shallow = line.replace(/^(?: {0,80}(?:>|[-*+] |\d{1,9}[.)] )){20,}/, "");
      return run > 0 && run % MAX_RUN_OF_LINES === 0 ? `${shallow}\n` : shallow;
    })
    .join("\n");
}

/** Inline Markdown as one line of plain text, with no control or direction characters. */
export function plainText(inline: string): string {
  const text = inline.length > MAX_INLINE_LENGTH ? inline : flatten(Lexer.lexInline(inline, getDefaults()));
  return text.replace(/[\s\p{Cc}\u202A-\u202E\u2066-\u2069]+/gu, " ").trim();
}

function flatten(tokens: readonly Token[]): string {
  return known(tokens).map(textOf).join("");
}

function textOf(token: MarkedToken): string {
  switch (token.type) {
    case "br":
      return " ";
    // Any other tag is likelier to be a type or a component: Promise<User>, <Button>.
    case "html":
      return token.raw.replace(/^<br ?\/?>$/, " ").replace(/^<(?:!--.*--|\/?(?:b|i|em|strong|code|kbd))>$/s, "");
    case "text":
      return token.raw.replace(/&(#?\w+);/g, (entity, name: string) =>
        Object.hasOwn(ENTITIES, name) ? (ENTITIES[name] ?? entity) : entity,
      );
    // __init__.py is a name, not emphasis.
    case "strong":
      return /^__[a-z]+__$/.test(token.raw) ? token.raw : flatten(token.tokens);
    case "em":
    case "link":
      return flatten(token.tokens);
    // Struck-out words keep their marks, or they would read as wanted.
    case "del":
      return token.raw;
    default:
      return "text" in token ? token.text : token.raw;
  }
}
