import { describe, expect, test } from "vitest";
import { extensionOf, startPi } from "../../../test/support/index.ts";
import { createWorkflowMutex } from "../src/index.ts";

const lock = extensionOf("mutex");
const refusal = { type: "warning", message: expect.stringContaining("Another workflow is running") };

function isBusy(pi, session = pi.session.sessionManager) {
  const message = { session, group: "agent-workflow", busy: false };
  pi.bus.emit("workflow:mutex:v1", message);
  return message.busy;
}

/** An extension built on the library. `/name` starts it, and it starts again when its session is restored. */
const workflow =
  (name, activate = (_lease) => {}) =>
  (api) => {
    const mutex = createWorkflowMutex(api.events);
    const start = (ctx) => {
      const lease = mutex.acquire();
      if (!lease) return;
      ctx.ui.setStatus(name, "running");
      api.appendEntry(name);
      return activate(lease);
    };
    api.on("session_start", (_event, ctx) => {
      mutex.bind(ctx.sessionManager);
      if (ctx.sessionManager.getBranch().some((entry) => entry.customType === name)) start(ctx);
    });
    api.on("session_shutdown", () => mutex.unbind());
    api.registerCommand(name, { handler: async (_args, ctx) => start(ctx) });
  };

describe("workflows in Pi", () => {
  test.each([
    ["a b", "a b"],
    ["a b", "b a"],
    ["b a", "a b"],
    ["b a", "b a"],
  ])("loaded as %s and asked as %s, the first to ask is the only holder", async (loaded, asked) => {
    const pi = await startPi({ extensions: loaded.split(" ").map((name) => workflow(name)) });
    for (const name of asked.split(" ")) await pi.prompt(`/${name}`);
    expect(pi.statuses).toEqual({ [asked[0]]: "running" });
  });

  test("a failed activation stays busy through its undoing, until it releases", async () => {
    const undoing = Promise.withResolvers();
    const pi = await startPi({ extensions: [workflow("a", (lease) => undoing.promise.finally(lease.release))] });
    const starting = pi.send("/a");
    await pi.until(() => pi.statuses.a);
    expect(isBusy(pi)).toBe(true);
    undoing.reject(new Error("Could not start"));
    await starting;
    expect(pi.errors).toMatchObject([{ error: "Could not start" }]);
    expect(isBusy(pi)).toBe(false);
  });

  test("of two workflows that a session records, only the first is restored, and it holds as it starts", async () => {
    const busyAtStart = [];
    const pi = await startPi({
      extensions: ["a", "b"].map((name) => workflow(name, () => busyAtStart.push(isBusy(pi)))),
    });
    await pi.prompt("Hello");
    for (const name of ["b", "a"]) pi.session.sessionManager.appendCustomEntry(name);
    await pi.restart();
    expect(pi.statuses).toEqual({ a: "running" });
    expect(busyAtStart).toEqual([true]);
  });
});

describe("/workflow-lock", () => {
  test("keeps a workflow from starting until it is run again", async () => {
    const pi = await startPi({ extensions: [lock, workflow("a")] });
    await pi.prompt("/workflow-lock");
    await pi.prompt("/a");
    expect(pi.statuses).toEqual({ "workflow-lock": "workflows locked" });
    await pi.prompt("/workflow-lock");
    await pi.prompt("/a");
    expect(pi.statuses).toEqual({ a: "running" });
  });

  test("hold and release can be repeated, and an unknown word changes nothing", async () => {
    const pi = await startPi({ extensions: [lock] });
    const seen = [];
    for (const word of ["release", "hold", "HOLD", "relase", "release", "release"]) {
      const { notifications } = await pi.prompt(`/workflow-lock ${word}`);
      seen.push(`${notifications[0].type} ${isBusy(pi)}`);
    }
    expect(seen).toEqual(["info false", "info true", "info true", "warning true", "info false", "info false"]);
  });

  test("when refused it leaves state, entries, prompt, tools and queue as they were", async () => {
    const pi = await startPi({ extensions: [lock, workflow("a")] });
    await pi.prompt("/a");
    const { session } = pi;
    const state = () =>
      structuredClone([
        pi.statuses,
        pi.entries(),
        session.systemPrompt,
        session.getActiveToolNames(),
        session.pendingMessageCount,
      ]);
    const before = state();
    expect(await pi.prompt("/workflow-lock")).toMatchObject({ notifications: [refusal], requests: [] });
    await pi.prompt("/workflow-lock release");
    expect(state()).toEqual(before);
    expect(isBusy(pi)).toBe(true);
  });

  test("without a UI a refusal is an error", async () => {
    const pi = await startPi({ extensions: [lock, workflow("a")], mode: "print" });
    await pi.prompt("/a");
    expect((await pi.prompt("/workflow-lock")).errors).toMatchObject([{ error: refusal.message }]);
  });

  test.each(["reload", "newSession", "fork", "resume", "restart"])("%s leaves no holder behind", async (change) => {
    const pi = await startPi({ extensions: [lock] });
    await pi.prompt("Hello");
    await pi.prompt("/workflow-lock");
    const old = pi.session.sessionManager;
    expect(isBusy(pi, old)).toBe(true);
    await pi[change]();
    expect([isBusy(pi, old), isBusy(pi), pi.statuses]).toEqual([false, false, {}]);
    await pi.prompt("/workflow-lock");
    expect(isBusy(pi)).toBe(true);
  });
});
