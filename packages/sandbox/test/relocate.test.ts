import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { expect, it, vi } from "vitest";
import { afterTest, needs, snapshot, Workspace } from "../../../test/support/index.ts";
import { copyFiles } from "../src/clone.ts";
import { movedVariables, relocate } from "../src/relocate.ts";

it.each([
  ["cd /a.pp && cat '/a.pp/x' </a.pp/y", "cd /$&/c && cat '/$&/c/x' </$&/c/y"],
  ["PATH=/bin:/a.pp/bin cc -I/a.pp file:///a.pp", "PATH=/bin:/$&/c/bin cc -I/$&/c file:///$&/c"],
  ["#!/a.pp/.venv/bin/python", "#!/$&/c/.venv/bin/python"],
  ["/a.pple /a.pp-2 /a.ppé /axpp src/a.pp ~/a.pp $(pwd)/a.pp http://host/a.pp", undefined],
])("relocates whole paths only, in %s", (text, moved) => {
  expect(relocate(text, [{ from: "/a.pp", to: "/$&/c" }])).toBe(moved ?? text);
});

function start() {
  const workspace = new Workspace();
  const [from, to] = [workspace.cwd, join(workspace.root, "trees/one")];
  fs.mkdirSync(to, { recursive: true });
  workspace.write({
    "lib/.venv/bin/tool": `#!${from}/lib/.venv/bin/python\n`,
    "lib/.venv/data": from,
    "../beside": "",
  });
  return { workspace, from, to };
}

it("fills a folder with the named files, and no link in it leads back", async () => {
  const { workspace, from, to } = start();
  const links = {
    inside: ["../../src", "../../src"],
    absolute: [join(from, "src"), join(to, "src")],
    outAndIn: [`../../../${from.split("/").at(-1)}/src`, join(to, "src")],
    beside: ["../../../beside", join(workspace.root, "beside")],
    above: [workspace.root, join(to, "..")],
  };
  for (const [name, [target]] of Object.entries(links)) fs.symlinkSync(target, join(from, "lib/.venv", name));
  fs.chmodSync(join(from, "lib/.venv/bin/tool"), 0o750);
  const before = snapshot(from);
  await copyFiles({ from, to }, ["lib/.venv/", "missing"]);
  const inCopy = (name) => join(to, "lib/.venv", name);
  for (const [name, [, target]] of Object.entries(links)) expect(fs.readlinkSync(inCopy(name)), name).toBe(target);
  expect(["bin/tool", "data"].map((name) => fs.readFileSync(inCopy(name), "utf8"))).toEqual([
    `#!${to}/lib/.venv/bin/python\n`,
    from,
  ]);
  expect(fs.statSync(inCopy("bin/tool")).mode & 0o777).toBe(0o750);
  expect([fs.readdirSync(to), snapshot(from)]).toEqual([["lib"], before]);
});

it("copies nothing past the limit, or from outside the project", async () => {
  const { from, to } = start();
  await expect(copyFiles({ from, to }, ["lib"], { limit: 10 })).rejects.toThrow("over the limit");
  await expect(copyFiles({ from, to }, ["../beside"])).rejects.toThrow("outside the project");
  expect(fs.readdirSync(join(to, ".."), { recursive: true })).toEqual(["one"]);
});

it.runIf(needs("python3"))("gives variables under which Python imports the copy's code", () => {
  const { workspace, from, to } = start();
  workspace.write({ "src/answer.py": "print(41)", [join(to, "src/answer.py")]: "print(42)" });
  afterTest(() => void vi.unstubAllEnvs());
  vi.stubEnv("PYTHONPATH", join(from, "src"));
  const env = { ...process.env, ...movedVariables({ from, to }, join(workspace.root, "python")) };
  expect(execFileSync("python3", ["-Bc", "import answer"], { env, encoding: "utf8" })).toBe("42\n");
});
