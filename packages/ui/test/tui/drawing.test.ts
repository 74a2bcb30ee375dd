import { CURSOR_MARKER, stripTerminalSequences, visibleWidth } from "@earendil-works/pi-tui";
import { createPatch } from "diff";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { questionRenderers, transcriptRow } from "../../src/index.ts";
import type { DrawnScreen } from "../../src/screens.ts";
import { headless, KEYS, theme } from "../support/headless.ts";
import { ALTERNATIVES, changes, review } from "../support/samples.ts";

const ATTACKS = [
  "\x1b[2J",
  "\x1b[8m",
  "\x1b[5;41m",
  "\x1b]0;title\x07",
  "\x1b]8;;http://a\x07",
  "\x1bc",
  "\x9b2J",
  "\r",
  "\b",
  "\u202E",
  "\u2066",
  "\x1b[201~",
  CURSOR_MARKER,
  "&#27;[2J",
];
const MARKDOWN = [
  "\n",
  "\n",
  "\r\n",
  " ",
  "\t",
  "        ",
  "# ",
  "- ",
  "1. ",
  "> ",
  "**",
  "*",
  "_",
  "`",
  "~~",
  "\n```ts\n",
  "\n```\n",
  "|",
  "\n|a|b|\n|-|-|\n|",
  "<!--",
  "-->",
  "[",
  "](",
  ")",
  "]: ",
  "<b>",
  "\\",
  "$",
];
const WORDS = ["word", "x".repeat(50), "计划".repeat(9), "👩‍👩‍👧", "🇯🇵", "e\u0301", "❤️"];
const piece = fc.oneof(
  fc.constantFrom(...ATTACKS),
  fc.constantFrom(...MARKDOWN),
  fc.constantFrom(...WORDS),
  fc.string({ unit: "binary", maxLength: 3 }),
);
const text = fc.array(piece, { maxLength: 25, size: "max" }).map((pieces) => pieces.join(""));

function screensOf(a: string, b: string): DrawnScreen[] {
  const choices = [
    { id: "a", label: a, description: b },
    { id: "b", label: b },
  ];
  const question = {
    id: "q",
    header: a,
    question: b,
    options: [
      { label: a, description: b },
      { label: b, description: a },
    ],
  };
  const comments = [{ from: 1, to: 2, quote: a, text: b, author: a, suggested: true }];
  const reading = { steps: [{ id: "s", from: 1, to: 2 }], checks: [{ line: 1, command: a, note: b }] };
  const patch = createPatch("a", a + b, b + a);
  const files = [{ path: `${a}.ts`, oldPath: b, status: "renamed", patch, note: b } as const];
  const alternatives = [{ title: a, summary: b }];
  return [
    { kind: "menu", title: a, body: b, choices },
    { kind: "picker", title: a, rows: choices, confirmLabel: b },
    { kind: "input", title: a, placeholder: b },
    { kind: "input", title: a, text: b },
    { kind: "questions", questions: [question, { ...question, multiSelect: true }] },
    { kind: "diff", title: a, before: a + b, after: `${b}${a}` },
    review({ title: b, plan: a + b, actions: choices, selected: "a", comments, alternatives, hints: [a] }),
    review({ plan: a + b, previous: a, comments, earlierComments: comments, reply: b, ...reading }),
    review({
      plan: `---\nname: ${JSON.stringify(a)}\n---\n\`\`\`mermaid\ngraph TD\nA["${a}"] --> B[#27;&#27;c]\n\`\`\``,
      ...reading,
    }),
    changes({ sections: [{ id: "s", title: a, text: b, checks: [{ command: a, result: b }], evidence: a, files }] }),
  ];
}

/** What a screen may send: colours, the styles it uses, and Pi's cursor markers. The attacks use none of these. */
const OWN_SEQUENCE = new RegExp(
  `${"\x1b"}(?:\\[(?:(?:[0-479]|2[2-9]|[34]9|[34]8;5;\\d+|[34]8;2;\\d+;\\d+;\\d+);?)+m)`,
  "g",
);
const CURSOR = new RegExp(`${"\x1b"}_pi:(?:c|/?fc)${"\x07"}`, "g");

function expectSafe(lines: readonly string[], width: number, hasCursor = false) {
  for (const line of lines) {
    expect(visibleWidth(line)).toBeLessThanOrEqual(width);
    const rest = line.replace(OWN_SEQUENCE, "");
    expect(hasCursor ? rest.replace(CURSOR, "") : rest).not.toMatch(/[\p{Cc}\p{Bidi_Control}]/u);
  }
}

describe("whatever the text and the size", () => {
  it("no screen draws too wide, too tall, or a control sequence from the text", async () => {
    const keys = fc.array(fc.constantFrom(...Object.values(KEYS), ..."cdanvx/?!]w3mfoy})"), {
      maxLength: 8,
      size: "max",
    });
    const [columns, rows] = [fc.integer({ min: 1, max: 130 }), fc.integer({ min: 1, max: 40 })];
    const property = fc.property(text, text, columns, rows, keys, (a, b, columns, rows, keys) => {
      for (const screen of screensOf(a, b)) {
        const shown = headless(screen, { columns, rows });
        for (const key of ["", ...keys]) {
          shown.press(key);
          const lines = shown.lines();
          expectSafe(lines, columns, screen.kind !== "menu");
          expect(lines.length).toBeLessThanOrEqual(rows);
        }
      }
    });
    await fc.assert(property, { seed: Number(process.env.SEED ?? 5), numRuns: Number(process.env.RUNS ?? 50) });
  });

  it("nor does a transcript row", async () => {
    const { renderCall, renderResult } = questionRenderers("ask");
    const property = fc.property(
      text,
      text,
      fc.integer({ min: 1, max: 130 }),
      fc.boolean(),
      (a, b, width, expanded) => {
        const questions = [{ id: "q", header: a, question: b, options: [{ label: a, description: b }] }];
        const details = { questions, answers: [{ header: a, answer: b, wasCustom: true, note: a }] };
        const options = { expanded, isPartial: false };
        const rows = [
          transcriptRow({ summary: "A plan", detail: a + b, expanded }),
          renderCall({ questions: [...questions, null, { header: 1 }] }, theme, { isPartial: true }),
          renderResult({ content: [], details }, options, theme),
          renderResult({ content: [{ type: "text", text: a }], details: undefined }, options, theme),
        ];
        for (const row of rows) expectSafe(row.render(width), width);
      },
    );
    await fc.assert(property, { seed: 6 });
  });

  it("every word of a plan can be reached with the Down key", async () => {
    const pieces = fc.array(fc.constantFrom(...ATTACKS, ...MARKDOWN, "计划", "@", "@", "@", "@", "@", "@", "@"), {
      maxLength: 120,
      size: "max",
    });
    const property = fc.property(pieces, fc.integer({ min: 40, max: 100 }), (parts, columns) => {
      // One character each, so that wrapping cannot split a word.
      const words = parts.map((part, index) => (part === "@" ? String.fromCodePoint(0xac00 + index) : part));
      const shown = headless(review({ plan: words.join("") }), { columns, rows: 8 });
      const seen = new Set<string>();
      for (let last = ""; last !== shown.lines().join("\n"); shown.press(KEYS.down)) {
        last = shown.lines().join("\n");
        for (const character of stripTerminalSequences(last)) seen.add(character);
      }
      expect(words.filter((word, index) => parts[index] === "@" && !seen.has(word))).toEqual([]);
    });
    await fc.assert(property, { seed: Number(process.env.SEED ?? 7), numRuns: Number(process.env.RUNS ?? 100) });
  });
});

describe("in little room", () => {
  it.each([8, 14])("a menu of %i rows opens with the start of its body in sight", (rows) => {
    const choices = [..."abcdef"].map((id) => ({ id, label: id, description: "Does a thing" }));
    const screen = { kind: "menu", title: "Run this?", body: `psql${"\nmore".repeat(9)}`, choices };
    expect(headless(screen, { columns: 40, rows }).text()).toMatch(/^─ Run this\? ─+\n psql/);
  });

  it("a revision opens with its first change in sight, ready for a comment", () => {
    const previous = `${"context ".repeat(20)}\n`.repeat(9);
    const { text, press } = headless(review({ previous: `${previous}old`, plan: `${previous}new` }), {
      columns: 40,
      rows: 14,
    });
    expect(text()).toMatch(/- old.*\+ new/s);
    press("c");
    expect(text()).toContain("Comment on line 10");
  });

  it("80×24 keeps 16 rows for the plan beside a hint, every action and two long model names", () => {
    const actions = review().actions.map((action, at) => ({ ...action, description: `With ${at}${"m".repeat(50)}` }));
    const plan = "line\n".repeat(50);
    const screen = review({ plan, previous: "old", actions, alternatives: ALTERNATIVES, hints: ["A hint"] });
    const shown = headless({ ...screen, selected: undefined }).text();
    expect(shown).toMatch(/─ Implement here: With 0m+ ─+\n +Start fresh and implement: With 1m+…/);
    expect(shown.match(/[│┃]$/gm)?.length).toBeGreaterThanOrEqual(16);
  });

  it("a clipped transcript row leaves Pi's background on", () => {
    const [line] = transcriptRow({ summary: "long ".repeat(20), expanded: false }).render(20);
    expect([stripTerminalSequences(line).at(-1), line.includes("\x1b[0m")]).toEqual(["…", false]);
  });
});
