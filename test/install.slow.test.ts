import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, unlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { publint } from "publint";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { OLDEST_PI } from "../packages/plan-mode/src/pi/host.ts";
import {
  call,
  choose,
  extensionOf,
  LEAVE_OPEN,
  needs,
  preparePi,
  REPOSITORY,
  Workspace,
  writeFiles,
} from "./support/index.ts";
import { NPM_ENV, pack, publishToGit } from "./support/packing.ts";

const PLAN =
  "# Add a greeting\n\n## Steps\n1. Create `greeting.txt`. Check: `test -f greeting.txt`\n2. Edit `src/app.js` and `src/absent.js`.\n";
const QUESTION = {
  id: "tone",
  header: "Tone",
  question: "Which tone?",
  options: ["Warm", "Formal"].map((label) => ({ label, description: `A ${label} greeting` })),
};
const MAC_SANDBOX = "@anthropic-ai/sandbox-runtime";
const TIMEOUT = 300_000;

/** All that a command showed, be it as a notification or in the transcript. */
async function shownBy(pi, command) {
  const { notifications, events, errors, requests } = await pi.prompt(command);
  expect({ errors, requests: requests.length }).toEqual({ errors: [], requests: 0 });
  return JSON.stringify([notifications, events]);
}

/** What each package is installed for. */
const JOBS = {
  async "plan-mode"(pi) {
    expect(await pi.commands()).toEqual(expect.arrayContaining(["plan", "skill:plan-writing"]));
    const write = call("write", { path: "greeting.txt", content: "Hello\n" });
    const before = pi.snapshot();
    pi.onDialog = choose("Warm", LEAVE_OPEN);
    const planning = await pi.prompt(
      "/plan add a greeting",
      call("bash", { command: "grep -rn answer src | head -1" }),
      write,
      call("plan_mode_question", { questions: [QUESTION] }),
      call("plan_mode_complete", { plan: PLAN }),
    );
    expect(planning.toolResults).toMatchObject([
      { isError: false, text: expect.stringContaining("answer = 41") },
      { name: "write", isError: true },
      { isError: false, text: expect.stringContaining("Warm") },
      { name: "plan_mode_complete", isError: false },
    ]);
    await pi.until(() => pi.openDialog);
    expect(pi.snapshot()).toEqual(before);
    const tick = (index) => call("plan_step_done", { index, evidence: "Done" });
    const ticksBefore = pi.toolResults.length;
    await pi.answer("Implement here", [write, tick(1)], tick(2), "Done");
    const ticks = () => pi.toolResults.slice(ticksBefore).filter(({ name }) => name === "plan_step_done");
    await pi.until(() => ticks().length === 2 && !pi.statuses["plan-mode"]);
    expect(ticks()[0].text).toMatch(needs("bwrap") ? /verified/ : /verified|passing/);
    expect(pi.read("greeting.txt")).toBe("Hello\n");
  },
  async shell(pi) {
    expect(await shownBy(pi, "/shell-check git log | head")).toMatch(/\bread/);
    expect(await shownBy(pi, "/shell-check sort -o sorted.txt README.md")).toMatch(/\bwrite/);
  },
  async sandbox(pi) {
    const shown = await shownBy(pi, "/try touch tried; echo $((6 * 7))nd");
    expect(pi.read("tried")).toBeUndefined();
    if (needs("bwrap")) expect(shown).toContain("42nd");
  },
  async ui(pi) {
    pi.onDialog = choose("Formal");
    const { toolResults } = await pi.prompt("Ask me", call("ask_user", { questions: [QUESTION] }));
    expect(toolResults).toMatchObject([{ isError: false, details: { answers: [{ answer: "Formal" }] } }]);
  },
  async mutex(pi) {
    await pi.prompt("/workflow-lock");
    expect(pi.statuses).toHaveProperty("workflow-lock");
    await pi.prompt("/workflow-lock");
    expect(pi.statuses).not.toHaveProperty("workflow-lock");
  },
  async core(pi) {
    const shown = await shownBy(pi, "/plan-check plan.md");
    expect(shown).toContain("Add a greeting");
    expect(shown).toMatch(/Missing paths.*src\/absent\.js/i);
  },
};
const PACKAGES = Object.keys(JOBS);
const PARTS = PACKAGES.filter((name) => name !== "plan-mode");

const newPi = (env = {}) =>
  preparePi({ env: { ...NPM_ENV, ...env }, files: { "plan.md": PLAN }, timeoutMs: TIMEOUT / 2 });
const SCRIPTS_OFF = { npm_config_ignore_scripts: "true" };
const cloneOf = (pi) => join(pi.agentDir, "git/localhost/test/pi-plan");
const isBundled = (pi) => existsSync(join(cloneOf(pi), "packages/plan-mode/.bundle/manifest.json"));

async function install(pi, source) {
  const { code, stderr } = await pi.cli("install", source);
  expect(code, stderr).toBe(0);
}

async function installAndStart(pi, sources) {
  for (const source of sources) await install(pi, source);
  pi.stderr = "";
  await pi.start();
  expect(pi.stderr).toBe("");
}

/** Type-checks a file that imports the package from where it is installed, with only its peers added. */
function typeErrors(project, name, peers) {
  const links = [...peers, "@types/node"].map((peer) => ({ peer, link: join(project, "node_modules", peer) }));
  const added = links.filter(({ link }) => !existsSync(link));
  for (const { peer, link } of added) {
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(join(REPOSITORY, "node_modules", peer), link);
  }
  writeFiles(project, {
    "consumer.mts": `export * as library from "@pi-plan/${name}";`,
    "tsconfig.json": {
      compilerOptions: { module: "nodenext", strict: true, noEmit: true, skipLibCheck: false, types: ["node"] },
      files: ["consumer.mts"],
    },
  });
  const tsc = join(REPOSITORY, "node_modules/.bin/tsc");
  const args = ["--listFiles", "--singleThreaded", "--pretty", "false"];
  const { stdout } = spawnSync(tsc, args, { cwd: project, encoding: "utf8" });
  for (const { link } of added) unlinkSync(link);
  expect(stdout).toContain(`@pi-plan/${name}/dist/index.d.ts`);
  // Errors inside the peers' own declarations are theirs.
  return stdout.split("\n").filter((line) => line.includes("error TS") && !line.includes("node_modules/.pnpm/"));
}

test("installed from a git URL, it plans, is approved and implements", { timeout: TIMEOUT }, async () => {
  const pi = await newPi();
  await install(pi, publishToGit(pi.workspace));
  expect(isBundled(pi)).toBe(true);
  await installAndStart(pi, []);
  await JOBS["plan-mode"](pi);
  expect(pi.errors).toEqual([]);

  const cwd = cloneOf(pi);
  expect(existsSync(join(cwd, "node_modules", MAC_SANDBOX))).toBe(process.platform === "darwin");
  const onMac = ["install", "--dry-run", "--os=darwin", "--omit=dev", "--legacy-peer-deps"];
  if (process.platform !== "darwin")
    expect(spawnSync("npm", onMac, { cwd, env: pi.workspace.env, encoding: "utf8" }).stdout).toContain(MAC_SANDBOX);
});

test("installed from git with scripts off, it bundles itself at its first start", { timeout: TIMEOUT }, async () => {
  const pi = await newPi(SCRIPTS_OFF);
  await install(pi, publishToGit(pi.workspace));
  expect(isBundled(pi)).toBe(false);
  await installAndStart(pi, []);
  expect(isBundled(pi)).toBe(true);
  await JOBS["plan-mode"](pi);
  expect(pi.errors).toEqual([]);
});

test("installed from git where bundling fails, it runs its sources", { timeout: TIMEOUT }, async () => {
  const pi = await newPi({ ESBUILD_BINARY_PATH: "/usr/bin/false" });
  await installAndStart(pi, [publishToGit(pi.workspace)]);
  await JOBS["plan-mode"](pi);
  expect([isBundled(pi), pi.errors]).toEqual([false, []]);
});

test(`on Pi ${OLDEST_PI}, the oldest that we support, each package does its job`, { timeout: TIMEOUT }, async () => {
  const { cwd, env } = new Workspace({ env: NPM_ENV, files: { "package.json": {} }, git: false });
  const args = ["install", "--ignore-scripts", `@earendil-works/pi-coding-agent@${OLDEST_PI}`];
  expect(spawnSync("npm", args, { cwd, env, encoding: "utf8" })).toMatchObject({ status: 0 });
  vi.stubEnv("PI_BIN", join(cwd, "node_modules/.bin/pi"));
  onTestFinished(() => void vi.unstubAllEnvs());

  const pi = await newPi();
  expect((await pi.cli("--version")).stdout.trim()).toBe(OLDEST_PI);
  await pi.start(...[REPOSITORY, ...PARTS.map(extensionOf)].flatMap((path) => ["-e", path]));
  for (const name of PACKAGES.toReversed()) await JOBS[name](pi);
  expect([pi.stderr, pi.errors]).toEqual(["", []]);
});

describe("tarballs", { timeout: TIMEOUT }, () => {
  let directory = "";
  const tarballs = {};
  const tarballOf = (name) => (tarballs[name] ??= pack(name, directory));
  const sourceOf = (name) => `npm:@pi-plan/${name}@file:${tarballOf(name)}`;
  beforeAll(() => {
    directory = mkdtempSync(join(tmpdir(), "pi-plan-tarballs-"));
  });
  afterAll(() => rmSync(directory, { recursive: true }));

  /** The package packs cleanly, installs alone, does its job and has types. Returns the Pi that has it. */
  async function worksAlone(name) {
    const tarball = new Uint8Array(readFileSync(tarballOf(name))).buffer;
    const { messages, pkg } = await publint({ pack: { tarball }, level: "warning" });
    expect(messages).toEqual([]);
    expect(pkg.keywords).toContain("pi-package");
    expect(MAC_SANDBOX in (pkg.optionalDependencies ?? {})).toBe(name === "plan-mode" || name === "sandbox");

    const pi = await newPi(SCRIPTS_OFF);
    await installAndStart(pi, [sourceOf(name)]);
    await JOBS[name](pi);
    expect(pi.errors).toEqual([]);

    const project = join(pi.agentDir, "npm");
    const shipped = ["README.md", "LICENSE", ...(name === "plan-mode" ? ["settings.schema.json"] : [])];
    expect.soft(shipped.filter((file) => !existsSync(join(project, "node_modules", pkg.name, file)))).toEqual([]);
    expect(typeErrors(project, name, Object.keys(pkg.peerDependencies))).toEqual([]);
    return pi;
  }

  test.each(PARTS)("%s works alone", worksAlone);

  // One test, since installing plan-mode is most of the cost of either half.
  test("plan-mode works alone, and then beside the other five", async () => {
    const pi = await worksAlone("plan-mode");
    await pi.stop();
    rmSync(join(pi.cwd, "greeting.txt"));
    await installAndStart(pi, PARTS.map(sourceOf));
    // Pi tells commands of one name apart by a number.
    expect((await pi.commands()).filter((name) => /:\d+$/.test(name))).toEqual([]);
    await pi.prompt("/workflow-lock hold");
    await pi.prompt("/plan start");
    expect(pi.statuses).not.toHaveProperty("plan-mode");
    await pi.prompt("/workflow-lock release");
    for (const name of PACKAGES.toReversed()) await JOBS[name](pi);
    expect(pi.errors).toEqual([]);
  });

  test("the libraries and shell-check work in a Node project without Pi", () => {
    const { cwd, env } = new Workspace({ env: NPM_ENV, files: { "package.json": { type: "module" } }, git: false });
    const run = (program, ...args) => spawnSync(program, args, { cwd, env, encoding: "utf8" });
    const libraries = ["shell", "core", "sandbox", "mutex"];
    expect(run("npm", "install", ...libraries.map(tarballOf))).toMatchObject({ status: 0 });
    expect(existsSync(join(cwd, "node_modules/@earendil-works"))).toBe(false);
    writeFiles(cwd, {
      "main.js": `${libraries.map((name) => `import * as ${name} from "@pi-plan/${name}";`).join("\n")}
        for (const command of ["git log | head", "rm a"]) console.log((await shell.classify(command)).effect);`,
    });
    expect(run(process.execPath, "main.js")).toMatchObject({ stdout: "read\nwrite\n", stderr: "" });
    expect(run(join(cwd, "node_modules/.bin/shell-check"), "git log | head")).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("read"),
    });
  });
});
