import {
  sliceByColumn,
  stripTerminalSequences,
  truncateToWidth,
  visibleWidth,
  wrapTextWithAnsi,
} from "@earendil-works/pi-tui";

export const RESET = "\x1b[0m";

/** In Pi's regular mode a line that is too wide ends the program, so every line drawn passes through here. */
export function clip(line: string, width: number): string {
  if (visibleWidth(line) <= width) return line;
  // The ellipsis takes the colour of the text that it ends.
  return truncateToWidth(line, Math.max(0, width), "…").replace(`${RESET}…`, "…");
}

export const pad = (line: string, width: number): string => line + " ".repeat(Math.max(0, width - visibleWidth(line)));

/** Wraps text behind a prefix; later rows get `hanging`, by default as many spaces. */
export function wrap(text: string, width: number, prefix = "", hanging = " ".repeat(visibleWidth(prefix))): string[] {
  const room = width - visibleWidth(prefix);
  if (prefix !== "" && room < width / 3) return wrap(prefix + text, width);
  return wrapTextWithAnsi(text, Math.max(2, room)).map((row, index) => (index === 0 ? prefix : hanging) + row);
}

/** Wraps a line of code, so that its later rows stand further in than it does. */
export function wrapCode(line: string, width: number, prefix: string): string[] {
  const [margin, length] = [visibleWidth(prefix), visibleWidth(line)];
  if (margin + length <= width) return [prefix + line];
  const indent = Math.min(Math.max(0, stripTerminalSequences(line).search(/\S/)), Math.floor(width / 3));
  const rows = wrapTextWithAnsi(sliceByColumn(line, indent, length), Math.max(2, width - margin - indent - 2));
  return rows.map((row, index) => (index === 0 ? prefix : " ".repeat(margin + 2)) + " ".repeat(indent) + row);
}
