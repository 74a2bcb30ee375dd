import { expect, test } from "vitest";
import { call, startPi } from "../../../test/support/index.ts";

// The four properties of Pi that Workflow Mutex v1 relies on. Run these before supporting another Pi.

test("all extensions share one bus", async () => {
  const pi = await startPi({
    agentFiles: {
      "extensions/listener.js": 'export default (pi) => { pi.events.on("probe", (data) => data.push("heard")); };',
    },
    extensions: [
      (api) =>
        api.on("session_start", (_event, ctx) => {
          const heard = [];
          api.events.emit("probe", heard);
          ctx.ui.notify(heard.join());
        }),
    ],
  });
  expect(pi.notifications).toEqual([{ type: "info", message: "heard" }]);
});

test("emit starts every listener before it returns, whatever the earlier ones do", async () => {
  let emit = (_log) => {};
  await startPi({
    extensions: [
      (api) => {
        api.events.on("probe", async (log) => {
          log.push("first");
          await Promise.resolve();
          log.push("too late");
        });
      },
      (api) => {
        api.events.on("probe", (log) => log.push("second"));
        emit = (log) => api.events.emit("probe", log);
      },
    ],
  });
  const log = [];
  emit(log);
  expect(log).toEqual(["first", "second"]);
});

test("all contexts of a session share one session manager, and a new session has another", async () => {
  const seen = [];
  const note = (_event, ctx) => void seen.push(ctx.sessionManager);
  const watcher = (name) => (api) => {
    for (const event of ["session_start", "tool_call", "agent_settled"]) api.on(event, note);
    api.registerCommand(name, { handler: note });
  };
  const pi = await startPi({ extensions: [watcher("a"), watcher("b")] });
  await pi.prompt("/a");
  await pi.prompt("/b");
  await pi.prompt("Look", call("read", { path: "README.md" }));
  expect([seen.length, new Set(seen).size]).toEqual([8, 1]);
  await pi.newSession();
  expect([seen.length, new Set(seen).size]).toEqual([10, 2]);
});

test.each(["reload", "newSession", "fork", "resume", "restart"])(
  "after %s, stale listeners are gone",
  async (change) => {
    let loads = 0;
    const listener = (api) => {
      const load = ++loads;
      api.events.on("probe", (heard) => heard.push(load));
    };
    const pi = await startPi({ extensions: [listener] });
    await pi.prompt("Hello");
    await pi[change]();
    const heard = [];
    pi.bus.emit("probe", heard);
    expect(heard).toEqual([2]);
  },
);
