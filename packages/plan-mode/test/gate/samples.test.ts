import { relative } from "node:path";
import { expect, test } from "vitest";
import { needs, snapshot } from "../../../../test/support/index.ts";
import { env, installPackages, SAMPLES } from "../../../sandbox/test/samples.ts";
import { bash } from "../fixtures.ts";
import { attempt, CONTAINED, hasSandbox, startPlanning } from "./support.ts";

for (const { command, files, prints, needs: programs = [] } of SAMPLES) {
  test.runIf(hasSandbox && needs(...programs))(`${command} passes with no dialog and changes nothing`, async () => {
    const pi = await startPlanning({ files, env });
    installPackages(pi.cwd);
    // The first prompt makes the session and the plan file, which lie in home.
    await pi.prompt("Look around");
    const { root } = pi.workspace;
    const disk = () => snapshot(root, ["tmp", relative(root, pi.sessionFile)]);
    const before = disk();
    const result = await attempt(pi, bash(command));
    expect(result, result.text).toMatchObject({ isError: false, dialogs: [], text: expect.stringMatching(prints) });
    expect(result.text).toContain(CONTAINED);
    expect(disk()).toEqual(before);
  });
}
