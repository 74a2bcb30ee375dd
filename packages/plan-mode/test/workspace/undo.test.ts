import { chmodSync, existsSync, readdirSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { expect, it } from "vitest";
import { patchesFor } from "../../src/workspace/checkpoints/patches.ts";
import { changesBetween } from "../../src/workspace/checkpoints/trees.ts";
import { checkpointed, contentsOf, lines } from "./support.ts";

it.each([true, false])(
  "undo keeps later steps and the user's edits to the same file (in git: %s)",
  async (repository) => {
    const project = checkpointed({ a: lines(), gone: "gone" }, { repository });
    chmodSync(project.at("a"), 0o640);
    await project.step(1, () => {
      project.write({ a: lines({ 1: "one" }), "new/deep/file": "" });
      rmSync(project.at("gone"));
    });
    await project.step(2, () => project.write({ a: lines({ 1: "one", 5: "two" }) }));
    project.write({ a: lines({ 1: "one", 5: "two", 9: "mine" }) });
    const before = contentsOf(project.cwd);
    await project.undo(1);
    expect([project.read("a"), project.read("gone")]).toEqual([lines({ 5: "two", 9: "mine" }), "gone"]);
    expect([existsSync(project.at("new")), statSync(project.at("a")).mode & 0o777]).toEqual([false, 0o640]);
    await project.redo();
    expect(contentsOf(project.cwd)).toEqual(before);
  },
);

it("refuses, naming each file, when later work or an ignored file is in the way", async () => {
  const project = checkpointed({ same: lines(), fine: "", was: "file", ".gitignore": "*.log\n" });
  await project.step(1, () => {
    rmSync(project.at("was"));
    project.write({ same: lines({ 1: "one" }), fine: "one", added: "one", "was/file": "" });
  });
  project.write({ same: lines({ 1: "mine" }), added: "mine", "was/precious.log": "" });
  const before = contentsOf(project.cwd, { times: true });
  expect(await project.undo(1)).toMatchObject({ isDone: false, conflicts: ["added", "same", "was"] });
  expect(contentsOf(project.cwd, { times: true })).toEqual(before);
});

it("never removes a file that only came into view, or one too large to record", async () => {
  const project = checkpointed({ ".gitignore": ".env\n" }, { limits: { fileBytes: 100 } });
  project.write({ ".env": "secret", shrunk: "x".repeat(101) });
  await project.step(1, () => project.write({ ".gitignore": "", shrunk: "x", added: "" }));
  expect(await project.undo(1)).toMatchObject({ isDone: true, unrecorded: [".env", "shrunk"] });
  expect(Object.keys(contentsOf(project.cwd))).toEqual([".env", ".gitignore", "shrunk"]);
});

it("restores files in a submodule, with CRLF, tracked though ignored, and with a name that is not UTF-8", async () => {
  const project = checkpointed({ "kept.log": "log", dos: lines({}, "\r\n") });
  project.addSubmodule("lib", { "a.c": "1\n" });
  project.git("config", "core.autocrlf", "true");
  project.write({ ".gitignore": "*.log\n" });
  const odd = Buffer.concat([Buffer.from(project.at("odd")), Buffer.from(process.platform === "linux" ? [0xe9] : [])]);
  const before = contentsOf(project.cwd);
  await project.step(1, () => {
    project.write({ "lib/a.c": "2\n", dos: lines() });
    rmSync(project.at("kept.log"));
    writeFileSync(odd, "");
  });
  await project.undo(1);
  expect(contentsOf(project.cwd)).toEqual(before);
  await project.redo();
  expect([project.read("lib/a.c"), existsSync(odd), existsSync(project.at("kept.log"))]).toEqual(["2\n", true, false]);
});

it("changes nothing when a file cannot be written halfway through", async () => {
  const project = checkpointed({ a: "old", "z/b": "old" });
  await project.step(1, () => project.write({ a: "new", "z/b": "new", added: "" }));
  const before = contentsOf(project.cwd);
  project.write({ "z/.pi-plan-restoring": "" });
  await expect(project.undo(1)).rejects.toThrow(/^Cannot write z\/b: .* No file was changed\.$/);
  expect(contentsOf(project.cwd)).toEqual(before);
  expect(readdirSync(`${project.agentDir}/checkpoints/pending`)).toEqual([]);
});

it("gives each file its own patch, and a huge or binary one a note", async () => {
  const project = checkpointed({ moved: lines(), link: "file\n", text: "a\n", run: "run" });
  await project.step(1, () => {
    for (const name of ["moved", "link"]) rmSync(project.at(name));
    symlinkSync("text", project.at("link"));
    chmodSync(project.at("run"), 0o755);
    project.write({ "to\n": lines({ 5: "five" }), text: "\rdiff --git a b\n", bin: "\0", huge: "x".repeat(3 << 20) });
  });
  const { vault } = await project.open();
  const patches = await patchesFor(vault, await changesBetween(vault, project.marks[0].tree, project.marks[1].tree));
  expect(patches).toMatchObject([
    { path: "bin", status: "added", note: "binary" },
    { path: "huge", status: "added", note: "too large: 3 MiB" },
    { path: "link", status: "modified", note: "symbolic link", patch: expect.stringMatching(/-file\n.*\+text/s) },
    { path: "run", status: "modified", note: "now executable" },
    { path: "text", patch: expect.stringMatching(/\n-a\n\+\rdiff --git a b\n$/) },
    { path: "to\n", status: "renamed", oldPath: "moved", patch: expect.stringContaining("-line 5\n+five\n") },
  ]);
});
