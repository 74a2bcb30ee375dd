// Usage: node scripts/with-toolchain.mjs [script] [arguments]
// Installs the dependencies and runs a script of package.json, on a machine that may have only Node 20 and npm.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const NODE = "24.24.0";
const root = fileURLToPath(new URL("..", import.meta.url));
const PNPM = JSON.parse(readFileSync(join(root, "package.json"), "utf8")).packageManager.split("@")[1];

const major = (version) => Number(/\d+/.exec(version)?.[0]);
const versionOf = (program) => spawnSync(program, ["--version"], { encoding: "utf8" }).stdout?.trim() ?? "";

/** Returns what the program printed, if that was captured. When it fails, so do we, saying `failure` if given. */
function run(program, args, { failure, ...options }) {
  const { status, error, stdout } = spawnSync(program, args, { encoding: "utf8", ...options });
  if (status === 0) return stdout;
  if (error) console.error(`Could not run ${program}: ${error.message}`);
  if (failure) console.error(failure);
  process.exit(status ?? 1);
}

/** npx is asked only for its PATH: run under it, arguments would meet a shell and nested npx calls its options. */
function toolchainPath() {
  if (major(versionOf("node")) >= major(NODE) && versionOf("pnpm") === PNPM) return process.env.PATH;
  console.error(`Getting Node ${NODE} and pnpm ${PNPM} through npx. They stay in npm's cache.`);
  const packages = ["-p", `node@${NODE}`, "-p", `pnpm@${PNPM}`];
  const printed = run("npx", ["--yes", "--prefer-offline", ...packages, "-c", "node -p process.env.PATH"], {
    stdio: ["ignore", "pipe", "inherit"],
    failure: `Could not get them. Check that npm reaches its registry, or install Node ${NODE} and pnpm ${PNPM} yourself.`,
  });
  return printed.trim().split("\n").at(-1);
}

const env = { TURBO_TELEMETRY_DISABLED: "1", ...process.env, PATH: toolchainPath() };
// pnpm tells scripts where it was called from, and `npm start` opens Pi there.
const cwd = process.env.INIT_CWD ?? process.cwd();

// The last option stops pnpm from offering the agent skills that a test dependency ships.
run("pnpm", ["install", "--frozen-lockfile", "--config.skills.dirs=[]"], {
  cwd: root,
  env,
  // To stderr, so that stdout holds only what the script prints.
  stdio: ["inherit", process.stderr, "inherit"],
  failure: "Could not install the dependencies; pnpm's reason is above.",
});
// Ctrl+C reaches the script too. Outliving it keeps the shell's prompt out of its last output.
process.on("SIGINT", () => {});
if (process.argv[2])
  run("pnpm", ["--dir", root, "--silent", "run", ...process.argv.slice(2)], { cwd, env, stdio: "inherit" });
