import { describe, expect, test } from "vitest";
import { spawnPi, Workspace } from "../../../../test/support/index.ts";
import { hasExfat, moveToExfat } from "../../../sandbox/test/exfat.ts";
import { bash, PLAN_MODE, write } from "../fixtures.ts";
import { attempt, hasSandbox, outcome, readOnlyWorkspace } from "../gate/support.ts";

describe.runIf(hasExfat && hasSandbox).each([
  { name: "the best level", workspace: () => new Workspace() },
  { name: "a copy", workspace: readOnlyWorkspace },
])("on a disk that ignores case, with $name", ({ workspace: make }) => {
  test("no spelling changes a file, and contained commands see each of the user's changes", async () => {
    const workspace = make();
    const sh = await moveToExfat(workspace);
    const pi = await spawnPi({ workspace, extensions: [PLAN_MODE] });
    await pi.prompt("/plan start");
    for (const one of [write("readme.MD"), bash("echo x > SRC/app.js"), bash("mv src/app.js src/App.js")])
      expect(await outcome(pi, one)).toBe("refused");
    const contained = async (command) => (await attempt(pi, bash(`eval '${command}'`))).text;
    expect(await contained("echo x > README.md")).toContain("README.md were thrown away");
    expect(sh("git status --short; cat readme.md")).toBe("# Sample\n");

    sh("mv src/app.js src/App.js");
    expect(await contained("ls src")).toMatch(/^App\.js\n+\[Ran contained/);
    // Of edits this close together, some leave the file the same size and time.
    for (const answer of [41, 42, 43, 44]) {
      sh(`echo ${answer} > answer`);
      expect(await contained("cat answer")).toMatch(new RegExp(`^${answer}`));
    }
    await pi.stop();
  });
});
