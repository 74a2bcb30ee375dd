import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { missingPaths } from "../../src/plan/named-files.ts";

const root = realpathSync(mkdtempSync(join(tmpdir(), "named-files-")));
const files = ["server/db.ts", "server/index.ts", "Shop.Api/Db.cs", "vendored"];
for (const file of files) {
  mkdirSync(dirname(join(root, file)), { recursive: true });
  writeFileSync(join(root, file), "");
}
afterAll(() => rmSync(root, { recursive: true }));
const missing = (plan, complete = true) => missingPaths(plan, { root, cwd: root, list: () => ({ files, complete }) });

test.each([
  ["Edit `server/gone.ts` and `db.ts`", ["server/gone.ts"]],
  ["Update the handler in `gone.ts`", ["gone.ts"]],
  ["- Modify: `src/a/b.ts`, `server/a/b.ts`", ["src/a/b.ts", "server/a/b.ts"]],
  ["# T\n## Files to modify\n- `server/a.ts`: export it", ["server/a.ts"]],
  [
    "See `server/a.ts`. The bug is at `server/b.ts:40`. Add a field to `server/c.ts`.",
    ["server/a.ts", "server/b.ts", "server/c.ts"],
  ],
])("%j counts on what is absent", (plan, paths) => expect(missing(plan)).toEqual(paths));

test.each([
  ["a file that the plan may be making", "Implement the engine in `server/engine.ts`\n### `server/b.ts`"],
  ["one that it makes and then edits", "Create `server/a.ts`. Edit `server/a.ts`."],
  ["one in a folder that it makes", "Create `server/auth/a.ts`. Update `server/auth/b.ts`."],
  ["one that it is unsure of", "Create or modify `server/a.ts`. Edit `server/b.ts` or its neighbour."],
  ["one that it leaves alone", "Do not edit `server/a.ts`."],
  ["another project's", "See `tui/status.rs:12`, and update `other-repo/docs/a.md`. Read `index/a.ts`."],
  ["one made at run time", "Update `state.json` and `server/runs/`."],
  ["one in a submodule", "Edit `vendored/a.ts`."],
  ["one whose folder's name is cut short", "Edit `Api/Db.cs`."],
])("%s is not missing", (_name, plan) => expect(missing(plan)).toEqual([]));

test("nothing is missing from a project too large to search", () =>
  expect(missing("Edit `gone.ts`", false)).toEqual([]));
