import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, test } from "vitest";
import { afterTest, until, Workspace } from "./index.ts";

test("a file that another process keeps removing reads as its text or as absent", async () => {
  const workspace = new Workspace({ git: false });
  const flicker = 'for (;;) { fs.writeFileSync("flag", ""); fs.rmSync("flag"); }';
  const child = spawn(process.execPath, ["-e", flicker], { cwd: workspace.cwd });
  const exited = once(child, "exit");
  afterTest(async () => {
    child.kill();
    await exited;
  });
  const seen = new Set();
  await until(() => {
    for (let look = 0; look < 5000; look++) seen.add(workspace.read("flag"));
    return seen.size > 1;
  });
  expect(seen).toEqual(new Set(["", undefined]));
});
