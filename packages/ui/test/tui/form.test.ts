import { stripTerminalSequences } from "@earendil-works/pi-tui";
import * as fc from "fast-check";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { questionRenderers } from "../../src/index.ts";
import { TypingGuard } from "../../src/tui/guard.ts";
import { asPaste } from "../../src/tui/keys.ts";
import { headless, KEYS, theme } from "../support/headless.ts";
import { changes, review, SCOPE, TESTS } from "../support/samples.ts";

const { down, up, enter, escape: esc, tab, left } = KEYS;
const form = (...questions) => headless({ kind: "questions", questions });

describe("the question form", () => {
  it("shows no tabs for one question", () => {
    expect(form(SCOPE).text()).not.toContain("Review");
  });

  it("will not submit while a question is open, and goes to it", () => {
    const shown = form(SCOPE, TESTS);
    shown.press(tab, "2");
    expect(shown.text()).toContain("Scope → not answered");
    shown.press(enter);
    expect(shown.answers).toEqual([]);
    expect(shown.text()).toContain(SCOPE.question);
  });

  it("keeps a note with its option, and drops it with a change of option", () => {
    const shown = form(SCOPE, TESTS);
    shown.press("n", "a", enter, enter, "n", "b", enter, enter, left, left, "1", "2", enter);
    const [{ answers }] = shown.answers;
    expect(answers.map(({ answer, note }) => [answer, note])).toEqual([
      ["Public API", "a"],
      ["Full", undefined],
    ]);
    expect([...shown.unsent.values()]).toEqual(["b"]);
  });

  it("refuses 100,001 characters without losing them, and takes 100,000", () => {
    const shown = form(SCOPE);
    shown.press("3", `\x1b[200~${"a".repeat(100_001)}\x1b[201~`, enter);
    expect(shown.text()).toContain("Too long: 100001 characters");
    shown.press(KEYS.backspace, enter);
    expect(shown.answers).toMatchObject([{ answers: [{ answer: "a".repeat(100_000) }] }]);
  });

  it("takes no blank answer, and Ctrl+C cancels from the editor", () => {
    const shown = form(SCOPE);
    shown.press("3", " ", enter, "3");
    expect(shown.answers).toEqual([]);
    shown.press(KEYS.interrupt);
    expect(shown.answers).toEqual([undefined]);
  });

  it("takes several answers, typed text beside them, and none by default", () => {
    const shown = form({ ...SCOPE, multiSelect: true });
    shown.press(up, enter);
    expect(shown.answers).toEqual([]);
    shown.press("2", "1", enter, " ", down, down, ..."cron", enter);
    expect(shown.text()).toMatch(/\[x\] Public API.*\[x\] Everything.*\[x\] Other… +cron.*→ Done/s);
    shown.press(enter);
    expect(shown.answers).toMatchObject([
      { answers: [{ answer: "Public API\nEverything\ncron", optionIndexes: [1, 2], wasCustom: true }] },
    ]);
  });

  it("lists each of several answers once in the transcript", () => {
    const questions = [{ ...SCOPE, multiSelect: true }];
    const shown = form(...questions);
    shown.press("2", "3", ..."cron", enter, enter);
    const details = { questions, ...shown.answers[0] };
    const row = questionRenderers("ask").renderResult({ content: [], details }, { expanded: true }, theme);
    expect(stripTerminalSequences(row.render(80).join("\n"))).toMatch(/\n✓ Everything: .*\n✓ cron$/);
  });

  it.each([24, 12])("draws an option's code with its indentation and no fences in %i rows", (rows) => {
    const description = "Guard first:\n```ts\nif (!key) {\n  return 401;\n}\n```";
    const options = ["Early", "Late"].map((label) => ({ label, description }));
    const shown = headless({ kind: "questions", questions: [{ ...SCOPE, options }] }, { rows });
    let seen = shown.text();
    shown.press(KEYS.pageDown);
    seen += shown.text();
    for (const line of ["Guard first:\n", "│ if (!key) {\n", "│   return 401;\n"]) expect(seen).toContain(line);
    expect(seen).not.toContain("```");
  });

  it("brings back an answer that was left with Escape, and lets j and k move past Other", () => {
    const shown = form(SCOPE);
    shown.press("j", "j", "k", down, ..."keep", esc, ..." it", enter);
    expect(shown.answers).toMatchObject([{ answers: [{ answer: "keep it" }] }]);
    expect(shown.unsent.size).toBe(0);
  });
});

describe("a field", () => {
  const input = (more = {}) => headless({ kind: "input", title: "What?", ...more });

  it.each(["\n", "\r", "\r\n", "\x1b[106;5u"])("keeps pasted lines apart at %j", (lineBreak) => {
    const shown = input({ multiline: true });
    shown.press(asPaste(`keep port 80${lineBreak}443 stays closed`), enter);
    expect(shown.answers).toEqual([{ text: "keep port 80\n443 stays closed" }]);
  });

  it("of one line refuses two, and keeps them", () => {
    const shown = input();
    shown.press(asPaste("80\n443"), enter);
    expect(shown.text()).toMatch(/ 80 *\n 443.*one line only/s);
    expect(shown.answers).toEqual([]);
  });

  it("for a search does not run pasted lines together", () => {
    const shown = headless({ kind: "picker", title: "Pick", rows: [] });
    shown.press(asPaste("80\n443"));
    expect(shown.text()).toContain("80 443");
  });

  it("leaves the invisible marks of right-to-left text alone when it is edited again", () => {
    const shown = input({ text: "שלום\u200F 1\u200B2" });
    shown.press("!", enter);
    expect(shown.answers).toEqual([{ text: "שלום\u200F 1\u200B2!" }]);
  });

  it("takes a letter that is bound to an action of lists", () => {
    const shown = headless({ kind: "input", title: "What?" }, { bindings: { "tui.select.cancel": ["escape", "q"] } });
    shown.press(..."quit", enter);
    expect(shown.answers).toEqual([{ text: "quit" }]);
  });
});

describe("at a person's pace", () => {
  beforeEach(() => vi.useFakeTimers());
  afterEach(() => vi.useRealTimers());

  /** Each burst is keys 80 ms apart, and a pause follows it. Keys that come after the screen has closed are `late`. */
  function play(screen, bursts: string[][], draft = "") {
    const guard = screen.kind === "input" ? undefined : new TypingGuard(draft);
    const shown = headless(screen, { guard });
    const late: string[] = [];
    let played = 0;
    shown.lines();
    for (const keys of bursts) {
      vi.advanceTimersByTime(1_500);
      if (shown.answers.length > 0) break;
      played++;
      for (const key of keys) {
        if (shown.answers.length > 0) late.push(key);
        // In a field, Up would put the next text inside the last.
        else if (key !== up || !shown.text().includes("new line")) shown.press(key);
        vi.advanceTimersByTime(80);
      }
    }
    vi.advanceTimersByTime(1_500);
    const kept = [guard?.draft, ...shown.unsent.values()].filter(Boolean);
    return { answers: shown.answers, kept, late, played, screen: shown.text() };
  }
  const asking = (...questions) => ({ kind: "questions", questions });
  const replies = ({ answers }) => answers.flatMap((one) => one.answers.map(({ answer }) => answer));

  it.each(["20 min", "no", "just one", "2", "3rd", "二十分钟"])("%s typed on Other is the answer", (text) => {
    const played = play(asking(SCOPE), [[up, ...text, enter]]);
    expect([replies(played), played.kept, played.late]).toEqual([[text], [], []]);
  });

  const WORDS = ["20 min", "30 min", "11 days", "3 days", "3-4", "3rd", "3x faster", "2 is fine, but", "1.5"];
  WORDS.push("none of them", "npm", "n/a", "keep", "just one", "k then", "use redis", "да", "二十 👩‍💻");

  it.each(WORDS)("%s typed on an option is the answer, whole", (text) => {
    const keys = [...text.split(""), enter];
    for (const played of [
      play(asking(SCOPE), [keys]),
      play(asking({ ...SCOPE, multiSelect: true }), [keys, [enter]]),
      play(asking(SCOPE, TESTS), [keys, [enter], [enter]]),
    ]) {
      expect([replies(played)[0], played.kept, played.late]).toEqual([text, [], []]);
    }
  });

  it.each(WORDS)("%s goes on a prompt that is half written, and answers nothing", (text) => {
    for (const screen of [asking(SCOPE), asking(SCOPE, TESTS)]) {
      const played = play(screen, [[...text, enter]], "say ");
      expect([played.answers, played.kept]).toEqual([[], [`say ${text}`]]);
      expect(played.screen).not.toContain("✓");
    }
  });

  it("a field that its key opens takes a word at once", () => {
    expect(replies(play(asking(SCOPE), [[..."3the rest", enter]]))).toEqual(["the rest"]);
    expect(play(asking(SCOPE), [["3", enter]])).toMatchObject({ answers: [], kept: [] });
    expect(play(asking(SCOPE), [[..."nfor now", enter, enter]]).answers).toMatchObject([
      { answers: [{ answer: "Public API", note: "for now" }] },
    ]);
  });

  it("j, k and Space in a quick run move and tick", () => {
    expect(replies(play(asking(SCOPE), [[" "], [..."jkj", enter]]))).toEqual(["Everything"]);
    expect(replies(play(asking({ ...SCOPE, multiSelect: true }), [[..."j "], [..."jj", enter]]))).toEqual([
      "Everything",
    ]);
  });

  it("the list of a review's files takes a name, typed or pasted", () => {
    for (const keys of [[..."middle"], [asPaste("middle")]]) {
      const played = play(changes(), [["f"], [...keys, enter]]);
      expect([played.kept, played.screen.split("\n")[1]]).toEqual([[], expect.stringContaining("middleware")]);
    }
  });

  it.each([
    [[["2"], [..."0 min", enter]], "20 min", true],
    [[["1"], [], [..." day", enter]], "1 day", true],
    [[["2"], [enter]], "Everything", false],
    [[["２", enter]], "Everything", false],
    [[["２"], [..."０分", enter]], "２０分", true],
    [[["1"], [KEYS.down, enter]], "Everything", false],
    [[["1"], [KEYS.backspace], ["2", enter]], "Everything", false],
  ])("a number is sent by Enter alone, and text goes on from it after any pause: %j", (bursts, answer, wasCustom) => {
    expect(play(asking(SCOPE), bursts).answers).toMatchObject([{ answers: [{ answer, wasCustom }] }]);
  });

  it("a number says that it waits for Enter, and goes on to the next of several questions", () => {
    expect(play(asking(SCOPE), [["2"]])).toMatchObject({ answers: [], screen: expect.stringMatching(/→ 2.*to send/s) });
    expect(replies(play(asking(SCOPE, TESTS, SCOPE), [[..."121", enter]]))).toEqual([
      "Public API",
      "Full",
      "Public API",
    ]);
  });

  it("a paste is never taken for a key", () => {
    expect(play(asking(SCOPE), [[asPaste("2")]])).toMatchObject({ answers: [], kept: ["2"] });
    expect(replies(play(asking(SCOPE), [[asPaste("2"), enter]]))).toEqual(["2"]);
  });

  it("a prompt that goes on after a pause opens no field", () => {
    const free = { ...SCOPE, options: [] };
    expect(play(asking(free), [[..."and more", enter]], "this ")).toMatchObject({
      answers: [],
      kept: ["this and more"],
    });
    expect(play(review(), [[..."can wait"]], "this ").kept).toEqual(["this can wait"]);
    expect(play(review(), [[..."/usr"]], "in ")).toMatchObject({
      kept: ["in /usr"],
      screen: expect.stringContaining("Implement here"),
    });
  });

  it("any text reaches the answer unchanged or is kept for the draft", async () => {
    const word = fc.constantFrom(
      ..."20 1 3 33 2.5 no npm just keep x é e\u0301 Привет 计划 👩‍👩‍👧 שלום\u200F @a /usr $& `a`".split(" "),
    );
    const words = fc.array(word, { minLength: 1, maxLength: 4 }).map((some) => some.join(" "));
    const kitty = (character: string) => `\x1b[${character.codePointAt(0)}u`;
    const ways = {
      typed: (text: string) => ({ text, keys: [...text] }),
      // Pi hands on what an input method commits a UTF-16 unit at a time.
      composed: (text: string) => ({ text, keys: text.split("") }),
      reported: (text: string) => ({ text, keys: [...text].map(kitty) }),
      pasted: (line: string) => ({ text: `${line}\n  ${line}`, keys: [asPaste(`${line}\r\n  ${line}`)] }),
      long: (line: string) => ({
        text: `${line}\n`.repeat(400) + line,
        keys: [asPaste(`${line}\n`.repeat(400) + line)],
      }),
    };
    const message = fc.record({ words, way: fc.constantFrom(...Object.values(ways)) });
    const command = fc.constantFrom(up, up, down, enter, enter, enter, esc, tab, "n", "1", "3");
    const screens = fc.constantFrom(
      asking(SCOPE),
      asking(SCOPE, TESTS),
      asking({ ...SCOPE, multiSelect: true }, { ...TESTS, options: [] }),
      { kind: "input", title: "What?", multiline: true },
    );
    const steps = fc.array(fc.oneof(message, command, command), { minLength: 3, maxLength: 16, size: "max" });
    const property = fc.property(screens, steps, fc.constantFrom("", "draft"), (screen, steps, draft) => {
      // The ending tells each message from the others, and from a run of keys.
      const bursts = steps.map((step, at) =>
        typeof step === "string" ? { text: "", keys: [step] } : step.way(`${step.words} #${at};`),
      );
      const { answers, kept, late, played } = play(
        screen,
        bursts.map(({ keys }) => keys),
        draft,
      );
      const sent = answers.flatMap((one) => one?.answers?.flatMap(({ answer, note }) => [answer, note]) ?? one?.text);
      const everything = [...sent, ...kept].join("\0");
      expect(late).toEqual([]);
      for (const { text } of bursts.slice(0, played)) expect(everything.includes(text), text.slice(0, 60)).toBe(true);
    });
    await fc.assert(property, { seed: Number(process.env.SEED ?? 11), numRuns: Number(process.env.RUNS ?? 100) });
  });
});
