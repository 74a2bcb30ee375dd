// What pi-plan costs a session, beside bare Pi in the same run. Linux only, as it reads /proc.
// Run: node bench/cost.ts [rounds]
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { type BinaryPi, piCommand, preparePi } from "../test/support/index.ts";
import { NPM_ENV, pack, publishToGit } from "../test/support/packing.ts";

const ROUNDS = Number(process.argv[2] ?? 41);
const IDLE_MS = 300;
const TARGETS = {
  "start-up CPU": 1.06,
  "first /plan, in starts": 0.5,
  "+bytes, normal": 3000,
  "+bytes, planning": 5500,
};

interface Sample {
  cpu: number;
  memory: number;
}

/** schedstat counts nanoseconds for each thread; stat counts only hundredths of a second. */
const cpuMs = (pid: number | undefined) =>
  readdirSync(`/proc/${pid}/task`)
    .map((thread) => Number.parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, "utf8"), 10) / 1e6)
    .reduce((sum, time) => sum + time);

/** Starts Pi, and reads its CPU time at its first answer and its memory once it is idle. */
async function startUp({ workspace: { cwd, env } }: BinaryPi): Promise<Sample> {
  const [program, ...args] = piCommand();
  const child = spawn(program, [...args, "--mode", "rpc"], { cwd, env, stdio: ["pipe", "pipe", "inherit"] });
  child.stdin.write('{"type":"get_state"}\n');
  await once(child.stdout, "data");
  const cpu = cpuMs(child.pid);
  await sleep(IDLE_MS);
  const memory = Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, "utf8"))?.[1]) / 1024;
  child.stdin.end();
  await once(child, "close");
  return { cpu, memory };
}

/** The size of a normal request, and of a planning request that follows it. */
async function requestBytes(pi: BinaryPi, planning: boolean): Promise<number[]> {
  await pi.start();
  await pi.prompt("Hello");
  await pi.prompt(`${planning ? "/plan " : ""}Add a greeting`);
  await pi.until(() => pi.requests.length === 2);
  await pi.stop();
  return pi.requests.map(({ raw }) => Buffer.byteLength(JSON.stringify(raw)));
}

/** The CPU time of a session's first `/plan`, which loads the rest of the code. */
async function firstPlanMs(pi: BinaryPi): Promise<number> {
  await pi.start();
  const before = cpuMs(pi.pid);
  await pi.send("/plan start");
  const spent = cpuMs(pi.pid) - before;
  if (pi.statuses["plan-mode"] !== "plan active") throw new Error("Planning did not start");
  await pi.stop();
  return spent;
}

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

const prepare = (agentFiles = {}) => preparePi({ env: NPM_ENV, timeoutMs: 300_000, agentFiles });
const bare = await prepare();
const empty = await prepare({ "extensions/empty.js": "export default () => {};" });
const SETTINGS = { "pi-plan-mode.json": { planLocation: "git", toggleShortcut: "f6" } };
const subjects = [
  { name: "git, with settings", from: "git", pi: await prepare(SETTINGS) },
  { name: "tarball, with settings", from: "tarball", pi: await prepare(SETTINGS) },
];
const all = [bare, empty, ...subjects.map(({ pi }) => pi)];

try {
  const tarball = `npm:@pi-plan/plan-mode@file:${pack("plan-mode", bare.workspace.root)}`;
  const firstPlans = new Map<BinaryPi, number>();
  for (const { from, pi } of subjects) {
    const { code, stderr } = await pi.cli("install", from === "git" ? publishToGit(pi.workspace) : tarball);
    if (code !== 0) throw new Error(stderr);
    firstPlans.set(pi, await firstPlanMs(pi));
  }

  const samples = new Map(all.map((pi) => [pi, [] as Sample[]]));
  // Two rounds fill the caches. The order rotates, so that nobody always goes first.
  for (let round = -2; round < ROUNDS; round++)
    for (const pi of [...all, ...all].splice((round + all.length) % all.length, all.length)) {
      const sample = await startUp(pi);
      if (round >= 0) samples.get(pi)?.push(sample);
    }

  const baseline = samples.get(bare) ?? [];
  const [normal = 0, second = 0] = await requestBytes(bare, false);
  const besideBare = (pi: BinaryPi) => {
    const beside = (compare: (ours: Sample, theirs: Sample) => number) =>
      median((samples.get(pi) ?? []).map((sample, round) => compare(sample, baseline[round] ?? sample)));
    return {
      "start-up CPU": Number(beside((ours, theirs) => ours.cpu / theirs.cpu).toFixed(3)),
      "+MiB": Number(beside((ours, theirs) => ours.memory - theirs.memory).toFixed(1)),
    };
  };
  // Pi loads its transpiler for any extension at all, so no extension can cost less than this one.
  const rows: Record<string, object> = { "an empty extension": besideBare(empty) };
  const [cpu, memory] = [median(baseline.map(({ cpu }) => cpu)), median(baseline.map(({ memory }) => memory))];
  for (const { name, pi } of subjects) {
    const [ourNormal = 0, ourPlanning = 0] = await requestBytes(pi, true);
    const row = {
      ...besideBare(pi),
      "first /plan, in starts": Number(((firstPlans.get(pi) ?? Number.NaN) / cpu).toFixed(2)),
      "+bytes, normal": ourNormal - normal,
      "+bytes, planning": ourPlanning - second,
    };
    rows[name] = row;
    if (Object.entries(TARGETS).some(([key, most]) => !(row[key as keyof typeof TARGETS] <= most)))
      process.exitCode = 1;
  }
  rows["target, at most"] = TARGETS;
  console.log(
    `Bare Pi starts in ${cpu.toFixed(0)} ms of CPU and ${memory.toFixed(0)} MiB. Medians of ${ROUNDS} rounds:`,
  );
  console.table(rows);
} finally {
  for (const pi of all) await pi.dispose();
}
