// How the first screen of `/plan list` grows with the number of stored plans. Run: node bench/library.ts
import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { reservePlanFile } from "../packages/plan-mode/src/store/plan-file.ts";
import { CLAIMED, recordProgress } from "../packages/plan-mode/test/store/records.ts";
import { extensionOf, type InProcessPi, startPi } from "../test/support/index.ts";

const STEPS = 12;
const ROUNDS = 15;

function planText(number: number): string {
  const steps = Array.from(
    { length: STEPS },
    (_, at) =>
      `${at + 1}. **Update** \`src/feature-${number}/part-${at}.ts\` to read the limit from the settings.\n` +
      `   - Keep the old default for callers that pass none.\n   - Check: \`pnpm test part-${at}\``,
  );
  const context = "Each request reads the limit again, which is slow under load. ".repeat(8);
  return `# Feature ${number}\n\n## Context\n${context}\n\n## Steps\n${steps.join("\n")}\n\n## Risks\n- Stale limits\n`;
}

/** A Pi in a project with this many plans, ten for each day. */
async function withLibrary(count: number): Promise<InProcessPi> {
  const pi = await startPi({ extensions: [extensionOf("plan-mode")] });
  const folder = dirname(reservePlanFile(pi, "user", "first"));
  for (let number = 0; number < count; number++) {
    const date = new Date(Date.UTC(2024, 0, 1 + Math.floor(number / 10))).toISOString().slice(0, 10);
    const file = join(folder, `${date}-feature-${number}.md`);
    writeFileSync(file, planText(number));
    recordProgress(file, planText(number), { 1: CLAIMED }, pi);
  }
  return pi;
}

/** CPU time from the command to its list, which other work on the machine disturbs less than it does the clock. */
async function measure(pi: InProcessPi): Promise<number> {
  const start = process.cpuUsage();
  let spent = start;
  pi.onDialog = () => {
    spent = process.cpuUsage(start);
    return undefined;
  };
  const { dialogs } = await pi.prompt("/plan list");
  if (dialogs[0]?.options?.filter((row) => row.includes(`1/${STEPS}`)).length !== 100) throw new Error("Wrong listing");
  return (spent.user + spent.system) / 1000;
}

const median = (times: number[]) => times.sort((a, b) => a - b)[times.length >> 1] ?? Number.NaN;

const [few, many] = [await withLibrary(100), await withLibrary(5000)];
try {
  await measure(many);
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) rounds.push({ few: await measure(few), many: await measure(many) });
  const [small, large] = [median(rounds.map((round) => round.few)), median(rounds.map((round) => round.many))];
  console.log(
    `/plan list, plans of ${planText(0).length} bytes and ${STEPS} steps, median CPU time of ${ROUNDS} rounds`,
  );
  console.log(`  100 plans: ${small.toFixed(0)} ms\n  5,000 plans: ${large.toFixed(0)} ms`);
  console.log(`  ratio: ${(large / small).toFixed(2)} (target: at most 2)`);
} finally {
  await many.dispose();
  await few.dispose();
}
