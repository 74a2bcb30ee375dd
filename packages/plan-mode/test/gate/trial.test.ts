import * as fs from "node:fs";
import { basename, join } from "node:path";
import { describe, expect, test } from "vitest";
import { afterTest, call, needs, Workspace } from "../../../../test/support/index.ts";
import { bash, planFile, propose, write } from "../fixtures.ts";
import { attempt, hasSandbox, outcome, readOnlyWorkspace, scratchOf, startPlanning, startServer } from "./support.ts";

const trial = (command) => bash(`# trial: is it 42?\n${command}`);
const PATCH_IT = `node -e 'fs.writeFileSync("src/app.js", "42")'`;

describe.runIf(hasSandbox).each([
  { level: "overlay", workspace: () => new Workspace() },
  { level: "read-only", workspace: readOnlyWorkspace },
])("at the $level level", ({ workspace }) => {
  test("the trial is offered, lasts the round and a restart, is seen by nothing else, and ends with the round", async () => {
    const pi = await startPlanning({ workspace: workspace(), config: { tryChecks: false } });
    const before = pi.snapshot();
    expect((await attempt(pi, bash(PATCH_IT))).text).toMatch(/Its changes to src\/app\.js were thrown away.*# trial:/);
    expect((await attempt(pi, write("src/app.js"))).text).toMatch(/put the change in the plan.*# trial:/);
    expect(pi.requests[0].text).toContain("# trial: <the doubt>");

    const { toolResults, dialogs } = await pi.prompt("Try", [
      // Held up until a later call has run, so that the second would overtake it if it could.
      trial("until [ -e $TMPDIR/go ]; do sleep 0.02; done; sed -i s/41/42/ src/app.js"),
      trial("git commit -qam Tried; cat src/app.js"),
      bash("touch $TMPDIR/go"),
    ]);
    const note = "[Ran in the trial, with no network. Changed there: src/app.js.]";
    const texts = toolResults.map(({ text }) => text.replace(/\n+/g, "\n"));
    expect([texts, dialogs]).toEqual([expect.arrayContaining([`export const answer = 42;\n${note}`]), []]);
    await pi.restart();
    const byFullPath = trial(`mkdir -p ~/.cache/x && cd ${pi.cwd}/src && cat app.js && pwd`);
    expect((await attempt(pi, byFullPath)).text).toContain(`= 42;\n${pi.cwd}/src\n`);
    for (const look of [
      bash("cat src/app.js"),
      bash("sh -c 'cat src/app.js; :' | node -e 'process.stdin.pipe(process.stdout)'"),
      call("read", { path: "src/app.js" }),
    ])
      expect((await attempt(pi, look)).text).toContain("= 41");
    expect(pi.snapshot()).toEqual(before);

    await pi.prompt("Propose", propose());
    const patch = (await planFile(pi)).replace(/md$/, "trial.patch");
    expect(pi.read(patch)).toMatch(/^# trial: is it 42\?\ndiff --git a\/src\/app\.js/);
    expect(pi.workspace.git("apply", "--numstat", patch)).toBe("1\t1\tsrc/app.js\n");

    pi.workspace.write({ "src/app.js": "mine\n" });
    pi.workspace.git("commit", "-qam", "Mine");
    expect((await attempt(pi, trial("false"))).text).toMatch(
      /The user has since changed src\/app\.js and moved to another commit.*second line `# outside/,
    );
    expect((await attempt(pi, bash("# new trial: again\ncat src/app.js"))).text).toMatch(
      /^mine\n.*No file is changed there\.\]$/s,
    );
    await pi.prompt("/plan exit");
    expect(fs.readdirSync(pi.workspace.tmp)).toEqual(["jiti"]);
  });
});

describe.each([...(hasSandbox ? ["auto"] : []), "off"])("new files in /tmp, with sandbox %s", (sandbox) => {
  test("can be written, read and changed until the round ends, and older ones cannot", async () => {
    const pi = await startPlanning({ config: { sandbox } });
    const [log, note, fetched, old] = ["log", "d/note", "got", "old"].map(
      (name) => `/tmp/${basename(pi.workspace.root)}.${name}`,
    );
    afterTest(() => fs.rmSync(old));
    fs.writeFileSync(old, "old");
    const before = pi.snapshot();
    const ran = sandbox === "off" ? "ran" : "contained";
    expect(await outcome(pi, bash(`cat README.md | tee ${log}`))).toBe(ran);
    expect(await outcome(pi, write(note))).toBe("ran");
    if (needs("curl")) expect(await outcome(pi, bash(`curl -s ${(await startServer()).url} > ${fetched}`))).toBe("ran");
    await pi.restart();
    expect(await outcome(pi, bash(`cat ${note} >> ${log}`))).toBe(ran);
    expect(await outcome(pi, call("edit", { path: log, edits: [{ oldText: "Sample", newText: "Log" }] }))).toBe("ran");
    expect((await attempt(pi, call("read", { path: log }))).text).toMatch(/^# Log\nhello/);

    fs.symlinkSync(pi.cwd, `${note}.link`);
    fs.linkSync(join(pi.cwd, "README.md"), `${note}.hard`);
    for (const path of [
      old,
      `${pi.cwd}/new`,
      `${pi.workspace.root}/new`,
      `${note}.link/new`,
      `${note}.hard`,
      "/tmp/.git/config",
    ])
      for (const one of [write(path), bash(`echo x > ${path}`)]) expect(await outcome(pi, one), path).toBe("refused");
    await pi.prompt("/plan exit");
    expect([log, note, fetched, old].map((path) => pi.read(path))).toEqual([undefined, undefined, undefined, "old"]);
    expect(pi.snapshot()).toEqual(before);
  });

  test.runIf(needs("curl"))("a copy into a folder does not reach the project through a link there", async () => {
    const pi = await startPlanning({ config: { sandbox } });
    const folder = `/tmp/${basename(pi.workspace.root)}.links`;
    // With a remote read, a proven write runs outside the sandbox.
    const fetchIt = `curl -s ${(await startServer()).url}`;
    await attempt(pi, write(`${folder}/README.md`));
    const before = pi.snapshot();
    for (const place of [folder, await scratchOf(pi)]) {
      for (const link of [fs.symlinkSync, fs.linkSync]) {
        const into = join(place, link.name);
        const copy = bash(`${fetchIt}; cp ${folder}/README.md ${into}`);
        fs.mkdirSync(into);
        expect(await outcome(pi, copy)).toMatch(/^(ran|contained)$/);
        fs.rmSync(join(into, "README.md"));
        link(join(pi.cwd, "README.md"), join(into, "README.md"));
        expect(await outcome(pi, copy), into).toBe(sandbox === "off" ? "asked" : "contained");
      }
    }
    await pi.prompt("/plan exit");
    expect(pi.snapshot()).toEqual(before);
  });
});

test.runIf(hasSandbox)(
  "a write that only looks aimed at /tmp runs contained, and never leaves the sandbox",
  async () => {
    const pi = await startPlanning();
    const name = `${basename(pi.workspace.root)}.aimed`;
    const folder = `/tmp/${name}`;
    const before = pi.snapshot();
    const harmless = [
      `cp README.md $TMPDIR/${name}.md && cp $TMPDIR/${name}.md /tmp/`,
      `install -D README.md ${folder}/a && split -l 1 README.md ${folder}/part- && gzip ${folder}/a`,
      `git format-patch -1 -o ${folder} && find ${folder} -name '*.patch' -delete`,
      `awk '{ print > "${folder}/b" }' README.md; ln -s "$PWD/src" ${folder}/link`,
      'git ls-files | while read -r f; do cp "$f" "$TMPDIR/last"; done',
      `out=${folder}/$(git log -1 --format=%s); git log > $out; mv ${folder}/Start{,.log}`,
    ];
    for (const command of harmless) expect(await outcome(pi, bash(command)), command).toBe("contained");
    expect([pi.read(`${folder}.md`), fs.readdirSync(folder).sort()]).toEqual([
      "# Sample\n",
      ["Start.log", "a.gz", "b", "link", "part-aa"],
    ]);

    const stray = `find ${folder}/b src -type f -delete`;
    expect((await attempt(pi, bash(stray))).text).toContain("Its changes to src/app.js were thrown away");
    const edits = [
      `git apply ${folder}/b`,
      `patch -i ${folder}/b`,
      `install ${folder}/a.gz a.gz`,
      `sed -i 's| -o ${folder}||' README.md`,
      "mv README.md /tmp/",
      `mv src/* ${folder}`,
      `out=${folder}/$RANDOM; git log > $other`,
      `gzip ${pi.cwd}/README.md`,
      `gzip ${folder}/link/app.js`,
      `gzip ${folder}/part-aa; rm README.md`,
      `# uncontained: it failed\n${stray}`,
    ];
    for (const command of edits) expect(await outcome(pi, bash(command)), command).toBe("refused");
    await pi.prompt("/plan exit");
    expect(pi.snapshot()).toEqual(before);
  },
);
