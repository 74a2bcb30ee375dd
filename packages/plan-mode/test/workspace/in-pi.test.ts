import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { call, choose, preparePi } from "../../../../test/support/index.ts";
import { pendingFolder } from "../../src/workspace/pending.ts";
import { bash, footer, PLAN_MODE, propose, QUESTION, startPlanMode, startReady, told, write } from "../fixtures.ts";
import { lines } from "./support.ts";

const PLAN = `# Number the lines

Readers lose their place in \`list.txt\`.

## Steps
1. Change the first line of \`list.txt\`. Check: \`grep -q one list.txt\`
2. Change its fifth line`;

const [ONE, TWO] = [lines({ 1: "one" }), lines({ 1: "one", 5: "five" })];
const tick = (index: number, evidence = "Edited") => call("plan_step_done", { index, evidence });
const STEP_1 = [write("list.txt", ONE), tick(1)];
const STEP_2 = [write("list.txt", TWO), bash("echo '<script>a</script>' > '<b>.txt'"), tick(2, "<i>Seen</i>")];
const FILES = { "list.txt": lines() };

const gitIn = ({ workspace }, ...args: string[]) => String(execFileSync("git", args, { cwd: workspace.cwd }));
const edit = ({ workspace }, name: string, text: string) => writeFileSync(join(workspace.cwd, name), text);
const states = async (pi) => told(await pi.prompt("/plan steps")).match(/(?<=^- . )\w+/gm);

async function finished(options = {}) {
  const pi = await startReady({ files: FILES, ...options }, PLAN);
  await pi.prompt("/plan implement", STEP_1, STEP_2, "Done");
  writeFileSync(join(pi.workspace.home, ".gitconfig"), "[user]\nname = Ada\nemail = ada@example.test\n");
  return pi;
}

it("undoes a step of a finished plan after a preview, tells the model, and redoes it after a restart", async () => {
  const pi = await finished();
  edit(pi, "list.txt", lines({ 1: "one", 5: "five", 9: "mine" }));
  const before = pi.read("list.txt");
  pi.onDialog = choose("Cancel");
  const { dialogs } = await pi.prompt("/plan undo 1");
  expect(dialogs[0].title).toMatch(/Undo step 1: Change the first.*change {2}list\.txt.*Only files are restored/s);
  expect([pi.read("list.txt"), footer(pi)]).toEqual([before, undefined]);

  // An edit made while the preview is up gets a new preview, and stays the user's.
  pi.onDialog = () => {
    edit(pi, "late.txt", "mine");
    return "Undo step 1";
  };
  expect((await pi.prompt("/plan undo 1")).dialogs).toHaveLength(2);
  expect([pi.read("list.txt"), footer(pi)]).toEqual([lines({ 5: "five", 9: "mine" }), "plan implementing 1/2"]);
  expect(told(await pi.prompt("/plan undo 1"))).toMatch(/nothing to undo in step 1/);
  expect((await pi.prompt("What now?", "Nothing")).requests[0].text).toMatch(/user undid step 1.*list\.txt/);

  await pi.restart();
  pi.onDialog = choose("Redo step 1…", "Redo step 1");
  await pi.prompt("/plan");
  expect([pi.read("list.txt"), pi.read("late.txt"), footer(pi)]).toEqual([before, "mine", undefined]);
  expect(await states(pi)).toEqual(["verified", "claimed"]);
  expect(told(await pi.prompt("/plan redo"))).toMatch(/nothing to redo/);
});

it("refuses, with the cause: a conflict, a wrong step, a busy agent, plan mode, and no plan", async () => {
  const pi = await finished();
  edit(pi, "list.txt", lines({ 1: "mine", 5: "five" }));
  const before = pi.snapshot();
  expect(told(await pi.prompt("/plan undo 1"))).toMatch(/Cannot undo step 1, so nothing was changed.*list\.txt/);
  expect(told(await pi.prompt("/plan undo 7"))).toMatch(/no step 7/);
  const midRun = await pi.prompt("Think", async () => {
    await pi.send("/plan undo");
    await pi.until(() => /still working/.test(told(pi)));
    return "Thought";
  });
  expect(midRun.dialogs).toEqual([]);
  await pi.prompt("/plan start");
  for (const name of ["undo", "redo", "commit"])
    expect(told(await pi.prompt(`/plan ${name}`))).toMatch(/Plan mode is on/);
  expect(pi.snapshot()).toEqual(before);
  await pi.newSession();
  for (const name of ["changes", "undo", "report"]) expect(told(await pi.prompt(`/plan ${name}`))).toMatch(/no plan/i);
});

it("offers the changes at a pause, sends comments in one message, and opens on the fixes", async () => {
  const pi = await startReady({ files: FILES }, PLAN);
  pi.onDialog = choose("step by step", "Review the changes", "Add a comment", "list.txt", "1", "Use a digit", "Close");
  const paused = await pi.prompt("/plan review", STEP_1);
  await pi.until(() => /comments are kept/.test(told(pi)));
  expect(paused.dialogs[1].options).toContain("Undo step 1…");

  await pi.restart();
  edit(pi, "mine.txt", "mine\n");
  pi.onDialog = choose("Send comments", "Review the changes", "Undo step…", "Undo step 1");
  const fixed = await pi.prompt(
    "/plan changes",
    [write("list.txt", lines({ 1: "one 1" })), write("extra.txt")],
    "Fixed",
  );
  await pi.until(() => /Undid step 1/.test(told(pi)));
  expect(fixed.requests[0].text).toMatch(/list\.txt, line 1 \(step 1\):\n```diff\n\+one\n```\nUse a digit/);
  const screen = pi.dialogs.findLast(({ options }) => options?.includes("Send comments"));
  expect(screen?.title).toMatch(
    /Step 1.*Your edits\s+.*mine\.txt.*Fixes.*extra\.txt[^\n]*(unplanned|not in the plan)/s,
  );
  expect(screen?.title).toContain("Current part: Fixes for your comments on step 1");
  expect([pi.read("list.txt"), pi.read("extra.txt"), pi.read("mine.txt")]).toEqual([lines(), undefined, "mine\n"]);
});

it("checks a finished plan again after its fixes, and commits them with their step from the menu", async () => {
  const pi = await finished();
  pi.onDialog = choose("Add a comment", "list.txt", "5", "Shorter", "Send comments");
  const fixed = await pi.prompt("/plan changes 2", write("list.txt", lines({ 1: "one", 5: "5" })), tick(2), "Fixed");
  expect([told(fixed), footer(pi)]).toEqual([expect.stringMatching(/1 verified/), undefined]);

  pi.onDialog = choose("Commit the finished steps…", "Make 2 commits");
  const { dialogs } = await pi.prompt("/plan");
  expect(dialogs[1].title).toMatch(
    /Change its fifth line\s+<b>\.txt, list\.txt\s+! Not in the plan: <b>\.txt\s.*Nothing is pushed/s,
  );
  expect(gitIn(pi, "log", "-2", "--reverse", "--format=%s").split("\n")).toEqual([
    "Change the first line of list.txt",
    "Change its fifth line",
    "",
  ]);
  expect(gitIn(pi, "status", "--porcelain")).toBe("");
  expect(told(await pi.prompt("/plan commit"))).toMatch(/Nothing to commit/);
});

it("commits a plan without steps as one, under its title", async () => {
  const pi = await startReady({ files: FILES, onDialog: choose("Make 1 commit") }, "# Tidy up\n\nRewrite the list.");
  await pi.prompt("/plan implement", write("list.txt", ONE), "Done");
  writeFileSync(join(pi.workspace.home, ".gitconfig"), "[user]\nname = Ada\nemail = ada@example.test\n");
  await pi.prompt("/plan commit");
  expect(gitIn(pi, "show", "--format=%s", "--name-only")).toBe("Tidy up\n\nlist.txt\n");
});

it("writes the report and the page with no model call, and with every text as text", async () => {
  const pi = await startPlanMode({ files: FILES, config: { keepGoing: false }, onDialog: choose("Warm") });
  await pi.prompt("/plan number them", call("plan_mode_question", { questions: [QUESTION] }), propose(PLAN));
  await pi.prompt("/plan implement", STEP_1, "Stopped");
  await pi.prompt("/plan change course", propose(PLAN.replace("its fifth line", "line five")));
  await pi.prompt("/plan implement", STEP_2, "Done");
  pi.onDialog = choose("Add a comment", "list.txt", "1", "<u>Why?</u>", "Close");
  await pi.prompt("/plan changes 1");

  expect((await pi.prompt("/plan report out/PR.md")).requests).toEqual([]);
  expect(pi.read("out/PR.md")).toMatch(
    /^# Number the lines\n\nReaders lose.*Step 1: .*\\<i\\>Seen.*`grep -q one list.txt` passed.*not in the plan\n\n- `<b>.txt`.*\*\*Warm\*\*/s,
  );
  expect(told(await pi.prompt("/plan report out/PR.md"))).toMatch(/already exists/);
  edit(pi, "private.txt", "mine");
  await pi.prompt("/plan changes");
  await pi.prompt("/plan export page.html");
  const page = pi.read("page.html")?.split('<section class="work">')[1];
  expect(page).toMatch(
    /passed.*Comments on the code.*Step 1.*<del>-line 1\n<\/del><ins>\+one.*Step 2.*not in the plan/s,
  );
  expect(page).not.toMatch(/<script|<b>\.|<i>Seen|<u>|PR\.md|private/);
});

it("takes back at its next start an undo that was cut short, even in a new session", async () => {
  const pi = await finished();
  const idOf = (text: string) => String(execFileSync("git", ["hash-object", "--stdin"], { input: text })).trim();
  const [before, after] = [TWO, ONE].map((text) => ({ mode: "100644", id: idOf(text) }));
  const planId = pi
    .entries("plan-mode-record")
    .map((entry) => JSON.stringify(entry).match(/"id":"([\w-]{25,})"/)?.[1])
    .find(Boolean);
  const { agentDir, cwd } = pi.workspace;
  const undo = { kind: "restore", cause: "undo", step: 2, from: "", changes: [{ path: "list.txt", before, after }] };
  const note = JSON.stringify({ ...undo, version: 1, planId, root: cwd, pid: process.pid });
  pi.workspace.write({ [join(pendingFolder(agentDir), "undo.json")]: note });
  edit(pi, "list.txt", ONE);
  expect(told(await pi.newSession())).toMatch(/stopped during \/plan undo/);
  expect(pi.read("list.txt")).toBe(TWO);
});

it("gives a script a diff that applies, and an exit code for a refusal", async () => {
  const pi = await preparePi({ extensions: [PLAN_MODE], files: FILES });
  const prompts = ["/plan number them", "/plan implement", "/plan changes", "/plan undo", "/plan undo 2"];
  const { code, stdout, stderr } = await pi.script(propose(PLAN), STEP_1, STEP_2, "Done").print(...prompts);
  expect([code, stderr]).toEqual([1, expect.stringMatching(/Undid step 2.*Only files are restored.*nothing to undo/s)]);
  expect(pi.read("list.txt")).toBe(ONE);
  const copy = join(pi.workspace.home, "copy");
  mkdirSync(copy);
  writeFileSync(join(copy, "list.txt"), lines());
  execFileSync("git", ["apply"], { cwd: copy, input: stdout });
  expect(String(execFileSync("cat", ["list.txt", "<b>.txt"], { cwd: copy }))).toBe(`${TWO}<script>a</script>\n`);
  expect(stdout).toMatch(/^# Step 1: .*\ndiff --git a\/list\.txt/m);
});

it.each(["/plan implement", "/plan exit"])("keeps the work before an amendment for its step, after %s", async (end) => {
  const pi = await startReady({ files: FILES }, PLAN);
  const amend = [call("enter_plan_mode", { reason: "Harder" }), propose(`${PLAN}\n3. Rest`)];
  await pi.prompt("/plan implement", write("list.txt", ONE), ...amend);
  edit(pi, "mine.txt", "mine\n");
  await pi.prompt(end);
  await pi.prompt("/plan continue", tick(1));
  const [{ title }] = (await pi.prompt("/plan changes")).dialogs;
  expect(title).toMatch(/Step 1[\s\S]*\n {2}list\.txt.*\n\nYour edits\n {2}mine\.txt.*\n\n/);
});

it.each([".git/index", ".git/config"])(
  "plans and implements when %s is damaged, and says what is missing",
  async (file) => {
    const pi = await startPlanMode({ files: FILES });
    edit(pi, file, "[damaged");
    pi.onDialog = choose("Implement here");
    await pi.prompt("/plan number them", propose(`${PLAN} as \`src/missing.ts\` does`), STEP_1, STEP_2, "Done");
    expect([pi.read("list.txt"), await states(pi)]).toEqual([TWO, ["passing", "claimed"]]);
    for (const name of ["changes", "undo", "commit"])
      expect(told(await pi.prompt(`/plan ${name}`))).toMatch(/Cannot record the project's files: git .* failed/);
    expect(told(await pi.prompt("/plan report"))).toMatch(/## What was built.*Unknown/s);
  },
);

it("undoes the unticked work of the step under way, and a redo brings back the whole record", async () => {
  const pi = await startReady({ files: FILES }, `${PLAN}\n\n## Verification\n- \`grep -q five list.txt\``);
  await pi.prompt("/plan implement", STEP_1, write("half.txt"), "Stuck");
  pi.onDialog = ({ options }) => options[0];
  await pi.prompt("/plan undo 2");
  expect([pi.read("half.txt"), pi.read("list.txt")]).toEqual([undefined, ONE]);
  await pi.prompt("/plan continue", STEP_2, "Done");
  const report = async () => told(await pi.prompt("/plan report"));
  const whole = await report();
  expect(whole).toMatch(/Files: `<b>.txt`, `list.txt`\n.*five list.txt` passed/s);
  await pi.prompt("/plan undo");
  expect([pi.read("half.txt"), await report()]).toEqual([undefined, expect.stringMatching(/five list.txt` failed/)]);
  await pi.prompt("/plan redo");
  expect(await report()).toBe(whole);
});
