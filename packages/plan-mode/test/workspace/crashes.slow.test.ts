import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { expect, it } from "vitest";
import { recover } from "../../src/workspace/checkpointer.ts";
import { pendingFolder } from "../../src/workspace/pending.ts";
import { restore } from "../../src/workspace/restore.ts";
import { checkpointed, contentsOf, lines } from "./support.ts";

/** Runs `action` in a process that kills itself just after it has renamed a file to a name that matches. */
function crash({ place, plan }, action: string, pattern = /^$/, count = 1) {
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
    await storyOf(${JSON.stringify(place)}, ${JSON.stringify(plan)}).${action};`;
  const { signal, stderr } = spawnSync(process.execPath, ["--no-warnings", "--input-type=module", "-e", source]);
  expect([signal, String(stderr)]).toEqual(["SIGKILL", ""]);
}

it("takes back an undo that was killed between two files", async () => {
  const project = checkpointed({ a: "old", b: "old", c: "old", gone: "old" });
  await project.step(1, () => {
    project.write({ a: "new", b: "new", c: "new", "added/file": "" });
    rmSync(project.at("gone"));
  });
  const done = contentsOf(project.cwd);

  crash(project, "undo(1)", /\/b$/);
  expect([project.read("b"), project.read("c")]).toEqual(["old", "new"]);
  project.write({ a: "edited after the crash" });
  expect(await recover(project.place)).toEqual([
    expect.stringMatching(/during \/plan undo.*back as/),
    expect.stringMatching(/edited since stay/),
  ]);
  expect(project.read("a")).toBe("edited after the crash");
  project.write({ a: "new" });
  expect(contentsOf(project.cwd)).toEqual(done);
});

it("puts back the later work and the user's lines that a killed commit had set aside for a hook", async () => {
  const project = checkpointed({ a: lines() });
  await project.step(1, () => project.write({ a: lines({ 1: "one" }) }));
  await project.step(2, () => project.write({ a: lines({ 1: "one", 5: "five" }) }));
  project.sh("echo mine >> a");
  project.hook("pre-commit", 'kill -9 "$COMMITTER_PID"');
  crash(project, "commit()");
  expect(project.read("a")).toBe(lines({ 1: "one" }));
  await recover(project.place);
  expect(project.read("a")).toBe(`${lines({ 1: "one", 5: "five" })}mine\n`);
});

it.each([true, false])("leaves a killed merge whole, or not begun (the branch had moved: %s)", async (hasMoved) => {
  const project = checkpointed({ a: "old\n", staged: "" });
  project.sh(
    "git switch -qc other; echo new > a; git commit -qam New; git switch -q -; echo mine > staged; git add staged",
  );
  const store = await project.store();
  const [from, to] = project.git("rev-parse", "HEAD", "other").split("\n");
  const [before, after] = ["old\n", "new\n"].map((text) => ({ mode: "100644", id: store.write(Buffer.from(text)) }));
  const pending = pendingFolder(project.agentDir);
  const keepNote = async () => project.sh(`cp -r ${pending} ../kept; ${hasMoved ? "git update-ref HEAD other" : ""}`);
  await restore(store, "merge", [{ path: "a", before, after }], keepNote, { from, to });
  project.sh(`cp ../kept/* ${pending}`);
  await recover(project.place);
  expect([project.read("a"), project.git("status", "--porcelain")]).toEqual([
    hasMoved ? "new\n" : "old\n",
    "M  staged\n",
  ]);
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
  await recover(project.place);
  expect([project.log(), project.git("status", "--porcelain")]).toEqual([log, status]);
  await project.commit();
  expect([project.log(), project.git("status", "--porcelain")]).toEqual([["Step 1: a", "Step 2: b"], ""]);
});
