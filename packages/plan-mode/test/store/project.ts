import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished, vi } from "vitest";

/** A project folder, with a home, an agent directory and a temporary directory of its own. */
export function makeProject(files = {}, { repository = true } = {}) {
  const base = realpathSync(mkdtempSync(join(tmpdir(), "pi-plan-store-")));
  const [cwd, home, tmp] = ["shop", "home", "tmp"].map((name) => join(base, name));
  for (const folder of [cwd, home, tmp]) mkdirSync(folder);
  vi.stubEnv("HOME", home);
  vi.stubEnv("TMPDIR", tmp);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(base, { recursive: true, force: true });
  });
  const write = (more) => {
    for (const [name, content] of Object.entries(more)) {
      mkdirSync(dirname(join(cwd, name)), { recursive: true });
      writeFileSync(join(cwd, name), content);
    }
  };
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.test"];
  const git = (...args) => execFileSync("git", [...identity, ...args], { cwd, encoding: "utf8", stdio: "pipe" });
  const commit = () => {
    git("add", "-A");
    git("commit", "-m", "Change");
  };
  write(files);
  if (repository) git("init");
  if (repository && Object.keys(files).length > 0) commit();
  return { base, cwd, home, tmp, agentDir: join(home, "agent"), write, git, commit, at: (name) => join(cwd, name) };
}

/** Node's arguments for a script that has `store`, one of the store's modules, and `args`. */
export function scriptWith(module, body, ...args) {
  const url = new URL(`../../src/${module}`, import.meta.url).href;
  const source = `import * as store from ${JSON.stringify(url)}; const args = process.argv.slice(1); ${body}`;
  return ["--no-warnings", "--input-type=module", "-e", source, ...args];
}
