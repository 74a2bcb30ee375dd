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

const PLAN = `# Answer

## Steps
1. Correct \`src/app.js\`. Check: \`read -r line < src/app.js && [[ $line == *42* ]]\``;

/** A proof needs git, and there is none for Wine, so this opens a proof's place directly. */
function runInCopy(workspace, scratch) {
  const { root, cwd, env } = workspace;
  const [file, readme] = [`${inGitBash(native(cwd))}/src/app.js`, `${native(cwd).toLowerCase()}\\README.md`];
  const steps = {
    laid: { open: [["src/app.js", "laid\n"]] },
    first: { approved: `read -r line < ${file}; echo "$line in $PWD"; echo x > '${readme}'` },
    reset: { open: [] },
    second: { approved: 'read -r a < src/app.js; read -r b < README.md; echo "$a, $b"' },
  };
  workspace.write({ "../steps": { bare: true, cwd: native(cwd), scratch, shell: native(BASH), steps } });
  const driver = native(join(REPOSITORY, "packages/sandbox/test/contain.ts"));
  spawnSync("sh", ["-c", 'wine "$@" <steps >results 2>errors', "sh", NODE, driver], { cwd: root, env });
  expect(workspace.read("../results"), workspace.read("../errors")).toContain("second");
  return JSON.parse(workspace.read("../results"));
}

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

    await pi.prompt("Propose", propose(PLAN));
    expect([footer(pi), snapshot(pi.cwd)]).toEqual(["plan ready", before]);
    const tick = call("plan_step_done", { index: 1 });
    const { toolResults } = await pi.prompt("/plan implement", tick, write("src/app.js", "answer = 42\n"), tick);
    expect(toolResults.find(({ name }) => name === "plan_step_done").text).toMatch(/fail/);
    expect(told(await pi.prompt("/plan steps"))).toContain("passing · step 1");
    expect([pi.errors, pi.read("../started")]).toEqual([[], undefined]);
    await pi.stop();

    const built = snapshot(pi.cwd);
    const { first, second, ...opened } = runInCopy(pi.workspace, scratch);
    expect([opened, first.stdout, second.stdout]).toEqual([
      {},
      `laid in ${inGitBash(project)}\n`,
      "answer = 42, # Sample\n",
    ]);
    expect(snapshot(pi.cwd)).toEqual(built);
  },
);
