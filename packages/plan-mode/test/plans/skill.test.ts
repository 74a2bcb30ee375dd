import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parsePlan } from "@pi-plan/core";
import { expect, it } from "vitest";
import { REPOSITORY } from "../../../../test/support/workspace.ts";
import { propose, startPlanMode, told } from "../fixtures.ts";

const skill = readFileSync(join(REPOSITORY, "skills/plan-writing/SKILL.md"), "utf8");
const [, example] = /^```markdown\n(.*?)^```$/ms.exec(skill);

it("the skill's example has the title, steps and checks that it shows", () => {
  const { title, steps } = parsePlan(example);
  expect(title).toBe("Expire password reset links");
  expect(steps.map(({ text, check }) => [text, check])).toEqual([
    [expect.stringMatching(/^Add isExpired.* 30 minutes exactly is expired\.$/), "npm test -- tokens"],
    [expect.stringMatching(/^Reject expired.* test\/reset\.test\.ts\.$/), "npm test -- reset"],
    [expect.stringMatching(/^State the limit.* snapshot\.$/), "npm test -- emails"],
  ]);
});

it("the skill's example has each missing path flagged, but for the one that it calls new", async () => {
  const pi = await startPlanMode({ files: { "src/auth/tokens.ts": "" } });
  const turn = await pi.prompt("/plan expire the links", propose(example));
  expect(`${told(turn)}\n${turn.dialogs[0].title}`).toMatch(
    /not called new: src\/auth\/reset\.ts, test\/reset\.test\.ts, templates\/reset-email\.txt$/m,
  );
});
