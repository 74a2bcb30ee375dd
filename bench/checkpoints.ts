// What a checkpoint costs beside `git status`, and how the store grows. Run: node bench/checkpoints.ts [files]
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { appendFileSync, mkdirSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { openCheckpoints, vaultFolder } from "../packages/plan-mode/src/workspace/checkpoints/store.ts";

const FILES = Number(process.argv[2] ?? 100_000);
const ROUNDS = 9;
const EDITS = 10;
const TARGET = 3;

const base = mkdtempSync(join(tmpdir(), "pi-plan-bench-"));
const [cwd, agentDir] = [join(base, "project"), join(base, "agent")];
const git = (...args: string[]) =>
  execFileSync("git", ["-c", "user.name=Bench", "-c", "user.email=bench@example.test", "-c", "gc.auto=0", ...args], {
    cwd,
  });
const folderOf = (number: number) =>
  join(cwd, `package-${Math.floor(number / 2000)}`, `src-${Math.floor(number / 100)}`);
const fileOf = (number: number) => join(folderOf(number), `file-${number}.ts`);
const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

const bytesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .reduce((sum, entry) => sum + statSync(join(entry.parentPath, entry.name)).size, 0);

async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function compare(label: string, prepare: (round: number) => string): Promise<void> {
  const rounds: { status: number; take: number }[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const plan = prepare(round);
    const status = await timed(() => git("--no-optional-locks", "status", "--porcelain"));
    rounds.push({ status, take: await timed(() => openCheckpoints({ cwd, agentDir }).take(plan)) });
  }
  const ratio = median(rounds.map(({ status, take }) => take / status));
  console.log(`  ${label}: ${ratio.toFixed(2)}× (${median(rounds.map(({ take }) => take)).toFixed(0)} ms)`);
  if (ratio > TARGET) process.exitCode = 1;
}

try {
  for (let number = 0; number < FILES; number++) {
    if (number % 100 === 0) mkdirSync(folderOf(number), { recursive: true });
    writeFileSync(fileOf(number), `export const value = ${number};\n`.repeat(20));
  }
  // Git rereads a file that is as new as its index, which would slow the baseline.
  await setTimeout(1100);
  git("init", "-q");
  git("-c", "core.bigFileThreshold=1", "add", "-A");
  git("commit", "-q", "-m", "Start");
  git("repack", "-q", "-d");

  console.log(`A checkpoint of ${FILES} files to git status, median of ${ROUNDS} rounds (target: ${TARGET}×)`);
  await compare("a plan's first", (round) => `plan ${round}`);
  await compare("nothing changed", () => "plan 0");
  const first = bytesIn(vaultFolder(agentDir, "plan 0"));
  let written = 0;
  await compare(`${EDITS} files changed`, (round) => {
    for (let edit = 0; edit < EDITS; edit++) {
      const file = fileOf((round * 7919 + edit * 10_007) % FILES);
      appendFileSync(file, randomBytes(2048).toString("hex"));
      written += statSync(file).size;
    }
    return "plan 0";
  });
  const growth = bytesIn(vaultFolder(agentDir, "plan 0")) - first;
  writeFileSync(join(cwd, ".gitattributes"), "* text=auto\n");
  await compare("a plan's first, where git may convert files", (round) => `converting plan ${round}`);
  console.log(`The store after a plan's first checkpoint: ${(first / FILES).toFixed(0)} bytes for each file`);
  console.log(`Its growth, to the size of the files that changed: ${(growth / written).toFixed(2)}×`);
} finally {
  rmSync(base, { recursive: true, force: true });
}
