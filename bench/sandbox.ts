// What containment adds to a command, against a bare bubblewrap call with one overlay. Run: node bench/sandbox.ts
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ensureScratch, probeSandbox, removeScratch, scratchPath } from "../packages/sandbox/src/index.ts";
import { quote } from "../packages/sandbox/src/programs.ts";

const ROUNDS = 100;
const COMMAND = "true";

function makeProject(directory: string, files: number): string {
  for (let n = 0; n < files; n++) {
    const folder = join(directory, `${Math.floor(n / 100)}`);
    if (n % 100 === 0) mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `${n}.js`), "");
  }
  return directory;
}

/** The least that gives the project a throw-away overlay. Before 0.11 bubblewrap needs it mounted first. */
function bareBubblewrap(project: string): string {
  const start = `bwrap --ro-bind / / --dev /dev --proc /proc --unshare-net --unshare-pid --unshare-ipc \
    --cap-drop ALL --new-session --die-with-parent`;
  const [path, end] = [quote(project), `--chdir ${quote(project)} bash -c ${COMMAND}`];
  if (execFileSync("bwrap", ["--help"]).includes("--tmp-overlay")) {
    return `${start} --overlay-src ${path} --tmp-overlay ${path} ${end}`;
  }
  return `unshare -Urm sh -c ${quote(`mount -t tmpfs t /dev/shm && mkdir /dev/shm/u /dev/shm/w &&
    mount -t overlay o -o lowerdir=${path},upperdir=/dev/shm/u,workdir=/dev/shm/w,userxattr ${path} &&
    exec ${start} --unshare-user --bind ${path} ${path} ${end}`)}`;
}

/** Median milliseconds for each way to make the text and run it. They take turns, so that load hits all alike. */
async function measure<Name extends string>(ways: Record<Name, () => string | Promise<string>>) {
  const names = Object.keys(ways) as Name[];
  const samples = new Map(names.map((name) => [name, [] as number[]]));
  for (let round = 0; round < ROUNDS; round++) {
    for (const name of names) {
      // The kernel is still taking the last sandbox down, which would be charged to this one.
      await sleep(20);
      const start = performance.now();
      execFileSync("bash", ["-c", await ways[name]()], { stdio: ["ignore", "pipe", "pipe"] });
      samples.get(name)?.push(performance.now() - start);
    }
  }
  return (name: Name) => samples.get(name)?.toSorted((a, b) => a - b)[ROUNDS / 2] ?? Number.NaN;
}

function report(label: string, ratio: number, target: number): void {
  console.log(`${label}: ${ratio.toFixed(2)}x (target: at most ${target}x)${ratio <= target ? "" : " MISSED"}`);
}

const root = mkdtempSync(join(tmpdir(), "pi-plan-bench-"));
const [scratch, usedScratch] = [scratchPath(), scratchPath()];
try {
  const [small, large] = [makeProject(join(root, "small"), 1000), makeProject(join(root, "large"), 100_000)];
  const start = performance.now();
  const sandbox = await probeSandbox(large);
  const probeMs = performance.now() - start;
  if (sandbox.level !== "overlay") throw new Error(`This benchmark needs the overlay level. ${sandbox.advice}`);
  const contained = (cwd: string, scratch: string) => async () => (await sandbox.prepare({ cwd, scratch }))(COMMAND);
  // The scratch folder is searched for hard links before each command.
  ensureScratch(usedScratch);
  makeProject(usedScratch, 20);
  const bareText = bareBubblewrap(small);
  const median = await measure({
    plain: () => COMMAND,
    bare: () => bareText,
    small: contained(small, scratch),
    large: contained(large, scratch),
    used: contained(small, usedScratch),
  });
  const added = (name: "bare" | "small" | "large" | "used") => median(name) - median("plain");

  console.log(`${execFileSync("bwrap", ["--version"], { encoding: "utf8" }).trim()}, medians of ${ROUNDS} runs`);
  console.table({
    "uncontained command": { ms: +median("plain").toFixed(1) },
    "bare bubblewrap adds": { ms: +added("bare").toFixed(1) },
    "containment adds, 1,000 files": { ms: +added("small").toFixed(1) },
    "containment adds, 100,000 files": { ms: +added("large").toFixed(1) },
    "containment adds, 20 files in scratch": { ms: +added("used").toFixed(1) },
    "probe, once": { ms: +probeMs.toFixed(1) },
  });
  report("Containment against bare bubblewrap", added("small") / added("bare"), 2);
  report("The same with 20 files in scratch", added("used") / added("bare"), 2);
  report("100,000 files against 1,000", added("large") / added("small"), 1.1);
} finally {
  removeScratch(scratch);
  removeScratch(usedScratch);
  rmSync(root, { recursive: true, force: true });
}
