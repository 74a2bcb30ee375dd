import { expect, test } from "vitest";
import { call, needs, preparePi, spawnPi, startTui } from "../../../test/support/index.ts";
import { footer, PLAN_MODE, propose, startPlanMode, write } from "./fixtures.ts";

test("a write that is sent while the first /plan loads the code is refused", async () => {
  // Sent from outside, the command would race the model's reply to Pi.
  const typist = `export default (pi) => pi.on("message_end", ({ message }) => {
    if (message.stopReason === "toolUse") pi.sendUserMessage("/plan start", { expandPromptTemplates: true });
  });`;
  const pi = await spawnPi({ extensions: [PLAN_MODE], agentFiles: { "extensions/typist.js": typist } });
  const turn = await pi.prompt("Work", write());
  expect([pi.read("hello.txt"), footer(pi)]).toEqual([undefined, "plan active"]);
  expect(turn.toolResults).toMatchObject([{ name: "write", isError: true }]);
});

test("a mistake that looked like a task leaves no footer", async () => {
  const pi = await startPlanMode();
  const { notifications } = await pi.prompt("/plan implment fresh");
  expect([notifications.length, footer(pi)]).toEqual([1, undefined]);
});

test.runIf(needs("tmux"))("our rows are drawn in a session that has never planned, also once resumed", async () => {
  const pi = await preparePi({ extensions: [PLAN_MODE] });
  const first = await startTui(pi);
  await first.submit("Work", call("plan_step_done", {}), "Sorry");
  await first.waitFor(/index.*Sorry/s);
  await first.submit("/plan status");
  await first.waitFor(/Phase: +off/);
  await first.stop();
  await (await startTui(pi, { args: ["--continue"] })).waitFor(/plan step · .*Phase: +off/s);
});

test.runIf(needs("tmux"))("our rows and cards are drawn in a session that Pi switches to, and expand", async () => {
  const pi = await preparePi({ extensions: [PLAN_MODE] });
  await pi.script(propose()).print("/plan add a greeting", "/plan save");
  const tui = await startTui(pi, { args: ["--continue"], rows: 70 });
  await tui.submit("/plan status");
  await tui.waitFor(/Phase:/);
  await tui.submit("/clone");
  expect(await tui.waitFor(/greeting · plan proposed.*Phase:.*Cloned/s)).not.toMatch(/plan_mode_complete|Mention it/);
  await tui.keys("C-o");
  await tui.waitFor("Mention it in");
});
