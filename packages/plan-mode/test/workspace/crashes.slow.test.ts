import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { expect, it } from "vitest";
import { recover } from "../../src/workspace/checkpoints/recover.ts";
import { checkpointed, contentsOf } from "./support.ts";

/** Runs `action` in a process that kills itself just after it has renamed a file to a name that matches. */
function crash({ place, marks }, action: string, pattern = /^$/, count = 1) {
  const source = `
    import fs from "node:fs";
    import { syncBuiltinESMExports } from "node:module";
    import { storyOf } from ${JSON.stringify(new URL("story.ts", import.meta.url).href)};
    const rename = fs.renameSync;
    let left = ${count};
    fs.renameSync = (from, to) => {
      rename(from, to);
      if (${pattern}.test(to) && --left === 0) process.kill(process.pid, "SIGKILL");
    };
    syncBuiltinESMExports();
    process.env.COMMITTER_PID = process.pid;
    await storyOf(${JSON.stringify(place)}, ${JSON.stringify(marks)}).${action};`;
  const { signal, stderr } = spawnSync(process.execPath, ["--no-warnings", "--input-type=module", "-e", source]);
  expect([signal, String(stderr)]).toEqual(["SIGKILL", ""]);
}

it("takes back an undo that was killed between two files, and completes one that had written them all", async () => {
  const project = checkpointed({ a: "old", b: "old", c: "old", gone: "old" });
  const undone = contentsOf(project.cwd);
  await project.step(1, () => {
    project.write({ a: "new", b: "new", c: "new", "added/file": "" });
    rmSync(project.at("gone"));
  });
  const done = contentsOf(project.cwd);

  crash(project, "undo(1)", /\/b$/);
  expect([project.read("b"), project.read("c")]).toEqual(["old", "new"]);
  project.write({ a: "edited after the crash" });
  expect(await recover(project.place, () => true)).toEqual([expect.stringMatching(/during \/plan undo.*back as/)]);
  expect(project.read("a")).toBe("edited after the crash");
  project.write({ a: "new" });
  expect(contentsOf(project.cwd)).toEqual(done);

  crash(project, "undo(1)", /-restore\.json$/, 2);
  const offered: unknown[] = [];
  for (const hasPlan of [false, true, true]) {
    await recover(project.place, ({ cause, step }, tree) => offered.push([cause, step, tree]) > 0 && hasPlan);
  }
  expect(offered).toEqual(Array(2).fill(["undo", 1, project.marks[0].tree]));
  expect(contentsOf(project.cwd)).toEqual(undone);
});

it.each([
  ["pre-commit", "; exit 1", [], " M a\n?? b\n"],
  ["post-commit", "", ["Step 1: a"], "?? b\n"],
])("leaves the index right after a commit killed in %s, and goes on from there", async (hook, rest, log, status) => {
  const project = checkpointed({ a: "old" });
  await project.step(1, () => project.write({ a: "new" }));
  await project.step(2, () => project.write({ b: "" }));
  project.hook(hook, `kill -9 "$COMMITTER_PID"${rest}`);
  crash(project, "commit()");
  project.hook(hook, "");
  await recover(project.place, () => true);
  expect([project.log(), project.git("status", "--porcelain")]).toEqual([log, status]);
  await project.commit();
  expect([project.log(), project.git("status", "--porcelain")]).toEqual([["Step 1: a", "Step 2: b"], ""]);
});
