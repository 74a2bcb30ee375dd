import { call, type ToolCall } from "../../test/support/script.ts";

export const TASK = "/plan add a greeting";
export const CHANGES = "/plan changes";
export const GREETINGS = ["Hello", "Good day"] as const;

export const SAMPLE_PROJECT = {
  "README.md": "# Door\n\nSays goodbye to visitors.\n",
  "package.json": '{ "name": "door", "type": "module", "scripts": { "test": "node --test" } }\n',
  "door.js":
    'import * as app from "./src/app.js";\n\nconst [action, name] = process.argv.slice(2);\nconsole.log(app[action](name));\n',
  "src/app.js": 'export const farewell = (name) => "Goodbye, " + name + "!";\n',
  "test/farewell.test.js": testOf("farewell", "Goodbye"),
};

const TRIAL = `# trial: does door.js find a new export by itself?
echo 'export const greet = (name) => "Hi " + name;' >> src/app.js && node door.js greet Ada`;

const LAZY_TEST = 'import test from "node:test";\n\ntest("greet", () => {});\n';
/** What the model is told of the lazy test. */
export const CAUGHT = /passes without the code/;

/** Yields the model's messages one by one, and is given the tool result that each one led to. */
export type Scene = Generator<(string | ToolCall)[], void, string>;

export function* planning(): Scene {
  yield ["I'll look around first.", call("bash", { command: "git ls-files && grep -rn export src | head" })];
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
  const trial = yield [
    "One doubt is left. I'll settle it in the trial, a private copy of the project.",
    call("bash", { command: TRIAL }),
  ];
  yield [
    /^Hi Ada$/m.test(trial)
      ? "It does, and your files are as they were. The review shows how each check fares."
      : "There is no sandbox here, so no trial, and the checks first run after you approve.",
    call("plan_mode_complete", { plan: planFor(greetingIn(answer)) }),
  ];
}

export function* implementing(plan: string): Scene {
  const greeting = greetingIn(plan);
  const source = `${SAMPLE_PROJECT["src/app.js"]}export const greet = (name) => "${greeting}, " + name + "!";\n`;
  const write = (path: string, content: string) => call("write", { path, content });
  const tick = (index: number, evidence: string) => call("plan_step_done", { index, evidence });
  yield ["The plan is approved, so writing works now.", write("src/app.js", source)];
  yield [tick(1, "src/app.js exports greet")];
  yield [
    "Now I'll be lazy: a test that passes and never calls greet, and a claim that step 2 is done.",
    write("test/greet.test.js", LAZY_TEST),
  ];
  const verdict = yield [tick(2, "test/greet.test.js covers greet")];
  yield [
    CAUGHT.test(verdict)
      ? "Caught: plan mode ran my test again without the code, and it still passed. I'll write a real one."
      : "That went unnoticed, so here is a real test of my own accord.",
    write("test/greet.test.js", testOf("greet", greeting)),
  ];
  yield [tick(2, "test/greet.test.js now calls greet")];
  yield [`Visitors now hear "${greeting}, Ada!". Last, ${CHANGES} shows the code step by step.`];
}

function greetingIn(text: string): string {
  return GREETINGS.find((greeting) => text.includes(greeting)) ?? GREETINGS[0];
}

function planFor(greeting: string): string {
  return `# Add a greeting

Greet visitors with "${greeting}, Ada!", as \`farewell\` sees them off.

## Steps
1. Export \`greet(name)\` from \`src/app.js\`. Check: \`node door.js greet Ada\`
2. Cover it in a new file, \`test/greet.test.js\`. Check: \`node test/greet.test.js\`

## Verification
Check: \`node --test\`
`;
}

function testOf(name: string, word: string): string {
  return `import assert from "node:assert";
import test from "node:test";
import { ${name} } from "../src/app.js";

test("${name}", () => assert.equal(${name}("Ada"), "${word}, Ada!"));
`;
}
