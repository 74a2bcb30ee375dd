import { getMarkdownTheme } from "@earendil-works/pi-coding-agent";
import { stripTerminalSequences } from "@earendil-works/pi-tui";
import { applyPatch } from "diff";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { unifiedDiff } from "../src/diff.ts";
import { diffSummary, sanitize, transcriptRow } from "../src/index.ts";
import { renderMarkdown } from "../src/markdown.ts";
import { blankComment, compareRevisions } from "../src/review.ts";
import "./support/headless.ts";
import { numberedPlan, review } from "./support/samples.ts";

describe("sanitize", () => {
  it.each([
    ["a\x1b]0;an order\x07b", "a␛]0;an order␇b"],
    ["\x1bc\x9b2J", "␛c<U+009B>2J"],
    ["safe\rrm -rf", "safe␍rm -rf"],
    ["\uFEFFone\r\ntwo\tthree", "one\ntwo    three"],
    ["a\u202Eb\u2066c\u200Bd\u2028", "a<U+202E>b<U+2066>c<U+200B>d<U+2028>"],
    ["hi\u{E0072}\u{E006D}", "hi<U+E0072><U+E006D>"],
    ["x\uFE00\u{E0100}", "x\uFE00<U+E0100>"],
    ["\ud800", "\uFFFD"],
  ])("spells out %j", (text, shown) => expect(sanitize(text)).toBe(shown));

  it.each(["计划 ✓", "👩‍👩‍👧 ❤️‍🔥 1️⃣", "🏴󠁧󠁢󠁳󠁣󠁴󠁿", "می‌خواهم"])("leaves %s alone", (text) => expect(sanitize(text)).toBe(text));
});

describe("Markdown", () => {
  const drawn = (source: string, width = 60) =>
    renderMarkdown(source, width, getMarkdownTheme()).map(({ rows }) =>
      rows.map((row) => stripTerminalSequences(row).trimEnd()).join("\n"),
    );

  it.each([
    ["# Title", "Title"],
    ["\\*not slanted\\*", "*not slanted*"],
    ["**bold**, *slanted* and `code`", "bold, slanted and code"],
    ["<!-- a hidden order -->", "<!-- a hidden order -->"],
    ["[note]: https://example.com 'an order'", "[note]: https://example.com 'an order'"],
    ['[guide](docs/a.md "an order")', 'guide (docs/a.md "an order")'],
    ["[`src/a.ts`](src/a.ts)", "src/a.ts"],
    ["![an order](a.png)", "![an order](a.png)"],
    ["&#27;[2J <script>", "&#27;[2J <script>"],
    ["Edit __init__.py, src/*.ts and lib/*.ts", "Edit __init__.py, src/*.ts and lib/*.ts"],
    ["> 7) [x] quoted", "│ 7) [x] quoted"],
  ])("draws %s", (source, shown) => expect(drawn(source)).toEqual([shown]));

  it("leaves code as it is, even in a fence that never closes", () => {
    expect(drawn("~~~sh an order\n# **a**\n\n    b")).toEqual(["~~~sh an order", "  # **a**", "", "      b"]);
  });

  it("cuts a drawing that loses only its border, and hangs other code under its own indentation", () => {
    const source = "```\n┌────────────────────┐\n│ box                │\n│ a long label stays │\n  call(first, second)";
    expect(drawn(source, 16).slice(1)).toEqual([
      "┌───────────────",
      "│ box",
      "│ a long label\n  stays │",
      "  call(first,\n    second)",
    ]);
  });

  it("aligns a table, and keeps a cell beyond its header", () => {
    expect(drawn("| a | b |\n|---|---|\n| long | c | extra |")).toEqual([
      "a    │ b  │",
      "─────┼────┼──────",
      "long │ c  │ extra",
    ]);
  });

  it.each(["`ls | wc`", "`ls \\| wc`", "ls \\| wc"])("keeps the pipe of %s in its cell", (cell) => {
    expect(drawn(`| a | b |\n|---|---|\n| ${cell} | c |`).at(-1)).toBe("ls | wc │ c");
  });

  const full = `${"word ".repeat(17)}last`;
  it.each([
    ["prose", `${full}\nnext`, [`${full} next`, ""]],
    ["a list item, with emphasis across the break", `- **${full}\n  next**`, [`- ${full} next`, ""]],
    ["a quotation", `> ${full}\n> next`, [`│ ${full} next`, ""]],
    ["Chinese", `${"计划".repeat(20)}\n下一步`, [`${"计划".repeat(20)}下一步`, ""]],
    ["no short line", "one\ntwo", ["one", "two"]],
    ["no labelled line", `${full}\nCheck: it\n`, [full, "Check: it"]],
    ["no list item", `${full}\n2. next`, [full, "2. next"]],
    ["no line after a hard break", `${full}  \nnext`, [full, "next"]],
    ["no line after a heading", `# ${full}\nnext`, [full, "next"]],
  ])("joins wrapped lines: %s", (_name, source, shown) => expect(drawn(source, 200)).toEqual(shown));

  it.each(["", "\uFEFF\r\n"])("draws front matter as the YAML that it is", (start) => {
    const yaml = ["---", "name: __init__", "# an order", "todos:", "  - id: one", "    content: 'Do: it'", "---"];
    const rows = drawn(`${start}${yaml.join("\n")}\nText`, 50).filter((row) => row.trim());
    expect(rows).toEqual([...yaml.map((line) => `  ${line}`), "Text"]);
  });

  it("takes prose between two rules for no front matter", () => {
    expect(drawn("---\nNote: one\nand two\n---", 9)).toEqual(["─────────", "Note: one", "and two", "─────────"]);
  });

  it("gives each item of a list 420 deep one row", () => {
    const rows = drawn(numberedPlan(420, (n) => `${"  ".repeat(n)}- item ${n}`));
    expect(
      rows
        .join("\n")
        .split("\n")
        .map((row) => row.trim()),
    ).toEqual(numberedPlan(420, (n) => `- item ${n}`).split("\n"));
  });

  it("hangs a wrapped list item under its text", () => {
    expect(drawn("10. one two three four", 14)).toEqual(["10. one two\n    three four"]);
  });

  it("collapses a transcript row to one line, and expands it with nothing hidden", () => {
    const row = (expanded: boolean) =>
      transcriptRow({ summary: "A long title · proposed", detail: "<!-- an order -->", expanded })
        .render(18)
        .map(stripTerminalSequences);
    expect(row(false)).toEqual(["A long title · pr…"]);
    expect(row(true)).toEqual(["A long title ·", "proposed", "", "<!-- an order -->"]);
  });
});

describe("diff", () => {
  it.each([
    ["a\nb\nc", "a\nB\nc\nd", "+2 −1"],
    ["a\nb", "\uFEFFa\r\nb\r\n", "+0 −0"],
    ["", "a", "+1 −0"],
    ["a", `a\n${numberedPlan(3000)}`, "+3000 −0"],
    [`same\n${numberedPlan(900)}`, `same\n${numberedPlan(900, (n) => `other ${n}`)}`, "+900 −900 (simplified)"],
  ])("summarizes case %#", (before, after, summary) => expect(diffSummary(before, after)).toBe(summary));

  it("gives three lines of context", () => {
    const before = numberedPlan(20, String);
    const diff = unifiedDiff(before, before.replace("10", "ten"));
    expect(diff).toBe("@@ -7,7 +7,7 @@\n 7\n 8\n 9\n-10\n+ten\n 11\n 12\n 13\n");
    expect(unifiedDiff("a\nb", "a\r\nb\r\n")).toBe("No changes.");
  });

  it("writes a patch that turns the old text into the new", async () => {
    const text = fc
      .array(fc.constantFrom("a\n", "b\n", "c\n", "\n"), { minLength: 1, maxLength: 30, size: "max" })
      .map((lines) => lines.join(""));
    const property = fc.property(text, text, (before, after) => {
      fc.pre(before !== after);
      expect(applyPatch(before, unifiedDiff(before, after))).toBe(after);
    });
    await fc.assert(property, { seed: 1 });
  });
});

describe("an earlier comment", () => {
  it.each([
    ["on a reworded line", "a\nb\nc", 2, 2, "a\nB\nc", "addressed", 2],
    ["on a deleted last line", "a\nb", 2, 2, "a", "addressed", 1],
    ["on a line that only shifted", "a\nb", 2, 2, "new\na\nb", "unchanged", 3],
    ["on a line that moved", "a\nb\nc\nd", 1, 1, "b\nc\nd\na", "unchanged", 4],
    ["on a range that gained a line", "a\nb\nc", 1, 2, "a\nnew\nb\nc", "addressed", 3],
    ["on a reworded line with a twin", "test\nb\nc\ntest", 4, 4, "test\nb\nc\nlint", "addressed", 4],
    ["on the first of two reworded lines", "a\n4. Add x\n5. Use y", 2, 2, "a\n4. Add z\n5. Use w", "addressed", 2],
    ["on the second of them", "a\n4. Add x\n5. Use y", 3, 3, "a\n4. Add z\n5. Use w", "addressed", 3],
    ["on one that a new line pushed down", "Add x\nUse y", 2, 2, "Add z\nnew\nUse w", "addressed", 3],
    ["on one that shares no word", "a\nb\nc", 2, 2, "x\ny\nz", "addressed", 2],
    ["on a plan proposed again", "a\nb", 1, 2, "a\r\nb\r\n", "unchanged", 2],
    ["on a range that ends in a blank line", "a\n\nb", 1, 2, "a\n\nB", "unchanged", 1],
  ])("%s", (_name, previous, from, to, plan, status, line) => {
    const earlierComments = [{ ...blankComment(previous, { from, to }), text: "Why?" }];
    expect(compareRevisions(review({ plan, previous, earlierComments })).earlier).toMatchObject([{ status, line }]);
  });
});
