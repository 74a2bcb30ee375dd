// v2/ holds one plan's whole session, and its files after the first run, in format 2. Never change them.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { choose } from "../../../../../test/support/index.ts";
import { canWrite, footer, startPlanMode, told } from "../../fixtures.ts";
import { FIVE, finish, shownPlan, states } from "../../implement/support.ts";

const fixture = (name: string) => readFileSync(join(import.meta.dirname, "v2", name), "utf8");
const AMENDED = FIVE.replace("Raise", "Lift");
const KEY = { "plan-mode/seal-key": "0".repeat(64) };
const PLAN_FILES = {
  ".pi/plans/shop.md": fixture("shop.md"),
  ".pi/plans/shop.progress.json": fixture("shop.progress.json"),
};
const AFTER_FIRST_RUN = ["passing", "failed", "open", "claimed", "skipped"];

/** The entry with which the session came to rest in each phase. */
const LAST_ENTRY = {
  planning: "4d5a67f0",
  ready: "babf2020",
  saved: "c17eade5",
  implementing: "0fd8f5d1",
  amending: "5f3a557c",
  finished: "3b92192d",
};

/** Resumes the session up to a phase. The plan has no progress file, so all that is known comes from the session. */
async function resume(phase: keyof typeof LAST_ENTRY, text: string) {
  const pi = await startPlanMode({ files: { ".pi/plans/shop.md": text }, config: { keepGoing: false } });
  const lines = fixture("session.jsonl").replaceAll("/workspace", pi.workspace.root).trimEnd().split("\n");
  const end = lines.findIndex((line) => JSON.parse(line).id === LAST_ENTRY[phase]);
  const session = join(pi.workspace.root, "session.jsonl");
  pi.workspace.write({ [session]: `${lines.slice(0, end + 1).join("\n")}\n` });
  const resumed = await pi.resume(session);
  expect([told(resumed), resumed.errors, resumed.dialogs, resumed.requests]).toEqual(["", [], [], []]);
  return pi;
}

it("a session in format 2 resumes planning with the gate closed", async () => {
  const pi = await resume("planning", "");
  expect([footer(pi), await canWrite(pi)]).toEqual(["plan active", false]);
});

it.each(["ready", "saved"] as const)("a %s plan in format 2 is handed on with its answers and notes", async (phase) => {
  const pi = await resume(phase, FIVE);
  expect(footer(pi)).toBe(`plan ${phase}`);
  const [{ text }] = (await pi.prompt("/plan implement fresh")).requests;
  for (const part of [FIVE, "Warm", "Use capitals"]) expect(text).toContain(part);
});

it("a running plan in format 2 has a step in each state, and goes on", async () => {
  const pi = await resume("implementing", FIVE);
  expect([footer(pi), await states(pi)]).toEqual(["plan implementing 2/4", AFTER_FIRST_RUN]);
  await pi.prompt("/plan continue", finish(2));
  expect(footer(pi)).toBe("plan implementing 3/4");
});

it("an amendment in format 2 keeps the gate closed, and the approved plan behind it", async () => {
  const pi = await resume("amending", AMENDED);
  expect([footer(pi), await shownPlan(pi), await canWrite(pi)]).toEqual(["plan ready", AMENDED, false]);
  await pi.prompt("/plan exit");
  expect([await shownPlan(pi), await states(pi)]).toEqual([FIVE, AFTER_FIRST_RUN]);
});

it("a finished plan in format 2 is still at hand", async () => {
  const pi = await resume("finished", AMENDED);
  expect([footer(pi), await shownPlan(pi)]).toEqual([undefined, AMENDED]);
  expect(await states(pi)).toEqual(["passing", "passing", "passing", "claimed", "skipped"]);
});

it.each([
  { whose: "ours", agentFiles: KEY, expected: AFTER_FIRST_RUN },
  { whose: "another machine's", agentFiles: {}, expected: ["claimed", "open", "open", "claimed", "skipped"] },
])("a progress file in format 2 opens whole when its seal is $whose", async ({ agentFiles, expected }) => {
  const pi = await startPlanMode({ files: PLAN_FILES, agentFiles, onDialog: choose("Implement here") });
  const opening = await pi.prompt("/plan open shop");
  for (const part of ["Warm", "Use capitals"]) expect(opening.requests[0].text).toContain(part);
  expect(await states(pi)).toEqual(expected);
});
