// A YAML parser drops comments and positions, and a review needs both. So front matter is only grouped here, by its
// indentation, and every word of it is kept.

/** A field, or an item of a list such as `todos`, and the number of lines that it takes. */
export interface Entry {
  kind: "border" | "title" | "field" | "item";
  count: number;
  label?: string;
  text: string;
  /** An item's other fields. */
  aside?: string;
}

const FIELD = /^([\w-]+):(?: +(.*))?$/;
const ITEM = /^( *)- +/;
const TITLE_KEYS = ["name", "title"];
const TEXT_KEYS = ["content", "title", "text", "task", "description", "name"];
/** Their values speak for themselves. */
const PLAIN_KEYS = ["id", "status"];

const indentOf = (line: string) => line.length - line.trimStart().length;

/** The lines of a value as one, without the marks that YAML needs around it. */
const plainValue = (lines: readonly string[]) =>
  lines
    .map((line) => line.trim())
    .join(" ")
    .replace(/^[|>][+-]? /, "")
    .trim()
    .replace(/^(["'])(.+)\1$/, "$2");

/** Splits lines before each one that starts something. */
function split(lines: readonly string[], starts: (line: string) => boolean): string[][] {
  const groups: string[][] = [];
  for (const line of lines) {
    if (groups.length === 0 || starts(line)) groups.push([]);
    groups.at(-1)?.push(line);
  }
  return groups;
}

function fieldOf([first = "", ...rest]: readonly string[]): { key?: string; value: string } {
  const [, key, start = ""] = FIELD.exec(first.trim()) ?? [];
  return { key, value: plainValue([key ? start : first, ...rest]) };
}

function itemOf([first = "", ...rest]: readonly string[]): Entry {
  const [dash = ""] = ITEM.exec(first) ?? [];
  const fields = split(
    [first.slice(dash.length), ...rest],
    (line) => indentOf(line) === dash.length && FIELD.test(line.trim()),
  ).map(fieldOf);
  const main = fields.find(({ key }) => key === undefined || TEXT_KEYS.includes(key));
  const others = fields
    .filter((field) => field !== main)
    .map(({ key = "", value }) => (PLAIN_KEYS.includes(key) ? value : `${key}: ${value}`))
    .join(", ");
  return { kind: "item", count: 1 + rest.length, text: main?.value ?? others, aside: main && others };
}

function entriesOf(lines: string[]): Entry[] {
  const [first = "", second = ""] = lines;
  const [, list, inline] = FIELD.exec(first.trimEnd()) ?? [];
  if (list && !inline && ITEM.test(second)) {
    const items = split(lines.slice(1), (line) => ITEM.exec(line)?.[1]?.length === indentOf(second));
    return [{ kind: "field", count: 1, label: `${list}:`, text: "" }, ...items.map(itemOf)];
  }
  const { key, value } = fieldOf(lines);
  const kind = key && value && TITLE_KEYS.includes(key) ? "title" : "field";
  return [{ kind, count: lines.length, label: key && `${key}:`, text: value }];
}

/** The entries that the front matter's lines make, with both its borders; none if the text has no front matter. */
export function frontMatter(lines: readonly string[]): Entry[] {
  const start = lines.findIndex((line) => line.trim() !== "");
  const end = lines.findIndex((line, index) => index > start && line.trimEnd() === "---");
  const inside = lines.slice(start + 1, Math.max(0, end));
  const yaml =
    inside.every((line) => /^(?:[\w-]+:(?: |$)|[ #]|- |$)/.test(line)) &&
    FIELD.test(inside.find((line) => /^\w/.test(line)) ?? "");
  if (lines[start]?.trimEnd() !== "---" || !yaml) return [];
  const [first, ...rest] = split(inside, (line) => /^[\w#]/.test(line)).flatMap(entriesOf);
  return first ? [{ ...first, count: start + 1 + first.count }, ...rest, { kind: "border", count: 1, text: "" }] : [];
}
