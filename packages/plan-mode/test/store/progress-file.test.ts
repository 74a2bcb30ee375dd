import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readProgress, recordPlan, recordProgress } from "../../src/plans/progress-file.ts";
import { makeProject } from "./project.ts";

const step = (index, verified = false) => ({ index, evidence: `did ${index}`, verified });
const setUp = (files) => {
  const project = makeProject(files, { repository: false });
  return { ...project, file: project.at("p.md") };
};

test("progress reads back, and a later record replaces it", () => {
  const { file } = setUp();
  const plan = "1. a\n2. b\n3. c";
  expect(readProgress(file, plan)).toEqual([]);
  recordProgress(file, plan, [step(3, true), step(1), step(9)]);
  expect(readProgress(file, plan)).toEqual([step(1), step(3, true)]);
  recordProgress(file, plan, [step(1)]);
  expect(readProgress(file, plan)).toEqual([step(1)]);
});

test("progress follows a step's text through a revision", () => {
  const { file, cwd } = setUp();
  recordProgress(file, "1. a\n2. b", [step(1), step(2)]);
  const revised = "1. first\n2. **a**\n3. b, differently";
  recordPlan(file, revised, cwd);
  expect(readProgress(file, revised)).toEqual([{ ...step(1), index: 2 }]);
});

test("steps with the same text are told apart", () => {
  const { file } = setUp();
  recordProgress(file, "1. Test\n2. Fix\n3. Test", [step(3)]);
  expect(readProgress(file, "1. Test\n2. Test")).toEqual([{ ...step(3), index: 2 }]);
});

test("a step whose check changed is no longer verified", () => {
  const { file, cwd } = setUp();
  recordProgress(file, "1. a. Check: `x`", [step(1, true)]);
  recordPlan(file, "1. a. Check: `y`", cwd);
  expect(readProgress(file, "1. a. Check: `y`")).toEqual([step(1, false)]);
});

test("a ticked box is done until it is unticked", () => {
  const { file } = setUp();
  const done = readProgress(file, "- [x] a\n- [ ] b");
  expect(done).toMatchObject([{ index: 1, verified: false }]);
  recordProgress(file, "- [x] a\n- [ ] b", done);
  expect(readProgress(file, "- [ ] a\n- [ ] b")).toEqual([]);
});

test.each([
  ['{"version":1,"done":[', /p\.progress\.json: it is damaged/],
  ["null", /damaged/],
  ['{"version":1,"files":{},"done":[1]}', /damaged/],
  ['{"version":2}', /newer version/],
])("the progress file %j is reported and never overwritten", (content, cause) => {
  const { file, cwd, at } = setUp({ "p.progress.json": content });
  expect(() => readProgress(file, "1. a")).toThrow(cause);
  expect(() => recordPlan(file, "1. a", cwd)).toThrow(cause);
  expect(() => recordProgress(file, "1. a", [])).toThrow(cause);
  expect(readFileSync(at("p.progress.json"), "utf8")).toBe(content);
});
