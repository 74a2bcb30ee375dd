import { truncateToWidth, visibleWidth, wrapTextWithAnsi } from "@earendil-works/pi-tui";

/** In Pi's regular mode a line that is too wide ends the program, so every line drawn passes through here. */
export const clip = (line: string, width: number): string =>
  visibleWidth(line) <= width ? line : truncateToWidth(line, Math.max(0, width), "…");

export const pad = (line: string, width: number): string => line + " ".repeat(Math.max(0, width - visibleWidth(line)));

/** Wraps text behind a prefix; later rows get `hanging`, by default as many spaces. */
export function wrap(text: string, width: number, prefix = "", hanging = " ".repeat(visibleWidth(prefix))): string[] {
  const room = width - visibleWidth(prefix);
  if (prefix !== "" && room < width / 3) return wrap(prefix + text, width);
  return wrapTextWithAnsi(text, Math.max(2, room)).map((row, index) => (index === 0 ? prefix : hanging) + row);
}
