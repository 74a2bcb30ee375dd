// Peak memory of judging commands: in Pi beside bare Pi, and in shell-check beside an idle Node. Linux only.
// Run: node bench/shell-memory.ts
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { call, extensionOf, spawnPi } from "../test/support/index.ts";

const TARGET_MIB = 50;
/** V8 optimises in the background, so the peak may come after the last command. */
const SETTLE_MS = 4000;
/** Pi's peak differs by 20 MiB from run to run, with how far V8 happens to grow its heap. */
const RUNS = 5;

const COMMANDS = Array.from({ length: 10 }, (_, at) => [
  `grep -rn "answer ${at}" src | head -5 || true`,
  `for f in src/*.js; do echo "== $f"; sed -n 1,${at + 1}p "$f"; done`,
  `git log --oneline -${at + 1} && git status --short`,
  `cat <<'EOF' | wc -l\n${"a line of text\n".repeat(at + 1)}EOF`,
]).flat();

async function peakOf(pid: number | undefined): Promise<number> {
  await sleep(SETTLE_MS);
  return Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024;
}

async function inPi(planning: boolean): Promise<number> {
  const pi = await spawnPi({ extensions: planning ? [extensionOf("plan-mode")] : [], timeoutMs: 300_000 });
  try {
    if (planning) await pi.prompt("/plan start");
    const { toolResults } = await pi.prompt("Look around", ...COMMANDS.map((command) => call("bash", { command })));
    const ran = toolResults.filter(({ isError }) => !isError).length;
    if (ran !== COMMANDS.length) throw new Error(`Only ${ran} of ${COMMANDS.length} commands ran.`);
    return await peakOf(pi.pid);
  } finally {
    await pi.dispose();
  }
}

async function medianInPi(planning: boolean): Promise<number> {
  const peaks = [];
  for (let run = 0; run < RUNS; run++) peaks.push(await inPi(planning));
  return peaks.toSorted((a, b) => a - b)[RUNS >> 1];
}

async function inNode(...args: string[]): Promise<number> {
  const child = spawn(process.execPath, args, { stdio: ["pipe", "pipe", "inherit"] });
  child.stdin.write(
    COMMANDS.map((command) => `${JSON.stringify({ command })}\n`)
      .join("")
      .repeat(25),
  );
  await once(child.stdout.resume(), "data");
  const peak = await peakOf(child.pid);
  child.stdin.end();
  return peak;
}

function report(what: string, ours: number, bare: number): void {
  console.log(`${what}: +${(ours - bare).toFixed(0)} MiB (target ≤ ${TARGET_MIB}; ${bare.toFixed(0)} MiB without)`);
  if (ours - bare > TARGET_MIB) process.exitCode = 1;
}

// The first start fills Pi's cache of compiled extensions.
await inPi(true);
report(
  `${COMMANDS.length} commands while planning, median of ${RUNS}`,
  await medianInPi(true),
  await medianInPi(false),
);
const cli = join(import.meta.dirname, "../packages/shell/dist/cli.js");
report(
  "1,000 commands in shell-check",
  await inNode(cli, "--jsonl"),
  await inNode("-e", "process.stdin.pipe(process.stdout)"),
);
