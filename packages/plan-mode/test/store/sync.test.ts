import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { choose, LEAVE_OPEN } from "../../../../test/support/index.ts";
import { footer, planFile, propose, startPlanMode, told, write } from "../fixtures.ts";
import {
  copiesOf,
  edit,
  FIVE,
  finish,
  listing,
  nextRequest,
  proposeFile,
  REWORDED,
  save,
  shownPlan,
  startImplementing,
  startRevisable,
  textIn,
} from "../implement/support.ts";

describe("the file", () => {
  it.each([
    [undefined, /\/home\/\.pi\/agent\/plans\/project-\w+$/, ""],
    ["project", /\/project\/\.pi\/plans$/, "?? .pi/\n"],
    ["git", /\/project\/\.git\/implementation-plans$/, ""],
  ])("with planLocation %s is private, and written before the review opens", async (planLocation, folder, status) => {
    const pi = await startPlanMode({ config: { planLocation }, onDialog: () => LEAVE_OPEN });
    const { requests } = await pi.prompt("/plan Build the 商店, now!", propose(FIVE));
    const file = /The plan file is (.+?\.md)/.exec(requests[0].text)[1];
    expect(dirname(file)).toMatch(folder);
    expect(basename(file)).toMatch(/^\d{4}-\d\d-\d\d-build-the-商店-now\.md$/);
    expect([textIn(file), fs.statSync(file).mode & 0o777, pi.openDialog.state]).toEqual([FIVE, 0o600, "open"]);
    expect(pi.workspace.git("status", "--porcelain")).toBe(status);
  });

  it("is named after the first prompt that follows /plan start, and goes again if no plan comes", async () => {
    const pi = await startPlanMode();
    await pi.prompt("/plan start");
    await pi.prompt("Paint the door", "Looking");
    const file = await planFile(pi);
    expect(file).toMatch(/-paint-the-door\.md$/);
    await pi.prompt("/plan exit");
    expect(fs.readdirSync(dirname(file))).toEqual([]);
  });

  it("of an earlier round on the same topic is not overwritten", async () => {
    const pi = await startRevisable();
    const first = await planFile(pi);
    await pi.prompt("/plan exit");
    await pi.prompt("/plan add a greeting", propose(REWORDED));
    expect([textIn(first), textIn(first.replace(/\.md$/, "-2.md"))]).toEqual([FIVE, REWORDED]);
  });
});

describe("the model's write and edit", () => {
  it("are a draft until it proposes the file", async () => {
    const pi = await startPlanMode();
    await pi.prompt("/plan build the shop", "Looking");
    const file = await planFile(pi);
    const drafting = await pi.prompt("Draft it", write(file, FIVE), edit(file, "Describe", "Explain"));
    await pi.restart();
    expect([footer(pi), drafting.dialogs, textIn(file)]).toEqual(["plan active", [], REWORDED]);
    await pi.prompt("Propose it", proposeFile);
    expect([footer(pi), await shownPlan(pi)]).toEqual(["plan ready", REWORDED]);
  });

  it("leave the ready revision standing, through further turns and a restart", async () => {
    const pi = await startRevisable();
    const file = await planFile(pi);
    await pi.prompt("Draft it", edit(file, "Describe", "Explain"));
    await pi.prompt("Wait");
    await pi.restart();
    expect([await shownPlan(pi), textIn(file)]).toEqual([FIVE, REWORDED]);
  });

  it("work side by side in one message, and are no hand edit", async () => {
    const pi = await startRevisable();
    const file = await planFile(pi);
    await pi.prompt("Draft it", [edit(file, "Describe", "Explain"), edit(file, "Raise", "Lift")]);
    expect([await shownPlan(pi), textIn(file)]).toEqual([FIVE, REWORDED.replace("Raise", "Lift")]);
  });

  it("are proposed whole when the proposal shares their message", async () => {
    const pi = await startRevisable();
    await pi.prompt("Revise", [edit(await planFile(pi), "Describe", "Explain"), proposeFile]);
    expect(await shownPlan(pi)).toBe(REWORDED);
  });

  it("keep a draft when a later edit fails", async () => {
    const pi = await startRevisable();
    const file = await planFile(pi);
    await pi.prompt("Revise", edit(file, "Describe", "Explain"), edit(file, "No such text", "x"), proposeFile);
    expect(await shownPlan(pi)).toBe(REWORDED);
  });

  it("cost no plan when they empty the file or overfill it", async () => {
    const pi = await startRevisable();
    const file = await planFile(pi);
    await pi.prompt("Revise", edit(file, FIVE, ""));
    expect([await shownPlan(pi), textIn(file)]).toEqual([FIVE, FIVE]);
    const { toolResults } = await pi.prompt("Revise", edit(file, "marzipan", "x".repeat(210 * 1024)), proposeFile);
    expect(toolResults.at(-1)).toMatchObject({ isError: true, text: expect.stringContaining("over the limit") });
    expect([await shownPlan(pi), textIn(await planFile(pi))]).toEqual([FIVE, FIVE]);
  });
});

describe("a hand edit", () => {
  it("becomes a revision that the model is given once, and that is seen before it is approved", async () => {
    const pi = await startRevisable();
    save(await planFile(pi), REWORDED);
    expect(copiesOf(REWORDED, await nextRequest(pi))).toBe(1);
    expect(copiesOf(REWORDED, await nextRequest(pi))).toBe(1);
    const { dialogs } = await pi.prompt("/plan implement");
    expect([footer(pi), dialogs.length]).toEqual(["plan ready", 1]);
  });

  it("made while Pi is closed is found on resume, with no dialog", async () => {
    const pi = await startRevisable();
    const [file, session] = [await planFile(pi), pi.sessionFile];
    await pi.stop();
    save(file, REWORDED);
    expect((await pi.start(session)).dialogs).toEqual([]);
    expect(await shownPlan(pi)).toBe(REWORDED);
  });

  it("back to an earlier revision is kept too", async () => {
    const pi = await startRevisable();
    const file = await planFile(pi);
    await pi.prompt("Revise", propose(REWORDED));
    save(file, FIVE);
    await pi.restart();
    expect([await shownPlan(pi), textIn(file)]).toEqual([FIVE, FIVE]);
  });

  it("that only adds a BOM, CRLF and blank lines is no revision", async () => {
    const pi = await startRevisable();
    save(await planFile(pi), `\uFEFF\r\n${FIVE.replaceAll("\n", "\r\n")}\r\n\r`);
    await pi.prompt("/plan implement");
    expect(footer(pi)).toBe("plan implementing 0/5");
  });

  it("during the review is what the next approval implements", async () => {
    const pi = await startRevisable({ onDialog: () => LEAVE_OPEN });
    const file = await planFile(pi);
    await pi.prompt("/plan review");
    const first = pi.openDialog;
    // Editors save by renaming a new file into place.
    save(`${file}.new`, REWORDED);
    fs.renameSync(`${file}.new`, file);
    await pi.until(() => pi.openDialog && pi.openDialog !== first);
    const { requests } = await pi.answer("Implement here");
    expect([copiesOf(REWORDED, requests[0]), await shownPlan(pi)]).toEqual([1, REWORDED]);
  });

  it("can be the first plan of a round", async () => {
    const pi = await startPlanMode({ onDialog: choose("Implement here") });
    await pi.prompt("/plan build the shop", "Looking");
    save(await planFile(pi), FIVE);
    await pi.prompt("/plan review");
    expect(footer(pi)).toBe("plan implementing 0/5");
  });

  it("survives the model's write, and joins its edit", async () => {
    const pi = await startRevisable();
    const file = await planFile(pi);
    const meanwhile = () => {
      save(file, REWORDED);
      return write(file, "# Mine");
    };
    const { toolResults } = await pi.prompt("Revise", meanwhile, edit(file, "Raise", "Lift"), proposeFile);
    expect(toolResults.map(({ isError }) => isError)).toEqual([true, false, false]);
    expect(await shownPlan(pi)).toBe(REWORDED.replace("Raise", "Lift"));
  });

  it("of a plan that is put aside is what /plan show and /plan export give", async () => {
    const pi = await startRevisable();
    const file = await planFile(pi);
    await pi.prompt("/plan save");
    save(file, REWORDED);
    await pi.prompt("/plan export");
    expect([await shownPlan(pi), pi.read("PLAN.md"), footer(pi)]).toEqual([REWORDED, `${REWORDED}\n`, "plan saved"]);
  });

  it("after approval stays in the file, changes no approved text, and is offered on reopening", async () => {
    const pi = await startImplementing([1]);
    const file = await planFile(pi);
    save(file, REWORDED);
    const turn = await pi.prompt("Go on", finish(2), finish(3));
    expect([textIn(file), await shownPlan(pi)]).toEqual([REWORDED, FIVE]);
    expect(turn.notifications.map(({ message }) => message)).toEqual([
      expect.stringMatching(/edited after approval.*\/plan open/),
    ]);
    pi.onDialog = choose("Implement here");
    await pi.prompt(`/plan open ${basename(file)}`);
    expect([await shownPlan(pi), footer(pi)]).toEqual([REWORDED, "plan implementing 3/5"]);
  });
});

describe("a deleted file is written again", () => {
  it("with its folder, and the user is told", async () => {
    const pi = await startRevisable();
    const file = await planFile(pi);
    fs.rmSync(dirname(file), { recursive: true });
    expect(told(await pi.restart())).toContain(`${file} was deleted`);
    expect(textIn(file)).toBe(FIVE);
  });

  it.each(["/plan save", "/plan exit", "/plan implement fresh"])("by %s", async (command) => {
    const pi = await startRevisable();
    const file = await planFile(pi);
    fs.rmSync(file);
    expect(told(await pi.prompt(command))).toContain(`${file} was deleted`);
    expect(textIn(file)).toBe(FIVE);
  });

  it("by the next step, with all the progress", async () => {
    const pi = await startImplementing([1]);
    fs.rmSync(dirname(await planFile(pi)), { recursive: true });
    expect(told(await pi.prompt("Go on", finish(2)))).toContain("was deleted");
    await pi.newSession();
    expect(await listing(pi)).toMatch(/2\/5 +Build the shop/);
  });
});

it.each([
  ["a symbolic link", (file, other) => fs.symlinkSync(other, file), /symbolic link/],
  ["a hard link", (file, other) => fs.linkSync(other, file), /hard link/],
  ["a folder", (file) => fs.mkdirSync(file), /not a regular file/],
  ["UTF-16 text", (file) => fs.writeFileSync(file, `\uFEFF${REWORDED}`, "utf16le"), /UTF-8/],
])("moves the plan to a new file when %s takes its place", async (_name, replace, cause) => {
  const pi = await startRevisable();
  const [file, before] = [await planFile(pi), pi.read("README.md")];
  fs.rmSync(file);
  replace(file, join(pi.cwd, "README.md"));
  const turn = await pi.prompt("Revise", write(file, "# Other"));
  expect(told(turn)).toMatch(cause);
  const moved = await planFile(pi);
  expect([turn.toolResults[0].isError, pi.read("README.md"), textIn(moved)]).toEqual([true, before, FIVE]);
  expect(turn.requests[0].text).toContain(`The plan file is ${moved}`);
});
