import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { ensureScratch, removeScratch, scratchPath } from "../src/index.ts";
import { Host, SETUPS } from "./host.ts";

function fresh() {
  const path = scratchPath();
  onTestFinished(() => fs.rmSync(path, { recursive: true, force: true }));
  return path;
}

it("names a new folder in the temporary directory without creating it", () => {
  const path = scratchPath();
  expect([dirname(path), fs.existsSync(path)]).toEqual([fs.realpathSync(tmpdir()), false]);
  expect(scratchPath()).not.toBe(path);
});

it("creates it private, keeps its files, makes it private again, and removes it once or twice", () => {
  const path = fresh();
  ensureScratch(path);
  fs.writeFileSync(join(path, "note"), "");
  fs.chmodSync(path, 0o777);
  ensureScratch(path);
  expect([fs.statSync(path).mode & 0o777, fs.readdirSync(path)]).toEqual([0o700, ["note"]]);
  removeScratch(path);
  removeScratch(path);
  expect(fs.existsSync(path)).toBe(false);
});

describe.each([ensureScratch, removeScratch])("%o", (act) => {
  it("refuses any path of another form", () => {
    const host = new Host();
    const name = basename(scratchPath());
    fs.mkdirSync(join(host.cwd, name));
    const before = host.disk();
    const climbing = `${scratchPath()}/../${basename(host.root)}`;
    for (const path of [name, host.cwd, join(host.cwd, name), climbing, `${fresh()}/`, `${fresh()}\n`]) {
      expect(() => act(path), path).toThrow(/not a pi-plan-scratch folder/);
    }
    expect(host.disk()).toEqual(before);
  });

  it("refuses a symlink and a file", () => {
    const [link, file, host] = [fresh(), fresh(), new Host()];
    fs.symlinkSync(host.cwd, link);
    fs.writeFileSync(file, "");
    const before = host.disk();
    expect(() => act(link)).toThrow(/symbolic link/);
    expect(() => act(file)).toThrow(/not a directory/);
    expect(host.disk()).toEqual(before);
  });

  it.runIf(process.getuid?.() === 0)("refuses another user's folder", () => {
    const path = fresh();
    fs.mkdirSync(path);
    fs.chownSync(path, 65534, 65534);
    expect(() => act(path)).toThrow(/another user/);
  });
});

describe.runIf(process.platform === "linux").each([
  ["removeScratch", "index.ts"],
  ["removeTree", "files.ts"],
])("%s", (name, file) => {
  it("removes locked and very deep folders, and leaves what links point to", () => {
    // Locks mean nothing to root.
    const { uid } = SETUPS.at(-1);
    const host = new Host({ uid });
    if (uid) execFileSync("chown", ["-hR", `${uid}`, host.cwd, host.tmp]);
    fs.chmodSync(host.root, 0o755);
    fs.chmodSync(join(host.cwd, "README.md"), 0o400);
    const before = host.disk();
    const options = { env: host.env, cwd: host.cwd, uid, gid: uid };
    const mess = `mkdir "$0"; cd "$0"; ln -s "$1" link; ln "$1/README.md" hard; touch $'\\xff'
      for i in {1..25}; do mkdir ${"d".repeat(200)}; cd d*; done; mkdir -p a/b; chmod 0 a/b a "$0"`;
    execFileSync("bash", ["-ec", mess, host.scratch, host.cwd], options);
    const remove = `import(process.argv[1]).then((library) => library.${name}(process.argv[2]))`;
    execFileSync(host.node, ["-e", remove, join(host.driver, "../../src", file), host.scratch], options);
    expect(fs.existsSync(host.scratch)).toBe(false);
    expect(host.disk()).toEqual(before);
  });
});

it("removes all of a folder while another program removes part of it", async () => {
  const path = fresh();
  const layer = join(path, "layer");
  fs.mkdirSync(layer, { recursive: true });
  fs.writeFileSync(join(path, "file"), "");
  for (let n = 0; n < 5000; n++) fs.linkSync(join(path, "file"), join(layer, `${n}`));
  // It starts from the far end, so the two meet.
  const script = `const names = []; for (const folder = fs.opendirSync("."); (entry = folder.readSync()); ) names.push(entry.name);
    fs.writeSync(1, "listed"); for (const name of names.reverse()) fs.rmSync(name, { force: true });`;
  const other = spawn(process.execPath, ["-e", script], { cwd: layer });
  const ended = once(other, "exit");
  await once(other.stdout, "data");
  removeScratch(path);
  const isLeft = fs.existsSync(path);
  await ended;
  expect(isLeft).toBe(false);
});
