import { execFileSync } from "node:child_process";
import {
  chmodSync,
  existsSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { choose, preparePi } from "../../../../test/support/index.ts";
import { bash, footer, PLAN_MODE, propose, told, write } from "../fixtures.ts";
import { edit, printIn, startRevisable, states, tick } from "./support.ts";

const LIST = "one\ntwo\nthree\nfour\nfive\n";
const FILES = { "list.txt": LIST, ".gitignore": ".env\nnode_modules\ndata\n" };
const IGNORED = { ".env": "KEY=1\nMODE=a\n", "node_modules/lib/check.sh": "grep -q ONE list.txt && test ! -e broken" };
const PLAN = "# Shout\n\n## Steps\n1. Shout in `list.txt`. Check: `sh node_modules/lib/check.sh`";
const SHOUT = [edit("list.txt", "one", "ONE"), tick(1)];

const gitIn = (cwd, ...args) => execFileSync("git", args, { cwd, encoding: "utf8" }).trim();
const rootOf = (pi) => pi.session.sessionManager.getCwd();
const leftovers = (pi) => [
  ...readdirSync(join(pi.workspace.agentDir, "worktrees")),
  ...gitIn(pi.cwd, "worktree", "list").split("\n").slice(1),
  ...gitIn(pi.cwd, "branch", "--list", "plan/*").split("\n").filter(Boolean),
];

async function ready(options = {}, plan = PLAN) {
  const pi = await startRevisable({ files: FILES, ...options }, plan);
  pi.workspace.write(IGNORED);
  return pi;
}

async function built(work = SHOUT, before = (_pi) => {}) {
  const pi = await ready();
  before(pi);
  await pi.prompt("/plan implement worktree", work);
  return pi;
}

it("builds and proves a plan away from the user's folder, and merges it", async () => {
  const pi = await ready();
  pi.workspace.write({ "list.txt": LIST.replace("five", "mine"), "notes.txt": "mine" });
  const before = pi.snapshot();
  const turn = await pi.prompt("/plan implement worktree", SHOUT);
  expect(told(turn)).toContain("Done · 1 verified · next: /plan");
  const root = rootOf(pi);
  const isGits = ([name]) => !name.startsWith(".git");
  expect(Object.entries(pi.snapshot()).filter(isGits)).toEqual(Object.entries(before).filter(isGits));
  expect([gitIn(root, "branch", "--show-current"), readFileSync(join(root, "notes.txt"), "utf8")]).toEqual([
    "plan/shout",
    "mine",
  ]);
  expect(statSync(join(root, "..")).mode & 0o077).toBe(0);

  pi.workspace.write({ "list.txt": LIST.replace("five", "mine").replace("three", "3") });
  expect(told(await pi.prompt("/plan merge"))).toContain("Merged “Shout” into your folder. /plan commit");
  expect([rootOf(pi), pi.read("list.txt"), leftovers(pi)]).toEqual([pi.cwd, "ONE\ntwo\n3\nfour\nmine\n", []]);
  expect(await states(pi)).toEqual(["verified"]);
  pi.onDialog = choose(/^Make 1 commit$/);
  await pi.prompt("/plan commit");
  expect(gitIn(pi.cwd, "show", "HEAD:list.txt")).toBe(LIST.replace("one", "ONE").trim());
});

describe("commits arrive as commits", () => {
  const commit = async (pi) => {
    pi.onDialog = choose(/^Make 1 commit$/);
    await pi.prompt('/plan commit -m "Shout it"');
    pi.onDialog = undefined;
  };
  const byUser = (pi, text) => {
    pi.workspace.write({ "list.txt": text });
    gitIn(pi.cwd, "commit", "-qam", "Mine");
  };

  it("without the user's uncommitted lines, and with what they had staged still staged", async () => {
    const pi = await built(SHOUT, (pi) => pi.workspace.write({ "list.txt": `${LIST}six\n` }));
    await commit(pi);
    pi.workspace.write({ "staged.txt": "" });
    gitIn(pi.cwd, "add", "staged.txt");
    expect(told(await pi.prompt("/plan merge"))).toContain("with 1 commit on main.");
    expect(gitIn(pi.cwd, "log", "-1", "--format=%s")).toBe("Shout it");
    expect(gitIn(pi.cwd, "diff", "-U0").match(/^[+-]\w+/gm)).toEqual(["+six"]);
    expect([gitIn(pi.cwd, "diff", "--cached", "--name-only"), leftovers(pi)]).toEqual(["staged.txt", []]);
  });

  it("beside the user's own", async () => {
    const pi = await built();
    await commit(pi);
    byUser(pi, LIST.replace("five", "5"));
    await pi.prompt("/plan merge");
    expect(gitIn(pi.cwd, "log", "-3", "--format=%s").split("\n").sort()).toEqual([
      "Merge branch 'plan/shout'",
      "Mine",
      "Shout it",
    ]);
    expect([pi.read("list.txt"), gitIn(pi.cwd, "status", "--short")]).toEqual(["ONE\ntwo\nthree\nfour\n5\n", ""]);
  });

  it("through a conflict that the agent resolves", async () => {
    const pi = await built();
    await commit(pi);
    byUser(pi, LIST.replace("one", "one!"));
    const file = join(rootOf(pi), "list.txt");
    expect(told(await pi.prompt("/plan merge"))).toContain("conflict in list.txt. Your folder has not changed.");
    expect(readFileSync(file, "utf8")).not.toContain("<<<");

    const turn = await pi.prompt("/plan merge resolve", "I leave it");
    expect(turn.requests[0].text).toContain("conflict with the plan's work in list.txt");
    expect(readFileSync(file, "utf8")).toMatch(/^<{7} the plan\nONE\n.*one!\n>{7} the user\n/s);
    pi.onDialog = choose("Hand it to the agent");
    await pi.prompt("/plan merge", write("list.txt", LIST.replace("one", "ONE!")));
    expect(pi.read("list.txt")).toBe(LIST.replace("one", "one!"));
    await pi.prompt("/plan merge");
    expect([pi.read("list.txt"), gitIn(pi.cwd, "status", "--short")]).toEqual([LIST.replace("one", "ONE!"), ""]);
    expect(leftovers(pi)).toEqual([]);
  });

  it("or stay on the branch for a pull request, once all is committed", async () => {
    const pi = await built();
    expect(told(await pi.prompt("/plan merge keep"))).toContain("The branch lacks changes to list.txt");
    await commit(pi);
    await pi.prompt("/plan merge keep");
    expect([rootOf(pi), pi.read("list.txt"), leftovers(pi)]).toEqual([pi.cwd, LIST, ["plan/shout"]]);
  });

  it("where a deletion counts as work, and the user's uncommitted lines do not", async () => {
    const pi = await built([bash("rm .gitignore"), ...SHOUT], (pi) =>
      pi.workspace.write({ "list.txt": `${LIST}six\n` }),
    );
    expect(told(await pi.prompt("/plan merge keep"))).toContain("lacks changes to .gitignore");
    await commit(pi);
    gitIn(rootOf(pi), "switch", "-q", "--detach");
    expect(told(await pi.prompt("/plan merge keep"))).toContain("No branch is checked out");
    gitIn(rootOf(pi), "switch", "-q", "plan/shout");
    expect(told(await pi.prompt("/plan merge keep"))).toContain("The work is on the branch plan/shout");
  });

  it("but not with those of a branch that the user has left", async () => {
    const pi = await built(SHOUT, (pi) => {
      gitIn(pi.cwd, "switch", "-qc", "experiment");
      byUser(pi, LIST.replace("five", "5"));
    });
    await commit(pi);
    gitIn(pi.cwd, "switch", "-q", "main");
    const [, rebase] = /run git (rebase .*?) in /.exec(told(await pi.prompt("/plan merge")));
    expect(gitIn(rootOf(pi), "status", "--short")).toBe("");
    gitIn(rootOf(pi), ...rebase.split(" "), "--quiet");
    expect(told(await pi.prompt("/plan merge"))).toContain("with 1 commit on main.");
    expect(pi.read("list.txt")).toBe(LIST.replace("one", "ONE"));
  });
});

it("a check that fails on the combination stops the merge, and can go to the agent", async () => {
  const pi = await built();
  pi.workspace.write({ broken: "" });
  expect(told(await pi.prompt("/plan merge"))).toContain("Not merged: The plan is not done on the combination");
  expect(pi.read("list.txt")).toBe(LIST);
  await pi.prompt("/plan merge resolve", bash("mv broken mended"), tick(1));
  await pi.prompt("/plan merge");
  expect([pi.read("broken"), pi.read("mended"), pi.read("list.txt")]).toEqual([
    undefined,
    "",
    LIST.replace("one", "ONE"),
  ]);
});

it("what the user had not committed outlasts a clean-up in the work tree", async () => {
  const mine = { "list.txt": `${LIST}six\n`, "notes.txt": "mine" };
  const pi = await built([bash("git checkout -q . && git clean -qf"), ...SHOUT], (pi) => pi.workspace.write(mine));
  expect(told(await pi.prompt("/plan merge"))).toContain("changes to list.txt, notes.txt stay");
  expect([pi.read("list.txt"), pi.read("notes.txt")]).toEqual([`${LIST.replace("one", "ONE")}six\n`, "mine"]);
});

it("a link out of the project stays as it is, a nested repository's commits are kept, and new dependencies are named", async () => {
  const work = [write("yarn.lock"), bash("git -C data commit -q --allow-empty -m Inner"), ...SHOUT];
  const pi = await built(work, (pi) => {
    pi.workspace.write({ "../beside/a.txt": "" });
    symlinkSync("../beside", join(pi.cwd, "link"));
    gitIn(pi.cwd, "clone", "-q", "--config", "user.name=T", "--config", "user.email=t@example.com", ".", "data");
  });
  const said = told(await pi.prompt("/plan merge"));
  expect([said, readlinkSync(join(pi.cwd, "link"))]).toEqual([expect.stringContaining("install them"), "../beside"]);
  expect(readFileSync(join(/days in (\S+)/.exec(said)[1], "data/.git/logs/HEAD"), "utf8")).toContain("Inner");
});

it("ignored files, modes and full paths come home right, and nothing else that was written is lost", async () => {
  const work = [edit(".env", "KEY=1", "KEY=2"), bash("chmod +x list.txt; pwd > where; sh make.sh"), ...SHOUT];
  const pi = await built(work, (pi) => pi.workspace.write({ "make.sh": "mkdir data; echo rare > data/x" }));
  pi.workspace.write({ ".env": "KEY=1\nMODE=b\n" });
  const said = told(await pi.prompt("/plan merge"));
  expect([pi.read(".env"), pi.read("where")]).toEqual(["KEY=2\nMODE=b\n", `${pi.cwd}\n`]);
  expect(statSync(join(pi.cwd, "list.txt")).mode & 0o100).toBe(0o100);
  expect(readFileSync(join(/days in (\S+)/.exec(said)[1], "data/x"), "utf8")).toBe("rare\n");
});

it("refuses calls that would write into the user's folder, and leads an activated environment into the work tree", async () => {
  const pi = await ready();
  process.env.VIRTUAL_ENV = `${pi.cwd}/.venv`;
  const calls = [
    write(`${pi.cwd}/new/a.txt`),
    bash(`echo x >> ${pi.cwd}/list.txt`),
    bash(`cd ${pi.cwd} && rm list.txt`),
    bash(`git -C ${pi.cwd} commit --allow-empty -m x`),
  ];
  const { toolResults } = await pi.prompt(
    "/plan implement worktree",
    ...calls,
    bash(`cat ${pi.cwd}/.env; echo $VIRTUAL_ENV`),
  );
  expect(toolResults.map(({ isError }) => isError)).toEqual([true, true, true, true, false]);
  expect(toolResults[0].text).toContain(`Use ${rootOf(pi)}/new/a.txt instead`);
  expect(toolResults[4].text).toContain(`MODE=a\n${rootOf(pi)}/.venv`);
  expect(told(await pi.prompt("/plan merge"))).toContain("Steps are open");
  await pi.prompt("/plan merge discard");
  expect(rootOf(pi)).not.toBe(pi.cwd);
  pi.onDialog = choose("Discard the work");
  await pi.prompt("/plan merge discard");
  expect([leftovers(pi), process.env.VIRTUAL_ENV, pi.read("list.txt")]).toEqual([[], `${pi.cwd}/.venv`, LIST]);
});

it("starting Pi in the user's folder leads back to the plan, from any session", async () => {
  const pi = await ready();
  const source = pi.sessionFile;
  await pi.prompt("/plan implement worktree", "Later");
  const root = rootOf(pi);
  await pi.stop();
  expect(told(await pi.start(source))).toContain("“Shout” is unfinished, on plan/shout. /plan goes to it.");
  expect(told(await pi.prompt("/plan implement"))).toContain("being built on plan/shout");
  await pi.prompt("/plan");
  expect([rootOf(pi), footer(pi)]).toEqual([root, "plan implementing 0/1"]);
  await pi.stop();
  await pi.start();
  expect((await pi.prompt("/plan list")).dialogs[0].options[0]).toMatch(/0\/1 on plan\/shout +Shout/);
  await pi.prompt("/plan continue");
  expect(rootOf(pi)).toBe(root);
});

it("the way back leads to the session that last had the plan", async () => {
  const pi = await ready();
  const source = pi.sessionFile;
  await pi.prompt("/plan implement worktree", "Later");
  const [root, first] = [rootOf(pi), pi.sessionFile];
  await pi.newSession();
  await pi.prompt(`/plan open ${JSON.parse(readFileSync(`${root}.json`, "utf8")).planFile}`);
  await pi.prompt("/plan implement", "Later still");
  const second = pi.sessionFile;
  await pi.stop();
  await pi.start(source);
  await pi.prompt("/plan");
  expect([pi.sessionFile, second === first]).toEqual([second, false]);
});

it("a work tree that was removed by hand is tidied up, and its commits stay", async () => {
  const pi = await built([...SHOUT, bash("git commit -qam Shout")]);
  const root = rootOf(pi);
  await pi.stop();
  rmSync(root, { recursive: true });
  expect(told(await pi.start())).toMatch(/was removed.*\nThe branch plan\/shout stays/);
  expect(leftovers(pi)).toEqual(["plan/shout"]);
});

it.each([
  ["outside git", (pi) => rmSync(join(pi.cwd, ".git"), { recursive: true }), "not in a git repository"],
  ["with no commit", (pi) => gitIn(pi.cwd, "checkout", "-q", "--orphan", "new"), "no commit yet"],
  ["during a merge", (pi) => writeFileSync(join(pi.cwd, ".git/MERGE_HEAD"), ""), "A merge is in progress"],
  ["beside a branch named plan", (pi) => gitIn(pi.cwd, "branch", "plan"), "'refs/heads/plan' exists"],
  [
    "with a submodule",
    (pi) => {
      gitIn(pi.cwd, "clone", "-q", ".", "sub");
      gitIn(pi.cwd, "-c", "advice.addEmbeddedRepo=false", "add", "--no-warn-embedded-repo", "sub");
    },
    "submodules (sub)",
  ],
])("is refused %s, and the plan is kept", async (_name, prepare, cause) => {
  const pi = await ready();
  prepare(pi);
  expect(told(await pi.prompt("/plan implement worktree"))).toContain(cause);
  const folder = join(pi.workspace.agentDir, "worktrees");
  expect([footer(pi), existsSync(folder) ? readdirSync(folder) : []]).toEqual(["plan ready", []]);
});

it("works in a script, from a sub-folder of a linked work tree, with the name taken and the project trusted", async () => {
  const pi = await preparePi({ extensions: [PLAN_MODE], files: { "src/list.txt": LIST } });
  const linked = join(pi.workspace.env.HOME, "linked");
  gitIn(pi.cwd, "worktree", "add", "-q", "-b", "plan/shout", linked);
  pi.workspace.write({
    [`${linked}/src/.pi/settings.json`]: JSON.stringify({ shellCommandPrefix: "export LOUD=ONE" }),
    [`${pi.workspace.agentDir}/trust.json`]: JSON.stringify({ [linked]: true }),
  });
  chmodSync(join(linked, "src/list.txt"), 0o600);
  const plan = '# Shout\n\n## Steps\n1. Shout in `list.txt`. Check: `grep -q "${LOUD:?}" list.txt`';
  const run = (...prompts) => printIn(pi, join(linked, "src"), ...prompts);
  pi.script(propose(plan), SHOUT, "Done");
  expect(await run("/plan shout", "/plan implement worktree")).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("1 verified"),
  });
  expect((await run("/plan list")).stdout).toContain("1/1 on plan/shout-2");
  expect(await run("/plan merge")).toMatchObject({ code: 0, stderr: expect.stringContaining("Merged “Shout”") });
  expect([readFileSync(join(linked, "src/list.txt"), "utf8"), pi.read("src/list.txt")]).toEqual([
    LIST.replace("one", "ONE"),
    LIST,
  ]);
  expect(statSync(join(linked, "src/list.txt")).mode & 0o777).toBe(0o600);
});
