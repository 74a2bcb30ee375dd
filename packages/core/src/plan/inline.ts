import { getDefaults, Lexer, type MarkedToken, type Token } from "marked";

/** Inline syntax can cost marked quadratic time, so longer text is taken as written. */
const MAX_INLINE_LENGTH = 2000;
const ENTITIES: Readonly<Record<string, string>> = { amp: "&", lt: "<", gt: ">", quot: '"', "#39": "'", nbsp: " " };

/** Inline Markdown as one line of plain text, with no control or direction characters. */
export function plainText(inline: string): string {
  const text = inline.length > MAX_INLINE_LENGTH ? inline : flatten(Lexer.lexInline(inline, getDefaults()));
  return text.replace(/[\s\p{Cc}\u202A-\u202E\u2066-\u2069]+/gu, " ").trim();
}

function flatten(tokens: readonly Token[]): string {
  return (tokens as MarkedToken[]).map(textOf).join("");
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
