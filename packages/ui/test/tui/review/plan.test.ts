import { describe, expect, it } from "vitest";
import { followsLongRun } from "../../../src/screens.ts";
import { headless, KEYS } from "../../support/headless.ts";
import { ALTERNATIVES, numberedPlan, PLAN, READING, review } from "../../support/samples.ts";

const { down, enter, escape: esc } = KEYS;
const long = numberedPlan(200);

describe("the actions", () => {
  it("take 4 rows at 80×24 with two models and the keys, and each of the rest is behind m", () => {
    const screen = review({ plan: long, previous: "", alternatives: ALTERNATIVES, selected: undefined });
    const rows = headless(screen).text().split("\n");
    expect(rows.filter((row) => row.includes("of the work"))).toHaveLength(19);
    expect(rows.slice(-2).join("\n")).toMatch(
      /h Implement here +n Start fresh and implement +r Revise +e Edit +m More….*\n.*d whole plan +a alternatives/,
    );
    const chosen = [0, 3, 4, 5, 6].map((index) => {
      const shown = headless(screen);
      shown.press("m", ...Array(index).fill(down), enter);
      return shown.answers[0].choice.action;
    });
    expect(chosen).toEqual(["model", "export", "save", "stay", "discard"]);
  });

  it("are all shown where they fit, and a caller's m stays the caller's", () => {
    const shown = headless(
      review({
        actions: [
          { id: "merge", label: "Merge", key: "m" },
          { id: "no", label: "Later" },
        ],
      }),
    );
    expect(shown.text()).toMatch(/m Merge +Later *\n/);
    shown.press("m", enter);
    expect(shown.answers).toMatchObject([{ choice: { action: "merge" } }]);
  });
});

describe("hints", () => {
  it("are whole above the plan when they are few", () => {
    const hints = ["Not found: docs/api.md", `${"long ".repeat(20)}end`];
    expect(headless(review({ plan: long, hints })).text()).toMatch(/! Not found: docs\/api.md\n ! long.*\n.* end\n/);
  });

  it.each([24, 10])("can all be read in %i rows, however many and long", (rows) => {
    const hints = [1, 2, 3, 4, 5].map((hint) => numberedPlan(30, (n) => `h${hint}w${n}.`));
    const shown = headless(review({ plan: long, hints }), { rows });
    expect(shown.text()).toMatch(/\d more: press !/);
    const seen = new Set<string>();
    shown.press("!");
    for (let last = ""; last !== shown.text(); shown.press(KEYS.pageDown)) {
      last = shown.text();
      for (const [word] of last.matchAll(/h\dw\d+\./g)) seen.add(word);
    }
    expect(seen.size).toBe(150);
  });
});

describe("how the plan was read", () => {
  function open(more = {}) {
    const calls: unknown[] = [];
    const listeners = {
      onSkipStep: (...call) => calls.push(call),
      onSkipCheck: (...call) => calls.push(call),
      watchChecks(update) {
        shown.update = update;
        return () => calls.push("stopped");
      },
    };
    const shown = { update: (_checks) => {}, calls };
    return Object.assign(shown, headless(review({ ...READING, ...more }), { listeners }));
  }

  it("counts and marks the steps and each command, beside a long title too", () => {
    const text = open({ title: "A long title ".repeat(9) }).text();
    expect(text).toMatch(/^─ A long.*… ─* 4 steps · 1 check · \d+% ─/);
    expect(text).toMatch(/6 +○ 1\. Add.*\n +7 +┊ +Check.*\n +┊ ▸ Runs this check .*\n +8 +○ 2\. Call/);
    expect(open({ steps: [], checks: [] }).text()).toContain("no steps · no checks");
  });

  it("numbers steps that the plan does not, and names a command that its line leaves in doubt", () => {
    const plan = "- Test: `a` and `b`\n- In web, `c`";
    const steps = [1, 2].map((line) => ({ id: `${line}`, from: line, to: line }));
    const checks = [
      { line: 1, command: "a", expectsNothing: true },
      { line: 1, command: "b", warning: "it hides its exit code" },
      { line: 2, command: "cd web && c" },
    ];
    expect(open({ plan, steps, checks }).text()).toMatch(
      /○1 - Test.*▸ Runs: a · must find nothing.*! Runs: b · it hides its exit code.*○2 - In.*Runs: cd web && c/s,
    );
  });

  it.each([[[")"]], [["}", down]]])("leaves a check out after %j, and keeps it out as marks arrive", (keys) => {
    const shown = open();
    shown.press(...keys, "s");
    shown.update([{ ...READING.checks[0], marks: ["fails now"] }]);
    expect(shown.text()).toMatch(/4 steps · no checks.*– Check left out.*s take back/s);
    shown.press("s");
    expect(shown.calls).toEqual([
      ["pnpm test bucket", true],
      ["pnpm test bucket", false],
    ]);
  });

  it("leaves a step out, with its check, and takes it back", () => {
    const shown = open();
    shown.press("s");
    expect(shown.text()).toContain("Move to a step or a check first");
    shown.press("}", "s");
    expect(shown.text()).toMatch(/3 of 4 steps · no checks.*Step 1: left out.*s take back/s);
    expect(shown.text()).not.toContain("Runs");
    shown.press("s");
    expect(shown.calls).toEqual([
      ["s1", true],
      ["s1", false],
    ]);
  });

  it("keeps a step that is done, and every step when nobody listens", () => {
    const shown = open({ steps: [{ ...READING.steps[0], state: "verified" }] });
    shown.press("}", "s");
    expect([shown.calls, shown.text()]).toEqual([[], expect.stringContaining("Step 1: verified")]);
    const unheard = headless(review(READING));
    unheard.press("}", "s");
    expect(unheard.text()).not.toMatch(/leave \w+ out|left out/);
  });

  it("shows marks as they arrive, with the cursor where it was", () => {
    const comments = [{ from: 9, to: 9, quote: "", text: "Why?" }];
    const shown = open({ comments });
    shown.press("!");
    shown.update([{ ...READING.checks[0], marks: ["fails now", "passes in the trial"], note: "so ".repeat(30) }]);
    expect(shown.text()).toMatch(/check · fails now, as it should · passes in the trial.*Why\?.*x delete/s);
    shown.component.dispose();
    expect(shown.calls).toEqual(["stopped"]);
  });
});

describe("suggestions", () => {
  const comments = [50, 100, 150].map((line) => ({
    id: `c${line}`,
    from: line,
    to: line,
    quote: "",
    text: `About ${line}`,
    author: "other/model",
    suggested: true,
  }));

  it("open on the first, and each takes one key", () => {
    const shown = headless(review({ plan: long, comments }));
    expect(shown.text()).toMatch(/3 comments marked.*\? other\/model, line 50: About 50.*y keep +x drop/s);
    shown.press("y", "x", esc);
    const { suggested: _, ...kept } = comments[0];
    expect(shown.answers[0].comments).toStrictEqual([kept, comments[2]]);
  });

  it("come back undecided after a drop is undone", () => {
    const shown = headless(review({ plan: long, comments }));
    shown.press("x", "u", esc);
    expect(shown.answers[0].comments).toEqual(comments);
  });
});

describe("the model's reply", () => {
  it("is above the changes, and a long one unfolds", () => {
    const reply = `Because **Redis** is shared.\n${numberedPlan(12, (n) => `- reason ${n}`)}`;
    const shown = headless(review({ previous: PLAN.replace("429", "503"), reply }));
    expect(shown.text()).toMatch(/model's reply.*Because Redis is shared.*7 more rows: o.*\+ 3\. Answer `429`/s);
    shown.press("c");
    expect(shown.text()).toContain("Comment on line 9");
    shown.press(esc, KEYS.home, "o");
    expect(shown.text()).toContain("reason 12");
  });
});

describe("the bell", () => {
  const now = 1_000_000;
  const at = (role: string, secondsAgo: number) => ({
    ...(role === "custom" ? { type: "custom_message" } : { type: "message", message: { role } }),
    timestamp: new Date(now - secondsAgo * 1000).toISOString(),
  });
  it.each([
    ["a long run", [at("user", 40), at("assistant", 1), at("custom", 0)], 0, true],
    ["a short run", [at("user", 99), at("assistant", 90), at("user", 9), at("toolResult", 1)], 0, false],
    ["a short run that an extension began", [at("user", 99), at("custom", 9), at("assistant", 1)], 0, false],
    ["a run that ended a while ago", [at("user", 99), at("assistant", 20)], 0, false],
    ["a question that was just answered", [at("user", 99), at("assistant", 1)], now - 5_000, false],
    ["no run", [], 0, false],
  ])("after %s", (_name, branch, lastAnswered, rings) => expect(followsLongRun(branch, lastAnswered, now)).toBe(rings));
});

describe("a real plan", () => {
  const diagram = (...lines: string[]) => ["```mermaid", "flowchart LR", ...lines, "```"].join("\n");

  it("has its diagrams drawn, with what they do not show, and their source a key away", () => {
    const shown = headless(review({ plan: diagram("A[Client] --> B[Bucket]", "%% an order") }));
    expect(shown.text()).toMatch(/│ Client ├─+▶│ Bucket │.*%% an order/s);
    expect(shown.text()).not.toContain("-->");
    shown.press("o");
    expect(shown.text()).toContain("A[Client] --> B[Bucket]");
  });

  it("keeps the source of a diagram that is too wide, and says why", () => {
    const plan = diagram([..."ABCDEFGH"].map((id) => `${id}[Service ${id}]`).join(" --> "));
    expect(headless(review({ plan })).text()).toMatch(/Not drawn: it needs \d+ columns.*A\[Service A\] -->/s);
  });

  it("takes a comment on a wrapped paragraph as a whole", () => {
    const paragraph = `${"word ".repeat(19)}one\n${"word ".repeat(19)}two\nend.`;
    const shown = headless(review({ plan: `# Title\n${paragraph}\n\nNext` }));
    shown.press(down, "c", "?", enter, esc);
    expect(shown.answers).toMatchObject([{ comments: [{ from: 2, to: 4, quote: paragraph }] }]);
  });
});
