import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { snapshot } from "../../../test/support/index.ts";
import { storeOf } from "../src/internal.ts";
import { COPIES, Host, hasBubblewrap, SETUPS } from "./host.ts";

const files = {
  ".gitignore": "build/\n",
  "lib/a.js": "a\n",
  "lib/b.js": "b\n",
  "old/c.js": "c\n",
  "same.txt": "same\n",
};
const trial = (command) => ({ trial: "keep", command });

function start(setup, options) {
  const host = new Host(setup, { files, ...options });
  return { host, take: (steps, more) => host.take(steps, more) };
}

describe.runIf(hasBubblewrap).each([SETUPS[0], SETUPS.at(-1), ...COPIES])("the trial, with $name", (setup) => {
  it("lasts, tells what differs and what is stale, and gives a patch of its own changes only", async () => {
    const { host, take } = start(setup);
    host.write({ "build/kept.txt": "tracked\n" });
    host.git("add", "--force", "build/kept.txt");
    const isCopy = !!(setup.noOverlay || setup.runtime);
    const seen = await take({
      changed: trial(`set -e; sed -i s/41/42/ src/app.js; touch same.txt; mv old new; printf '\\0\\1' >$'a "b"\\n'
        rm -r lib; mkdir lib; echo a >lib/a.js; ln -s README.md link; echo x >build/out; echo more >>build/kept.txt
        mkdir .cache; echo '*' >.cache/.gitignore; git commit -qam Tried`),
      real: { command: "cat src/app.js; git log -1 --format=%s" },
      again: { ...trial("cat src/app.js build/out; git log -1 --format=%s"), restart: true },
      patch: { patch: true },
      untouched: { user: "git status --porcelain; git log --format=%s" },
      user: { user: "echo '// mine' >>src/app.js; echo mine >>same.txt; git commit -qam Mine" },
      stale: trial("true"),
      patchLater: { patch: true },
      emptied: { trial: "new", command: "cat src/app.js; ls build" },
    });
    const differing = ['a "b"\n', "build/kept.txt", "lib/b.js", "link", "new/c.js", "old/c.js", "src/app.js"];
    expect(seen.level).toBe(isCopy ? "read-only" : "overlay");
    expect(seen.changed, seen.changed.stderr).toMatchObject({ status: 0, trial: { stale: [], isBehind: false } });
    expect(seen.changed.trial.differing.toSorted()).toEqual(differing);
    expect(seen.real.stdout).toBe("export const answer = 41;\nStart\n");
    expect(seen.again).toMatchObject({ stdout: "export const answer = 42;\nx\nTried\n", trial: seen.changed.trial });
    expect(seen.untouched.stdout).toBe("A  build/kept.txt\nStart\n");
    expect(seen.stale.trial).toEqual({ ...seen.changed.trial, stale: ["same.txt", "src/app.js"], isBehind: true });
    expect(seen.patchLater).toBe(seen.patch);
    expect(seen.emptied).toMatchObject({
      stdout: "export const answer = 41;\n// mine\nkept.txt\n",
      trial: { differing: [], stale: [], isBehind: false },
    });

    const other = new Host({}, { files: { ...files, "build/kept.txt": "tracked\n" } });
    execFileSync("git", ["apply"], { cwd: other.cwd, input: seen.patch });
    const read = ['a "b"\n', "build/kept.txt", "lib/b.js", "link", "new/c.js", "old/c.js", "build/out"];
    expect(read.map((name) => other.read(name))).toEqual([
      ...["\0\x01", "tracked\nmore\n", undefined, "# Sample\n", "c\n", undefined, undefined],
    ]);
  });
});

describe.runIf(hasBubblewrap)("the trial", () => {
  it("keeps caches warm, takes commands in turn, and is left alone by a peek", async () => {
    const { host, take } = start({});
    const before = host.disk();
    const seen = await take({
      together: [
        // Held up until a later command has run, so that the second would overtake it if it could.
        trial(`until [ -e $TMPDIR/go ]; do sleep 0.02; done
          echo first >>log; mkdir ~/.cache; echo warm >~/.cache/x`),
        trial("echo second >>log"),
        { command: "touch $TMPDIR/go" },
      ],
      peek: { trial: "peek", command: "cat log ~/.cache/x; echo peeked >>log" },
      after: trial(`cat log; pwd`),
    });
    expect(seen.peek.stdout).toBe("first\nsecond\nwarm\n");
    expect(seen.after.stdout).toBe(`first\nsecond\n${host.cwd}\n`);
    expect(host.disk()).toEqual(before);
    expect(fs.readdirSync(storeOf(host.scratch))).toEqual(["trial-v1"]);
  });

  it("stops a command that writes past the limit, there and elsewhere, and can be emptied", async () => {
    const fill = "head -c 3000000 /dev/zero >big; sleep 600";
    const steps = {
      plain: { command: fill },
      filled: trial(fill),
      emptied: { trial: "new", command: "test ! -e big" },
    };
    const seen = await start({}).take(steps, { limits: { written: 2 ** 20 } });
    for (const name of ["plain", "filled"]) expect(seen[name]).toMatchObject({ status: "SIGKILL", stoppedAt: 2 ** 20 });
    expect([seen.emptied.status, seen.emptied.stoppedAt]).toEqual([0, undefined]);
  });

  it("as a copy, is refused above its limit", async () => {
    const { refused } = await start(COPIES[0]).take({ refused: trial("echo ran") }, { limits: { copied: 1000 } });
    expect(refused).toMatchObject({ status: 126, stdout: "", stderr: expect.stringMatching(/over the limit/) });
  });

  it.each([{ name: "an overlay" }, COPIES[0]])("has git data of its own in a worktree, with $name", async (setup) => {
    const { host, take } = start(setup);
    const tree = join(host.root, "tree");
    host.git("worktree", "add", "--quiet", "-b", "side", tree);
    const before = host.disk();
    const seen = await take(
      {
        first: trial("echo x >app.js && git commit -qam Side"),
        second: trial("git status -sb; git log -1 --format=%s; basename $PWD"),
      },
      { cwd: join(tree, "src") },
    );
    expect(seen.second).toMatchObject({ stdout: "## side\nSide\nsrc\n", trial: { differing: ["src/app.js"] } });
    expect(host.disk()).toEqual(before);
  });

  it("is a copy in a project that has a volume mounted in it", async () => {
    const { host, take } = start({}, { files: { "node_modules/.keep": "" } });
    const before = snapshot(host.cwd);
    const steps = { first: trial("echo x >>README.md"), second: trial("cat README.md") };
    const { second } = await take(steps, { mounts: `mount --bind ${host.bin} node_modules` });
    expect(second).toMatchObject({ stdout: "# Sample\nx\n", trial: { differing: ["README.md"] } });
    expect(snapshot(host.cwd)).toEqual(before);
  });
});
