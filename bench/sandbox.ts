// What containment adds to a command, against a bare bubblewrap call with one overlay. Run: node bench/sandbox.ts
import { execFile, execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { access } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { removeScratch, scratchPath } from "../packages/sandbox/src/index.ts";
import { prove, type RunOptions, Workbench } from "../packages/sandbox/src/internal.ts";
import { quote } from "../packages/sandbox/src/programs.ts";

const ROUNDS = 100;
const COMMAND = "true";

function makeProject(directory: string, files: number): string {
  for (let n = 0; n < files; n++) {
    const folder = join(directory, `${Math.floor(n / 100)}`);
    if (n % 100 === 0) mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `${n}.js`), "");
  }
  execFileSync("git", ["init", "--quiet", directory]);
  execFileSync("git", ["-C", directory, "add", "--all"]);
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

/** As Pi's tool does, it first looks for the working directory. */
const bash = (text: string) => access(".").then(() => promisify(execFile)("bash", ["-c", text]));

/** Median milliseconds for each way to run a command. They take turns, so that load hits all alike. */
async function measure<Name extends string>(ways: Record<Name, () => Promise<unknown>>) {
  const names = Object.keys(ways) as Name[];
  const samples = new Map(names.map((name) => [name, [] as number[]]));
  for (let round = 0; round < ROUNDS; round++) {
    for (const name of names) {
      // The kernel is still taking the last sandbox down, which would be charged to this one.
      await sleep(50);
      const start = performance.now();
      await ways[name]();
      samples.get(name)?.push(performance.now() - start);
    }
  }
  return (name: Name) => samples.get(name)?.toSorted((a, b) => a - b)[ROUNDS / 2] ?? Number.NaN;
}

function report(label: string, ratio: number, target: number): void {
  console.log(`${label}: ${ratio.toFixed(2)}x (target: at most ${target}x)${ratio <= target ? "" : " MISSED"}`);
}

const root = mkdtempSync(join(tmpdir(), "pi-plan-bench-"));
const benches = new Map<string, Workbench>();
try {
  const [small, large] = [makeProject(join(root, "small"), 1000), makeProject(join(root, "large"), 100_000)];
  const start = performance.now();
  const proof = await prove(large);
  const probeMs = performance.now() - start;
  if (proof.level !== "overlay") throw new Error(`This benchmark needs the overlay level. ${proof.advice}`);

  /** All that the gate does for a command: from reading the mounts to the report on its writes. */
  const runner = (cwd: string, options: RunOptions = {}) => {
    const scratch = scratchPath();
    const bench = new Workbench(proof.fence, { cwd, scratch });
    benches.set(scratch, bench);
    return async (command = COMMAND) => {
      const run = (await bench.prepare(options))(command);
      await bash(run.text);
      const { problem } = await run.finish();
      if (problem) throw new Error(problem);
    };
  };
  const [trialSmall, trialLarge] = [runner(small, { trial: "keep" }), runner(large, { trial: "keep" })];
  for (const trial of [trialSmall, trialLarge]) await trial("for n in 1 2 3; do echo tried >>0/$n.js; done");
  const trialGrowing = runner(large, { trial: "keep" });
  let made = 0;
  const bareText = bareBubblewrap(small);
  const median = await measure({
    plain: () => bash(COMMAND),
    bare: () => bash(bareText),
    small: runner(small),
    large: runner(large),
    trialSmall,
    trialLarge,
    newFile: () => trialGrowing(`: >0/new-${made++}.js`),
  });
  const added = (name: Parameters<typeof median>[0]) => median(name) - median("plain");

  console.log(`${execFileSync("bwrap", ["--version"], { encoding: "utf8" }).trim()}, medians of ${ROUNDS} runs`);
  console.table({
    "uncontained command": { ms: +median("plain").toFixed(1) },
    "bare bubblewrap adds": { ms: +added("bare").toFixed(1) },
    "containment adds, 1,000 files": { ms: +added("small").toFixed(1) },
    "containment adds, 100,000 files": { ms: +added("large").toFixed(1) },
    "a trial with 3 edits adds, 1,000 files": { ms: +added("trialSmall").toFixed(1) },
    "a trial with 3 edits adds, 100,000 files": { ms: +added("trialLarge").toFixed(1) },
    "a trial adds, when it makes a new file": { ms: +added("newFile").toFixed(1) },
    "probe, once": { ms: +probeMs.toFixed(1) },
  });
  report("Containment against bare bubblewrap", added("small") / added("bare"), 2);
  report("100,000 files against 1,000", added("large") / added("small"), 1.1);
  report("A trial against bare bubblewrap", added("trialSmall") / added("bare"), 2);
  report("The same with 100,000 files", added("trialLarge") / added("bare"), 2);
  report("The same when it makes a new file", added("newFile") / added("bare"), 2);
} finally {
  for (const [scratch, bench] of benches) await bench.tidied().then(() => removeScratch(scratch));
  rmSync(root, { recursive: true, force: true });
}
