import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { call, choose, spawnPi } from "../../../../../test/support/index.ts";
import { bash, footer, PLAN_MODE, propose, QUIET, told, write } from "../../fixtures.ts";
import { edit, states } from "../support.ts";
import { ready, shIn, THREE, tick } from "./support.ts";

it("keeps what the user wrote while the model was thinking, out of the undo and out of the commit", async () => {
  const { pi, sh, ask, after, status } = await ready();
  const readme = pi.read("README.md");
  const thinking = after("echo mine >> README.md; echo mine > notes.txt", [bash("echo step >> README.md"), tick(1)]);
  await pi.prompt("/plan implement", write("a.txt"), thinking, "Stopped");
  expect(await ask("/plan undo 1")).toMatch(/^Undid step 1.*\nFiles affected: README.md, a.txt$/);
  expect([pi.read("README.md"), status()]).toEqual([`${readme}mine\n`, " M README.md\n?? notes.txt\n"]);

  await pi.prompt("/plan continue", [write("a.txt", "again\n"), tick(1)], "Stopped");
  const copies = /took away is in (.*)\.$/.exec(await ask("/plan redo"))?.[1];
  expect(pi.read(`${copies}/a.txt`)).toBe("hello\n");
  await ask("/plan commit");
  expect([sh("git show --format= --name-only"), status()]).toEqual(["a.txt\n", " M README.md\n?? notes.txt\n"]);
});

it.each(["git pull -q --ff-only", "git switch -q other"])("leaves a colleague's work alone after: %s", async (move) => {
  const { pi, sh, ask, status } = await ready();
  sh(
    "git switch -qc other; echo theirs >> README.md; git commit -qam Theirs; git switch -q main; git branch -qu other",
  );
  await pi.prompt("/plan implement", bash(move), [write("a.txt"), tick(1)], "Stopped");
  await ask("/plan undo");
  expect(await ask("/plan commit")).toMatch(/^Nothing to commit/);
  expect([pi.read("README.md"), status()]).toEqual([expect.stringContaining("theirs"), ""]);
});

it("gives back ignored, outside and large files, permissions and the index, and names the outside file", async () => {
  const files = { ".gitignore": ".env*\n", "far/f": "far\n", large: Buffer.alloc(11 << 20), old: "old\n" };
  const { pi, sh, ask } = await ready({ files });
  sh("echo 1 > .env; echo 2 > .env.test; mkdir -m 700 keys ../lib; echo conf > ../lib/conf.js; echo key > keys/id");
  sh("chmod 600 keys/id; git sparse-checkout set src");
  const state = () =>
    sh("cksum .env* ../lib/* large keys/*; ls -ld keys keys/id README.md | cut -c1-10; git status -s; git ls-files -s");
  const before = state();
  const commands = ["mv .env local.env", "rm -r keys; chmod 600 README.md", "git mv old new", "echo more >> large"];
  const work = [...commands, "git sparse-checkout add far"].map(bash);
  const writes = [write(".env.test"), write("../lib/conf.js")];
  const turn = await pi.prompt("/plan implement", ...work, writes, [tick(1), tick(2), tick(3)], "Done");
  expect([told(turn), turn.toolResults.filter(({ isError }) => isError)]).toEqual([
    expect.stringMatching(/outside the project.*\.\.\/lib\/conf\.js/),
    [],
  ]);
  expect((await pi.prompt("/plan changes all")).dialogs[0].title).toMatch(/whole change.*\.\.\/lib\/conf\.js/s);
  await ask("/plan undo all");
  expect([state(), pi.read("far/f")]).toEqual([before, "far\n"]);
});

it("gives a step what it had written when Pi was killed", async () => {
  const pi = await spawnPi({ extensions: [PLAN_MODE], agentFiles: { "pi-plan-mode.json": QUIET } });
  await pi.prompt("/plan add them", propose(THREE));
  pi.script([write("a.txt"), bash("touch built; while test -e built -a ! -e ../killed; do sleep 0.1; done")]);
  await pi.send("/plan implement");
  await pi.until(() => pi.read("built") !== undefined && pi.read("a.txt") !== undefined);
  await pi.kill();
  shIn(pi, "touch ../killed; sleep 0.3; touch notes.txt");
  await pi.restart();
  await pi.prompt("/plan continue", tick(1), "Stopped");
  pi.onDialog = choose("Undo step 1");
  await pi.prompt("/plan undo");
  expect(shIn(pi, "git status --porcelain")).toBe("?? notes.txt\n");
});

it("undoes steps that were ticked with no work between them as one", async () => {
  const { pi, ask, status } = await ready();
  await pi.prompt(
    "/plan implement",
    [write("a.txt"), write("b.txt"), write("c.txt")],
    tick(1),
    tick(2),
    tick(3),
    "Done",
  );
  expect((await pi.prompt("/plan changes 2")).dialogs[0].title).toContain("Steps 1-3");
  expect(await ask("/plan undo 2")).toMatch(/^Undid steps 1-3/);
  expect([status(), await states(pi)]).toEqual(["", ["open", "open", "open"]]);
});

it("keeps the pace, a reworded step's code and a dropped step's through an amendment", async () => {
  const { pi, ask, status } = await ready();
  pi.onDialog = choose("step by step");
  await pi.prompt("/plan review", [write("a.txt"), tick(1)]);
  await pi.prompt("/plan continue", [write("b.txt"), tick(2)]);
  await pi.prompt("/plan change it", propose(THREE.replace("1. Create", "1. Make").replace(/2\. .*\n3/, "2")));
  await pi.prompt("/plan implement", [tick(1), write("c.txt")]);
  expect(pi.read("c.txt")).toBeUndefined();
  expect([await ask("/plan undo 1"), status()]).toEqual([expect.stringMatching(/^Undid step 1/), "?? b.txt\n"]);
  expect([await ask("/plan undo"), status()]).toEqual([expect.stringMatching(/^Undid a dropped step/), ""]);
});

it("is not stopped by what a check left behind", async () => {
  const plan = "# Add a part\n\n## Steps\n1. Create the new `a.txt`. Check: `sh check.sh`\n2. Create the new `b.txt`";
  const { pi, ask } = await ready({ files: { "check.sh": "echo run >> check.log; test -f a.txt" } }, plan);
  const first = [write("a.txt"), bash("sh check.sh")];
  await pi.prompt("/plan implement", ...first, tick(1), [write("b.txt"), tick(2)], "Done");
  expect(await ask("/plan undo 1")).toMatch(/^Undid step 1/);
  expect([pi.read("a.txt"), pi.read("b.txt")]).toEqual([undefined, "hello\n"]);
});

it("files what the user asks for at a pause under no step", async () => {
  const { pi, ask, status } = await ready();
  await pi.prompt("/plan implement 1", [write("a.txt"), tick(1)]);
  await pi.prompt("Write a haiku", write("haiku.txt"), "Written");
  await pi.prompt("/plan continue 2", [write("b.txt"), tick(2)]);
  expect((await pi.prompt("/plan changes")).dialogs[0].title).toMatch(/Other work that you asked for\s+haiku\.txt/);
  await ask("/plan undo 2");
  expect([await ask("/plan commit"), status()]).toEqual([expect.stringContaining("other work"), "?? haiku.txt\n"]);
});

it("says that the work is on another branch before it continues, undoes or commits", async () => {
  const { pi, sh, ask } = await ready();
  sh("git switch -qc work");
  await pi.prompt("/plan implement 1-2", [write("a.txt"), tick(1)], [write("b.txt"), tick(2)]);
  await ask("/plan commit");
  sh("git switch -q main");
  await pi.restart();
  const warning = /built on work, but main is checked out. The work of steps 1-2 is no longer in the files/;
  expect(await ask("/plan commit")).toMatch(new RegExp(`^Nothing to commit.*${warning.source}`, "s"));
  expect((await pi.prompt("/plan undo 2")).dialogs[0].title).toMatch(warning);
  const turn = await pi.prompt("/plan continue");
  expect([told(turn), turn.requests]).toEqual([expect.stringMatching(warning), []]);
  expect(await ask("/plan undo 1-2")).toMatch(/^Reopened steps 1-2/);
  expect(footer(pi)).toBe("plan implementing 0/3");
});

it("marks a file that changed during a long command, and leaves it out when the user says so", async () => {
  const { pi, status } = await ready();
  await pi.prompt(
    "/plan implement",
    [bash("touch a.txt; sleep 1.1; node -e 'fs.writeFileSync(`no`+`tes`, ``)'"), tick(1)],
    "Stopped",
  );
  pi.onDialog = choose("Leave out marked files…", "Undo step 1");
  const { dialogs } = await pi.prompt("/plan undo");
  expect(dialogs[0].title).toMatch(/delete {2}notes {2}! may be yours.*\ndelete {2}a\.txt\n/);
  expect(status()).toBe("?? notes\n");
});

it("shows a byte that Pi's edit has replaced, and takes no checkpoint for a command that reads", async () => {
  const { pi } = await ready({ files: { menu: Buffer.from("caf\xe9\ntea\n", "latin1") } });
  const store = join(pi.workspace.agentDir, "checkpoints");
  const isRecorded = () => existsSync(store) && shIn(pi, `find '${store}' -name running.json`) !== "";
  const seen: boolean[] = [];
  pi.session.subscribe(({ type }) => type === "tool_execution_update" && seen.push(isRecorded()));
  await pi.prompt(
    "/plan implement",
    bash("cat menu"),
    call("read", { path: "menu" }),
    edit("menu", "tea", "milk"),
    tick(1),
    "Stopped",
  );
  expect(new Set(seen)).toEqual(new Set([false]));
  pi.onDialog = choose("Show");
  await pi.prompt("/plan export page.html");
  expect(pi.read("page.html")).toMatch(/-caf\\xE9.*\+caf\uFFFD/s);
});
