import { expect, it } from "vitest";
import { needs } from "../../../../test/support/index.ts";
import { propose } from "../fixtures.ts";
import { REVIEW, startTerminal } from "./terminal.ts";

// Only the user approves. The layouts, the other mode and the other keys are in the slow tests.
it.runIf(needs("tmux"))("someone still typing approves nothing and keeps their draft", async () => {
  const t = await startTerminal("fullscreen");
  const { tui, pi } = t;
  await tui.submit("/plan add a greeting", async () => {
    await tui.type("and t");
    await tui.waitFor(/^and t/m);
    return propose();
  });
  await tui.waitFor(REVIEW);
  const requests = pi.requests.length;
  await tui.type("hen\rh\rn\r");
  await t.close("C-c");
  await tui.waitFor(/and then *\n *h *\n *n/);
  expect(pi.requests).toHaveLength(requests);
});

it.runIf(needs("tmux"))(
  "Escape, Ctrl+C, a question and a typo choose nothing, and the plan stays approvable",
  async () => {
    const t = await startTerminal("regular");
    await t.propose();
    await t.close("Escape");
    expect(await t.canWrite()).toBe(false);
    await t.tui.submit("/plan review");
    await t.review();
    await t.close("C-c");
    expect(await t.canWrite()).toBe(false);
    await t.say("why step 2?", "For the reader");
    await t.tui.submit("/plan implment");
    await t.tui.waitFor(/mean\s+\/plan\s+implement/);
    await t.say("/plan implement", "Started");
    await t.footer("plan implementing 0/2");
    expect(await t.canWrite()).toBe(true);
  },
);
