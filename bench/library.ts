// How listing grows with the number of stored plans. Run: node bench/library.ts
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { listPlans } from "../packages/plan-mode/src/plans/library.ts";
import { type Place, reservePlanFile } from "../packages/plan-mode/src/plans/plan-file.ts";
import { CLAIMED, recordProgress } from "../packages/plan-mode/test/store/records.ts";

const STEPS = 12;
const ROUNDS = 7;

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

function library(base: string, count: number): Place {
  const place = { cwd: join(base, `project-${count}`), agentDir: join(base, "agent") };
  mkdirSync(place.cwd);
  const folder = dirname(reservePlanFile(place, "user", "first"));
  for (let number = 0; number < count; number++) {
    const file = join(folder, `2026-01-01-feature-${number}.md`);
    writeFileSync(file, planText(number));
    recordProgress(file, planText(number), { 1: CLAIMED }, place);
  }
  return place;
}

/** CPU time, which other work on the machine disturbs less than it does the clock. */
function measure(place: Place, count: number): number {
  const start = process.cpuUsage();
  const plans = listPlans(place);
  const { user, system } = process.cpuUsage(start);
  if (plans.filter((plan) => plan.done === 1 && plan.total === STEPS).length !== count)
    throw new Error("Wrong listing");
  return (user + system) / 1000;
}

const median = (times: number[]) => times.sort((a, b) => a - b)[times.length >> 1] ?? Number.NaN;

const base = mkdtempSync(join(tmpdir(), "pi-plan-bench-"));
try {
  const [few, many] = [library(base, 100), library(base, 1000)];
  measure(many, 1000);
  const rounds = Array.from({ length: ROUNDS }, () => ({ few: measure(few, 100), many: measure(many, 1000) }));
  const [small, large] = [median(rounds.map((round) => round.few)), median(rounds.map((round) => round.many))];
  console.log(`Listing plans of ${planText(0).length} bytes and ${STEPS} steps, median CPU time of ${ROUNDS} rounds`);
  console.log(`  100 plans: ${small.toFixed(0)} ms\n  1,000 plans: ${large.toFixed(0)} ms`);
  console.log(`  ratio: ${(large / small).toFixed(1)} (target: linear, which is 10)`);
} finally {
  rmSync(base, { recursive: true, force: true });
}
