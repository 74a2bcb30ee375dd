import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { call, choose, needs, preparePi, providerError, startTui } from "../../../../test/support/index.ts";
import { candidate, heldReply, sessionModel, used } from "../agents/support.ts";
import {
  canWrite,
  footer,
  occurrences,
  PLAN,
  PLAN_MODE,
  planFile,
  planFileText,
  startPlanMode,
  told,
  write,
} from "../fixtures.ts";

const TASK = "/plan --isolated add a greeting";
const REVISED = PLAN.replace("Mention", "Describe");
const DOT = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const read = call("read", { path: "src/app.js" });
const activity = (pi) => pi.widgets["plan-mode-planner"]?.[0];

/** The child works in the background, where `prompt` does not wait for it. */
async function finish(pi, text, ...replies) {
  await pi.prompt(text, ...replies);
  await pi.until(() => pi.model.queue.length === 0 && !activity(pi));
  await pi.step(() => {});
}

async function startPlanned(options = {}) {
  const pi = await startPlanMode(options);
  await finish(pi, TASK, read, PLAN);
  return pi;
}

describe("the isolated planner", () => {
  it("can only read, uses the planning model, and gives the parent just the plan", async () => {
    const pi = await startPlanMode({ config: { provider: "scripted", model: "other", thinkingLevel: "high" } });
    const before = pi.snapshot();
    await finish(pi, TASK, read, write(), call("bash", { command: "touch x" }), PLAN);
    expect(new Set(used(pi))).toEqual(new Set(["other:high"]));
    expect(pi.requests[0].tools.toSorted()).toEqual(["find", "grep", "ls", "read"]);
    expect(pi.requests[1].text).toContain("answer = 41");
    expect([pi.snapshot(), sessionModel(pi), footer(pi)]).toEqual([before, "main:medium", "plan ready"]);
    expect(pi.dialogs).toMatchObject([{ title: expect.stringContaining(PLAN) }]);
    expect(await planFileText(pi)).toBe(PLAN);

    const [first] = (await pi.prompt("/plan implement")).requests;
    expect([first.model, occurrences(first.text, PLAN)]).toEqual(["main", 1]);
    expect(first.text).not.toContain("answer = 41");
  });

  it("is the default with planner: isolated, and needs none of our tools", async () => {
    const pi = await startPlanMode({ config: { planner: "isolated" }, tools: ["read"] });
    await finish(pi, "/plan add a greeting", PLAN);
    expect(footer(pi)).toBe("plan ready");
  });

  it("shows what it is doing, with the gate closed, and counts its tokens", async () => {
    const pi = await startPlanMode();
    const held = heldReply(PLAN);
    await pi.prompt(TASK, read, held.reply);
    await held.asked;
    expect(activity(pi)).toBe("Planning · /plan exit cancels · read src/app.js · scripted/main");
    expect(pi.session.getSessionStats().tokens.total).toBeGreaterThan(0);
    expect(await canWrite(pi)).toBe(false);
    held.release();
    await pi.until(() => footer(pi) === "plan ready");
    expect(activity(pi)).toBeUndefined();
  });

  it.each([
    ["/plan exit", (pi) => pi.prompt("/plan exit"), undefined],
    ["/new", (pi) => pi.newSession(), undefined],
    ["/reload", (pi) => pi.reload(), "plan active"],
    [
      "/tree",
      (pi) => pi.tree(pi.entries().find(({ type, message }) => type === "message" && message.role === "assistant").id),
      undefined,
    ],
  ])("is stopped by %s, and its late result changes nothing", async (_name, interrupt, phase) => {
    const pi = await startPlanMode();
    await pi.prompt("Hello", "Hi");
    const held = heldReply(PLAN);
    await pi.prompt(TASK, held.reply);
    await held.asked;
    const file = await planFile(pi);
    await interrupt(pi);
    const late = await pi.step(held.release);
    expect([late.dialogs, late.notifications, pi.errors, activity(pi)]).toEqual([[], [], [], undefined]);
    expect([footer(pi), pi.read(file) ?? ""]).toEqual([phase, ""]);
  });

  it("drops a request for a newer one", async () => {
    const pi = await startPlanMode();
    const held = heldReply(PLAN);
    await pi.prompt(TASK, held.reply);
    await held.asked;
    await finish(pi, "/plan describe the greeting instead", REVISED);
    await pi.step(held.release);
    expect(pi.requests[1].messages).toEqual([{ role: "user", text: "describe the greeting instead" }]);
    expect([await planFileText(pi), pi.dialogs.length]).toEqual([REVISED, 1]);
  });

  it.each([
    ["an error", providerError("The key was revoked"), /without a plan \(The key was revoked\)/],
    ["a question", "Which greeting?", /without a plan: Which greeting\?/],
    ["an empty reply", " ", /empty/],
    ["an oversized plan", "x".repeat(210_000), /200 KiB/],
  ])("reports %s, and stays in planning", async (_name, reply, cause) => {
    const pi = await startPlanMode();
    await finish(pi, TASK, reply);
    expect(told(pi)).toMatch(cause);
    expect([footer(pi), pi.dialogs]).toEqual(["plan active", []]);
  });

  it.each(["/plan a warm one", "/plan finalize"])("still knows its task at %s", async (followUp) => {
    const pi = await startPlanMode();
    await finish(pi, TASK, read, "Which greeting?");
    await finish(pi, followUp, PLAN);
    expect(pi.requests[2].text).toMatch(/^add a greeting.*answer = 41.*Which greeting/s);
    expect(footer(pi)).toBe("plan ready");
  });

  it("starts over at another --isolated", async () => {
    const pi = await startPlanMode();
    await finish(pi, TASK, read, providerError("The prompt is too long"));
    await finish(pi, TASK, PLAN);
    expect(pi.requests[2].messages).toEqual([{ role: "user", text: "add a greeting" }]);
  });

  it.each([true, false])("follows Pi's blockImages: %s", async (blockImages) => {
    const pi = await startPlanMode({ settings: { images: { blockImages, autoResize: false } } });
    writeFileSync(join(pi.cwd, "dot.png"), Buffer.from(DOT, "base64"));
    await finish(pi, TASK, call("read", { path: "dot.png" }), PLAN);
    expect(JSON.stringify(pi.requests[1].raw).includes(DOT)).toBe(!blockImages);
  });

  it("keeps its exploration through a passing error and a spent quota", async () => {
    const pi = await startPlanMode({
      config: { autoSwitchModel: true, planModel: [candidate("other"), candidate("third")] },
      settings: { retry: { enabled: true, baseDelayMs: 1 } },
    });
    await finish(pi, TASK, read, providerError("529 Overloaded"), providerError("insufficient_quota"), PLAN);
    expect(pi.requests.map(({ model }) => model)).toEqual(["other", "other", "other", "third"]);
    expect(pi.requests[3].text).toContain("answer = 41");
    expect([footer(pi), sessionModel(pi)]).toEqual(["plan ready", "main:medium"]);
  });
});

describe("revising an isolated plan", () => {
  it.each([
    ["from off", async () => {}],
    ["in a round that began in the session", (pi) => pi.prompt("/plan start")],
  ])("goes on with the same child, %s", async (_name, first) => {
    const pi = await startPlanMode();
    await first(pi);
    await finish(pi, TASK, read, PLAN);
    pi.onDialog = choose("Revise", "Say more");
    await finish(pi, "/plan review", REVISED);
    const [before, after] = pi.requests.slice(1);
    expect(after.raw.messages.slice(0, before.raw.messages.length)).toEqual(before.raw.messages);
    expect([after.messages.at(-1).text.includes("Say more"), occurrences(after.text, PLAN)]).toEqual([true, 1]);
    expect(await planFileText(pi)).toBe(REVISED);
  });

  it("gives a new child the plan after a restart", async () => {
    const pi = await startPlanMode();
    await pi.prompt("Hello", "Hi");
    await finish(pi, TASK, PLAN);
    await pi.restart();
    pi.onDialog = choose("Revise", "Say more");
    await finish(pi, "/plan review", `<plan>\n${REVISED}\n</plan>`);
    expect(pi.requests.at(-1)).toMatchObject({
      tools: expect.not.arrayContaining(["bash"]),
      text: expect.stringContaining(PLAN),
    });
    expect(await planFileText(pi)).toBe(REVISED);
  });

  it("does not overwrite an edit that the user makes meanwhile", async () => {
    const pi = await startPlanned();
    const file = await planFile(pi);
    const editThenAnswer = () => {
      writeFileSync(file, `${PLAN}\n3. Wave.`);
      return REVISED;
    };
    pi.onDialog = choose("Revise", "Say more");
    await finish(pi, "/plan review", editThenAnswer, `${REVISED}\n3. Wave.`);
    expect(pi.requests.at(-1).messages.at(-1).text).toContain(`${PLAN}\n3. Wave.`);
    expect(await planFileText(pi)).toBe(`${REVISED}\n3. Wave.`);
  });

  it("says so when a new revision stops it", async () => {
    const pi = await startPlanned();
    const held = heldReply(REVISED);
    await pi.prompt("/plan say more", held.reply);
    await held.asked;
    writeFileSync(await planFile(pi), `${PLAN}\n3. Wave.`);
    expect(told(await pi.prompt("/plan show"))).toContain("the isolated planner was stopped");
    await pi.step(held.release);
    expect(await planFileText(pi)).toBe(`${PLAN}\n3. Wave.`);
  });

  it.each([providerError("The key was revoked"), "I see nothing to change."])(
    "leaves the last plan approvable after %j",
    async (reply) => {
      const pi = await startPlanned();
      pi.onDialog = choose("Revise", "Say more");
      await finish(pi, "/plan review", reply);
      expect(told(pi)).toContain("The last plan stands");
      expect((await pi.prompt("/plan implement")).requests[0].text).toContain(PLAN);
    },
  );
});

describe.runIf(needs("tmux"))("the isolated planner in a terminal", () => {
  it.each(["fullscreen", "regular"])("stops at an Escape that nothing else wants, in %s mode", async (mode) => {
    const pi = await preparePi({ extensions: [PLAN_MODE] });
    const tui = await startTui(pi, { args: ["--tui-mode", mode] });
    const held = heldReply(PLAN);
    await tui.submit(TASK, read, held.reply);
    await held.asked;

    const escapeFrom = async (text: string) => {
      await tui.waitFor(text);
      await tui.keys("Escape");
      expect(await tui.waitForGone(text)).toContain("escape cancels");
    };
    await tui.submit("/settings");
    await escapeFrom("Auto-compact");
    await tui.type("/expor");
    await escapeFrom("Export session");
    // A terminal may report the key's release, when the editor has the focus again.
    await tui.type("\x1b[27;1:3u");
    expect(await tui.stable()).toContain("escape cancels");

    await tui.keys("Escape");
    await tui.waitFor("The isolated planner is stopped");
    held.release();
    const screen = await tui.stable();
    expect(screen).toContain("plan active");
    expect(screen).not.toContain("cancels");
  });
});
