// What checkpoints add to a tool call beside `git status`, and how they grow. Run: node bench/checkpoints.ts [files]
import { execFileSync } from "node:child_process";
import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { blankPlan, type Plan, withCheckpoint, withTick } from "../packages/core/src/internal.ts";
import { type Call, Recorder } from "../packages/plan-mode/src/workspace/attribution.ts";

const FILES = Number(process.argv[2] ?? 100_000);
const ROUNDS = 7;
const STEPS = 200;
const TARGET = 3;

const base = mkdtempSync(join(tmpdir(), "pi-plan-bench-"));
const SETTINGS = ["-c", "user.name=Bench", "-c", "user.email=bench@example.test", "-c", "gc.auto=0"];
const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function makeProject(files: number) {
  const cwd = join(base, `project-${files}`);
  const git = (...args: string[]) => execFileSync("git", [...SETTINGS, ...args], { cwd });
  const folderOf = (at: number) => join(cwd, `package-${Math.floor(at / 2000)}`, `src-${Math.floor(at / 100)}`);
  const fileOf = (at: number) => join(folderOf(at % files), `file-${at % files}.ts`);
  for (let at = 0; at < files; at++) {
    if (at % 100 === 0) mkdirSync(folderOf(at), { recursive: true });
    writeFileSync(fileOf(at), `export const value = ${at};\n`.repeat(20));
  }
  // Git and the checkpoints both reread a file that has just been written.
  await setTimeout(2200);
  git("init", "-q");
  git("-c", "core.bigFileThreshold=1", "add", "-A");
  git("commit", "-q", "-m", "Start");
  const state: { plan: Plan } = { plan: blankPlan(cwd) };
  const recorder = new Recorder(
    { cwd, agentDir: join(base, "agent") },
    {
      plan: () => state.plan,
      record(checkpoints) {
        state.plan = { ...state.plan, checkpoints: checkpoints.reduce(withCheckpoint, state.plan.checkpoints) };
      },
    },
  );
  /** The time that recording adds to a call which changes these files. */
  async function call(what: Call, changed: readonly string[]): Promise<number> {
    const before = await timed(() => recorder.begin(what));
    for (const file of changed) appendFileSync(file, "// More\n");
    return before + (await timed(() => recorder.end()));
  }
  return {
    state,
    recorder,
    fileOf,
    call,
    status: () => timed(() => git("--no-optional-locks", "status", "--porcelain")),
  };
}

try {
  const { recorder, fileOf, call, status } = await makeProject(FILES);
  console.log(`Added to a call in ${FILES} files, to git status, median of ${ROUNDS} rounds (target: ${TARGET}×)`);
  const first = await timed(() => recorder.take());
  const tenFiles = (round: number) => Array.from({ length: 10 }, (_, at) => fileOf(round * 7919 + at * 10_007));
  const calls = {
    "a command that changes nothing": () => call({ command: "npm test" }, []),
    "a command that changes 10 files": (round: number) => call({ command: "npm run fix" }, tenFiles(round)),
    "an edit": (round: number) => call({ file: fileOf(round) }, [fileOf(round)]),
  };
  for (const [label, run] of Object.entries(calls)) {
    const ratios: number[] = [];
    for (let round = 0; round < ROUNDS; round++) ratios.push((await run(round)) / (await status()));
    console.log(`  ${label}: ${median(ratios).toFixed(2)}×`);
    if (median(ratios) > TARGET) process.exitCode = 1;
  }
  console.log(
    `The first checkpoint, once at approval: ${(first / (await status())).toFixed(1)}× (${first.toFixed(0)} ms)`,
  );

  const small = await makeProject(1000);
  const store = await small.recorder.take().then(() => small.recorder.store());
  const totals = [{ time: 0, store: store.bytes, record: 0 }];
  for (let step = 1, time = 0; step <= STEPS; step++) {
    time += await small.call({ command: "npm run fix" }, [small.fileOf(step * 7)]);
    small.state.plan = withTick(small.state.plan, step);
    totals.push({ time, store: store.bytes, record: JSON.stringify(small.state.plan).length });
  }
  console.log(`${STEPS} steps to ${STEPS / 2} (2× is linear)`);
  for (const key of ["time", "store", "record"] as const) {
    const upTo = (step: number) => (totals[step]?.[key] ?? 0) - (totals[0]?.[key] ?? 0);
    const growth = upTo(STEPS) / upTo(STEPS / 2);
    console.log(`  ${key}: ${growth.toFixed(2)}×`);
    if (growth > 2.5) process.exitCode = 1;
  }
} finally {
  rmSync(base, { recursive: true, force: true });
}
