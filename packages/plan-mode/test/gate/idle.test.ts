import { createHook } from "node:async_hooks";
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { expect, test, vi } from "vitest";
import { startPi, Workspace, writeFiles } from "../../../../test/support/index.ts";
import { bash, PLAN_MODE, write } from "../fixtures.ts";

/** Records file access, and all asynchronous work but promises, until the function that it returns is called. */
function record() {
  const seen = [];
  const hook = createHook({ init: (_id, type) => type !== "PROMISE" && seen.push(type) }).enable();
  const spies = Object.keys(fs)
    .filter((name) => name.endsWith("Sync") && fs[name])
    .map((name) => [name, vi.spyOn(fs, name)]);
  syncBuiltinESMExports();
  return () => {
    hook.disable();
    for (const [name, spy] of spies) {
      seen.push(...spy.mock.calls.map(() => name));
      spy.mockRestore();
    }
    syncBuiltinESMExports();
    return seen;
  };
}

test("outside planning a tool call loads no parser and does no I/O", async () => {
  const workspace = new Workspace();
  const first = 'export default (pi) => pi.on("tool_call", () => pi.events.emit("call", {}));';
  writeFiles(workspace.root, { "first.js": first });
  let stop = () => [];
  const seen = [];
  const last = (api) => api.on("tool_call", () => void seen.push(...stop()));
  const pi = await startPi({ workspace, extensions: [`${workspace.root}/first.js`, PLAN_MODE, last] });
  pi.bus.on("call", () => {
    stop = record();
  });

  await pi.prompt("Work", bash("ls"), write());
  await pi.prompt("/plan start");
  await pi.prompt("/plan exit");
  await pi.prompt("Work", bash("ls"), write());
  expect([pi.toolResults.length, seen]).toEqual([4, []]);

  // The recorder does see the gate at work.
  await pi.prompt("/plan look", bash("ls"));
  expect(seen).toContain("readFileSync");
});
