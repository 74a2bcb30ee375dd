import * as fs from "node:fs";
import { basename, join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { writeFiles } from "../../../test/support/index.ts";
import { ensureScratch, removeScratch } from "../src/index.ts";
import { listOf, removeAbandoned, storeOf, TemporaryFiles } from "../src/internal.ts";
import { Host, hasBubblewrap, SETUPS } from "./host.ts";

/** Names in /tmp that only this test uses. */
function namesInTmp(host, ...endings) {
  const paths = endings.map((ending) => `/tmp/${basename(host.root)}${ending}`);
  onTestFinished(() => {
    for (const path of paths) fs.rmSync(path, { recursive: true, force: true });
  });
  return paths;
}

function removeScratchOf(host) {
  vi.stubEnv("TMPDIR", host.tmp);
  onTestFinished(() => void vi.unstubAllEnvs());
  removeScratch(host.scratch);
}

describe.runIf(hasBubblewrap).each([SETUPS[0], SETUPS.at(-1)])("a command's writes, with $name", (setup) => {
  it("go to disk, and those to project files are named", async () => {
    const files = { ".gitignore": "node_modules\n", "node_modules/a/b": "", "lib/a": "", same: "same\n" };
    const host = new Host(setup, { files });
    const before = host.disk();
    const steps = {
      quiet: { command: "touch same node_modules/a/{1..400} ~/x; git status >/dev/null; stat -fc %b . $TMPDIR" },
      loud: { command: "echo 42 >src/app.js; rm -r lib README.md; mkdir lib; touch new" },
    };
    const { quiet, loud } = await host.run(undefined, { steps });
    expect(quiet.discarded).toEqual([]);
    expect(new Set(quiet.stdout.trim().split("\n")).size).toBe(1);
    expect(loud.discarded.toSorted()).toEqual(["README.md", "lib/a", "new", "src/app.js"]);
    expect(host.disk()).toEqual(before);
    expect(fs.readdirSync(storeOf(host.scratch))).toEqual([]);
  });

  it("last if they are new in /tmp, and leave what was there as it was", async () => {
    const host = new Host(setup);
    const uid = setup.uid ?? process.getuid();
    const [log, old, link, taken] = namesInTmp(host, ".log", ".old", ".l", ".t");
    // One ends in a version number, and the other is named after its owner, as tmux's is.
    const [folder, place] = namesInTmp(host, `-1.${uid}`, `.mux-${uid}`);
    const before = host.disk();
    const steps = {
      old: { user: `echo old >${old}` },
      made: {
        command: `echo one >${log}; mkdir -p ${folder}/{a,b} ${place}; touch ${folder}/{a,b}/{1,2} ${taken}; chmod 500 ${folder}/b
          echo x >${old}; ln -s $PWD/README.md ${link}; touch ${host.root}/beside`,
      },
      replaced: { user: `cat ${log}; echo theirs >${taken}.new; mv ${taken}.new ${taken}` },
      changed: {
        command: `echo two >>${log}; cd ${folder}; chmod u+w b; rm -r a b/1; mkdir a; touch a/3
          echo x >${taken}; find /tmp/${basename(host.root)} -name none`,
      },
    };
    const { made, replaced, changed } = await host.run(undefined, { steps });
    expect(made.discarded.toSorted()).toEqual([host.root, link, old]);
    expect([replaced.stdout, changed.stderr, changed.discarded]).toEqual(["one\n", "", [taken]]);
    expect([log, old, link, place].map((path) => host.read(path))).toEqual([
      "one\ntwo\n",
      "old\n",
      undefined,
      undefined,
    ]);
    expect(fs.readdirSync(folder, { recursive: true }).sort()).toEqual(["a", "a/3", "b", "b/2"]);
    expect(fs.statSync(`${folder}/b`).mode & 0o777).toBe(0o700);
    expect(host.disk()).toEqual(before);
    if (setup.uid) return;
    removeScratchOf(host);
    expect([log, folder, old, taken].map(fs.existsSync)).toEqual([false, false, true, true]);
    expect(fs.readdirSync(host.tmp)).toEqual(["jiti"]);
  });
});

it.runIf(hasBubblewrap)("new files last in a /tmp that has a mount in it, as under WSL", async () => {
  const host = new Host();
  const [log, gone, folder] = namesInTmp(host, ".log", ".gone", ".d");
  const steps = {
    made: { command: `echo one >${log}; mkdir -p ${folder}/a; touch ${gone} ${folder}/{a/1,b}` },
    changed: { command: `echo two >>${log}; rm ${gone}; cd ${folder}; rm -r a; mkdir a; touch a/2` },
    read: { command: `cat ${log}` },
  };
  const { made, changed, read } = await host.run(undefined, { steps, mounts: `mount --bind ${host.bin} ${host.bin}` });
  expect([made.discarded, changed.stderr, read.stdout]).toEqual([[], "", "one\ntwo\n"]);
  expect([host.read(log), host.read(gone)]).toEqual(["one\ntwo\n", undefined]);
  expect(fs.readdirSync(folder, { recursive: true }).sort()).toEqual(["a", "a/2", "b"]);
});

it("a link that another command leaves in /tmp meanwhile does not lead a kept write into the project", async () => {
  const host = new Host();
  const [folder] = namesInTmp(host, ".d");
  const upper = join(host.tmp, "upper");
  writeFiles(folder, { "src/old.js": "" });
  writeFiles(join(upper, basename(folder)), { "src/app.js": "kept" });
  const files = new TemporaryFiles(join(host.tmp, "store"), host.cwd);
  files.record([fs.realpathSync(folder)]);
  const before = host.disk();
  fs.rmSync(join(folder, "src"), { recursive: true });
  fs.symlinkSync(join(host.cwd, "src"), join(folder, "src"));
  files.keep(upper, fs.realpathSync("/tmp"), [join(folder, "src/app.js")]);
  expect([host.read(join(folder, "src/app.js")), host.disk()]).toEqual(["kept", before]);
});

it.runIf(hasBubblewrap)("a command's changes are named even if it removed the working directory", async () => {
  const host = new Host();
  const steps = { removed: { command: "cd ..; rm -r src" } };
  const { removed } = await host.run(undefined, { steps, cwd: `${host.cwd}/src` });
  expect([removed.discarded, removed.problem]).toEqual([["src/app.js"], undefined]);
});

it.runIf(hasBubblewrap)("pnpm is told the store that it installed from", async () => {
  const host = new Host({}, { files: { "node_modules/.modules.yaml": '{\n  "storeDir": "/a b/store/v11",\n}' } });
  expect((await host.run("echo $pnpm_config_store_dir", { cwd: `${host.cwd}/src` })).stdout).toBe("/a b/store\n");
});

it("removes a round after two weeks unused, and a dead process's layers at once", async () => {
  const host = new Host();
  const store = `${host.scratch}-store`;
  writeFiles(store, { "trial-v1/a": "", "run-2147483646-a/b": "", [`run-${process.pid}-a/b`]: "" });
  writeFiles(host.tmp, { "pi-plan-scratch-notes/a": "" });
  vi.stubEnv("TMPDIR", host.tmp);
  onTestFinished(() => void vi.unstubAllEnvs());
  ensureScratch(host.scratch);
  const after = (days) => removeAbandoned(Date.now() + days * 86_400_000, [host.tmp]);
  await after(13);
  expect(fs.readdirSync(store).sort()).toEqual([`run-${process.pid}-a`, "trial-v1"]);
  await after(15);
  expect(fs.readdirSync(host.tmp).sort()).toEqual(["jiti", "pi-plan-scratch-notes"]);
});

it.each([
  [["a.js", "app/[id]/é.ts"], false, "a.js, app/[id]/é.ts"],
  [[..."abcdefg"], false, "a, b, c, d, e and 2 more"],
  [["a"], true, "a and many more"],
  [["a, b\n\x1b[2J\u202e"], false, '"a, b\\n\\u001b[2J\uFFFD"'],
])("lists %j", (names, more, text) => {
  expect(listOf(names, more)).toBe(text);
});
