import { describe, expect, it } from "vitest";
import { TypingGuard } from "../../../src/tui/guard.ts";
import { headless, KEYS, theme } from "../../support/headless.ts";
import { numberedPlan, PLAN, review } from "../../support/samples.ts";

const { down, up, enter, escape: esc, tab, end } = KEYS;

describe("the review", () => {
  const long = numberedPlan(200, (n) => (n % 50 === 0 ? `## Part ${n}` : `- step ${n}`));

  it("reaches every action at 40×14", () => {
    for (const [index, { id, label }] of review().actions.entries()) {
      const shown = headless(review(), { columns: 40, rows: 14 });
      shown.press(...Array(index).fill(tab));
      expect(shown.text()).toContain(`→ ${label}`);
      shown.press(enter);
      expect(shown.answers).toMatchObject([{ choice: { action: id } }]);
    }
  });

  it("runs nothing on a letter alone, nor on Enter while nothing is selected", () => {
    const shown = headless(review({ selected: undefined }));
    shown.press(enter, "H", "n");
    expect(shown.answers).toEqual([]);
    expect(shown.text()).toContain("scripted/other");
  });

  it("takes Home and End as tmux sends them", () => {
    const shown = headless(review({ plan: long }));
    shown.press("\x1b[4~");
    expect(shown.text()).toContain("Part 200");
    shown.press("\x1b[1~");
    expect(shown.text()).toMatch(/ 1 +- step 1 /);
  });

  it("jumps by heading", () => {
    const shown = headless(review({ plan: long }));
    shown.press("]", "]", "]", "[");
    expect(shown.text().split("\n")[1]).toContain("Part 100");
  });

  it("searches in any case, across a wrap, and round the end", () => {
    const plan = `${long}\n${"pad ".repeat(17)}Rare Phrase`.replace("- step 70", "- rare phrase");
    const shown = headless(review({ plan }));
    shown.press(..."/rare phrase");
    expect(shown.text()).toMatch(/70 +- rare phrase.*1 of 2/s);
    shown.press(down);
    expect(shown.text()).toMatch(/Rare.*\n.*Phrase.*2 of 2/s);
    shown.press(down, esc, "c");
    expect(shown.text()).toContain("Comment on line 70");
  });

  it("ends a search on Enter, approves nothing on the next, and takes the search up again", () => {
    const shown = headless(review({ plan: long }));
    shown.press(..."/part", enter, enter, "c");
    expect([shown.text(), shown.answers]).toEqual([expect.stringContaining("Comment on line 50"), []]);
    shown.press(esc, "/", down, enter, "c");
    expect(shown.text()).toContain("Comment on line 100");
  });

  it("opens where its bookmark was left, in the same view", () => {
    const screen = review({ plan: long, previous: long.replace("step 20", "old") });
    const listeners = { bookmark: {} };
    const first = headless(screen, { listeners });
    first.press("d", "]", "]", down);
    expect(first.text()).toContain("Part 100");
    expect(headless(screen, { listeners }).text()).toBe(first.text());
  });

  it.each([
    ["Z", 2],
    ["a", 1],
    ["é", 1],
    ["7", 1],
  ])("counts the rows that hold the one character %s", (character, count) => {
    const shown = headless(review({ plan: `${"x ".repeat(50)}z\n\nZa\nÉ 7` }));
    shown.press("/", character);
    expect(shown.text()).toContain(`1 of ${count}`);
  });

  it("keeps its place through a resize and a change of view", () => {
    const shown = headless(review({ plan: long, previous: long.replace("step 120", "old") }));
    shown.press("g", "]", down);
    shown.size.columns = 40;
    shown.press("d", "c");
    expect(shown.text()).toContain("Comment on line 120");
  });

  it("marks the changed words of a line, and no others", () => {
    const shown = headless(review({ previous: PLAN.replace("before authentication", "after routing") }));
    const line = shown.lines().find((row) => row.includes("authentication"));
    expect(line).toContain(`\`, ${theme.inverse("before")}`);
    expect(line).toContain(`${theme.inverse("authentication")}.`);
  });

  it("brings back a comment that was left with Escape", () => {
    const shown = headless(review());
    shown.press("c", ..."half", esc, "c", ..." done", enter, esc);
    expect(shown.answers).toMatchObject([{ comments: [{ from: 1, to: 1, text: "half done" }] }]);
  });

  it("shows a new comment on the last row", () => {
    const shown = headless(review({ plan: long }));
    shown.press(end, "c", ..."Why?", enter);
    expect(shown.text()).toContain("You, line 200: Why?");
  });

  it.each([40, 80])("names both models at %i columns before an action is selected", (columns) => {
    const actions = ["first", "second"].map((id) => ({
      id,
      key: id[0],
      label: "Go",
      description: `${id}/model, and more `.repeat(3),
    }));
    expect(headless(review({ actions }), { columns }).text()).toMatch(/(f|Go): first\/model.*(s|Go): second\/model/s);
  });

  it("undoes the deletion of a comment", () => {
    const comments = [{ from: 1, to: 2, quote: "a\nb", text: "Why?" }];
    const shown = headless(review({ plan: "a\nb", comments }));
    shown.press("x");
    expect(shown.text()).not.toContain("Why?");
    shown.press("u", esc);
    expect(shown.answers).toMatchObject([{ comments }]);
  });

  it("selects upwards with v", () => {
    const shown = headless(review({ plan: "a\nb\nc" }));
    shown.press(end, "v", up, "c", "x", enter, esc);
    expect(shown.answers).toMatchObject([{ comments: [{ from: 2, to: 3, quote: "b\nc" }] }]);
  });

  it("follows the user's key bindings", () => {
    const shown = headless(review(), { bindings: { "app.editor.external": "ctrl+e", "tui.select.confirm": "ctrl+y" } });
    expect(shown.text()).toContain("ctrl+y choose");
    shown.press(enter, "\x07", "\x05");
    expect(shown.answers).toMatchObject([{ choice: { action: "edit" } }]);
  });
});

describe("the typing guard", () => {
  /** Plays text a character every `gap` ms from `start`, at a screen that knows the letters in `commands`. */
  function play(text, { start, gap = 100, draft = "", commands = "hnejk " }) {
    const guard = new TypingGuard(draft);
    let delivered = "";
    guard.shown(0);
    const screen = {
      key({ name, data }) {
        const known = name !== "text" || commands.includes(data);
        if (known) delivered += data;
        return known;
      },
      checkpoint() {
        const before = delivered;
        return () => {
          delivered = before;
        };
      },
    };
    for (const [index, data] of [...text].entries()) {
      const name = { "\r": "confirm", "\x1b": "cancel", "\b": "backspace" }[data] ?? "text";
      guard.press({ name, text: name === "text" ? data : "", data }, start + index * gap, screen);
    }
    return [delivered, guard.draft];
  }

  it.each([
    ["holds a sentence that runs on", "h\rn\r", { start: 50, draft: "wit" }, ["", "with\nn"]],
    ["holds a slow typist", "hen\r", { start: 900, gap: 900, draft: "t" }, ["", "then"]],
    ["lets Backspace correct the draft", "x\bh", { start: 0, draft: "wit" }, ["", "with"]],
    ["lets Escape through", "h\x1b", { start: 0 }, ["\x1b", "h"]],
    ["lets keys through after a pause", "h\r", { start: 500 }, ["h\r", ""]],
    ["takes back commands that began a word", "hello n\r", { start: 5000 }, ["", "hello n"]],
    ["takes back a word made only of commands", "he n\r", { start: 5000 }, ["", "he n"]],
    ["takes back such a word when Enter ends it", "hen\r", { start: 5000 }, ["", "hen"]],
    ["does not take a repeated key for a word", "jjj", { start: 5000 }, ["jjj", ""]],
    ["does not take moves for a word", "jkk j\x1bjkj\r", { start: 5000 }, ["jkk j\x1bjkj\r", ""]],
    ["lets space turn pages", "   ", { start: 5000 }, ["   ", ""]],
  ])("%s", (_name, text, options, expected) => expect(play(text, options)).toEqual(expected));
});
