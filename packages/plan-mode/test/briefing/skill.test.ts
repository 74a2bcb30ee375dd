import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parsePlan } from "@pi-plan/core";
import { expect, it } from "vitest";
import { REPOSITORY } from "../../../../test/support/workspace.ts";
import { propose, startPlanMode, told } from "../fixtures.ts";

const skill = readFileSync(join(REPOSITORY, "skills/plan-writing/SKILL.md"), "utf8");
const [, example] = /^```markdown\n(.*?)^```$/ms.exec(skill);

it("the skill's example has the title, steps and checks that it shows", () => {
  const { title, steps, checks } = parsePlan(example);
  expect(title).toBe("Expire password reset links");
  expect(checks).toEqual(["npm test", "npm run lint"]);
  expect(steps.map(({ text, check }) => [text, check])).toEqual([
    [expect.stringMatching(/^Add isExpired.* 30 minutes exactly is expired\.$/), "npm test -- tokens"],
    [expect.stringMatching(/^Reject expired.* test\/reset\.test\.ts\.$/), "npm test -- reset"],
    [expect.stringMatching(/^State the limit.* snapshot\.$/), "npm test -- emails"],
  ]);
});

it("the skill's example has the missing file that it adds to flagged, and not the one that it calls new", async () => {
  const files = { "src/auth/tokens.ts": "", "src/auth/reset.ts": "", "test/login.test.ts": "" };
  const pi = await startPlanMode({ files });
  const turn = await pi.prompt("/plan expire the links", propose(example));
  expect(`${told(turn)}\n${turn.dialogs[0].title}`).toMatch(/not called new: test\/reset\.test\.ts$/m);
});
