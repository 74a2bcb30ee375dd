import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parseQuestions } from "../src/index.ts";
import { SCOPE } from "./support/samples.ts";

const json = JSON.stringify;
const [question, options] = ["Which?", ["A", "B"]];
const option = (label: string, description = "") => ({ label, description });
const plain = { id: "q1", header: "Question", question, options: [option("A"), option("B")] };

describe("parseQuestions", () => {
  it.each([
    ["padded fields and extra ones", { questions: [{ ...SCOPE, header: " Scope\n", extra: true }] }],
    ["the array", [SCOPE]],
    ["questions as JSON", { questions: json([SCOPE]) }],
    ["questions as JSON twice", { questions: json(json([SCOPE])) }],
    ["questions as fenced JSON", { questions: `\`\`\`json\n${json([SCOPE])}\n\`\`\`` }],
    ["the call as JSON", json({ questions: [SCOPE] })],
    ["the call in a wrapper", { arguments: json({ questions: [SCOPE] }) }],
    ["each item as JSON", { questions: [json({ ...SCOPE, options: json(SCOPE.options) })] }],
    ["one question for the list", { questions: SCOPE }],
    ["one question for the call", SCOPE],
    ["one question under question", { question: SCOPE }],
    ["a call beside blank fields", { ...SCOPE, questions: [], mode: "", multiSelect: null }],
    ["filler items", { questions: [SCOPE, { id: "", question: "", options: [], multiSelect: false }, null] }],
    ["an Other of the model's own", [{ ...SCOPE, options: [...SCOPE.options, { label: "Other (please specify)" }] }]],
    [
      "an answer that the model supplies",
      { questions: [{ ...SCOPE, default: "Everything" }], answers: { scope: "x" } },
    ],
  ])("reads %s", (_name, input) => expect(parseQuestions(input)).toEqual({ questions: [SCOPE] }));

  it.each([
    ["no id, header or descriptions", { question, options }, {}],
    ["other names", { prompt: question, choices: [{ title: "A" }, { value: "B" }] }, {}],
    ["options beside the question's text", { questions: question, options }, {}],
    [
      "options by label",
      { question, options: { A: "a", B: { description: "b" } } },
      { options: [option("A", "a"), option("B", "b")] },
    ],
    ["no options", { questions: [question] }, { options: [] }],
    ["one option", { question, options: { label: "A" } }, { options: [option("A")] }],
    ["five numbers", { question, options: [0, 1, 2, 4, 8] }, { options: [..."01248"].map((label) => option(label)) }],
    ["booleans", { question, options: [true, false] }, { options: [option("true"), option("false")] }],
    [
      "code for a label",
      { question, options: ['["a", "b"]', '{"a": 1}'] },
      { options: [option('["a", "b"]'), option('{"a": 1}')] },
    ],
    ["a label that starts with Other", { question, options: ["Other files"] }, { options: [option("Other files")] }],
    ["a preview", { question, options: [{ label: "A", preview: "a()" }] }, { options: [option("A", "```\na()\n```")] }],
    ["context", { question, context: "Because.", options }, { question: "Which?\n\nBecause." }],
    ["multiSelect", { question, options, multiSelect: true }, { multiSelect: true }],
    ["allow_multiple as text", { question, options, allow_multiple: "true" }, { multiSelect: true }],
    ["multiSelect as false text", { question, options, multiSelect: "false" }, {}],
  ])("takes %s", (_name, input, change) =>
    expect(parseQuestions(input)).toEqual({ questions: [{ ...plain, ...change }] }),
  );

  it("gives each question an id of its own", () => {
    const { questions } = parseQuestions([SCOPE, SCOPE, { question, id: "q4" }, question]);
    expect(questions.map(({ id }) => id)).toEqual(["scope", "scope_2", "q4", "q4_2"]);
  });

  it.each([
    [null, /^There is no question\. Send \{"questions":/],
    [{ questions: '[{"question": "Whi' }, /^questions is not valid JSON\. Send/],
    [[{ options }], /^questions\[0\] needs a question\. Send/],
    [[{ question, options: "A, B or C" }], /^questions\[0\]\.options must be an array\. Send/],
    [[{ question, options: [{ weight: 1 }] }], /^questions\[0\]\.options\[0\] needs a label\. Send/],
    [[{ question, options: 3 }], /must be an array/],
    [{ questions: 3 }, /needs a question/],
    [Array(9).fill(SCOPE), /^questions must have at most 8 items, not 9\.$/],
    [[{ ...SCOPE, question: "?".repeat(1e6) }], /^questions\[0\]\.question must be at most 4000 characters\.$/],
  ])("refuses case %#", (input, error) => expect(parseQuestions(input).error).toMatch(error));

  it("gives a short error or questions that read the same again, whatever it is sent", async () => {
    const key = fc.constantFrom("questions", "question", "options", "label", "description", "id", "header", "multi");
    const property = fc.property(fc.anything({ key, maxDepth: 4 }), (input) => {
      const parsed = parseQuestions(input);
      if ("error" in parsed) expect(parsed.error.length).toBeLessThan(200);
      else expect(parseQuestions(parsed)).toEqual(parsed);
    });
    await fc.assert(property, { seed: Number(process.env.SEED ?? 3), numRuns: Number(process.env.RUNS ?? 300) });
  });
});
