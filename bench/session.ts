// What a long plan adds to its session, and how restoring grows with the session. Run: node bench/session.ts
import { readFileSync } from "node:fs";
import { ENTRY } from "../packages/plan-mode/src/pi/names.ts";
import { call, extensionOf, type InProcessPi, startPi } from "../test/support/index.ts";

const REVISIONS = 20;
const STEPS = 200;
const ROUNDS = 21;
const SIZES = [1000, 10_000] as const;

function planText(revision: number): string {
  const steps = Array.from({ length: STEPS + 1 }, (_, at) => `${at + 1}. Move part ${at + 1} to the new store.`);
  return `# Migration, revision ${revision}\n\n## Steps\n${steps.join("\n")}`;
}

/** Leaves one step open, so that there is a plan to restore. */
async function planAndWork(): Promise<InProcessPi> {
  const pi = await startPi({
    extensions: [extensionOf("plan-mode")],
    agentFiles: { "pi-plan-mode.json": { confirmReproposal: false, keepGoing: false } },
    timeoutMs: 300_000,
  });
  for (let revision = 1; revision <= REVISIONS; revision++)
    await pi.prompt("/plan revise the migration", call("plan_mode_complete", { plan: planText(revision) }));
  const ticks = Array.from({ length: STEPS }, (_, at) => call("plan_step_done", { index: at + 1, evidence: "Moved" }));
  await pi.prompt("/plan implement", ticks, "Paused");
  return pi;
}

function reportStorage(pi: InProcessPi): void {
  const ours = readFileSync(pi.sessionFile, "utf8")
    .split("\n")
    .filter((line) => line.includes('"customType":"plan-mode-'));
  const ofType = (type: string) => ours.filter((line) => line.includes(`"customType":"${type}"`));
  const approvals = ofType(ENTRY.approval);
  const copies = Array.from({ length: REVISIONS }, (_, at) => {
    const text = JSON.stringify(planText(at + 1)).slice(1, -1);
    return ours.filter((line) => !approvals.includes(line) && line.includes(text)).length;
  });
  const bytes = (lines: string[]) => Buffer.byteLength(lines.join("\n"));
  const sinceApproval = ours.slice(ours.indexOf(approvals[0] ?? "") + 1);
  console.log(`${REVISIONS} revisions of ${planText(1).length} bytes, then ${STEPS} ticked steps`);
  console.log(`  copies of each revision: ${[...new Set(copies)].join(" or ")} (target: 1)`);
  console.log(`  besides: ${approvals.length} approval entry, which other extensions read, and the model's own calls`);
  console.log(`  each tick: ${Math.round(bytes(sinceApproval) / STEPS)} bytes; all our entries: ${bytes(ours)} bytes`);
  if (copies.some((count) => count !== 1)) process.exitCode = 1;
}

/** Adds conversation, with one of our snapshots to every nine messages, and returns the new leaf. */
function growTo(pi: InProcessPi, size: number): string {
  const { sessionManager } = pi.session;
  const snapshot = pi.entries(ENTRY.state).at(-1);
  if (snapshot?.type !== "custom") throw new Error("The session has no state");
  for (let count = pi.entries().length; count < size; count++) {
    if (count % 10 === 0) sessionManager.appendCustomEntry(ENTRY.state, snapshot.data);
    else sessionManager.appendMessage({ role: "user", content: `Message ${count}`, timestamp: Date.now() });
  }
  return pi.leaf;
}

/** The CPU time of our handler for `/tree`, which is the restore that resuming runs too. */
async function restoreMs(pi: InProcessPi, leaf: string): Promise<number> {
  pi.session.sessionManager.branch(leaf);
  pi.statuses = {};
  const start = process.cpuUsage();
  await pi.session.extensionRunner.emit({ type: "session_tree", newLeafId: leaf, oldLeafId: leaf });
  const { user, system } = process.cpuUsage(start);
  if (pi.statuses["plan-mode"] !== `plan implementing ${STEPS}/${STEPS + 1}`) throw new Error("Wrong restore");
  return (user + system) / 1000;
}

const median = (times: number[]) => times.sort((a, b) => a - b)[times.length >> 1] ?? Number.NaN;

const pi = await planAndWork();
try {
  reportStorage(pi);
  const [short, long] = [growTo(pi, SIZES[0]), growTo(pi, SIZES[1])];
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++)
    rounds.push({ short: await restoreMs(pi, short), long: await restoreMs(pi, long) });
  const [small, large] = [median(rounds.map((round) => round.short)), median(rounds.map((round) => round.long))];
  console.log(`Restoring that plan, median CPU time of ${ROUNDS} rounds`);
  console.log(`  1,000 entries: ${small.toFixed(1)} ms\n  10,000 entries: ${large.toFixed(1)} ms`);
  console.log(`  ratio: ${(large / small).toFixed(1)} (target: linear, which is 10)`);
} finally {
  await pi.dispose();
}
