import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { call, choose } from "../../../../test/support/index.ts";
import { canWrite, footer, PLAN, planFile, propose, QUESTION, told, write } from "../fixtures.ts";
import {
  copiesOf,
  edit,
  FIVE,
  finish,
  proposeFile,
  REWORDED,
  save,
  shownPlan,
  startImplementing,
  startRevisable,
  states,
  textIn,
  tick,
} from "./support.ts";

const AMENDED = FIVE.replace("2. Create the new `two.txt`. Check: `test -f two.txt`", "2. Do without a second file.");

it("the model amends a running plan in its file, and nothing is acted on or lost before approval", async () => {
  const pi = await startRevisable({ onDialog: choose("Add a comment…", "6", "Use capitals", "Implement here") });
  await pi.prompt("/plan", write("rogue.txt"), finish(1));
  const file = await planFile(pi);
  pi.onDialog = choose(undefined);
  const amend = edit(file, "Create the new `two.txt`. Check: `test -f two.txt`", "Do without a second file.");
  const turn = await pi.prompt(
    "Go on",
    call("enter_plan_mode", { reason: "Step 2 is impossible" }),
    amend,
    [write("early.txt"), tick(2)],
    proposeFile,
  );
  expect(turn.requests[1].text).toMatch(/this round can amend it.*1\. \[done\]/s);
  expect(told(turn)).toContain("stopped to amend the plan");
  expect(turn.toolResults.find(({ name }) => name === "plan_step_done").text).toContain("Propose the amendment");
  expect(turn.dialogs[0].title).toMatch(/\+1 −1/);
  expect([pi.read("early.txt"), footer(pi), await planFile(pi)]).toEqual([undefined, "plan ready", file]);

  await pi.restart();
  const { requests } = await pi.prompt("/plan implement", tick(2));
  expect(requests[0].messages.at(-1).text).toMatch(/continuing at step 2.*Use capitals/s);
  const card = told(await pi.prompt("Go on", finish(3), finish(4), finish(5)));
  expect([card, await shownPlan(pi)]).toEqual([
    expect.stringMatching(/plan: rogue.txt\nDone · 3 verified, 2 claimed/),
    AMENDED,
  ]);
});

it("a revision of the amendment is compared with the approved text, and keeps the approved notes", async () => {
  const pi = await startRevisable({ onDialog: choose("Add a comment…", "6", "Use capitals", "Implement here") });
  await pi.prompt("/plan", finish(1));
  pi.onDialog = choose("Revise", "Shorter", "Implement here");
  const turn = await pi.prompt(
    "/plan drop the second file",
    propose(AMENDED),
    propose(AMENDED.replace("Describe", "Explain")),
  );
  expect(turn.dialogs.at(-1).title).toContain("+2 −2");
  expect(turn.requests.map(({ messages }) => messages.at(-1).text.includes("Use capitals"))).toEqual([
    false,
    false,
    true,
  ]);
});

it("leaving resumes the approved plan, in its file and for the model", async () => {
  const pi = await startImplementing([1, 2]);
  const file = await planFile(pi);
  await pi.prompt("/plan drop the second file", propose(AMENDED));
  expect([await canWrite(pi), told(await pi.prompt("/plan continue"))]).toEqual([
    false,
    expect.stringContaining("Approve the amendment"),
  ]);
  await pi.prompt("/plan exit");
  expect([footer(pi), textIn(file)]).toEqual(["plan implementing 2/5", FIVE]);
  const [{ text }] = (await pi.prompt("/plan continue")).requests;
  expect(text.slice(text.lastIndexOf("<plan>"))).toContain(FIVE);
  await pi.newSession();
  await pi.prompt("/plan open shop");
  expect(await states(pi)).toEqual(["verified", "verified", "open", "open", "open"]);
});

it("a proposal with another title is a new plan, and puts the running one aside", async () => {
  const pi = await startImplementing([1]);
  const file = await planFile(pi);
  expect(told(await pi.prompt("/plan greet instead", propose(PLAN)))).toMatch(/put aside: “Build the shop”/);
  expect([textIn(file), textIn(await planFile(pi)), await states(pi)]).toEqual([FIVE, PLAN, ["open", "open"]]);
  await pi.prompt("/plan exit");
  const { requests } = await pi.prompt("/plan implement");
  expect([footer(pi), copiesOf(FIVE, requests[0]) > 0]).toEqual(["plan implementing 1/5", true]);
});

it("/plan edit amends, and an editor that is only closed changes nothing", async () => {
  const pi = await startImplementing([1], { onDialog: choose(FIVE, AMENDED, "Implement here") });
  expect([(await pi.prompt("/plan edit")).requests, footer(pi)]).toEqual([[], "plan implementing 1/5"]);
  await pi.prompt("/plan edit");
  expect([footer(pi), await shownPlan(pi)]).toEqual(["plan implementing 1/5", AMENDED]);
});

const recordText = (file) => readFileSync(file.replace(/\.md$/, ".progress.json"), "utf8");

it("a hand edit of a running plan outlives a round that comes to nothing", async () => {
  const pi = await startImplementing([1]);
  const file = await planFile(pi);
  save(file, `${FIVE}\n6. My own step.`);
  for (const command of ["/plan start", "/plan exit"]) await pi.prompt(command);
  expect(textIn(file), told(pi)).toContain("My own step");
});

it("leaving the source session of an amendment's handoff keeps what the fresh one approved and did", async () => {
  const pi = await startImplementing([1]);
  const [source, file] = [pi.session.sessionFile, await planFile(pi)];
  await pi.prompt("/plan reword it", propose(REWORDED));
  await pi.prompt("/plan implement fresh", finish(2), finish(3));
  await pi.resume(source);
  await pi.prompt("/plan exit");
  expect([textIn(file) === REWORDED, recordText(file).match(/"ticked"/g).length]).toEqual([true, 3]);
});

it("a step that an amendment's first draft changed, and its second put back, is still done", async () => {
  const plan =
    "# Shop\n\n## Steps\n1. Create `one.txt`.\n   - Keep it short.\n   - Check: `test -f one.txt`\n2. Create `two.txt`.";
  const pi = await startImplementing([1], {}, plan);
  await pi.prompt("/plan add a step", propose(`${plan.replace("short", "long")}\n3. More.`));
  await pi.prompt("Leave step 1 as it was", propose(`${plan}\n3. More.`));
  await pi.prompt("/plan implement");
  expect(await states(pi)).toEqual(["verified", "open", "open"]);
});

it("an answer given in a round that amends nothing stays with the plan", async () => {
  const pi = await startImplementing([1]);
  const file = await planFile(pi);
  pi.onDialog = choose(/Warm/);
  const turn = await pi.prompt(
    "Go on",
    call("enter_plan_mode", { reason: "Unsure" }),
    call("plan_mode_question", { questions: [QUESTION] }),
    "No change is needed then",
  );
  expect(turn.toolResults[1].text).toContain("Warm");
  await pi.prompt("/plan exit");
  expect(recordText(file)).toContain("Warm");
});

it("saving an amendment for later leaves the approved plan able to go on", async () => {
  const pi = await startImplementing([1]);
  const file = await planFile(pi);
  await pi.prompt("/plan reword it", propose(REWORDED));
  await pi.prompt("/plan save");
  await pi.prompt("/plan continue");
  expect(textIn(file)).toBe(REWORDED);
  expect(footer(pi), told(pi) + textIn(file)).toBe("plan implementing 1/5");
});
