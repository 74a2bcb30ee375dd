import { quote } from "@pi-plan/core";
import { digest } from "../journal/journal.ts";
import { listed } from "../labels.ts";
import { REFUSALS } from "../refusals.ts";
import { fail, notify, output } from "../report.ts";
import type { Runtime } from "../runtime.ts";
import { findPlans, listPlans, type StoredPlan } from "../store/library.ts";
import { readPlanFile } from "../store/plan-file.ts";
import { despiteFailure, syncPlanFile } from "../working-copy.ts";
import { newRound } from "./round.ts";

const factsOf = ({ date, done, total }: StoredPlan) => [date, ...(total > 0 ? [`${done}/${total}`] : [])].join(" · ");

/** Each of these makes a plan the ready one, and says whether it did. */
type Opened = Promise<boolean | undefined>;

export async function browsePlans(rt: Runtime): Opened {
  const plans = listPlans(rt.place);
  if (plans.length === 0) return void notify(rt.ctx, "This project has no stored plans. Start one with /plan <task>.");
  if (rt.ctx.hasUI) return pick(rt, plans);
  await output(rt.ctx, plans.map((plan) => `${plan.name}\t${factsOf(plan)}\t${plan.title}`).join("\n"));
  return false;
}

export async function openByName(rt: Runtime, name: string): Opened {
  const [first, ...others] = findPlans(rt.place, name);
  if (!first) return fail(rt.ctx, `No stored plan matches ${quote(name)}. See them with /plan list.`);
  if (others.length === 0) return openStored(rt, first);
  if (rt.ctx.hasUI) return pick(rt, [first, ...others]);
  return fail(rt.ctx, `Several plans match; name one: ${listed([first, ...others].map((plan) => plan.name))}`);
}

function pick(rt: Runtime, plans: readonly StoredPlan[]): Opened {
  const rows = plans.map((plan) => ({
    id: plan.file,
    label: plan.title,
    description: `${factsOf(plan)} · ${plan.name}`,
  }));
  return rt.show({ kind: "picker", title: "Stored plans", rows }, (shown) => {
    const plan = typeof shown === "object" && plans.find(({ file }) => file === shown.ids[0]);
    return plan ? openStored(rt, plan) : false;
  });
}

async function openStored(rt: Runtime, { file }: StoredPlan): Opened {
  if (rt.state.phase === "ready" && rt.state.round.file === file) return true;
  const text = readPlanFile(file);
  if (!text) return fail(rt.ctx, `${file} is empty or gone. See the others with /plan list.`);
  // The model may edit the round's file, so a document from outside the library is copied.
  const isStored = listPlans(rt.place).some((plan) => plan.file === file);
  return open(rt, text, isStored ? file : undefined);
}

async function open(rt: Runtime, text: string, file: string | undefined): Opened {
  const round = { ...newRound(rt, "stored"), file, written: file && digest(text) };
  if (!(await rt.act({ type: "opened", round, text }))) return false;
  syncPlanFile(rt);
  return true;
}

function savedFileText(rt: Runtime): string | undefined {
  const file = rt.state.saved?.file;
  return file && despiteFailure(rt, () => readPlanFile(file));
}

export function savedNeedsReview(rt: Runtime): boolean {
  const { phase, saved } = rt.state;
  if (phase !== "off" || !saved) return false;
  return saved.unseen === true || (savedFileText(rt) ?? saved.text) !== saved.text;
}

/** Brings the plan that was put aside back for review, with any hand edits as a revision. */
export async function reopenSaved(rt: Runtime): Opened {
  const { saved } = rt.state;
  return saved ? open(rt, savedFileText(rt) ?? saved.text, saved.file) : fail(rt.ctx, REFUSALS.noPlan);
}
