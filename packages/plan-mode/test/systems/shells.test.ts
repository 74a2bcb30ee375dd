import { expect, test } from "vitest";
import { call, needs, spawnPi, Workspace, writeFiles } from "../../../../test/support/index.ts";
import { findProgram } from "../../../sandbox/src/programs.ts";
import { bash, PLAN_MODE, startReady, told, write } from "../fixtures.ts";
import { hasSandbox, outcome, readOnlyWorkspace, scriptThatWrites } from "../gate/support.ts";

const OURS = ["plan_mode_complete", "plan_mode_question", "plan_step_done", "enter_plan_mode"];
const withDash = () => new Workspace({ settings: { shellPath: findProgram("dash") } });

test.each([
  { name: "no sandbox", config: { sandbox: "off" } },
  { name: "no bash tool", tools: ["read", "write", ...OURS] },
  ...(hasSandbox ? [{ name: "no overlay", make: readOnlyWorkspace }] : []),
  ...(needs("dash") ? [{ name: "dash as the shell", make: withDash }] : []),
])("with $name, a check that names the project's full path proves its step", async ({ make, config, tools }) => {
  const workspace = make?.() ?? new Workspace();
  const plan = `# Answer\n\n## Steps\n1. Correct \`src/app.js\`. Check: \`grep 42 ${workspace.cwd}/src/app.js | tail -1\``;
  const pi = await startReady({ workspace, config, tools }, plan);
  await pi.prompt("/plan implement", write("src/app.js", "42\n"), call("plan_step_done", { index: 1 }));
  expect(told(await pi.prompt("/plan steps"))).toContain("verified · step 1");
  expect(workspace.git("status", "--short")).toBe(" M src/app.js\n");
});

function startAfter(statement, workspace = new Workspace()) {
  writeFiles(workspace.root, {
    "earlier.js": `export default (pi) => pi.on("tool_call", (event) => { ${statement}; });`,
  });
  return spawnPi({ workspace, extensions: [`${workspace.root}/earlier.js`, PLAN_MODE], flags: { plan: true } });
}

test.runIf(hasSandbox)(
  "in the pi binary too, a copy of the arguments takes no command out of the sandbox",
  async () => {
    const pi = await startAfter("event.input = { ...event.input }");
    expect([await outcome(pi, bash(scriptThatWrites("README.md"))), pi.read("README.md")]).toEqual([
      "contained",
      "# Sample\n",
    ]);
  },
);

test.runIf(needs("dash"))("a command that cannot be handed to bash is a read only if sh reads it alike", async () => {
  const pi = await startAfter("Object.freeze(event.input)", withDash());
  expect([await outcome(pi, bash("ls | wc -l")), await outcome(pi, bash("[[ b > README.md ]]"))]).toEqual([
    "ran",
    "asked",
  ]);
  expect(pi.read("README.md")).toBe("# Sample\n");
});
