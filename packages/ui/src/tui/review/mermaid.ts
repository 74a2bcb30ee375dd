import type { Theme, ThemeColor } from "@earendil-works/pi-coding-agent";
import { type Role, render } from "lovely-mermaid";
import type { Diagrams } from "../../markdown.ts";
import { counted } from "../../review.ts";
import { sanitize } from "../../sanitize.ts";
import { wrap } from "../../width.ts";

const COLORS: Partial<Record<Role, ThemeColor>> = { border: "borderMuted", edge: "accent", title: "accent" };
const MAX_SOURCE = 8_000;
/** Keywords and the ids of nodes are never drawn, but a line seldom has this many. */
const UNDRAWN_WORDS = 5;

/** Whether a line of the source says something that the drawing does not, as a comment does. */
function saysMore(line: string, drawing: string): boolean {
  const words = line.replace(/<br ?\/?>|\\n/g, " ").match(/\p{L}{2,}/gu) ?? [];
  return line.includes("%%") || new Set(words.filter((word) => !drawing.includes(word))).size >= UNDRAWN_WORDS;
}

/** Draws Mermaid with Pi's library and by Pi's rules: a diagram with a warning, or too wide, stays source. */
export const mermaidDiagrams =
  (theme: Theme, withSource: boolean): Diagrams =>
  (code, width) => {
    const source = code.join("\n");
    const art = source.length <= MAX_SOURCE ? render(source) : null;
    if (!art) return undefined;
    const [problem = art.width > width && `it needs ${art.width} columns, and has ${width}`] = art.warnings;
    if (problem) return { rows: wrap(theme.fg("dim", `Not drawn: ${sanitize(problem)}`), width), source: code };
    // The library decodes entities, so what it returns is untrusted again.
    const rows = art.styled.map((spans) =>
      spans.map(({ text, role }) => theme.fg(COLORS[role] ?? "text", sanitize(text))).join(""),
    );
    if (withSource) return { rows, source: code };
    const drawing = art.plain.join("\n");
    const fold = theme.fg("dim", `⋯ ${counted(code.length, "line")} of source: o shows them`);
    return { rows: [...rows, fold], source: code.filter((line) => saysMore(line, drawing)) };
  };
