// What the end of a run means for an approved plan.
import type { Effect, Env, EventOf, Outcome } from "./events.ts";
import { become } from "./events.ts";
import type { Plan } from "./record.ts";
import { isComplete, tracksSteps } from "./selectors.ts";
import { isOpen } from "./steps.ts";
import type { Implementing } from "./work.ts";
import { withWork } from "./work.ts";

/** Differs when a report would. */
const progressMark = ({ steps, checks }: Plan): string =>
  [...steps.map(({ status }) => status.state[0]), ...checks.map(({ last }) => (last?.failure ? "!" : "."))].join("");

export const isReported = ({ plan, work }: Implementing): boolean => work.reported === progressMark(plan);

/**
 * - `paused`: the run stopped where the user wanted.
 * - `interrupted`: Escape or an error ended it.
 * - `ended`: the work is finished, or the retention setting ends the plan with its first run.
 * - `stopped`: work is left, or the retention setting keeps the plan.
 */
function endingOf(state: Implementing, { completed, todos }: EventOf<"settled">) {
  const { plan, work } = state;
  if (work.run.kind === "paused") return "paused";
  if (!completed) return "interrupted";
  // Answering comments is part of the pause that they were written in.
  if (work.run.kind === "fixing" && work.pace === "stepByStep" && plan.steps.some(isOpen)) return "paused";
  if (work.retention) return work.retention === "keep" ? "stopped" : "ended";
  const isFinished = tracksSteps(state) ? isComplete(plan) : todos !== "open" && isComplete({ ...plan, steps: [] });
  return isFinished ? "ended" : "stopped";
}

/** A chat in the middle of the work gets no card, and nor does a plan with nothing that we could report on. */
function deservesCard(state: Implementing, ending: "ended" | "stopped", todos: EventOf<"settled">["todos"]): boolean {
  const { plan, work } = state;
  if (isReported(state)) return false;
  if (!tracksSteps(state)) return todos === "closed" || (todos === undefined && plan.checks.length > 0);
  return ending === "ended" || work.run.kind === "ours" || plan.steps.at(-1)?.status.state !== "open";
}

export function settleWork(state: Implementing, event: EventOf<"settled">, env: Env): Outcome {
  const { plan, work, saved } = state;
  const card: Effect = { type: "closingCard", plan, work };
  const atRest = withWork(state, { run: { kind: "free" }, only: work.run.kind === "paused" ? undefined : work.only });
  const ending = endingOf(state, event);
  if (ending === "paused") return become(atRest, env.unattended ? card : { type: "paused" });
  if (ending === "interrupted") return env.unattended ? become(atRest, card) : become(atRest);

  const isDue = env.unattended || deservesCard(state, ending, event.todos);
  const effects = isDue && !event.reported ? [card] : [];
  if (ending === "ended") return become({ phase: "off", saved, finished: plan }, ...effects);
  const reported = isDue || event.reported ? progressMark(plan) : work.reported;
  return become(withWork(atRest, { firstRun: false, reported }), ...effects);
}
