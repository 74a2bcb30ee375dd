// What a copy adds to a command, against a walk that stats every entry of the project. Run: node bench/copy.ts
// For the figures with reflinks, point TMPDIR at a btrfs or XFS disk.
import { execFile, execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { bubblewrap } from "../packages/sandbox/src/bubblewrap.ts";
import { removeScratch, scratchPath } from "../packages/sandbox/src/index.ts";
import { Workbench } from "../packages/sandbox/src/internal.ts";
import { requireProgram } from "../packages/sandbox/src/programs.ts";

const [FOLDERS, FILES_EACH, FILE_BYTES, ROUNDS] = [2500, 7, 16_000, 11];

function makeProject(root: string): void {
  for (let n = 0; n < FOLDERS; n++) {
    const folder = join(root, "node_modules", `${n % 50}`, `${n}`);
    fs.mkdirSync(folder, { recursive: true });
    for (let file = 0; file < FILES_EACH; file++)
      fs.writeFileSync(join(folder, `${file}.js`), Buffer.alloc(FILE_BYTES, n));
  }
  execFileSync("git", ["init", "--quiet", root]);
}

function statWalk(folder: string): void {
  for (const name of fs.readdirSync(folder)) {
    const path = join(folder, name);
    if (fs.lstatSync(path).isDirectory()) statWalk(path);
  }
}

/** This process does the copying and comparing, so its CPU time shows the cost even on a busy machine. */
async function cpuMs(work: () => unknown): Promise<number> {
  const start = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

const [cwd, scratch] = [fs.mkdtempSync(join(tmpdir(), "pi-plan-bench-")), scratchPath()];
const backend = bubblewrap({ program: requireProgram("bwrap"), mountsOverlays: false, areas: [], ownSockets: false });
const bench = new Workbench({ backend, overlays: [] }, { cwd, scratch });
async function run(command: string, noCopy = false): Promise<void> {
  const { text, finish } = (await bench.prepare({ noCopy }))(command);
  await promisify(execFile)("bash", ["-c", text]).finally(finish);
  await bench.tidied();
}

try {
  makeProject(cwd);
  const free = () => execFileSync("sync", ["-f", cwd]) && fs.statfsSync(cwd).bfree * fs.statfsSync(cwd).bsize;
  const freeBefore = free();
  const first = await cpuMs(() => run("true"));
  console.log(
    `The first copy: ${first.toFixed(0)} ms of CPU, and ${((freeBefore - free()) / 2 ** 20).toFixed(0)} MiB of disk`,
  );
  await run("sleep 1");
  const ways = [() => statWalk(cwd), () => run("true", true), () => run("true"), () => run("touch new")];
  const samples = ways.map((): number[] => []);
  for (let round = 0; round < ROUNDS; round++)
    for (const [n, way] of ways.entries()) samples[n]?.push(await cpuMs(way));
  const [walk = 0, fenced = 0, ...copied] = samples.map((ms) => ms.toSorted((a, b) => a - b)[ROUNDS >> 1]);
  console.log(`A stat walk of ${FOLDERS * (FILES_EACH + 1)} entries: ${walk.toFixed(0)} ms of CPU`);
  for (const [n, label] of ["A command in a warm copy adds", "With a new file each time"].entries()) {
    const ratio = ((copied[n] ?? Number.NaN) - fenced) / walk;
    console.log(`${label}: ${ratio.toFixed(2)}x (target: at most 2x)${ratio <= 2 ? "" : " MISSED"}`);
  }
} finally {
  removeScratch(scratch);
  fs.rmSync(cwd, { recursive: true, force: true });
}
