import { isPlanning, quote, readPlan } from "@pi-plan/core/internal";
import { faultOf } from "../checks/faults.ts";
import type { Runtime } from "../session/runtime.ts";

/** The new checks of `text` that cannot work, each with its fix. A proposal goes back once: then the review warns. */
export async function reasonToReturn(rt: Runtime, text: string): Promise<string | undefined> {
  if (!isPlanning(rt.state) || rt.state.round.wasReturned) return undefined;
  const known = await faultsIn(rt.state.plan.text);
  const faults = (await faultsIn(text)).filter((fault) => !known.includes(fault));
  if (faults.length === 0) return undefined;
  rt.dispatch({ type: "roundUpdated", change: { wasReturned: true } });
  return ["Not proposed yet, as a check cannot work. Mend or drop it, and propose again.", ...faults.slice(0, 10)].join(
    "\n- ",
  );
}

async function faultsIn(text: string): Promise<string[]> {
  const { steps, checks, faults } = readPlan(text);
  const lines = text.split("\n");
  const found = faults.map(({ line, why }) => `${quote(lines[line - 1]?.trim() ?? "")}: ${why}`);
  for (const { command } of [...steps.flatMap((step) => step.checks), ...checks]) {
    const fault = await faultOf(command);
    if (fault) found.push(`${quote(command)}: ${fault}`);
  }
  return [...new Set(found)];
}
