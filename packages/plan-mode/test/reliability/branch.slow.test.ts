import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { choose, needs, piCommand, preparePi, startPi } from "../../../../test/support/index.ts";
import { bash, PLAN_MODE, propose, QUIET, told, write } from "../fixtures.ts";
import { edit, startRevisable, tick } from "../implement/support.ts";

const gitIn = (cwd, ...args) => execFileSync("git", args, { cwd, encoding: "utf8" }).trim();
const namesIn = (folder) => (existsSync(folder) ? readdirSync(folder) : []);
const leftovers = (pi) => [
  ...namesIn(join(pi.workspace.agentDir, "worktrees")).filter((name) => !name.endsWith(".tmp")),
  ...gitIn(pi.cwd, "worktree", "list").split("\n").slice(1),
  ...gitIn(pi.cwd, "branch", "--list", "plan/*").split("\n").filter(Boolean),
];
const filesIn = (folder) =>
  Object.fromEntries(
    readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isFile() && entry.name !== ".git")
      .map(({ name }) => [name, readFileSync(join(folder, name), "utf8")]),
  );

const PLAN = "# Shout\n\n## Steps\n1. Write `a.txt` and `b.txt`.";
const WORK = [write("a.txt", "A\n"), write("b.txt", "B\n"), tick(1)];
const agentFiles = { "pi-plan-mode.json": QUIET };

describe("kill -9 at each write", () => {
  const prepare = () =>
    preparePi({
      extensions: [PLAN_MODE, join(import.meta.dirname, "crash-at-write.ts")],
      files: { "a.txt": "a\n" },
      agentFiles,
    });
  async function isKilled(pi, at, ...prompts) {
    pi.workspace.env.CRASH_AT = `${at}`;
    const { code } = await pi.print(...prompts);
    delete pi.workspace.env.CRASH_AT;
    return code === null;
  }

  it("of making a work tree leaves none, or one to go on in", async () => {
    const pi = await prepare();
    await pi.script(propose(PLAN)).print("/plan shout");
    const before = filesIn(pi.cwd);
    let at = 0;
    for (let said = ""; !said.includes("is unfinished"); ) {
      expect([leftovers(pi), filesIn(pi.cwd)]).toEqual([[], before]);
      expect(await isKilled(pi, ++at, "/plan open shout", "/plan implement worktree")).toBe(true);
      said = (await pi.print("/plan list")).stderr;
    }
    expect(at).toBeGreaterThan(2);
    const { code } = await pi.script(WORK).print("/plan open shout", "/plan continue", "/plan merge");
    expect([code, pi.read("b.txt"), leftovers(pi)]).toEqual([0, "B\n", []]);
  });

  it("of a merge leaves the user's folder as it was, or wholly merged", { timeout: 400_000 }, async () => {
    const outcomes = [];
    let pi = await prepare();
    for (let at = 1; ; at++) {
      if (leftovers(pi).length === 0) {
        if (at > 1) pi = await prepare();
        await pi.script(propose(PLAN), WORK).print("/plan shout", "/plan implement worktree", "/plan commit");
        pi.workspace.write({ "mine.txt": "" });
      }
      const wasKilled = await isKilled(pi, at, "/plan merge");
      await pi.print("/plan list");
      const now = [pi.read("a.txt"), pi.read("b.txt"), gitIn(pi.cwd, "rev-list", "--count", "HEAD")].join();
      expect(["a\n,,1", "A\n,B\n,2"], `at ${at}`).toContain(now);
      expect(gitIn(pi.cwd, "status", "--short"), `at ${at}`).toBe("?? mine.txt");
      outcomes.push(now);
      if (!wasKilled) break;
      if (pi.read("b.txt") && leftovers(pi).length > 0) {
        await pi.print("/plan merge");
        expect(leftovers(pi)).toEqual([]);
      }
    }
    expect(new Set(outcomes.slice(0, -1)).size).toBe(2);
  });
});

it.runIf(process.platform === "linux" && needs("bwrap"))("a full disk gets a refusal, and keeps nothing", async () => {
  const pi = await preparePi({ extensions: [PLAN_MODE], files: { big: "x".repeat(200_000) }, agentFiles });
  const [disk, launcher] = [join(pi.workspace.agentDir, "worktrees"), join(pi.workspace.root, "pi.sh")];
  const words = ["bwrap", "--dev-bind", "/", "/", "--size", "102400", "--tmpfs", disk, ...piCommand()];
  mkdirSync(disk);
  writeFileSync(launcher, `#!/bin/sh\nexec ${words.map((word) => `'${word}'`).join(" ")} "$@"\n`, { mode: 0o700 });
  vi.stubEnv("PI_BIN", launcher);
  onTestFinished(() => void vi.unstubAllEnvs());
  const { code, stderr } = await pi.script(propose(PLAN)).print("/plan shout", "/plan implement worktree");
  expect([code, stderr, leftovers(pi)]).toEqual([1, expect.stringContaining("the disk is too full"), []]);
});

it("two plans run at once beside the user's edits, and merge cleanly and through a conflict", async () => {
  const first = await preparePi({ extensions: [PLAN_MODE], files: { "a.txt": "1\n2\n3\n4\n5\n" }, agentFiles });
  const planOf = (word) => `# Say ${word}\n\n## Steps\n1. Say it in \`a.txt\`. Check: \`grep -q ${word} a.txt\``;
  await first.start();
  await first.prompt("/plan say red", propose(planOf("red")));
  await first.prompt("/plan implement worktree", [edit("a.txt", "1", "red"), tick(1)]);
  // It names the first Pi's model server.
  rmSync(join(first.workspace.agentDir, "models.json"));
  const second = await startPi({ extensions: [PLAN_MODE], workspace: first.workspace });
  expect(told(await second.prompt("/plan open red"))).toContain("Another Pi is building “Say red”");
  await second.prompt("/plan say blue", propose(planOf("blue")));
  await second.prompt("/plan implement worktree", [edit("a.txt", "1", "blue"), tick(1)]);
  first.workspace.write({ "a.txt": "1\n2\n3\n4\nmine\n" });

  expect(told(await first.prompt("/plan merge"))).toContain("Merged “Say red”");
  second.onDialog = choose("Hand it to the agent");
  await second.prompt("/plan merge", write("a.txt", "red blue\n2\n3\n4\nmine\n"));
  expect(told(await second.prompt("/plan merge"))).toContain("Merged “Say blue”");
  expect([first.read("a.txt"), leftovers(first)]).toEqual(["red blue\n2\n3\n4\nmine\n", []]);
});

// Each side has lines and files of its own, so whatever they do, the merge has one right result.
const SHARED = ["p.txt", "q.txt", ".env"];
const move = fc.record({
  by: fc.constantFrom("user", "agent"),
  does: fc.constantFrom("edit", "edit", "create", "rename", "remove", "stage", "commit", "undo", "restart"),
  file: fc.constantFrom(...SHARED),
});

it("until the merge the user's folder holds only their changes, and then both sides'", { timeout: 0 }, async () => {
  const story = fc.asyncProperty(fc.array(move, { minLength: 4, maxLength: 10 }), async (moves) => {
    const lines = (user, agent) => `user ${user}\n-\n-\nagent ${agent}\n`;
    const files = { ".gitignore": ".env\n", "p.txt": lines(0, 0), "q.txt": lines(0, 0), user0: "u", agent0: "a" };
    const steps = [...moves, 0].map((_, at) => `${at + 1}. Do part ${at + 1}.`).join("\n");
    const pi = await startRevisable({ files }, `# Story\n\n## Steps\n${steps}`);
    pi.workspace.write({ ".env": lines(0, 0), "q.txt": lines("dirty", 0) });
    const sides = {
      user: { lines: { "q.txt": "dirty" }, files: { user0: "u" } },
      agent: { lines: {}, files: { agent0: "a" } },
    };
    const untouched = structuredClone(sides.agent);
    const rest = Object.entries(filesIn(pi.cwd)).filter(([name]) => !/\d$/.test(name));
    const expected = ({ user }, agent) => ({
      ...Object.fromEntries(rest),
      ...Object.fromEntries(SHARED.map((file) => [file, lines(user.lines[file] ?? 0, agent.lines[file] ?? 0)])),
      ...user.files,
      ...agent.files,
    });
    await pi.prompt("/plan implement worktree", "Later");
    pi.onDialog = (dialog) => dialog.options?.find((option) => /^(Make \d+ commits?$|Undo|Yes)/.test(option));

    for (const [at, { by, does, file }] of moves.entries()) {
      const [side, name] = [sides[by], `${by}${at + 1}`];
      const [own] = Object.keys(side.files);
      const run = (command, asTool = bash(command)) =>
        by === "user"
          ? execFileSync("sh", ["-c", command], { cwd: pi.cwd })
          : pi.prompt(`/plan continue ${at + 1}`, [asTool], tick(at + 1));
      if (does === "edit") {
        const was = `${by} ${side.lines[file] ?? 0}\n`;
        await run(`sed -i 's/^${by} .*/${by} ${at + 1}/' ${file}`, edit(file, was, `${by} ${at + 1}\n`));
        side.lines[file] = at + 1;
      } else if (does === "create") {
        await run(`printf ${name} > ${name}`);
        side.files[name] = name;
      } else if ((does === "rename" || does === "remove") && own) {
        await run(does === "rename" ? `mv ${own} ${name}` : `rm ${own}`);
        if (does === "rename") side.files[name] = side.files[own];
        delete side.files[own];
      } else if (does === "stage") await run("git add p.txt");
      else if (does === "commit")
        await (by === "user" ? run("git add -A; git commit -qm Mine --allow-empty") : pi.prompt("/plan commit"));
      else if (does === "undo") {
        await pi.prompt("/plan undo all");
        sides.agent = structuredClone(untouched);
      } else if (does === "restart") {
        await pi.stop();
        await pi.start();
        await pi.prompt("/plan open story");
      }
      expect(filesIn(pi.cwd)).toEqual(expected(sides, untouched));
    }
    await pi.prompt(`/plan done 1-${moves.length + 1}`);
    expect(told(await pi.prompt("/plan merge"))).toContain("Merged");
    expect([filesIn(pi.cwd), leftovers(pi)]).toEqual([expected(sides, sides.agent), []]);
    await pi.stop();
    rmSync(pi.cwd, { recursive: true });
  });
  await fc.assert(story, {
    numRuns: Number(process.env.STORIES ?? 12),
    seed: Number(process.env.SEED ?? 1),
    endOnFailure: true,
  });
});
