import { describe, expect, it, vi } from "vitest";
import { call, choose, LEAVE_OPEN, preparePi, providerError } from "../../../../test/support/index.ts";
import { commentsIn, TIME_LIMIT_MS } from "../../src/review/critic.ts";
import { heldReply, providerWithKey } from "../agents/support.ts";
import { footer, greet, PLAN, PLAN_MODE, propose, startPlanMode, startReady, told, write } from "../fixtures.ts";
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
      /scripted\/other has 1 comment · 1 left out.*Not kept yet: comment on line 4.*Wrong name \(src\/app.js:1\)/s,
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
      ["Looks fine to me!", "no list of comments"],
      [json(finding(99, "No")), "none of its comments"],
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
      [() => pi.prompt("/plan finalize", propose(REVISED)), "The plan has moved on"],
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
    expect([code, stdout]).toEqual([0, expect.stringMatching(/has 1 comment\n\nOn line 4.*Wrong name/s)]);
  });
});

it.each([
  ["a fence and a sentence", `Here it is {as asked}:\n\`\`\`json\n${json(finding(4, "x"))}\n\`\`\``, [1, 0]],
  ["a bare list, with a number as text", JSON.stringify([finding("4", "x", { to: null })]), [1, 0]],
  ["no findings", json(), [0, 0]],
  [
    "bad lines or no file",
    json(finding(0, "x"), finding(5, "x", { to: 4 }), finding(4, "x", { file: "" }), finding(4, "x"), 7),
    [1, 4],
  ],
  ["too many", json(...Array.from({ length: 25 }, () => finding(4, "x"))), [20, 5]],
])("a critic's reply with %s", (_name, reply, counts) => {
  const findings = commentsIn(reply, { lines: PLAN.split("\n"), needsFile: true }, "a/b");
  expect([findings.comments.length, findings.unusable]).toEqual(counts);
});

it("a critic's reply with broken JSON is of no use", () => {
  expect(() => commentsIn('{"findings": [{"from": 4', { lines: [], needsFile: true }, "a/b")).toThrow("no list");
});

describe("a second opinion on the code", () => {
  /** A reply about the line of the request that has this text. */
  const about =
    (...pairs: [line: string, text: string][]) =>
    (request) =>
      json(
        ...pairs.map(([line, text]) => ({
          from: new RegExp(`^(\\d+)\\t.*${line}`, "m").exec(request.text)?.[1],
          text,
        })),
      );

  async function startBuilt() {
    const pi = await startReady({ files: { ".gitignore": ".env\n" } });
    await pi.prompt("/plan implement", [write(".env", "TOKEN=secret\n"), ...greet(1)], greet(2), "Done");
    pi.workspace.write({ "mine.txt": "my own\n" });
    return pi;
  }

  it("reads the plan and the agent's changes, and only what the user keeps reaches the agent", async () => {
    const pi = await startBuilt();
    const [before, asked] = [pi.snapshot(), pi.requests.length];
    pi.onDialog = choose("Keep or drop", "Keep", "Drop", undefined);
    await finish(pi, ASK, write("critic.txt"), about(["\\+hello", "KEPT"], ["## Step 2", "DROPPED"]));
    await pi.until(() => told(pi).includes("kept, not sent"));
    const request = pi.requests[asked];
    expect([request.model, pi.snapshot()]).toEqual(["other", before]);
    expect(request.text).toMatch(/<plan>.*1\. \[done\].*\t## Step 1.*\t### hello.txt · new.*\t\+hello/s);
    expect(request.text).not.toMatch(/secret|my own/);
    expect(pi.dialogs.find(({ title }) => title.includes("has 2 comments"))?.title).toContain(
      "Not kept yet: comment on hello.txt, line 1, by scripted/other: KEPT",
    );

    await pi.restart();
    pi.onDialog = choose("Send comments");
    const sent = lastPrompt((await pi.prompt("/plan changes", "Fixed")).requests[0], /^Address my comments/);
    expect(sent).toMatch(/hello.txt, line 1 \(step 1\), written by scripted\/other.*\+hello.*KEPT/s);
    expect(sent).not.toContain("DROPPED");
  });

  it("waits for an open screen, so that neither the user's comments nor its own are lost", async () => {
    const pi = await startBuilt();
    const held = heldReply(json({ from: 1, text: "THEIRS" }));
    await pi.prompt(ASK, held.reply);
    await held.asked;
    pi.onDialog = choose("Add a comment…", "hello.txt", "1", "MINE", LEAVE_OPEN, LEAVE_OPEN);
    await pi.prompt("/plan changes");
    await pi.step(held.release);
    await pi.answer("Close");
    await pi.until(() => pi.openDialog?.title.includes("has 1 comment"));
    expect(pi.openDialog?.title).toMatch(/MINE.*THEIRS/s);
  });

  it("needs some code", async () => {
    const pi = await startReady();
    await pi.prompt("/plan implement", "Thinking");
    const turn = await pi.prompt(ASK);
    expect([told(turn), turn.requests]).toEqual([expect.stringContaining("nothing to read"), []]);
  });
});
