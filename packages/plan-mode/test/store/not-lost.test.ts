import { describe, expect, it } from "vitest";
import { choose, spawnPi } from "../../../../test/support/index.ts";
import { canWrite, footer, PLAN_MODE, planFile, propose, startPlanMode, told, write } from "../fixtures.ts";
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

it.each(["stop", "kill"])("approves the same plan after Escape, %s and a resume, with no model call", async (end) => {
  const pi = await spawnPi({ extensions: [PLAN_MODE], agentFiles: { "pi-plan-mode.json": { keepGoing: false } } });
  await pi.prompt("/plan build the shop", propose(FIVE));
  await pi[end]();
  const resumed = await pi.restart();
  expect([resumed.requests, resumed.dialogs, footer(pi)]).toEqual([[], [], "plan ready"]);

  pi.onDialog = choose("Implement here");
  const { requests } = await pi.prompt("/plan", "Starting");
  expect(requests.map((request) => request.messages.at(-1).text)).toEqual(["Implement the plan."]);
  expect([footer(pi), await shownPlan(pi)]).toEqual(["plan implementing 0/5", FIVE]);
});

it.each(["resume", "restart", "reload", "fork", "tree"])(
  "keeps the gate closed through %s while planning, and opens it on leaving",
  async (move) => {
    const pi = await startPlanMode();
    await pi.prompt("/plan build the shop", "Looking");
    const { leaf } = pi;
    expect(await canWrite(pi)).toBe(false);
    const moved = await (move === "tree" ? pi.tree(leaf) : pi[move]());
    expect([moved.notifications, moved.errors, await canWrite(pi)]).toEqual([[], [], false]);
    await pi.prompt("/plan exit");
    expect(await canWrite(pi)).toBe(true);
  },
);

it("changes one line of the file for a one-line revision, which the model never repeats", async () => {
  const pi = await startRevisable();
  const file = await planFile(pi);
  const turn = await pi.prompt("Say explain", edit(file, "Describe it", "Explain it"), proposeFile);
  expect(turn.toolResults.map(({ isError }) => isError)).toEqual([false, false]);
  expect([textIn(file), await shownPlan(pi), turn.dialogs.length]).toEqual([REWORDED, REWORDED, 1]);
});

describe("/tree", () => {
  it("keeps the branch's own revision while the mutex is busy, and plans on with it once that is free", async () => {
    const pi = await startRevisable();
    const first = pi.leaf;
    await pi.prompt("/plan finalize", propose(REWORDED));
    await pi.prompt("/plan implement");
    const free = pi.bus.on("workflow:mutex:v1", (ask) => Object.assign(ask, { busy: true }));
    await pi.tree(first);
    expect([footer(pi), await shownPlan(pi)]).toEqual(["plan saved", FIVE]);
    free();
    await pi.reload();
    expect([footer(pi), await shownPlan(pi), textIn(await planFile(pi))]).toEqual(["plan ready", FIVE, FIVE]);
  });

  async function twoRevisions() {
    const pi = await startRevisable();
    const [file, first] = [await planFile(pi), pi.leaf];
    await pi.prompt("Say explain", propose(REWORDED));
    return { pi, file, first, second: pi.leaf };
  }

  it("puts each branch's revision in the file, and neither is taken for a hand edit", async () => {
    const { pi, file, first, second } = await twoRevisions();
    await pi.tree(first);
    expect([textIn(file), await shownPlan(pi)]).toEqual([FIVE, FIVE]);
    await pi.tree(second);
    expect([textIn(file), await shownPlan(pi)]).toEqual([REWORDED, REWORDED]);
    await pi.prompt("/plan implement");
    expect(footer(pi)).toBe("plan implementing 0/5");
  });

  it("does not overwrite a hand edit", async () => {
    const { pi, file, first } = await twoRevisions();
    save(file, `${REWORDED}\n6. Celebrate.`);
    await pi.tree(first);
    expect(textIn(file)).toContain("Celebrate");
    expect(await shownPlan(pi)).toContain("Celebrate");
  });

  it("leaves the file and the session in agreement when Pi quits right after it", async () => {
    const pi = await startRevisable();
    const [file, ready] = [await planFile(pi), pi.leaf];
    await pi.prompt("/plan implement");
    const approved = pi.leaf;
    await pi.tree(ready);
    await pi.prompt("Say explain", propose(REWORDED));
    await pi.tree(approved);
    await pi.restart();
    expect([footer(pi), textIn(file)]).toEqual(["plan implementing 0/5", FIVE]);
  });

  it("takes the progress back and forth", async () => {
    const pi = await startImplementing([1]);
    const early = pi.leaf;
    await pi.prompt("Go on", finish(2), finish(3));
    const late = pi.leaf;
    await pi.tree(early);
    expect(footer(pi)).toBe("plan implementing 1/5");
    await pi.tree(late);
    expect(footer(pi)).toBe("plan implementing 3/5");
  });

  it("does not take over a file whose name another plan has since been given", async () => {
    const pi = await startPlanMode();
    await pi.prompt("/plan build the shop", "Looking");
    const [file, abandoned] = [await planFile(pi), pi.leaf];
    await pi.prompt("/plan exit");
    await pi.prompt("/plan build the shop", propose(FIVE));
    expect(await planFile(pi)).toBe(file);
    await pi.tree(abandoned);
    await pi.prompt("Finish it", propose(REWORDED));
    expect([textIn(file), textIn(await planFile(pi))]).toEqual([FIVE, REWORDED]);
  });
});

it("gives the disk a branch's progress again, after another branch reworded a step that was done", async () => {
  const pi = await startRevisable();
  const ready = pi.leaf;
  await pi.prompt("/plan implement", finish(4), "Paused");
  const working = pi.leaf;
  await pi.tree(ready);
  await pi.prompt("Revise", propose(REWORDED));
  await pi.tree(working);
  expect(await listing(pi)).toMatch(/^\S+ +1\/5 +Build the shop$/);
});

describe("a fork", () => {
  it("makes one copy of each revision, however often /tree goes into its parent's history", async () => {
    const pi = await startRevisable();
    const first = pi.leaf;
    await pi.prompt("Revise", propose(REWORDED));
    const second = pi.leaf;
    const parents = await planFile(pi);
    await pi.fork();
    const files: string[] = [];
    for (const entry of [first, second, first, second]) {
      await pi.tree(entry);
      files.push(await planFile(pi));
    }
    expect(files.map(textIn)).toEqual([FIVE, REWORDED, FIVE, REWORDED]);
    expect([new Set(files).size, files.includes(parents)]).toEqual([2, false]);
  });

  it("still knows which named files changed since the plan was written", async () => {
    const pi = await startRevisable();
    pi.workspace.write({ "src/app.js": "changed" });
    await pi.fork();
    expect(told(await pi.prompt("/plan implement"))).toContain("Changed since the plan was written: src/app.js");
  });

  it("revises a file of its own, and cannot write its parent's", async () => {
    const pi = await startRevisable();
    const [parentFile, parent] = [await planFile(pi), pi.sessionFile];
    await pi.fork();
    const file = await planFile(pi);
    const turn = await pi.prompt("Revise", write(parentFile, "# Gone"), edit(file, "Describe", "Explain"), proposeFile);
    expect(turn.toolResults.map(({ isError }) => isError)).toEqual([true, false, false]);
    expect([textIn(parentFile), textIn(file)]).toEqual([FIVE, REWORDED]);
    await pi.restart();
    expect(await planFile(pi)).toBe(file);
    await pi.resume(parent);
    expect(await shownPlan(pi)).toBe(FIVE);
  });

  it("takes the model's draft along, still unproposed", async () => {
    const pi = await startRevisable();
    await pi.prompt("Revise", edit(await planFile(pi), "Describe", "Explain"));
    await pi.fork();
    expect([textIn(await planFile(pi)), await shownPlan(pi)]).toEqual([REWORDED, FIVE]);
  });

  it("counts its own steps", async () => {
    const pi = await startImplementing([1]);
    await pi.fork();
    await pi.prompt("Go on", finish(2));
    await pi.newSession();
    expect((await listing(pi)).match(/\d\/5/g).sort()).toEqual(["1/5", "2/5"]);
  });
});

describe("a plan that is put aside", () => {
  it("outlasts compaction, a restart and another round, outside the model's context", async () => {
    const pi = await startRevisable();
    const file = await planFile(pi);
    await pi.prompt("/plan save");
    await pi.prompt("Something else", "Done");
    await pi.compact();
    await pi.restart();
    const other = await pi.prompt("/plan paint the door", "Looking");
    expect(told(other)).toContain(file);
    expect(copiesOf(FIVE, other.requests[0])).toBe(0);
    await pi.prompt("/plan exit");

    pi.onDialog = choose("Implement here");
    const { requests } = await pi.prompt("/plan");
    expect([footer(pi), copiesOf(FIVE, requests[0])]).toEqual(["plan implementing 0/5", 1]);
  });

  it.each(["/plan implement", "/plan review"])("keeps its progress through %s", async (command) => {
    const pi = await startImplementing([1, 2]);
    pi.onDialog = choose("Start a new plan", "Implement here");
    await pi.prompt("/plan");
    await pi.prompt("/plan exit");
    expect(footer(pi)).toBe("plan saved");
    const { requests } = await pi.prompt(command);
    expect(footer(pi)).toBe("plan implementing 2/5");
    expect(requests[0].text).toContain("continuing at step 3");
  });

  it("stays in its file when another takes its place, and the user is told where", async () => {
    const pi = await startRevisable();
    const file = await planFile(pi);
    await pi.prompt("/plan save");
    await pi.prompt("/plan paint the door", propose("# Paint\n\n1. Paint it."));
    expect(told(await pi.prompt("/plan save"))).toContain(file);
    expect(textIn(file)).toBe(FIVE);
  });
});
