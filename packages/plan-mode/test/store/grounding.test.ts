import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { changedPaths, missingPaths } from "../../src/store/grounding.ts";
import { makeProject } from "./project.ts";
import { recordPlan, recordProgress } from "./records.ts";

const FILES = {
  "README.md": "",
  "packages/api/src/db.ts": "",
  "packages/api/src/app.ts": "",
  "packages/ui/view.ts": "",
};

describe.each([true, false])("in a repository: %s", (repository) => {
  test("only what is named, absent and not new is missing", () => {
    const { cwd, at } = makeProject(FILES, { repository });
    const present = "`README.md`, `db.ts`, `src/app.ts`, `src/db`, `../db.js`, `api/src/`, `/etc/elsewhere.conf`";
    const plan = `See ${present}.\n\nEdit \`src/gone.ts\`, \`b.ts\`, \`ui/db.ts\`, \`${at("x.ts")}\`. Create \`src/new.ts\`.`;
    expect(missingPaths(plan, cwd)).toEqual(["src/gone.ts", "b.ts", "ui/db.ts", at("x.ts")]);
  });

  test("named files that were edited, deleted or created have changed; rewritten and unnamed ones have not", () => {
    const { cwd, home, at, write } = makeProject(FILES, { repository });
    const file = join(home, "p.md");
    const plan = "1. Edit `db.ts`, `/packages/api/src/app.ts` and `README.md`\n2. Create `new.ts`";
    expect(changedPaths(file, cwd)).toEqual([]);
    recordPlan(file, plan, cwd);
    expect(changedPaths(file, cwd)).toEqual([]);
    write({ "packages/api/src/db.ts": "x", "README.md": "", "new.ts": "", "packages/ui/view.ts": "x" });
    rmSync(at("packages/api/src/app.ts"));
    recordProgress(file, plan, []);
    expect(changedPaths(file, cwd)).toEqual(["packages/api/src/db.ts", "packages/api/src/app.ts", "new.ts"]);
  });
});

test("below the repository's root, paths may be spelled from either", () => {
  const { cwd, home, at, write } = makeProject(FILES);
  const plan = "Edit `src/db.ts`, `packages/ui/view.ts`, `../ui/view.ts`, `README.md` and `src/gone.ts`";
  expect(missingPaths(plan, at("packages/api"))).toEqual(["src/gone.ts"]);
  recordPlan(join(home, "p.md"), plan, at("packages/api"));
  write({ "README.md": "x" });
  expect(changedPaths(join(home, "p.md"), at("packages/api"))).toEqual(["../../README.md"]);
  expect(changedPaths(join(home, "p.md"), cwd)).toEqual(["README.md"]);
});

test("an installed package, or a file in one, is not missing", () => {
  const { cwd, write } = makeProject({ ...FILES, ".gitignore": "node_modules" });
  write({ "node_modules/fuse.js/index.js": "", "node_modules/flow/style.css": "" });
  expect(missingPaths("Patch `fuse.js`, `flow/style.css` and `gone.js`", cwd)).toEqual(["gone.js"]);
});

test("a file that git tracks but that was deleted is missing, and an ignored one is not", () => {
  const { cwd, at, write } = makeProject({ ...FILES, ".gitignore": "local.json" });
  rmSync(at("packages/api/src/db.ts"));
  write({ "local.json": "" });
  expect(missingPaths("Edit `db.ts` and `local.json`", cwd)).toEqual(["db.ts"]);
});
