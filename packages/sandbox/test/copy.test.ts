import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { needs, snapshot, writeFiles } from "../../../test/support/index.ts";
import { Copy } from "../src/copy.ts";
import { hasRealParent } from "../src/files.ts";
import { storeOf } from "../src/internal.ts";
import { COPIES, Host, hasBubblewrap } from "./host.ts";

describe.runIf(hasBubblewrap).each(COPIES)("a contained command, with $name", (setup) => {
  it("runs in a copy that behaves as the project, follows the user, and forgets its writes", async () => {
    const host = new Host(setup, { files: { ".gitignore": "out/\ntools/\n" } });
    const { cwd } = host;
    host.write({ "../library/a": "beside\n", "tools/bin/show": `#!/bin/sh\ncat ${cwd}/src/app.js\n` });
    writeFiles(host.home, { ".cache/tool/old": "cached\n" });
    fs.chmodSync(join(cwd, "tools/bin/show"), 0o755);
    fs.symlinkSync(join(cwd, "README.md"), join(cwd, "tools/absolute"));
    fs.symlinkSync(cwd, join(host.home, "alias"));
    host.env.PATH += `:${cwd}/tools/bin`;
    const before = host.disk();
    const first = await host.take({
      wrote: {
        command: `set -e; cd ${cwd}/src; pwd; echo 42 >app.js; cd ..; show; cat ../library/a ~/.cache/tool/old
          echo one >tools/absolute; echo two >>~/alias/README.md; cat README.md
          mkdir out ~/.cache/x; touch out/a ~/.cache/tool/new`,
      },
    });
    expect(first.wrote).toMatchObject({
      stderr: "",
      stdout: `${cwd}/src\n42\nbeside\ncached\none\ntwo\n`,
      discarded: ["README.md", "src/app.js"],
    });
    expect(host.disk()).toEqual(before);
    const { next } = await host.take({
      user: { user: "echo mine >mine; rm README.md" },
      next: { command: "ls; cat mine; show" },
    });
    expect(next).toMatchObject({ stdout: expect.stringMatching(/^mine\n(?!.*out).*mine\nexport/s), discarded: [] });
  });

  it("has room for a here-document of a bash that ignores TMPDIR, as macOS's does", async () => {
    // Too long for a pipe, so bash needs a file, and tries /tmp, /var/tmp and the working directory.
    const command = `unset TMPDIR; BASH_COMPAT=32 bash -c 'wc -c <<END\n${"x".repeat(69_999)}\nEND'`;
    expect((await new Host(setup).take({ counted: { command } })).counted).toMatchObject({ stdout: "70000\n" });
  });
});

describe.runIf(hasBubblewrap)("where no copy can be made", () => {
  const steps = { refused: { command: "echo ran" }, again: { command: "cat README.md; touch new" } };

  it("one command is refused with the cause, and later ones find the project read-only", async () => {
    const host = new Host(COPIES[0]);
    const { refused, again } = await host.take(steps, { limits: { copied: 1000 } });
    expect(refused).toMatchObject({ status: 126, stdout: "", stderr: expect.stringMatching(/over the limit.*again/) });
    expect(again).toMatchObject({ stdout: "# Sample\n", whyNoCopy: expect.stringContaining("over the limit") });
    expect([fs.readdirSync(storeOf(host.scratch)), host.read("new")]).toEqual([[], undefined]);
  });

  it("a full disk is named, and nothing is left on it", async () => {
    const host = new Host(COPIES[0]);
    host.write({ big: "x".repeat(2 ** 21) });
    const mounts = `mount -t tmpfs -o size=1m small ${host.tmp}; mount -t tmpfs small /var/tmp`;
    const { refused, left } = await host.take({ ...steps, left: { user: "find $TMPDIR -name '*.md'" } }, { mounts });
    expect([refused.stderr, left.stdout]).toEqual([expect.stringContaining("the disk is too full"), ""]);
  });
});

function copyOf(host) {
  const copy = new Copy(host.cwd, join(host.tmp, "copy"), 2 ** 30);
  return { copy, root: copy.pathOf(host.cwd) };
}

it.runIf(needs("pwsh"))("leads a PowerShell command into the copy, whatever the folders are called", async () => {
  const host = new Host();
  const copy = new Copy(host.cwd, join(host.tmp, "it's a [copy]"), 2 ** 30);
  await copy.open(true);
  const text = copy.enter("Set-Content -LiteralPath app.js 42; $PWD.Path", join(host.cwd, "src"), {
    isPowerShell: true,
  });
  const printed = execFileSync("pwsh", ["-NoProfile", "-Command", text], { env: host.env, encoding: "utf8" });
  expect([copy.show(printed), await copy.written()]).toEqual([`${host.cwd}/src\n`, ["src/app.js"]]);
});

it("copies again only what differs, also after a restart", async () => {
  const host = new Host();
  const { copy, root } = copyOf(host);
  const born = () => ["README.md", "src/app.js"].map((name) => fs.statSync(join(root, name)).ctimeMs);
  // Files that are only a moment old are copied twice.
  await new Promise((resolve) => setTimeout(resolve, 50));
  await copy.open(true);
  const [readme, app] = born();
  host.write({ "src/app.js": "export const answer = 42;\n" });
  await new Promise((resolve) => setTimeout(resolve, 50));
  await copyOf(host).copy.open(true);
  expect(born()[0]).toBe(readme);
  expect(born()[1]).toBeGreaterThan(app);
});

it("sees entries come and go in a folder that had long been still", async () => {
  const host = new Host();
  const { copy, root } = copyOf(host);
  await copy.open(true);
  await new Promise((resolve) => setTimeout(resolve, 1100));
  await copy.open(true);
  fs.renameSync(join(host.cwd, "src/app.js"), join(host.cwd, "src/mine.js"));
  fs.writeFileSync(join(root, "src/theirs.js"), "");
  await copy.open(true);
  expect(fs.readdirSync(join(root, "src"))).toEqual(["mine.js"]);
});

it("equals the project and leaves it alone, whatever the user and a command did", async () => {
  const host = new Host();
  const { copy, root } = copyOf(host);
  const CHANGES = {
    remove: () => {},
    file: (path, text) => fs.writeFileSync(path, text),
    folder: (path) => fs.mkdirSync(path),
    link: (path) => fs.symlinkSync(join(host.cwd, "src"), path, "junction"),
  };
  const name = fc.constantFrom("a", "a/b", "a/b/c", "src", "src/app.js");
  const changes = (...kinds) => fc.array(fc.tuple(fc.constantFrom(...kinds), name, fc.nat(9)), { maxLength: 4 });
  const apply = (folder, steps) => {
    for (const [kind, name, n] of steps) {
      if (!hasRealParent(join(folder, name))) continue;
      fs.rmSync(join(folder, name), { recursive: true, force: true });
      CHANGES[kind](join(folder, name), `${n}`);
    }
  };
  const round = async (byUser, byCommand) => {
    apply(root, byCommand);
    apply(host.cwd, byUser);
    const project = snapshot(host.cwd, [".git"]);
    await copy.open(true);
    expect([snapshot(host.cwd, [".git"]), snapshot(root, [".git"])]).toEqual([project, project]);
  };
  await copy.open(true);
  const property = fc.asyncProperty(changes("remove", "file", "folder"), changes(...Object.keys(CHANGES)), round);
  await fc.assert(property, { seed: 1, numRuns: 100 });
});
