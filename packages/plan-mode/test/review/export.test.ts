import { expect, it } from "vitest";
import { choose } from "../../../../test/support/index.ts";
import { bash, canWrite, footer, planFile, startPlanMode, told, write } from "../fixtures.ts";
import { FIVE, REWORDED, save, startImplementing, startRevisable, tick } from "../implement/support.ts";

it("writes PLAN.md with the gate still closed, and never overwrites it", async () => {
  const pi = await startRevisable();
  expect(told(await pi.prompt("/plan export"))).toBe(`Exported to ${pi.cwd}/PLAN.md`);
  save(await planFile(pi), REWORDED);
  expect(told(await pi.prompt("/plan export"))).toContain("already exists");
  expect([pi.read("PLAN.md"), footer(pi), await canWrite(pi)]).toEqual([`${FIVE}\n`, "plan ready", false]);
});

it("takes the configured destination, or a path as people type it", async () => {
  const pi = await startRevisable({ config: { defaultPlanExportPath: "docs/plans/next.md" } });
  const written = {
    "": "docs/plans/next.md",
    "out/a.md": "out/a.md",
    '"my plans/b.md"': "my plans/b.md",
    "./my plans/c.md": "my plans/c.md",
    "~/d.md": `${pi.workspace.home}/d.md`,
  };
  for (const [typed, path] of Object.entries(written)) {
    await pi.prompt(`/plan export ${typed}`);
    expect(pi.read(path), typed).toBe(`${FIVE}\n`);
  }
});

it("shows each step's state on the page", async () => {
  const pi = await startImplementing();
  await pi.prompt("Go on", write("one.txt"), bash("test -f one.txt"), tick(1), tick(2, "<b>trust me</b>"));
  await pi.prompt("/plan export html");
  const page = pi.read((await planFile(pi)).replace(/\.md$/, ".html"));
  expect(page).toMatch(/1 of 5 done.*What was built.*Step 1: .*Not built.*Step 2: .*failed with exit code 1/s);
  expect(footer(pi)).toBe("plan implementing 1/5");
});

it.each([
  ["Export", "plan ready"],
  ["Export and leave planning", "plan saved"],
])("%s in the review ends in %s", async (choice, status) => {
  const pi = await startRevisable({ onDialog: choose("Export plan", new RegExp(`^${choice}\\b`), "") });
  await pi.prompt("/plan review");
  expect([pi.read("PLAN.md"), footer(pi)]).toEqual([`${FIVE}\n`, status]);
});

it("says so when there is no plan", async () => {
  const pi = await startPlanMode();
  expect(told(await pi.prompt("/plan export"))).toContain("There is no plan yet");
  expect(pi.read("PLAN.md")).toBeUndefined();
});
