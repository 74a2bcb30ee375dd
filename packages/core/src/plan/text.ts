import { fencesOf, isTooDeep, MAX_INDENT } from "./markdown.ts";

export const MAX_PLAN_BYTES = 200 * 1024;

/** Removes the BOM, turns CRLF into LF and trims; or says why the text is no plan, without quoting it. */
export function checkPlanText(text: string): { text: string } | { error: string } {
  // Unpaired surrogates are replaced now, as saving would, so that the file reads back equal to this text.
  const clean = text
    .replace(/(?<!\r)\r+\n/g, "\n")
    .trim()
    .toWellFormed();
  if (clean === "") return { error: "The plan is empty. Write it in Markdown first." };
  const bytes = new TextEncoder().encode(clean).length;
  if (bytes > MAX_PLAN_BYTES) {
    return { error: `The plan is ${Math.ceil(bytes / 1024)} KiB, over the limit of 200 KiB. Shorten it.` };
  }
  if (clean.includes("\0")) return { error: "The plan holds NUL characters. Write it as plain UTF-8 text." };
  const lines = clean.split("\n");
  const deep = fencesOf(lines).findIndex((place, at) => place === "prose" && isTooDeep(lines[at] ?? ""));
  if (deep >= 0) {
    return { error: `Line ${deep + 1} nests a list or quote past the limit of ${MAX_INDENT} columns. Flatten it.` };
  }
  return { text: clean };
}

/**
 * The plan inside a reply's one `<proposed_plan>` block, or undefined if the reply has none.
 * A tag counts only on a line of its own and outside code.
 */
export function proposedPlanBlock(reply: string): { text: string } | { error: string } | undefined {
  const lines = reply.replace(/^\uFEFF/, "").split(/\r?\n/);
  // A Markdown lexer is no help here: it reads the tag as the start of raw HTML, and misses the fences that follow.
  const tags = fencesOf(lines).flatMap((place, at) => {
    const tag = place === "prose" && /^ {0,3}<(\/?)proposed_plan>\s*$/i.exec(lines[at] ?? "");
    return tag ? [{ at, closes: tag[1] === "/" }] : [];
  });
  const [open, ...others] = tags.filter((tag) => !tag.closes);
  if (!open) return undefined;
  const [close, ...extra] = tags.filter((tag) => tag.closes && tag.at > open.at);
  if (others.length > 0 || extra.length > 0) {
    return { error: "The reply has several <proposed_plan> blocks. Propose one plan." };
  }
  if (!close) {
    return {
      error: "The <proposed_plan> block is not closed. Put </proposed_plan> on a line of its own, outside code fences.",
    };
  }
  return checkPlanText(lines.slice(open.at + 1, close.at).join("\n"));
}
