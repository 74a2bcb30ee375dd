import { expect, it } from "vitest";
import { needs, preparePi, startTui } from "../../../../test/support/index.ts";
import { PLAN_MODE } from "../fixtures.ts";
import { FIVE } from "./support.ts";

it.runIf(needs("tmux"))("lists each plan's date and progress beside any title, and finds one by typing", async () => {
  const files = {
    ".pi/plans/2025-03-01-shop.md": FIVE,
    ".pi/plans/2025-03-02-queue.md": `# Move the export ${"to a queue ".repeat(10)}\n\n- [x] One\n- [ ] Two`,
  };
  const tui = await startTui(await preparePi({ extensions: [PLAN_MODE], files }), { columns: 60, rows: 24 });
  await tui.submit("/plan list");
  expect(await tui.waitFor("Build the shop")).toMatch(/2025-03-02 +1\/2 +Move the export.*\n +2025-03-01 +0\/5 +Build/);
  await tui.type("shop");
  await tui.waitForGone("Move the export");
  await tui.keys("Enter");
  expect(await tui.waitFor("Implement here")).toContain("marzipan");
});
