import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { groupOf, hasChangedSince } from "@pi-plan/core/internal";
import { describe, expect, it } from "vitest";
import { markedPaths, stepsGone, workOf } from "../../src/workspace/history.ts";
import { checkpointed, contentsOf, lines } from "./support.ts";

const marked = async (project) => {
  const store = await project.store();
  return [...markedPaths(store, project.plan, workOf(store, project.plan, "all"))];
};

it("leaves the user what changes between calls, and during a write to another file", async () => {
  const project = checkpointed({ a: lines(), b: "" });
  await project.call({ file: "a" }, () => project.write({ a: lines({ 1: "one" }), b: "mine" }));
  project.write({ a: lines({ 1: "one", 2: "mine" }), notes: "mine" });
  await project.run(1, "echo new > c");
  expect(await project.changed([1])).toEqual(["a", "c"]);
  await project.undo(1);
  expect([project.read("a"), Object.keys(contentsOf(project.cwd))]).toEqual([
    lines({ 2: "mine" }),
    ["a", "b", "notes"],
  ]);
});

it("marks what changed during a long command that is not known to write it", async () => {
  const project = checkpointed({ a: "" });
  await project.step(1, () => sleep(1_050).then(() => project.write({ a: "step", notes: "mine" })), {
    command: "",
    targets: ["a"],
  });
  expect(await marked(project)).toEqual(["notes"]);
  project.plan = { ...project.plan, disowned: ["notes"] };
  await project.undo(1);
  expect([project.read("a"), project.read("notes")]).toEqual(["", "mine"]);
});

it("marks a file that the agent wrote, and that changed again while a command beside the write ran", async () => {
  const project = checkpointed({ A: lines() });
  project.plan = { ...project.plan, text: project.plan.text.replace("part A", "part `A`") };
  await project.recorder.begin({ file: project.at("A") });
  await project.recorder.begin({ command: "make" });
  project.write({ A: lines({ 1: "one" }) });
  await project.recorder.wrote("A");
  await sleep(1_050);
  project.write({ A: lines({ 1: "one", 9: "mine" }) });
  await project.recorder.end();
  project.tick(1);
  expect(await marked(project)).toEqual(["A"]);
  project.plan = { ...project.plan, disowned: ["A"] };
  await project.undo(1);
  expect(project.read("A")).toBe(lines({ 9: "mine" }));
});

it("gives a killed command what it had written, and the user what came later", async () => {
  const project = checkpointed({ a: "" });
  await project.recorder.begin({ command: "make" });
  project.write({ built: "" });
  project.restart();
  await sleep(200);
  project.write({ notes: "mine" });
  await project.take();
  expect([await project.changed(), await marked(project)]).toEqual([["built"], ["built"]]);
});

it("makes one group of steps that are ticked with no work between them", async () => {
  const project = checkpointed({ a: "" });
  await project.run(1, "touch one");
  await project.run(2, "touch two three four");
  await project.run(3, "true");
  project.tick(4);
  await project.run(5, "touch five");
  expect([1, 2, 4, 5].map((id) => groupOf(project.plan, id))).toEqual([[1], [2, 3, 4], [2, 3, 4], [5]]);
  await project.undo(3);
  expect([project.plan.checkpoints.at(-1)?.steps, await project.changed()]).toEqual([
    [2, 3, 4],
    ["five", "one"],
  ]);
});

it("keeps the list short however many calls a step makes", async () => {
  const project = checkpointed({ a: "" });
  for (const count of "12345") await project.call({ file: "a" }, () => project.write({ a: count }));
  expect(project.plan.checkpoints.map(({ author }) => author)).toEqual(["user", "agent"]);
});

it("never lets what a check leaves behind block an undo, or count as a change", async () => {
  const project = checkpointed({ a: "" });
  await project.run(1, "echo one > a; echo run > log");
  const tree = await project.take();
  await project.check(() => project.sh("echo check >> log; echo 1 > report"));
  expect([hasChangedSince(project.plan, tree), await project.changed()]).toEqual([false, ["a", "log"]]);
  await project.undo(1);
  expect([hasChangedSince(project.plan, tree), Object.keys(contentsOf(project.cwd))]).toEqual([true, ["a", "report"]]);
});

it("takes an edit to the work during a long check for the user's", async () => {
  const project = checkpointed({ a: "" });
  await project.run(1, "echo one > a");
  await project.check(() => sleep(1_050).then(() => project.write({ a: "mine" })));
  expect(await project.undo(1)).toMatchObject({ isDone: false, conflicts: ["a"] });
});

describe("files that git does not record", () => {
  const start = async () => {
    const project = checkpointed(
      { ".gitignore": ".env*\nsecrets/\n*.bak\n", a: "a", tracked: "t".repeat(200) },
      { limits: { fileBytes: 100 } },
    );
    project.write({
      ".env": "KEY=1\n",
      "secrets/key": "key",
      large: "x".repeat(200),
      "../lib/conf.js": "conf",
      "move.sh": "mv .env moved",
    });
    await project.take();
    await sleep(30);
    return project;
  };
  const all = (project) => contentsOf(project.base, { skip: [".git", "home"] });

  it.each([".env", ".env.new", "../lib/conf.js", "../lib/new.js", "large", ".git/info/exclude"])(
    "come back after a write to %s",
    async (file) => {
      const project = await start();
      const [before, text] = [all(project), existsSync(project.at(file)) && project.read(file)];
      await project.step(1, () => project.write({ [file]: "step" }), { file });
      expect(await project.changed()).toEqual([file]);
      project.restart();
      await project.undo(1);
      expect([all(project), existsSync(project.at(file)) && project.read(file)]).toEqual([before, text]);
    },
  );

  it.each([
    ["mv .env local.env"],
    ["cp .env local.env && rm .env"],
    ["mv .env .env.old"],
    ["cd secrets && rm key && touch ../done"],
    ["mv a a.bak"],
    ["rm .env*"],
    ["echo more >> .env"],
    ["mv large other"],
    ["echo more >> tracked"],
    ["mv secrets config", ["secrets", "config"]],
    ["rm -r secrets", ["secrets"]],
    ["echo step > ../lib/conf.js", ["../lib/conf.js"]],
  ])("come back after: %s", async (command, targets) => {
    const project = await start();
    const before = all(project);
    await project.run(1, command, targets);
    const after = all(project);
    await project.undo(1);
    expect(all(project)).toEqual(before);
    await project.redo();
    expect(all(project)).toEqual(after);
  });

  it("come back after a command that was killed", async () => {
    const project = await start();
    await project.recorder.begin({ command: "mv .env moved", targets: [project.at(".env")] });
    project.sh("mv .env moved");
    await sleep(60);
    project.restart();
    await project.take();
    await project.undo("all");
    expect([project.read(".env"), existsSync(project.at("moved"))]).toEqual(["KEY=1\n", false]);
  });

  it("are no step's in a folder that it builds anew, and do not stop an undo once the user has", async () => {
    const project = await start();
    await project.run(1, "rm -r secrets; mkdir secrets; echo built > secrets/k\\ey", ["secrets"]);
    expect(await project.changed()).toEqual([]);
    await project.run(1, "rm -r secrets; echo step > a", ["secrets"]);
    project.write({ "secrets/key": "mine" });
    expect(await project.undo(1)).toMatchObject({ isDone: true, unrecorded: ["secrets/key"] });
    expect([project.read("a"), project.read("secrets/key")]).toEqual(["a", "mine"]);
  });

  it("stay where a script has moved them, and out of the commit", async () => {
    const project = await start();
    await project.run(1, "sh move.sh");
    expect((await project.commit()).commits).toEqual([]);
    expect([(await project.undo(1)).unrecorded, project.read("moved")]).toEqual([["moved"], "KEY=1\n"]);
  });

  it("are not stored when a command only reads them", async () => {
    const project = await start();
    await project.run(1, "wc .env > count");
    expect(project.plan.checkpoints.map(({ author }) => author)).toEqual(["user", "agent"]);
  });
});

describe("what git brings", () => {
  const START = { shared: lines(), own: "own\n", "far/f": "far\n" };
  /** The branch `other` has a colleague's commit, and is the upstream of this one. */
  function start() {
    const project = checkpointed(START);
    project.sh(
      "git checkout -qb other; echo theirs >> shared; echo theirs > theirs; git add -A; git commit -qm Theirs; git checkout -q -; git branch -qu other",
    );
    return project;
  }
  const THEIRS = `${lines()}theirs\n`;

  it.each([
    "git pull -q --ff-only",
    "git checkout -q other",
    "git merge -q --no-ff -m Merge other",
    "git merge -q --squash other",
    "git cherry-pick -n other",
    "git rebase -q other",
    "git reset -q --hard other",
    "git -c alias.up=pull up -q --ff-only",
  ])("is no step's: %s", async (command) => {
    const project = start();
    await project.run(1, `${command}; echo step >> own`);
    expect(await project.changed()).toEqual(["own"]);
    await project.undo(1);
    expect([project.read("shared"), project.read("theirs"), project.read("own")]).toEqual([
      THEIRS,
      "theirs\n",
      "own\n",
    ]);
  });

  it.each([
    "git pull -q --ff-only; echo step >> shared",
    "sed 's/line 1/step/' shared > x; mv x shared; git commit -qam Step; git pull -q --rebase",
    "sed 's/line 1/step/' shared > x; mv x shared; git stash -q; git pull -q --ff-only; git stash pop -q",
  ])("is told from the step's lines in the same file: %s", async (command) => {
    const project = start();
    await project.run(1, command);
    await project.undo(1);
    expect(project.read("shared")).toBe(THEIRS);
  });

  it("leaves the user the lines of a commit that a step's reset has uncommitted", async () => {
    const project = start();
    project.sh("echo mine >> own; git commit -qam Mine");
    await project.run(1, "git reset -q HEAD~; echo step >> own");
    await project.undo(1);
    expect(project.read("own")).toBe("own\nmine\n");
  });

  it("is no step's where it brings back a file that the step had removed", async () => {
    const project = start();
    await project.run(1, "rm shared");
    await project.run(1, "git switch -q other");
    expect([(await project.undo(1)).conflicts, project.read("shared")]).toEqual([["shared"], THEIRS]);
  });

  it("does not take in what the step stages after a pull", async () => {
    const project = start();
    await project.run(1, "git pull -q --ff-only; echo step >> own; git add own");
    expect(await project.changed()).toEqual(["own"]);
  });

  it("stays staged for the merge that a step began", async () => {
    const project = start();
    await project.run(1, "git merge -q --no-ff --no-commit other; echo step >> own");
    await project.undo(1);
    expect(project.git("status", "--porcelain")).toBe("M  shared\nA  theirs\n");
  });

  it("is no step's where git converts line endings", async () => {
    const project = start();
    project.sh("git config core.autocrlf true; rm shared; git checkout shared");
    await project.run(1, "git checkout -q other");
    expect(await project.changed()).toEqual([]);
  });

  it("is no step's when a merge stops on a conflict", async () => {
    const project = start();
    project.sh("echo mine >> shared; git commit -qam Mine");
    await project.run(1, "git merge other || true");
    expect(await project.changed()).toEqual([]);
  });

  it("is no step's in a sparse checkout or a submodule", async () => {
    const project = start();
    project.addSubmodule("lib", { "a.c": "1\n" });
    project.sh("git submodule deinit -q lib; git sparse-checkout set near");
    await project.run(1, "git sparse-checkout add far; git submodule update -q --init");
    await project.run(1, "echo step >> far/f; echo step >> lib/a.c");
    await project.undo(1);
    expect([project.read("far/f"), project.read("lib/a.c")]).toEqual(["far\n", "1\n"]);
  });

  it.each(["pop", "apply"])("is the user's when it comes from their stash: %s", async (how) => {
    const project = start();
    project.sh("echo mine >> own; echo mine > notes; git stash -qu");
    await project.run(1, `git stash ${how} -q; echo step > new`);
    await project.undo(1);
    expect([project.read("own"), project.read("notes"), existsSync(project.at("new"))]).toEqual([
      "own\nmine\n",
      "mine\n",
      false,
    ]);
  });

  it.each(["git stash -q", "git checkout -q own", "git reset -q --hard other"])(
    "does not hide that the user's edit went with: %s",
    async (command) => {
      const project = start();
      project.sh("echo mine >> own");
      await project.run(1, command);
      await project.undo(1);
      expect(project.read("own")).toBe("own\nmine\n");
    },
  );

  it.each(["agent", "user"])("leaves each their own after a step's stash that the %s pops", async (who) => {
    const project = start();
    project.sh("echo mine >> own");
    await project.call("", () => project.sh("echo step >> shared"));
    await project.run(1, "git stash -q");
    if (who === "agent") await project.run(2, "git stash pop -q");
    else project.sh("git stash pop -q");
    await project.undo("all");
    expect([project.read("own"), project.read("shared")]).toEqual(["own\nmine\n", lines()]);
  });

  it("notices that a step's work has left with a switch of branch", async () => {
    const project = start();
    await project.run(1, "git checkout -qb work; echo step >> own; touch new; git add -A; git commit -qm Step");
    expect(stepsGone(await project.store(), project.plan)).toEqual([]);
    project.git("checkout", "other");
    await project.take();
    expect(stepsGone(await project.store(), project.plan)).toEqual([1]);
  });
});
