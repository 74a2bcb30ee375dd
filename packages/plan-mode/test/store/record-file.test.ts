import { readFileSync } from "node:fs";
import { stateOf } from "@pi-plan/core/internal";
import { expect, test } from "vitest";
import { readRecord } from "../../src/store/record-file.ts";
import { makeProject } from "./project.ts";
import { CLAIMED, planWith, recordPlan, recordProgress, VERIFIED } from "./records.ts";

const PLAN = "1. a\n2. b\n3. c. Check: `true`";

function setUp(files?, options = { repository: false }) {
  const project = makeProject(files, options);
  const place = { cwd: project.cwd, agentDir: project.home };
  const file = project.at("p.md");
  const states = (from = place) => readRecord(from, file, PLAN)?.steps.map((step) => stateOf(step).state);
  return { ...project, place, file, states };
}

test("a record reads back, and a later one replaces it", () => {
  const { file, place, states } = setUp();
  expect(states()).toBeUndefined();
  recordProgress(file, PLAN, { 1: CLAIMED, 3: VERIFIED }, place);
  expect(readRecord(place, file, PLAN).steps).toEqual(planWith(PLAN, { 1: CLAIMED, 3: VERIFIED }).steps);
  recordProgress(file, PLAN, { 1: CLAIMED }, place);
  expect(states()).toEqual(["claimed", "open", "open"]);
});

test("a record is a claim for another user, and once anyone has changed it", () => {
  const { file, place, states, at, write } = setUp();
  recordProgress(file, PLAN, { 3: VERIFIED }, place);
  expect([states()[2], states({ ...place, agentDir: at("elsewhere") })[2]]).toEqual(["verified", "claimed"]);
  write({ "p.progress.json": readFileSync(at("p.progress.json"), "utf8").replace("It passed", "It did") });
  expect(states()[2]).toBe("claimed");
});

test("a record saved with a BOM and CRLF is still ours", () => {
  const { file, place, states, at, write } = setUp();
  recordProgress(file, PLAN, { 3: VERIFIED }, place);
  write({ "p.progress.json": `\uFEFF${readFileSync(at("p.progress.json"), "utf8").replaceAll("\n", "\r\n")}` });
  expect(states()[2]).toBe("verified");
});

test("version 1 is a claim once git tracks it, and keeps a tick that fits no step", () => {
  const tick = { occurrence: 1, check: "true", evidence: "It passed", verified: true };
  const { file, place, states, write, commit } = setUp({}, { repository: true });
  write({
    "p.progress.json": JSON.stringify({
      version: 1,
      files: {},
      done: [
        { ...tick, step: "c." },
        { ...tick, step: "gone" },
      ],
    }),
  });
  expect([states()[2], readRecord(place, file, PLAN).retired]).toMatchObject(["passing", [{ text: "gone" }]]);
  commit();
  expect(states()[2]).toBe("claimed");
});

test.each([
  ['{"version":1,"done":[', /p\.progress\.json: it is damaged/],
  ["null", /damaged/],
  ['{"version":1,"files":{},"done":[1]}', /damaged/],
  ['{"version":2}', /damaged/],
  ['{"version":3,"files":{},"record":{}}', /damaged/],
  ['{"version":4}', /newer version/],
])("the progress file %j is reported and never overwritten", (content, cause) => {
  const { file, cwd, at, states } = setUp({ "p.progress.json": content });
  expect(states).toThrow(cause);
  expect(() => recordPlan(file, "1. a", cwd)).toThrow(cause);
  expect(() => recordProgress(file, "1. a")).toThrow(cause);
  expect(readFileSync(at("p.progress.json"), "utf8")).toBe(content);
});
