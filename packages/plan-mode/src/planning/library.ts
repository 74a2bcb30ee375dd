import { currentPlan, type Plan, quote } from "@pi-plan/core";
import { listed } from "../base/labels.ts";
import { digest } from "../base/values.ts";
import { fail, notify, output } from "../pi/output.ts";
import { isInPlanFolder } from "../plans/folders.ts";
import { progressOf } from "../plans/hints.ts";
import { reconcileKeptFile } from "../plans/kept-copy.ts";
import { findPlans, listPlans, type StoredPlan, storedCopyOf } from "../plans/library.ts";
import { readPlanFile } from "../plans/plan-file.ts";
import { despiteFailure, syncPlanFile } from "../plans/working-copy.ts";
import { REFUSALS } from "../session/refusals.ts";
import { newRound } from "../session/round.ts";
import type { Runtime } from "../session/runtime.ts";

const countOf = ({ done, total }: StoredPlan) => (total > 0 ? `${done}/${total}` : "");

const lineOf = (plan: StoredPlan) =>
  [plan.name, plan.date, countOf(plan), plan.title].map((column) => column.replace(/\p{Cc}/gu, " ")).join("\t");

/** Each of these makes a plan the ready one, and says whether it did. */
type Opened = Promise<boolean | undefined>;

export async function browsePlans(rt: Runtime): Opened {
  const plans = listPlans(rt.place);
  if (plans.length === 0) {
    notify(rt.ctx, "This project has no stored plans. Start one with /plan <task>.");
    return false;
  }
  if (rt.ctx.hasUI) return pick(rt, plans);
  await output(rt.ctx, plans.map(lineOf).join("\n"));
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
  const width = Math.max(...plans.map((plan) => countOf(plan).length));
  // The title comes last, because it is what a narrow terminal cuts.
  const rows = plans.map((plan) => ({
    id: plan.file,
    label: `${plan.date}  ${countOf(plan).padStart(width)}  ${plan.title}`,
    description: plan.name,
  }));
  return rt.show({ kind: "picker", title: "Stored plans", rows }, (shown) => {
    const plan = typeof shown === "object" && plans.find(({ file }) => file === shown.ids[0]);
    return plan ? openStored(rt, plan) : false;
  });
}

async function openStored(rt: Runtime, stored: StoredPlan): Opened {
  const file = (!isInPlanFolder(rt.place, stored.file) && storedCopyOf(rt.place, stored.file)) || stored.file;
  const { state } = rt;
  const known = [currentPlan(state), state.saved].find((plan) => plan?.file === file);
  const isReady = state.phase === "ready" && state.round.file === file;
  // The round goes on, unless another session has worked on its plan, as after a fresh handoff.
  if (known && isReady && stored.done <= progressOf(rt, known).length) return true;
  if (known) return reopen(rt, known);
  const text = readPlanFile(file);
  if (!text) return fail(rt.ctx, `${file} is empty or gone. See the others with /plan list.`);
  // The model may edit the round's file, so a document from anywhere else is copied.
  return open(rt, text, isInPlanFolder(rt.place, file) ? file : undefined);
}

async function open(rt: Runtime, text: string, file: string | undefined, written = digest(text)): Opened {
  const round = { ...newRound(rt, "stored"), file, written: file && written };
  if (!(await rt.act({ type: "opened", round, text }))) return false;
  syncPlanFile(rt);
  return true;
}

/** Brings a plan that this session holds back for review, with any hand edits as a revision. */
async function reopen(rt: Runtime, plan: Plan): Opened {
  const { file: kept } = plan;
  const text = reconcileKeptFile(rt, plan) ?? plan.text;
  // On a full disk the file still has an older text, which must not pass for a hand edit.
  const onDisk = kept && despiteFailure(rt, () => readPlanFile(kept));
  return open(rt, text, kept, digest(onDisk || text));
}

export async function reopenSaved(rt: Runtime): Opened {
  const { saved } = rt.state;
  return saved ? reopen(rt, saved) : fail(rt.ctx, REFUSALS.noPlan);
}

/** Brings the saved plan up for review if the user has not seen its text. False if that failed. */
export async function reopenIfUnseen(rt: Runtime): Promise<boolean> {
  const { phase, saved } = rt.state;
  if (phase !== "off" || !saved || (!saved.unseen && reconcileKeptFile(rt, saved) === undefined)) return true;
  return (await reopenSaved(rt)) === true;
}
