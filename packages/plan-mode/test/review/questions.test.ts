import { expect, it } from "vitest";
import { call, choose } from "../../../../test/support/index.ts";
import { propose, QUESTION, startPlanMode } from "../fixtures.ts";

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
