import { beforeEach, expect, test } from "vitest";
import { call, forgetExtensions, needs, preparePi, startTui } from "../../../test/support/index.ts";
import { footer, PLAN_MODE, startPlanMode, write } from "./fixtures.ts";

beforeEach(forgetExtensions);

test("the first /plan shows planning before the rest has loaded, and a write sent meanwhile is refused", async () => {
  const pi = await startPlanMode({ listen: ["pi-plan-mode:state"] });
  let statesWhenShown: number | undefined;
  const turn = await pi.prompt("Work", async () => {
    void pi.send("/plan start");
    await pi.until(() => footer(pi) === "plan active");
    statesWhenShown = pi.busEvents.length;
    return write();
  });
  expect([statesWhenShown, pi.read("hello.txt"), footer(pi)]).toEqual([0, undefined, "plan active"]);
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
