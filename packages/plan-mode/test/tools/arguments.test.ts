import { describe, expect, it } from "vitest";
import { readComplete, readEnter, readQuestion, readStepDone } from "../../src/tools/arguments.ts";
import { PLAN, QUESTION } from "../fixtures.ts";

const json = JSON.stringify;
const mode = "reproposal_confirmation";

describe("plan_mode_question", () => {
  it.each([
    [{ questions: json([QUESTION]), mode: "" }, { questions: [QUESTION] }],
    [{ questions: [QUESTION], mode: "ask" }, { questions: [QUESTION] }],
    [
      { questions: [QUESTION], mode },
      { questions: [QUESTION], mode },
    ],
    [{ questions: null, mode: "Re-proposal confirmation" }, { mode }],
    [{ questions: [{ id: "", header: "", question: "", options: [] }], mode }, { mode }],
    [
      { questions: "[{", mode },
      { questions: [], problem: expect.stringContaining("not valid JSON") },
    ],
    [{}, { questions: [], problem: expect.stringContaining("There is no question") }],
  ])("reads case %#", (input, expected) => expect(readQuestion(input)).toEqual(expected));
});

describe("plan_mode_complete", () => {
  it.each([
    ["another name", { markdown: PLAN }],
    ["the call as JSON", json({ plan: PLAN })],
    ["the call inside its field", { plan: json({ plan: PLAN }) }],
    ["a wrapped call", { input: { plan: PLAN } }],
    ["a quoted plan", { plan: json(PLAN) }],
    ["a plan escaped twice", { plan: json(PLAN).slice(1, -1) }],
    ["a fenced plan", { plan: `\`\`\`markdown\n${PLAN}\n\`\`\`` }],
    ["a tagged plan", { plan: `<proposed_plan>\n${PLAN}\n</proposed_plan>` }],
    ["blank alternatives", { plan: PLAN, alternatives: [{ title: "", summary: " ", recommended: false }] }],
  ])("reads %s", (_name, input) => expect(readComplete(input)).toEqual({ plan: PLAN }));

  it.each(["# Print a\\nb", "# Escapes\n\nKeep `\\n\\n` as it is.", "```sh\nls\n```", "[x] Done"])(
    "leaves %j alone",
    (plan) => expect(readComplete({ plan })).toEqual({ plan }),
  );

  it.each([
    {},
    undefined,
    { plan: "" },
    { plan: " \n" },
    { plan: null, alternatives: null },
    { plan: {}, alternatives: "[]" },
  ])("takes %j for the plan file", (input) => expect(readComplete(input)).toEqual({}));

  it("reads alternatives loosely", () => {
    const alternatives = json([{ name: "A", description: "a", recommended: "true" }, "B"]);
    expect(readComplete({ alternatives }).alternatives).toEqual([
      { title: "A", summary: "a", recommended: true },
      { title: "B", summary: "" },
    ]);
  });

  it.each([{ plan: ["one", "two"] }, { plan: { title: "T", content: "c" } }, { title: "T", steps: ["one"] }])(
    "refuses %j",
    (input) => expect(() => readComplete(input)).toThrow('Send {"plan":'),
  );

  it.each([[[{ summary: "a" }]], ['[{"title": "A']])("refuses the alternatives %j", (alternatives) =>
    expect(() => readComplete({ alternatives })).toThrow('{"title":'),
  );
});

it.each([
  [{ why: " Large " }, "Large"],
  ["Large", "Large"],
  [{ reason: null }, ""],
])("enter_plan_mode reads %j", (input, reason) => expect(readEnter(input)).toEqual({ reason }));

describe("plan_step_done", () => {
  it.each([
    [{ index: "2", evidence: "a", outcome: null }, {}],
    [{ step: "Step 2", summary: "a", outcome: "" }, {}],
    [{ step_number: [2], evidence: ["a", { exit: 0 }] }, { evidence: 'a\n{"exit":0}' }],
    [{ index: "2.", evidence: "a", status: "Completed" }, { outcome: "done" }],
    [{ index: 2, reason: "a", outcome: "SKIP" }, { outcome: "skipped" }],
    [{ index: 2, evidence: "a", skipped: true }, { outcome: "skipped" }],
    [{ index: 2 }, { evidence: "" }],
  ])("reads %j", (input, change) => expect(readStepDone(input)).toEqual({ index: 2, evidence: "a", ...change }));

  it.each([[[1, 2]], ["1-3"], [2.5], [-1], ["two"], [true], [null]])("refuses the index %j", (index) =>
    expect(() => readStepDone({ index, evidence: "a" })).toThrow('{"index":2'),
  );

  it.each([{ outcome: "failed" }, { status: "in_progress" }, { done: false }, { outcome: "done", skipped: true }])(
    "never ticks on %j",
    (more) => expect(() => readStepDone({ index: 2, evidence: "a", ...more })).toThrow('"done" or "skipped"'),
  );
});
