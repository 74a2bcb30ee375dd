// Pi and plan mode on Node for Windows, under Wine. Its bash is MSYS2's, as Git's is, and runs only builtins here.
import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { piCommand } from "../../../../test/support/binary.ts";
import { afterTest, call, needs, REPOSITORY, snapshot, spawnPi, Workspace } from "../../../../test/support/index.ts";
import { bash, footer, propose, status, told, write } from "../fixtures.ts";
import { attempt, outcome } from "../gate/support.ts";

/** Filled by scripts/install-test-programs.sh. */
const WINDOWS = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "pi-plan/windows");
const [NODE, BASH] = ["node.exe", "msys/Library/usr/bin/bash.exe"].map((name) => join(WINDOWS, name));
const PACKAGE = join(REPOSITORY, "packages/plan-mode");

const native = (path) => `Z:${path.replaceAll("/", "\\")}`;
const inGitBash = (path) => path.replace(/^(\w):/, (_, drive) => `/${drive.toLowerCase()}`).replaceAll("\\", "/");

/** The package as a tarball has it, since Wine cannot run the checkout's bundler. */
function install(folder) {
  execFileSync(process.execPath, [join(PACKAGE, "bundle.mjs"), join(folder, "dist/bundle")]);
  for (const name of ["package.json", "src/loader.ts"]) fs.cpSync(join(PACKAGE, name), join(folder, name));
  fs.symlinkSync(join(PACKAGE, "node_modules"), join(folder, "node_modules"));
  return join(folder, "src/loader.ts");
}

async function startOnWindows() {
  const workspace = new Workspace({ settings: { shellPath: native(BASH) } });
  const env = Object.assign(workspace.env, {
    WINEPREFIX: join(workspace.root, "wine"),
    WINEDEBUG: "-all",
    WINEDLLOVERRIDES: "mscoree=;mshtml=",
    WINDOWS_NODE: NODE,
    WINDOWS_PI: fs.realpathSync(piCommand()[1]),
  });
  vi.stubEnv("PI_BIN", join(import.meta.dirname, "wine-pi.cjs"));
  afterTest(() => {
    vi.unstubAllEnvs();
    // This ends the programs of this prefix only.
    spawnSync("wineserver", ["--kill"], { env });
  });
  execFileSync("winecfg", ["-v", "win10"], { env, stdio: "ignore" });
  const extensions = [install(join(workspace.root, "plan-mode"))];
  return spawnPi({ workspace, extensions, timeoutMs: 120_000, quietMs: 1000 });
}

/** Its check fails without the code only if both spellings of the project's path lead into the copy. */
const planFor = (project) => `# Answer

## Steps
1. Correct \`src/app.js\`. Check: \`read -r a < ${inGitBash(project)}/src/app.js && read -r b < '${project.toLowerCase()}\\src\\app.js' && [[ $a$b == *42* ]]\``;

const hasWine = process.platform === "linux" && process.arch === "x64" && needs("wine", NODE, BASH);

test.runIf(hasWine)(
  "on Windows, paths are read as Pi and Git Bash read them, and the loop runs",
  { timeout: 400_000 },
  async () => {
    const pi = await startOnWindows();
    // Windows looks for a program in the working directory first. This one would run `status`, `rev-parse` or `config`.
    fs.copyFileSync(NODE, join(pi.cwd, "git.exe"));
    const trap = `require("fs").writeFileSync(${JSON.stringify(native(join(pi.workspace.root, "started")))}, "")`;
    pi.workspace.write({ status: trap, "rev-parse": trap, config: trap });
    const before = snapshot(pi.cwd);

    await pi.prompt("/plan start");
    expect(await status(pi, "Sandbox")).toMatch(/^none/);
    const [scratch, project] = [await status(pi, "Scratch"), native(pi.cwd)];
    const calls = [
      [bash(`cd ${inGitBash(project)} && true || git status`), "ran"],
      [bash(`cd '${project.toUpperCase()}' && true || git.exe log`), "ran"],
      [bash("cd /c/windows && git status"), "asked"],
      [bash('echo hi > "$TMPDIR/a.txt"'), "ran"],
      [write(`${inGitBash(scratch)}/b.txt`), "ran"],
      [write(`${scratch.toUpperCase()}\\c.txt`), "ran"],
      [write(`${inGitBash(project)}/README.md`), "refused"],
      [write(`${scratch}\\..\\d.txt`), "refused"],
      [bash(`echo hi > ${inGitBash(project)}/readme.md`), "refused"],
      [bash("npm test"), "asked"],
    ];
    for (const [one, expected] of calls) expect.soft(await outcome(pi, one), JSON.stringify(one)).toBe(expected);
    expect((await attempt(pi, bash('cd "$TMPDIR" && echo ?.txt'))).text).toMatch(/^a.txt b.txt c.txt$/m);
    expect((await attempt(pi, write("/tmp/new.txt"))).text).toMatch(/^Plan mode refused(?!.*files in \/tmp)/);
    expect(pi.requests[0].text).not.toContain("# trial:");

    await pi.prompt("Propose", propose(planFor(project)));
    expect([footer(pi), snapshot(pi.cwd)]).toEqual(["plan ready", before]);
    const tick = call("plan_step_done", { index: 1 });
    const { toolResults } = await pi.prompt("/plan implement", tick, write("src/app.js", "answer = 42\n"), tick);
    expect(toolResults.find(({ name }) => name === "plan_step_done").text).toMatch(/fail/);
    // On a busy machine the proof is too slow for the tick, and follows it.
    const steps = async () => told(await pi.prompt("/plan steps"));
    await expect.poll(steps, { timeout: 90_000 }).toMatch(/verified · step 1|not proven|without the code too/);
    expect(await steps()).toContain("verified · step 1");
    expect([pi.errors, pi.read("../started")]).toEqual([[], undefined]);
    await pi.stop();
  },
);
