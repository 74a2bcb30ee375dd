import { expect, it } from "vitest";
import { footer, planFileText, propose, QUIET, startPlanMode } from "../fixtures.ts";
import { proposeFile } from "../implement/support.ts";

const planWith = (check: string) => `# Fix\n\n## Steps\n1. Fix \`src/app.js\`. Check: ${check}`;

it.each([
  ["hides its exit code", "`npm test | tail`", /exit with 0/],
  ["does not end", "`npm run dev`", /does not end/],
  ["writes", "`sed -i s/a/b/ README.md`", /changes things/],
  ["has no code span", "npm test", /Check: npm test/],
])("a proposal whose check %s goes back once, with the fix, and is kept in the file", async (_name, check, fix) => {
  const pi = await startPlanMode({ config: QUIET });
  const first = await pi.prompt("/plan fix it", propose(planWith(check)));
  expect(first.toolResults).toMatchObject([{ isError: true, text: expect.stringMatching(fix) }]);
  expect([footer(pi), await planFileText(pi)]).toEqual(["plan active", planWith(check)]);
  const second = await pi.prompt("Go on", proposeFile);
  expect([footer(pi), second.dialogs.length]).toEqual(["plan ready", 1]);
});

it("a revision goes back only for a fault that is new", async () => {
  const pi = await startPlanMode({ config: { ...QUIET, confirmReproposal: false } });
  const plan = planWith("`npm run dev`");
  await pi.prompt("/plan fix it", propose(plan), propose(plan));
  const isReturned = async (text) => (await pi.prompt("Revise", propose(text))).toolResults[0].isError;
  expect([await isReturned(`${plan}\n2. More.`), await isReturned(planWith("`npm test || true`"))]).toEqual([
    false,
    true,
  ]);
});
