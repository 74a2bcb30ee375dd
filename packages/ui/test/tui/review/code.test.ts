import { stripTerminalSequences } from "@earendil-works/pi-tui";
import { describe, expect, it } from "vitest";
import { readChanges } from "../../../src/changes.ts";
import { headless, KEYS, theme } from "../../support/headless.ts";
import { changes, newFile } from "../../support/samples.ts";

const { down, enter, escape: esc, shiftDown } = KEYS;
const oneFile = (file) =>
  changes({ sections: [{ id: "s", title: "Work", files: [{ path: "a.ts", status: "modified", ...file }] }] });

describe("the review of code", () => {
  it("gives each step its text, state, check and evidence, then its files", () => {
    const shown = headless(changes(), { rows: 70 });
    expect(shown.text()).toMatch(/^─ Code review ─+ 4 files · 1 not in the plan · \+62 −2/);
    expect(shown.text()).toMatch(
      /✓ Step 1: Add the bucket · verified.*with take\(key, cost\).*Check: pnpm test bucket · passed.*Evidence: Six tests.*src\/bucket.ts · new · \+30 −0.* 1 +\+ export/s,
    );
    expect(shown.text()).toMatch(/⋯ 26 unchanged lines.*logo.png · not in the plan · binary.*◆ Your own edits/s);
  });

  it("keeps 16 rows of code at 80×24, beside hints", () => {
    const shown = headless(changes({ hints: ["a", "b", "c"] }));
    shown.press(")");
    expect(shown.text().match(/\+ export const/g)).toHaveLength(16);
  });

  it("colours the code and marks the changed words", () => {
    const lines = headless(changes({ openAt: "s2" })).lines();
    const line = lines.find((row) => stripTerminalSequences(row).includes("const limit = 100"));
    expect(line).toContain(`${theme.getFgAnsi("syntaxKeyword")}const`);
    expect(line).toContain(theme.inverse(theme.fg("toolDiffAdded", "100")));
  });

  it.each([
    ["}}", /^ +◆ Your own edits/, "user"],
    ["}}{", /^ +~ Step 2/, "s2"],
    ["))", /^ +■ src\/middleware.ts/, "s2"],
    ["))(", /^ +■ src\/bucket.ts/, "s1"],
  ])("jumps with %s, and answers with the section", (keys, top, section) => {
    const shown = headless(changes());
    shown.press(...keys);
    expect(shown.text().split("\n")[2]).toMatch(top);
    shown.press(esc);
    expect(shown.answers).toEqual([{ choice: { action: "close" }, comments: [], section }]);
  });

  it("finds a file in the list and code by search, and says where the cursor is", () => {
    const shown = headless(changes());
    shown.press("f", ..."notes", enter);
    expect(shown.text().split("\n")[1]).toMatch(/Your own edits › notes.txt/);
    shown.press(..."/const unused", esc);
    expect(shown.text().split("\n")[1]).toMatch(/Step 2: Call it › src\/middleware.ts/);
  });

  it("stays on its heading through a resize", () => {
    const shown = headless(changes({ openAt: "s2" }));
    shown.press();
    shown.size.columns = 40;
    expect(shown.text().split("\n")[2]).toContain("Step 2");
  });

  it("takes no comment on a heading, or across files", () => {
    const shown = headless(changes({ openAt: "s2" }));
    shown.press("c");
    expect(shown.text()).toContain("Move to a line of code");
    shown.press("]", "v", "]", "]", "c");
    expect(shown.text()).toContain("Select lines of one file");
  });

  it("tells comments on the same numbers of two files apart, and keeps one whose lines are gone", () => {
    const gone = { section: "s9", path: "old.ts", from: 1, to: 1, quote: "+a", text: "Gone" };
    const shown = headless(changes({ comments: [gone] }));
    shown.press("]", shiftDown, "c", "a", enter, "}", "}", down, down, shiftDown, "c", "b", enter, KEYS.end);
    expect(shown.text()).toContain("Gone");
    shown.press(esc);
    expect(shown.answers[0].comments).toMatchObject([
      { path: "notes.txt", from: 1, to: 2, text: "b" },
      gone,
      { path: "src/bucket.ts", from: 1, to: 2, text: "a" },
    ]);
  });

  it("folds a long step, so that its code is in sight", () => {
    const [first, second] = changes().sections;
    const text = `- first\n${"- detail\n".repeat(30)}`;
    const shown = headless(changes({ sections: [second, { ...first, text }], openAt: "s1" }));
    expect(shown.text()).toMatch(/28 more rows: o.*\+ export/s);
    shown.press(down, "o");
    expect(shown.text()).toMatch(/- first.*\n(.*- detail.*\n){10}/);
  });

  it("shows names and contents as text", () => {
    const shown = headless(
      oneFile({ path: "**a**\n\x1b[2J  b.md", patch: newFile(1, () => "# \x1b]0;x\x07<b>\u202E") }),
    );
    expect(shown.text()).toMatch(/■ \*\*a\*\*␊␛\[2J {2}b\.md.*\+ # ␛\]0;x␇<b><U\+202E>/s);
  });
});

describe("a file's patch", () => {
  it.each([
    ["binary", "diff --git a/a b/a\nBinary files a/a and b/a differ\n", [], "binary"],
    ["only a mode", "diff --git a/a b/a\nold mode 100644\nnew mode 100755\n", [], ""],
    ["huge", newFile(60_000), [], "too large to show"],
    ["cut short", "@@ -1,3 +1,3 @@\n a\n", [], "its diff is malformed"],
    ["CRLF", "@@ -1 +1 @@\n-a\r\n+b\r\n", ["a", "b"], ""],
    ["a change of line endings", "@@ -1 +1 @@\n-a\r\n+a\n", ["a\r", "a"], ""],
    ["lines that look like headers", "@@ -1 +1 @@\n--- a\n+++ b\n", ["-- a", "++ b"], ""],
    ["no final line break", "@@ -1 +1 @@\n-a\n\\ No newline at end of file\n+a\n", ["a", "a"], ""],
    ["minified", newFile(1, () => "x".repeat(5_000)), [`${"x".repeat(1_000)}… (4000 more characters)`], ""],
  ])("%s", (_name, patch, texts, note) => {
    const [file] = readChanges(oneFile({ patch }).sections);
    expect([file.lines.map(({ text }) => text), file.note]).toEqual([texts, note]);
  });
});
