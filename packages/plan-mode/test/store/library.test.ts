import { existsSync, mkdirSync, readdirSync, symlinkSync, utimesSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { findPlans, listPlans } from "../../src/store/library.ts";
import { reservePlanFile, writePlanFile } from "../../src/store/plan-file.ts";
import { makeProject } from "./project.ts";
import { CLAIMED, recordProgress } from "./records.ts";

function store(place, location, title) {
  const file = reservePlanFile(place, location, title);
  writePlanFile(file, `# ${title}\n1. a\n2. b`);
  return file;
}
const titles = (plans) => plans.map((plan) => plan.title).sort();

test("listing an empty project creates nothing", () => {
  const project = makeProject({}, { repository: false });
  expect(listPlans(project)).toEqual([]);
  expect([readdirSync(project.cwd), readdirSync(project.tmp), existsSync(project.agentDir)]).toEqual([[], [], false]);
});

test.each([true, false])("every location is listed, and no other project's (in a repository: %s)", (repository) => {
  const project = makeProject({}, { repository });
  const namesake = { ...project, cwd: join(project.home, "shop") };
  mkdirSync(namesake.cwd);
  for (const location of ["user", "project", "git"]) {
    store(project, location, location);
    store(namesake, location, "other");
  }
  writePlanFile(join(project.agentDir, "plans/flat-topic.md"), "No heading");
  writePlanFile(join(project.tmp, "shop-implementation-plans.Ab12Cd/plan.md"), "# temporary");
  expect(titles(listPlans(project))).toEqual(["flat topic", "git", "project", "temporary", "user"]);
});

test("a subfolder and a linked work tree see the repository's plans", () => {
  const project = makeProject({ "src/a.ts": "" });
  for (const location of ["user", "project", "git"]) store(project, location, location);
  project.git("worktree", "add", join(project.base, "linked"));
  expect(titles(listPlans({ ...project, cwd: project.at("src") }))).toEqual(["git", "project", "user"]);
  expect(titles(listPlans({ ...project, cwd: join(project.base, "linked") }))).toEqual(["git", "user"]);
});

test("a plan in the git directory outlives the work tree that it was made in", () => {
  const project = makeProject({ "src/a.ts": "" });
  const linked = join(project.base, "linked");
  project.git("worktree", "add", linked);
  writePlanFile(reservePlanFile({ ...project, cwd: join(linked, "src") }, "git", "topic"), "# Kept");
  project.git("worktree", "remove", linked);
  expect(titles(listPlans(project))).toEqual(["Kept"]);
});

test("plans come newest first, with their progress; a damaged one hides no other", () => {
  const project = makeProject({
    ".pi/plans/2020-01-02-boxes.md": "- [x] a\n- [ ] b",
    ".pi/plans/2020-01-02-boxes.progress.json": "{",
    ".pi/plans/2020-01-01-binary.md": Buffer.from([0xff, 0xfe]),
    ".pi/plans/undated.md": "# Undated",
    ".pi/plans/page.html": "<p>",
  });
  utimesSync(project.at(".pi/plans/undated.md"), new Date(2021, 4, 6, 12), new Date(2021, 4, 6, 12));
  symlinkSync("undated.md", project.at(".pi/plans/link.md"));
  reservePlanFile(project, "user", "still empty");
  const file = store(project, "user", "Login");
  recordProgress(file, "1. a\n2. b", { 1: CLAIMED });
  expect(listPlans(project)).toMatchObject([
    { file, name: basename(file), title: "Login", done: 1, total: 2 },
    { title: "Undated", date: "2021-05-06", total: 0 },
    { title: "boxes", date: "2020-01-02", done: 1, total: 2 },
    { title: "binary", date: "2020-01-01" },
  ]);
});

test.each([
  ["2020-01-01-auth.md", ["Sign in"]],
  ["2020-01-01-AUTH", ["Sign in"]],
  ["auth", ["Sign in", "Sign out"]],
  ["auth-2", ["Sign out"]],
  ["sign OUT", ["Sign out"]],
  ["out auth", ["Sign out"]],
  ["docs/my plan.md", ["Loose"]],
  ['@"docs/my plan.md"', ["Loose"]],
  ["docs/code.ts", []],
  ["nothing.md", []],
  [" ", []],
])("finding %j", (query, found) => {
  const files = {
    ".pi/plans/2020-01-01-auth.md": "# Sign in",
    ".pi/plans/2020-01-01-auth-2.md": "# Sign out",
    "docs/my plan.md": "# Loose",
    "docs/code.ts": "x",
  };
  expect(titles(findPlans(makeProject(files, { repository: false }), query))).toEqual(found);
});
