import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { visibleWidth } from "@earendil-works/pi-tui";
import { createAnsiSequenceParser, createColorPalette, type ParseToken } from "ansi-sequence-parser";

const TERMINALS = { dark: { fg: "#dfe1e3", bg: "#1b1d23" }, light: { fg: "#24292f", bg: "#ffffff" } };
export type Appearance = keyof typeof TERMINALS;
const CELL = { width: 9, height: 18 };
const MARGIN = 14;
const HYPERLINK = /\p{Cc}\]8;\P{Cc}*\p{Cc}\\?/gu;

function span({ value, foreground, background, decorations }: ParseToken, appearance: Appearance): string {
  const palette = createColorPalette();
  const colours = [
    foreground ? palette.value(foreground) : TERMINALS[appearance].fg,
    background ? palette.value(background) : TERMINALS[appearance].bg,
  ];
  const [colour, fill] = decorations.has("reverse") ? colours.toReversed() : colours;
  // Each character gets a box of whole cells, as in a terminal, whatever font it falls back to.
  const cells = [...new Intl.Segmenter().segment(value)].map(({ segment }) => {
    const text = segment.replace(/[&<]/g, (character) => `&#${character.charCodeAt(0)};`);
    return `<u style="width:${visibleWidth(segment) * CELL.width}px">${text}</u>`;
  });
  return `<span class="${[...decorations].join(" ")}" style="color:${colour};background:${fill}">${cells.join("")}</span>`;
}

/** Writes a PNG of screens captured with their colours, `perRow` side by side. Needs chromium. */
export function photograph(
  screens: readonly string[],
  file: string,
  { columns = 80, rows = 24, appearance = "dark" as Appearance, perRow = 1, scale = 2 } = {},
): void {
  const [width, height] = [columns * CELL.width + 2 * MARGIN, rows * CELL.height + 2 * MARGIN];
  const panes = screens.map((screen) => {
    const parser = createAnsiSequenceParser();
    const lines = screen.replace(HYPERLINK, "").split("\n").slice(0, rows);
    const html = lines.map(
      (line) =>
        `<p>${parser
          .parse(line)
          .map((token) => span(token, appearance))
          .join("")}</p>`,
    );
    return `<div>${html.join("")}</div>`;
  });
  const page = `<!doctype html><meta charset="utf-8"><style>
body { margin: 0; display: grid; grid-template-columns: repeat(${perRow}, ${width}px); background: ${TERMINALS[appearance].bg};
  font: 15px/${CELL.height}px "DejaVu Sans Mono", monospace; white-space: pre }
div { box-sizing: border-box; height: ${height}px; padding: ${MARGIN}px }
p, span { display: flex; margin: 0; height: ${CELL.height}px } u { text-decoration: none; flex: none }
.bold { font-weight: bold } .italic { font-style: italic } .dim { opacity: 0.6 }
.underline u { text-decoration: underline } .strikethrough u { text-decoration: line-through }
</style>${panes.join("")}`;
  const folder = mkdtempSync(join(tmpdir(), "pi-plan-photograph-"));
  try {
    writeFileSync(join(folder, "page.html"), page);
    const size = `${width * perRow},${height * Math.ceil(screens.length / perRow)}`;
    const flags = ["--headless", "--hide-scrollbars", "--disable-background-networking", `--user-data-dir=${folder}`];
    // Chromium's own sandbox cannot start in most containers, and the page has no script.
    flags.push("--no-sandbox", `--window-size=${size}`, `--force-device-scale-factor=${scale}`, `--screenshot=${file}`);
    execFileSync("chromium", [...flags, join(folder, "page.html")], { stdio: "ignore" });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
