import { readdirSync, symlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { choose, preparePi } from "../../../../test/support/index.ts";
import { writeFiles } from "../../../../test/support/workspace.ts";
import { canWrite, footer, PLAN, PLAN_MODE, planFile, propose, startPlanMode, told } from "../fixtures.ts";
import {
  copiesOf,
  edit,
  FIVE,
  finish,
  listing,
  proposeFile,
  REWORDED,
  save,
  shownPlan,
  startImplementing,
  startRevisable,
  textIn,
} from "../implement/support.ts";

const reviewText = (turn) => `${told(turn)}\n${turn.dialogs.map(({ title }) => title).join("\n")}`;

describe("a plan with 2 of 5 steps done, in a new session", () => {
  async function reopened(...answers) {
    const pi = await startImplementing([1, 2]);
    await pi.newSession();
    pi.onDialog = choose(...answers);
    return pi;
  }

  it.each(["Implement here", "Start fresh"])("is reviewed with its progress, and %s goes on at step 3", async (how) => {
    const pi = await reopened("Build the shop", how);
    const turn = await pi.prompt("/plan list", "Starting");
    expect(turn.dialogs[0].answer).toMatch(/^\d{4}-\d\d-\d\d +2\/5 +Build the shop/);
    expect(reviewText(turn)).toContain("Already done: step 1, 2");
    expect([footer(pi), turn.requests.length, copiesOf(FIVE, turn.requests[0])]).toEqual([
      "plan implementing 2/5",
      1,
      1,
    ]);
    expect(turn.requests[0].text).toContain("continuing at step 3");
    expect(turn.requests[0].text).toMatch(/^2\. \[done\] .*\n3\. Raise/m);
  });

  it("keeps the gate closed until it is approved, and its progress through /plan save", async () => {
    const pi = await reopened();
    await pi.prompt("/plan open shop");
    expect([footer(pi), await canWrite(pi)]).toEqual(["plan ready", false]);
    await pi.prompt("/plan save");
    await pi.restart();
    expect(told(await pi.prompt("/plan steps"))).toContain("Steps 2/5");
    await pi.prompt("/plan implement");
    expect(footer(pi)).toBe("plan implementing 2/5");
  });

  it("keeps the steps done that a revision only moves, and reopens one that it rewords", async () => {
    const pi = await reopened();
    await pi.prompt("/plan open shop");
    const file = await planFile(pi);
    pi.onDialog = choose("Implement here");
    const moved = edit(file, "1. Create the new `one", "1. Back up.\n1. Create the new `one");
    await pi.prompt("Revise", moved, edit(file, "Create the new `two", "Fill the new `two"), proposeFile);
    expect(told(await pi.prompt("/plan steps")).match(/verified · step \d/g)).toEqual(["verified · step 2"]);
  });

  it("names the files that changed since it was written, but not by its own work", async () => {
    const pi = await reopened();
    pi.workspace.write({ "src/app.js": "export const answer = 0;\n", "other.txt": "" });
    expect(reviewText(await pi.prompt("/plan open shop"))).toMatch(/Changed since the plan was written: src\/app.js$/m);
  });
});

it("gives the session that handed a plan off the progress of the fresh one", async () => {
  const pi = await startRevisable();
  const source = pi.sessionFile;
  await pi.prompt("/plan implement fresh", finish(1), finish(2));
  await pi.resume(source);
  pi.onDialog = choose("Implement here");
  await pi.prompt("/plan open shop");
  expect(footer(pi)).toBe("plan implementing 2/5");
});

it("starts a finished plan again from its first step, and shows no old progress", async () => {
  const pi = await startImplementing([1, 2, 3, 4, 5], { onDialog: choose("Implement here") });
  expect(told(await pi.prompt("/plan open shop"))).toContain("starts again from the first");
  await pi.prompt("/plan export again.html");
  expect(footer(pi)).toBe("plan implementing 0/5");
  expect(pi.read("again.html")).toContain("0 of 5 done");
});

it("counts ticked boxes as done", async () => {
  const files = { ".pi/plans/boxes.md": "# Boxes\n\n- [x] One\n- [ ] Two\n- [x] Three\n" };
  const pi = await startPlanMode({ files, onDialog: choose("Implement here") });
  const { requests } = await pi.prompt("/plan open boxes");
  expect([footer(pi), requests[0].text.includes("continuing at step 2")]).toEqual(["plan implementing 2/3", true]);
});

describe("what other plan extensions left", () => {
  it.each([
    ["pify", (pi) => join(pi.cwd, ".pi/plans/2025-03-01-old-work.md"), true],
    ["fradser", (pi) => join(pi.agentDir, "plans/old-work.md"), true],
    ["fradser, named by a hash", (pi) => join(pi.agentDir, "plans/9f86d081884c7d65.md"), true],
    ["pixelsnis", (pi) => join(pi.cwd, ".git/implementation-plans/old-work.md"), true],
    ["pixelsnis outside git", (pi) => join(pi.workspace.tmp, "project-implementation-plans.Xk29aB/old.md"), false],
  ])("is listed, opened with nothing written, and followed through: %s", async (_name, place, git) => {
    const pi = await startPlanMode({ git, onDialog: choose("Build the shop") });
    const file = place(pi);
    writeFiles(pi.cwd, { [file]: `\uFEFF${FIVE.replaceAll("\n", "\r\n")}` });
    const before = pi.snapshot();
    await pi.prompt("/plan list");
    expect([await shownPlan(pi), await planFile(pi), pi.snapshot()]).toEqual([FIVE, file, before]);
    await pi.prompt("/plan implement", finish(1));
    await pi.newSession();
    expect(await listing(pi)).toContain("1/5");
  });

  it("includes an exported PLAN.md, which is copied once and never edited", async () => {
    const pi = await startPlanMode({ files: { "PLAN.md": FIVE }, onDialog: choose("Implement here") });
    await pi.prompt("/plan open PLAN.md", finish(1));
    const copy = await planFile(pi);
    await pi.newSession();
    const again = await pi.prompt("/plan open PLAN.md");
    expect([reviewText(again).includes("Already done: step 1"), await planFile(pi)]).toEqual([true, copy]);
    const { toolResults } = await pi.prompt("Revise", edit("PLAN.md", "Describe", "Explain"));
    expect([toolResults[0].isError, pi.read("PLAN.md")]).toEqual([true, FIVE]);
  });

  it("is copied when .pi/plans is a link to the project's own documents", async () => {
    const pi = await startPlanMode({ files: { "docs/shop.md": FIVE, ".pi/keep": "" } });
    symlinkSync(join(pi.cwd, "docs"), join(pi.cwd, ".pi/plans"));
    await pi.prompt("/plan open shop");
    expect(dirname(await planFile(pi))).toContain(pi.agentDir);
    expect(readdirSync(join(pi.cwd, "docs"))).toEqual(["shop.md"]);
  });
});

describe("/plan open", () => {
  const files = { ".pi/plans/2025-03-01-shop.md": FIVE, ".pi/plans/2025-03-02-greeting.md": PLAN };

  it("takes a file name, a stem, a fragment, or words in quotes", async () => {
    const pi = await startPlanMode({ files });
    for (const name of [
      "2025-03-01-shop.md",
      "2025-03-01-shop",
      "SHO",
      '"shop build"',
      "@.pi/plans/2025-03-01-shop.md",
    ]) {
      await pi.prompt(`/plan open ${name}`);
      expect(await shownPlan(pi), name).toBe(FIVE);
      await pi.prompt("/plan exit");
    }
    expect(pi.requests).toEqual([]);
  });

  it("offers a choice among several, and changes nothing when that is cancelled or none matches", async () => {
    const pi = await startPlanMode({ files });
    const { dialogs } = await pi.prompt("/plan open 2025");
    expect(dialogs[0].options.slice(0, 2)).toEqual([
      expect.stringContaining("Add a greeting"),
      expect.stringContaining("Build the shop"),
    ]);
    expect(told(await pi.prompt("/plan open nothing"))).toMatch(/No stored plan matches.*\/plan list/);
    expect(footer(pi)).toBeUndefined();
  });

  it("says why a file cannot be opened", async () => {
    const pi = await startPlanMode({ files: { ".pi/plans/latin.md": Buffer.from("# Café", "latin1") } });
    expect(told(await pi.prompt("/plan open latin"))).toMatch(/latin\.md: it is not UTF-8/);
    expect(footer(pi)).toBeUndefined();
  });

  it("puts the current plan aside, and comes back to it with its edit", async () => {
    const pi = await startRevisable({ files: { ".pi/plans/door.md": "# Door\n\n1. Paint it." } });
    const file = await planFile(pi);
    save(file, REWORDED);
    expect(told(await pi.prompt("/plan open door"))).toContain(file);
    await pi.prompt(`/plan open ${basename(file)}`);
    expect([await shownPlan(pi), textIn(file)]).toEqual([REWORDED, REWORDED]);
  });

  it("tells the model that the plan under review is another one now", async () => {
    const pi = await startPlanMode({ files });
    await pi.prompt("/plan paint", propose("# Door\n\n1. Paint it."));
    await pi.prompt("/plan open shop");
    const { requests } = await pi.prompt("Why step 2?");
    expect(copiesOf(FIVE, requests[0])).toBe(1);
    expect(requests[0].text).toMatch(/The plan file is \S+2025-03-01-shop\.md/);
  });

  it("is refused while the agent works", async () => {
    const pi = await startPlanMode({ files });
    const turn = await pi.prompt("Work", async () => {
      await pi.send("/plan open shop");
      return "Done";
    });
    expect([told(turn), footer(pi)]).toEqual([expect.stringContaining("still working"), undefined]);
  });
});

describe("/plan list", () => {
  it("says so when there is nothing, and leaves out a round that has no plan yet", async () => {
    const pi = await startPlanMode();
    await pi.prompt("/plan build the shop", "Looking");
    expect(told(await pi.prompt("/plan list"))).toContain("no stored plans");
  });

  it("prints one line for each plan in a script, whatever its name holds", async () => {
    const files = { ".pi/plans/2025-03-01-shop.md": FIVE, ".pi/plans/2025-03-02-a\tb\nc.md": "# No\tsteps" };
    const pi = await preparePi({ extensions: [PLAN_MODE], files });
    expect(await pi.print("/plan list")).toMatchObject({
      code: 0,
      stdout: "2025-03-02-a b c.md\t2025-03-02\t\tNo steps\n2025-03-01-shop.md\t2025-03-01\t0/5\tBuild the shop\n",
    });
  });
});

it("lists a hundred plans at a time, newest first, and opens an older one", async () => {
  const stored = (at) => [`.pi/plans/${2000 + at}-01-01-topic.md`, `# Plan ${at}\n\n1. Do it`];
  const pi = await startPlanMode({ onDialog: choose("Older plans", /Plan 0\b/) });
  pi.workspace.write(Object.fromEntries(Array.from({ length: 102 }, (_, at) => stored(at))));
  const [newest, older] = (await pi.prompt("/plan list")).dialogs;
  expect([newest.title, older.title]).toEqual(
    ["1-100 of 102", "101-102 of 102"].map((part) => expect.stringContaining(part)),
  );
  const numbers = ({ options }) => options.flatMap((label) => /Plan (\d+)/.exec(label)?.[1] ?? []).map(Number);
  expect([newest, older].flatMap(numbers)).toEqual(Array.from({ length: 102 }, (_, at) => 101 - at));
  expect([older.options.join().includes("Older"), footer(pi)]).toEqual([false, "plan ready"]);
});
