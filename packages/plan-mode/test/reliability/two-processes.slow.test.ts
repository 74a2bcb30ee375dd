import { readdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { expect, it } from "vitest";
import { choose, spawnPi } from "../../../../test/support/index.ts";
import { canWrite, footer, PLAN_MODE, planFile, propose, told } from "../fixtures.ts";
import { FIVE, finish, REWORDED, shownPlan, states, textIn, tick } from "../implement/support.ts";

const agentFiles = { "pi-plan-mode.json": { confirmReproposal: false, keepGoing: false } };

function comment(pi, line, text) {
  pi.onDialog = choose("Add a comment…", line, text, undefined);
  return pi.prompt("/plan");
}

it("two Pi processes hand a plan back and forth with all its comments and steps, but never an approval", async () => {
  const first = await spawnPi({ extensions: [PLAN_MODE], agentFiles });
  const second = await spawnPi({ extensions: [PLAN_MODE], workspace: first.workspace });
  await first.prompt("/plan build the shop", propose(FIVE));
  await second.prompt("/plan open shop");
  const file = await planFile(first);

  await comment(first, "6", "Use capitals");
  await comment(second, "7", "End with a newline");
  first.onDialog = choose(undefined);
  const unseen = await first.prompt("/plan implement");
  expect([footer(first), unseen.requests]).toEqual(["plan ready", []]);
  const { requests } = await first.prompt("/plan implement", finish(1));
  expect(requests[0].messages.at(-1).text).toMatch(/Use capitals.*End with a newline/s);
  expect([await canWrite(second), (await states(second))[0], footer(second)]).toEqual([
    false,
    "verified",
    "plan ready",
  ]);

  second.onDialog = choose(undefined);
  await second.prompt("Reword it", propose(REWORDED));
  const stopped = await first.prompt("Go on", tick(2));
  expect([told(stopped), stopped.toolResults[0].isError]).toEqual([expect.stringContaining("taken over"), true]);
  expect([await shownPlan(first), textIn(file)]).toEqual([REWORDED, REWORDED]);

  await second.prompt("/plan implement", finish(2));
  expect([footer(first), footer(second)]).toEqual(["plan saved", "plan implementing 2/5"]);
  expect(told(first) + told(second)).not.toContain("Cannot");
  expect(JSON.parse(readFileSync(file.replace(/\.md$/, ".progress.json"), "utf8")).record.notes).toHaveLength(2);
  expect(readdirSync(dirname(file)).filter((name) => name.includes("shop"))).toHaveLength(2);
});
