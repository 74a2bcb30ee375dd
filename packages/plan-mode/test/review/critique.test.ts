import { describe, expect, it, vi } from "vitest";
import { call, choose, needs, preparePi, providerError, startTui } from "../../../../test/support/index.ts";
import { findingsIn, TIME_LIMIT_MS } from "../../src/review/critic.ts";
import { heldReply, providerWithKey } from "../agents/support.ts";
import { footer, PLAN, PLAN_MODE, propose, startPlanMode, startReady, told, write } from "../fixtures.ts";
import { editByHand, lastPrompt, REVISED } from "./steps.ts";

const ASK = "/plan critique scripted/other";
const finding = (from: unknown, text: string, more = {}) => ({ from, file: "src/app.js:1", text, ...more });
const json = (...findings: unknown[]) => JSON.stringify({ findings });
const THREE = json(finding(4, "KEPT"), finding(5, "DROPPED"), finding(5, "UNDECIDED"));
const activity = (pi) => pi.widgets["plan-mode-critic"]?.[0];

/** The critic works in the background, where `prompt` does not wait for it. */
async function finish(pi, text, ...replies) {
  await pi.prompt(text, ...replies);
  await pi.until(() => pi.model.queue.length === 0 && !activity(pi));
  await pi.step(() => {});
}

describe("a second opinion", () => {
  it("comes from a child that can only read, and has the plan, its task and the project's instructions", async () => {
    const pi = await startReady({ files: { "AGENTS.md": "Greet in French." } });
    const [before, asked] = [pi.snapshot(), pi.requests.length];
    await finish(
      pi,
      ASK,
      call("read", { path: "AGENTS.md" }),
      write(),
      json(finding(4, "Wrong name"), finding(99, "No")),
    );
    const [first] = pi.requests.slice(asked);
    expect([first.model, first.tools.toSorted()]).toEqual(["other", ["find", "grep", "ls", "read"]]);
    expect(first.system).toContain("Greet in French.");
    expect(first.text).toMatch(/add a greeting.*\n4\t1\. Create/s);
    expect([pi.snapshot(), footer(pi)]).toEqual([before, "plan ready"]);
    expect(pi.dialogs.at(-1).title).toMatch(
      /scripted\/other has 1 finding · 1 left out.*Not kept yet: comment on line 4.*Wrong name \(src\/app.js:1\)/s,
    );
  });

  it.each([
    ["Revise", /^Revise the plan/],
    ["Implement here", /^Implement the plan/],
    ["Start fresh", /^Implement the plan/],
  ])("reaches a model by %s only where it was kept, and under its author's name", async (action, start) => {
    const pi = await startReady({ onDialog: choose("Keep or drop", "Keep", "Drop", undefined, undefined) });
    await finish(pi, ASK, THREE);
    await pi.restart();
    pi.onDialog = choose(action);
    const { requests, dialogs } = await pi.prompt("/plan review");
    expect(dialogs[0].title).toMatch(/Comment on line 4.*KEPT.*\nNot kept yet: comment on line 5.*UNDECIDED/);
    expect(dialogs[0].title).not.toContain("DROPPED");
    expect(lastPrompt(requests[0], start)).toMatch(/written by scripted\/other and not by the user:\n> 1\. .*\n\nKEPT/);
    expect(requests[0].text).not.toMatch(/DROPPED|UNDECIDED/);
  });

  it("follows its passage through a hand edit, and ends with the next proposal", async () => {
    const pi = await startReady();
    await finish(pi, ASK, json(finding(4, "Wrong name")));
    await editByHand(pi, (text) => text.replace("## Steps", "Be brief.\n\n## Steps"));
    expect((await pi.prompt("/plan review")).dialogs[0].title).toContain("Not kept yet: comment on line 6");
    expect((await pi.prompt("/plan finalize", propose(REVISED))).dialogs[0].title).not.toContain("Not kept");
  });

  it("is offered in the review, with another provider's model first and the session's own last", async () => {
    const pi = await startReady({ agentFiles: providerWithKey("echo key"), onDialog: choose("Second opinion") });
    const { dialogs, requests } = await pi.prompt("/plan review");
    const offered = dialogs[1].options.filter((option) => option.includes("/"));
    expect([offered[0], offered.at(-1)]).toEqual([
      expect.stringContaining("vault/locked"),
      expect.stringContaining("scripted/main"),
    ]);
    expect([dialogs.length, requests]).toEqual([3, []]);
  });

  it("changes nothing when it fails, is nonsense, names no real lines, times out, is cancelled or comes late", async () => {
    const pi = await startReady({ settings: { retry: { enabled: false } } });
    const unchanged = async (message: string) => {
      await pi.until(() => told(pi).includes(message) && !activity(pi));
      const { dialogs } = await pi.prompt("/plan review");
      expect([footer(pi), dialogs[0].title]).toEqual(["plan ready", expect.not.stringContaining("Not kept")]);
    };
    for (const [reply, message] of [
      [providerError("Bad key"), "Bad key"],
      ["Looks fine to me!", "no list of findings"],
      [json(finding(99, "No")), "none of its findings"],
    ] as const) {
      await pi.prompt(ASK, reply);
      await unchanged(message);
    }

    const limit = new AbortController();
    const { timeout } = AbortSignal;
    const timers = vi.spyOn(AbortSignal, "timeout");
    const timeOut = () => {
      timers.mockRestore();
      limit.abort();
    };
    timers.mockImplementation((ms) => (ms === TIME_LIMIT_MS ? limit.signal : timeout(ms)));
    for (const [stop, message] of [
      [timeOut, "did not finish in 15 minutes"],
      [() => pi.prompt("/plan critique cancel"), "is cancelled"],
      [() => pi.prompt("/plan finalize", propose(REVISED)), "The plan has changed"],
    ] as const) {
      const held = heldReply(THREE);
      await pi.prompt(ASK, held.reply);
      await held.asked;
      expect(activity(pi)).toMatch(/^Second opinion · \/plan critique cancel cancels · .*scripted\/other/);
      await stop();
      held.release();
      await unchanged(message);
    }
  });

  it("needs a plan and a usable model, and in a script prints its findings", async () => {
    const off = await startPlanMode();
    expect(told(await off.prompt(ASK))).toMatch(/no plan/i);
    await off.prompt("/plan add a greeting", propose());
    expect(told(await off.prompt("/plan critique no/such"))).toMatch(/Cannot use .*with \/plan critique/);
    expect(off.requests).toHaveLength(1);

    const pi = await preparePi({ extensions: [PLAN_MODE], files: { "PLAN.md": PLAN } });
    const { code, stdout } = await pi.script(json(finding(4, "Wrong name"))).print("/plan open PLAN.md", ASK);
    expect([code, stdout]).toEqual([0, expect.stringMatching(/has 1 finding\n\nOn line 4.*Wrong name/s)]);
  });
});

it.each([
  ["a fence and a sentence", `Here it is {as asked}:\n\`\`\`json\n${json(finding(4, "x"))}\n\`\`\``, [1, 0]],
  ["a bare list, with a number as text", JSON.stringify([finding("4", "x", { to: null })]), [1, 0]],
  ["no findings", json(), [0, 0]],
  ["bad lines or no file", json(finding(0, "x"), finding(5, "x", { to: 4 }), finding(4, "x", { file: "" }), 7), [0, 4]],
  ["too many", json(...Array.from({ length: 25 }, () => finding(4, "x"))), [20, 5]],
  ["broken JSON", '{"findings": [{"from": 4', undefined],
])("a critic's reply with %s", (_name, reply, counts) => {
  const findings = findingsIn(reply, PLAN, "a/b");
  expect(findings && [findings.comments.length, findings.unusable]).toEqual(counts);
});

it.runIf(needs("tmux"))(
  "in a terminal Escape cancels a second opinion, and one key keeps or drops a finding",
  async () => {
    const pi = await preparePi({ extensions: [PLAN_MODE] });
    const tui = await startTui(pi, { columns: 80, rows: 24 });
    await tui.submit("/plan add a greeting", propose());
    await tui.waitFor("Implement here");
    await tui.keys("Escape");
    await tui.waitForGone("Implement here");
    const held = heldReply(THREE);
    await tui.submit(ASK, held.reply);
    await held.asked;
    await tui.waitFor("Second opinion · escape cancels");
    await tui.keys("Escape");
    await tui.waitFor("is cancelled");
    held.release();

    await tui.submit(ASK, THREE);
    await tui.waitFor("? scripted/other");
    // A review that opens by itself takes keys only after a pause.
    await new Promise((resolve) => setTimeout(resolve, 1200));
    await tui.keys("y", "x");
    const screen = await tui.waitForGone("DROPPED");
    expect(screen).toMatch(/scripted\/other, line 4: KEPT.*\? scripted\/other, line 5: UNDECIDED/s);
  },
);
