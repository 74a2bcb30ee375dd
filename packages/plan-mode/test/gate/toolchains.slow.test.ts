import { execFileSync } from "node:child_process";
import { relative } from "node:path";
import { expect, test } from "vitest";
import { call, needs, snapshot } from "../../../../test/support/index.ts";
import { env, installPackages } from "../../../sandbox/test/samples.ts";
import { bash } from "../fixtures.ts";
import { attempt, hasSandbox, startPlanning, startServer } from "./support.ts";
import { TOOLCHAINS } from "./toolchains.ts";

const all = process.env.TOOLCHAINS === "all";
/** An in-process Pi replaces the environment, and npm needs this user's own. */
const ownEnvironment = { ...process.env };

for (const { command, name = command, files, prints, needs: programs = [], packages, slow, ...row } of TOOLCHAINS) {
  if (slow && !all) continue;
  const title = `${name} passes with no dialog and changes nothing`;
  test.runIf(hasSandbox && needs(...programs))(title, { timeout: 300_000 }, async () => {
    const pi = await startPlanning({
      files: { ".gitignore": "node_modules\n", ...files },
      env: { ...env, ...row.env },
    });
    if (packages) execFileSync("npm", ["install", "--prefix", pi.cwd, ...packages], { env: ownEnvironment });
    else if (/node_modules|npm test/.test(command) && !slow) installPackages(pi.cwd);
    // The first prompt makes the session and the plan file, which lie in home.
    await pi.prompt("Look around");
    const { root } = pi.workspace;
    const disk = () => snapshot(root, ["tmp", relative(root, pi.sessionFile)]);
    const before = disk();
    const result = await attempt(pi, bash(command));
    expect(result, result.text).toMatchObject({ isError: false, dialogs: [], text: expect.stringMatching(prints) });
    expect(result.text).toMatch(/\[Ran (contained|in the trial)/);
    expect(disk()).toEqual(before);
  });
}

test.runIf(all && hasSandbox && needs("pnpm"))(
  "pnpm gives up at once on its registry, and the cause is named",
  async () => {
    const { url } = await startServer();
    const manifest = { scripts: { test: "node -r absent" }, dependencies: { absent: "1.0.0" } };
    const pi = await startPlanning({ files: { "package.json": manifest, ".npmrc": `registry=${url}\n` } });
    // Its retries take 70 seconds.
    const { text } = await attempt(pi, call("bash", { command: "pnpm test", timeout: 30 }));
    expect(text).not.toContain("timed out");
    expect(text).toContain("It seems to need the network");
  },
);
