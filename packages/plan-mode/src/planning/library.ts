import { randomUUID } from "node:crypto";
import { join } from "node:path";
import type { Plan, PlanRecord } from "@pi-plan/core/internal";
import {
  blankPlan,
  currentPlan,
  finalChecks,
  isComplete,
  planIn,
  quote,
  revised,
  sameData,
  withRecord,
} from "@pi-plan/core/internal";
import { listed } from "../base/labels.ts";
import { digest } from "../base/values.ts";
import { fail, notify, output } from "../pi/output.ts";
import { newRound } from "../session/round.ts";
import type { Runtime } from "../session/runtime.ts";
import { despiteFailure, REFUSALS } from "../session/runtime.ts";
import { isInPlanFolder } from "../store/folders.ts";
import { findPlans, listPlans, pageOfPlans, type StoredPlan, storedCopyOf } from "../store/library.ts";
import { readPlanFile } from "../store/plan-file.ts";
import { readRecord } from "../store/record-file.ts";
import { catchUp, readFiles } from "../store/sync.ts";
import { branchesAround } from "../workspace/plan-branches.ts";

/** How far it has come, and on which branch if it has its own. */
function standingOf({ place }: Runtime): (plan: StoredPlan) => string {
  const branches = branchesAround(place.agentDir, place.cwd).filter(({ stage }) => stage === "working");
  return ({ file, done, total }) => {
    const branch = branches.find(({ planFile }) => planFile === file);
    return [total > 0 && `${done}/${total}`, branch && `on ${branch.name}`].filter(Boolean).join(" ");
  };
}

type Picked = Promise<StoredPlan | false | undefined>;

/** Whether a plan was made the ready one. */
type Opened = Promise<boolean | undefined>;

const PAGE = 100;
const OLDER = "older";

export async function browsePlans(rt: Runtime, from = 0): Picked {
  const { plans, total } = rt.ctx.hasUI ? pageOfPlans(rt.place, from, PAGE) : { plans: listPlans(rt.place), total: 0 };
  if (plans.length === 0 && total === 0) {
    const elsewhere = `Those of other folders are below ${join(rt.place.agentDir, "plans")}, for /plan open <path>.`;
    notify(rt.ctx, `This project has no stored plans. Start one with /plan <task>. ${elsewhere}`);
    return false;
  }
  if (!rt.ctx.hasUI) {
    const standing = standingOf(rt);
    const rows = plans.map((plan) => [plan.name, plan.date, standing(plan), plan.title]);
    await output(rt.ctx, rows.map((row) => row.map((cell) => cell.replace(/\p{Cc}/gu, " ")).join("\t")).join("\n"));
    return false;
  }
  if (total <= PAGE) return pick(rt, plans);
  const to = Math.min(from + PAGE, total);
  const title = `Stored plans ${from + 1}-${to} of ${total} · /plan open <word> searches all`;
  return pick(rt, plans, title, to < total ? () => browsePlans(rt, to) : undefined);
}

export async function findByName(rt: Runtime, name: string): Picked {
  const [first, ...others] = findPlans(rt.place, name);
  if (!first) return fail(rt.ctx, `No stored plan matches ${quote(name)}. See them with /plan list.`);
  if (others.length === 0) return first;
  if (rt.ctx.hasUI) return pick(rt, [first, ...others]);
  return fail(rt.ctx, `Several plans match; name one: ${listed([first, ...others].map((plan) => plan.name))}`);
}

function pick(rt: Runtime, plans: readonly StoredPlan[], title = "Stored plans", showOlder?: () => Picked): Picked {
  const standing = standingOf(rt);
  const width = Math.max(...plans.map((plan) => standing(plan).replace(/ .*/, "").length));
  // The title comes last, because it is what a narrow terminal cuts.
  const rows = plans.map((plan) => ({
    id: plan.file,
    label: `${plan.date}  ${standing(plan).padStart(width)}  ${plan.title}`,
    description: plan.name,
  }));
  const more = showOlder ? [{ id: OLDER, label: "Older plans…" }] : [];
  return rt.show({ kind: "picker", title, rows: [...rows, ...more] }, (shown) => {
    const id = typeof shown === "object" && shown.ids[0];
    return id === OLDER ? showOlder?.() : plans.find(({ file }) => file === id);
  });
}

export async function openStored(rt: Runtime, stored: StoredPlan): Opened {
  const source = (!isInPlanFolder(rt.place, stored.file) && storedCopyOf(rt.place, stored.file)) || stored.file;
  const slot = (["plan", "saved"] as const).find((slot) => planIn(rt.state, slot)?.file === source);
  if (slot) catchUp(rt, slot, { isOpening: true });
  const { state } = rt;
  if (state.phase === "ready" && state.plan.file === source && state.plan.owner?.session === rt.env.session) {
    readFiles(rt);
    return true;
  }
  const known = [currentPlan(state), state.saved].find((plan) => plan?.file === source);
  if (known) return open(rt, known);

  const text = readPlanFile(source);
  if (!text) return fail(rt.ctx, `${source} is empty or gone. See the others with /plan list.`);
  const record = despiteFailure(rt, () => readRecord(rt.place, source, text));
  const plan = withRecord(revised(blankPlan(randomUUID()), text), record ?? {});
  // The model may edit the round's file, so a document from anywhere else is copied.
  if (!isInPlanFolder(rt.place, source)) return open(rt, plan);
  return open(rt, { ...plan, file: source, written: digest(text) }, wasFinishedAsItStands(plan, record));
}

/** Any hand edit of the plan's file then becomes a revision. */
async function open(rt: Runtime, plan: Plan, isFinished = false): Opened {
  if (
    !(await rt.act({ type: "opened", round: newRound(rt, "stored"), plan, text: plan.text, amend: true, isFinished }))
  )
    return false;
  readFiles(rt);
  return true;
}

export async function reopenSaved(rt: Runtime): Opened {
  const { saved } = rt.state;
  return saved ? open(rt, saved) : fail(rt.ctx, REFUSALS.noPlan);
}

/** Brings the saved plan up for review if the user has not seen it as it is now. False if that failed. */
export async function reopenIfUnseen(rt: Runtime): Promise<boolean> {
  if (rt.state.phase !== "off") return true;
  readFiles(rt, "saved");
  return !rt.state.saved?.unseen || (await reopenSaved(rt)) === true;
}

/** Whether its work ended here with these very checks, so that running them again needs no new approval. */
function wasFinishedAsItStands(plan: Plan, record: Partial<PlanRecord> = {}): boolean {
  const commandsOf = ({ steps = [], checks = [] }: Partial<PlanRecord>) =>
    [...steps.flatMap((step) => step.checks), ...checks].map(({ command }) => command);
  // A claim has no checkpoints, and a check of the whole plan that never ran has no result.
  const hasRun = plan.checkpoints.length > 0 && finalChecks(plan).every(({ last }) => last);
  return hasRun && plan.steps.length > 0 && isComplete(plan) && sameData(commandsOf(plan), commandsOf(record));
}
