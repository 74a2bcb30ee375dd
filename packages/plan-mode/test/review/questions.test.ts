import { expect, it } from "vitest";
import { call, choose } from "../../../../test/support/index.ts";
import { footer, PLAN, planFile, propose, QUESTION, startPlanMode, startReady, write } from "../fixtures.ts";

const PLACE = { ...QUESTION, id: "place", header: "Place", question: "Where does it go?" };
const ask = (...questions: object[]) => call("plan_mode_question", { questions });

it("returns chosen and typed answers with their notes, and a fresh session gets them", async () => {
  const answers = ["Add a note", "Not stiff", "Formal", "Other", "In the footer"];
  const pi = await startPlanMode({ onDialog: choose(...answers, "Start fresh") });
  const { toolResults, requests } = await pi.prompt("/plan add a greeting", ask(QUESTION, PLACE), propose());
  const expected = [
    { id: "tone", header: "Tone", answer: "Formal", wasCustom: false, optionIndex: 2, note: "Not stiff" },
    { id: "place", question: "Where does it go?", answer: "In the footer", wasCustom: true },
  ];
  expect(JSON.parse(toolResults[0].text)).toMatchObject({ cancelled: false, answers: expected });
  expect(toolResults[0].details).toMatchObject({ cancelled: false, questions: [QUESTION, PLACE], answers: expected });
  expect(requests[2].text).toContain(
    "Which tone should it have? Formal (Not stiff)\n- Where does it go? In the footer",
  );
});

it.each([
  ["cancelled", {}, "/plan add", ask(QUESTION)],
  ["ui_unavailable", { mode: "print" }, "/plan add", ask(QUESTION)],
  ["plan_mode_inactive", {}, "Hello", ask(QUESTION)],
  ["invalid_input", {}, "/plan add", ask()],
  ["invalid_input", {}, "/plan add", call("plan_mode_question", { mode: "reproposal_confirmation" })],
])("reports %s (%#)", async (reason, options, prompt, question) => {
  const pi = await startPlanMode(options);
  const [{ text, details }] = (await pi.prompt(prompt, question)).toolResults;
  expect(JSON.parse(text)).toEqual({ cancelled: true, reason, message: expect.any(String) });
  expect(details).toMatchObject({ cancelled: true, reason });
  // Quitting without a plan would set this process's exit code.
  await pi.prompt("/plan exit");
});

it("asks the model's own questions when it sets the mode before any proposal", async () => {
  const pi = await startPlanMode({ onDialog: choose("Warm") });
  const question = call("plan_mode_question", { questions: [QUESTION], mode: "reproposal_confirmation" });
  expect((await pi.prompt("/plan add", question)).toolResults[0].text).toContain("Warm");
});

const mode = "reproposal_confirmation";

it("after Revise, asks questions that come with the mode, and answers nothing for the user", async () => {
  const pi = await startReady({ onDialog: choose("Revise", "keep port 80\n443 stays closed", "Formal") });
  const both = call("plan_mode_question", { questions: [QUESTION], mode });
  const { toolResults, requests } = await pi.prompt("/plan review", both, call("plan_mode_question", { mode }));
  expect(requests[0].text).toContain("keep port 80\n443 stays closed");
  expect(toolResults.map(({ text }) => JSON.parse(text).answers)).toMatchObject([[{ answer: "Formal" }], []]);
});

it("after a decline, asks the model's questions and then its own confirmation, once", async () => {
  const pi = await startReady({ onDialog: choose("Formal", "Re-propose now") });
  const questions = [QUESTION, { question: "Shall I repropose?", options: ["Yes", "No"] }];
  const { toolResults } = await pi.prompt("Describe it", call("plan_mode_question", { questions, mode }), propose());
  expect(JSON.parse(toolResults[0].text).answers.map(({ id }) => id)).toEqual(["tone", mode]);
  expect(toolResults[1].isError).toBe(false);
});

it("takes loose arguments in all four tools, and several answers", async () => {
  const pi = await startPlanMode({ config: { keepGoing: false }, onDialog: choose("Left", "Right", "Done") });
  const questions = JSON.stringify([{ question: "Where?", options: ["Left", "Right"], multiSelect: "true" }]);
  await pi.prompt("Greet", call("enter_plan_mode"), call("plan_mode_question", { questions, mode: null }), "Noted");
  const file = await planFile(pi);
  await pi.prompt("Write it", write(file, PLAN), call("plan_mode_complete", { plan: "", alternatives: "[]" }));
  await pi.prompt("/plan finalize", write(file, `${PLAN}\n\nRevised.`), propose(file));
  const tick = call("plan_step_done", { step: "1", summary: ["Written"], outcome: null });
  const { requests } = await pi.prompt("/plan implement fresh", write(), tick);
  expect(pi.toolResults.filter(({ isError }) => isError)).toEqual([]);
  expect(requests[0].text).toMatch(/Revised\..*Where\? Left\s+Right/s);
  expect(footer(pi)).toBe("plan implementing 1/2");
});
