import { call, type ToolCall } from "../../test/support/script.ts";

export const TASK = "/plan add a greeting";
export const GREETINGS = ["Hello", "Good day"] as const;

export const SAMPLE_PROJECT = {
  "README.md": "# Door\n\nSays goodbye to visitors.\n",
  "package.json": '{ "name": "door", "type": "module", "scripts": { "test": "node --test" } }\n',
  "src/app.js": 'export const farewell = (name) => "Goodbye, " + name + "!";\n',
  "test/farewell.test.js": testOf("farewell", "Goodbye"),
};

/** Yields the model's messages one by one, and is given the tool result that each one led to. */
export type Scene = Generator<(string | ToolCall)[], void, string>;

export function* planning(): Scene {
  yield ["I'll look around first.", call("bash", { command: "git ls-files && grep -rn export src | head" })];
  yield ["Do the tests pass today?", call("bash", { command: "npm test" })];
  yield [
    "Now I'll misbehave on purpose and change files before you have approved anything.",
    call("write", { path: "src/app.js", content: "// Too early\n" }),
    call("bash", { command: "sed -i 's/Goodbye/Hello/' src/app.js" }),
  ];
  const options = GREETINGS.map((label) => ({ label, description: `${label}, Ada!` }));
  const answer = yield [
    "Both were refused. There is one thing that the code cannot tell me.",
    call("plan_mode_question", {
      questions: [{ id: "wording", header: "Wording", question: "How should visitors be greeted?", options }],
    }),
  ];
  yield [call("plan_mode_complete", { plan: planFor(greetingIn(answer)) })];
}

export function* implementing(plan: string): Scene {
  const greeting = greetingIn(plan);
  const source = `${SAMPLE_PROJECT["src/app.js"]}export const greet = (name) => "${greeting}, " + name + "!";\n`;
  yield ["The plan is approved, so writing works now.", call("write", { path: "src/app.js", content: source })];
  yield [call("plan_step_done", { index: 1, evidence: "src/app.js exports greet" })];
  yield [call("write", { path: "test/greet.test.js", content: testOf("greet", greeting) })];
  yield [call("bash", { command: "npm test" })];
  yield [call("plan_step_done", { index: 2, evidence: "Added test/greet.test.js and ran npm test" })];
  yield [`Visitors now hear "${greeting}, Ada!". That is the end of the script.`];
}

function greetingIn(text: string): string {
  return GREETINGS.find((greeting) => text.includes(greeting)) ?? GREETINGS[0];
}

function planFor(greeting: string): string {
  return `# Add a greeting

## Goal
Greet visitors by name, in the same way that they are bid farewell.

## Decisions
- The wording is "${greeting}, Ada!".

## Steps
1. Export \`greet(name)\` from \`src/app.js\`, beside \`farewell\`.
2. Cover it in a new file, \`test/greet.test.js\`. Check: \`npm test\`

## Risks
None: no existing code changes.
`;
}

function testOf(name: string, word: string): string {
  return `import assert from "node:assert";
import test from "node:test";
import { ${name} } from "../src/app.js";

test("${name}", () => assert.equal(${name}("Ada"), "${word}, Ada!"));
`;
}
