// The session holds every revision; the plan file is the copy that the model and the user edit.
import { isPlanning, type Plan } from "@pi-plan/core";
import { digest, field, isEntry } from "./journal/journal.ts";
import { titleOf } from "./labels.ts";
import { ENTRY } from "./names.ts";
import { messageOf, notify } from "./report.ts";
import type { Runtime } from "./runtime.ts";
import { readPlanFile, reservePlanFile, writePlanFile } from "./store/plan-file.ts";
import { recordPlan, recordProgress } from "./store/progress-file.ts";

/** Trouble with a file never stops the work, because the session has the plan. */
export function despiteFailure<T>(rt: Runtime, work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    notify(rt.ctx, `${messageOf(error)} The plan is kept in this session.`, "warning");
    return undefined;
  }
}

const reserve = (rt: Runtime, topic: string) => reservePlanFile(rt.place, rt.settings.current.planLocation, topic);

/** The round's file, which is named after `topic` if the round has none yet. */
export function ensurePlanFile(rt: Runtime, topic: string): string | undefined {
  if (!isPlanning(rt.state)) return undefined;
  if (rt.state.round.file) return rt.state.round.file;
  const file = despiteFailure(rt, () => reserve(rt, topic));
  if (file) rt.dispatch({ type: "roundUpdated", change: { file } });
  return file;
}

/** Writes the ready revision to the round's file. */
export function storePlan(rt: Runtime): void {
  if (rt.state.phase !== "ready") return;
  const { text } = rt.state.revision;
  const file = ensurePlanFile(rt, titleOf(text));
  if (!file) return;
  despiteFailure(rt, () => {
    if (readPlanFile(file) !== text) writePlanFile(file, text);
    rt.dispatch({ type: "roundUpdated", change: { written: digest(text), draft: false } });
    recordPlan(file, text, rt.ctx.cwd);
  });
}

/** A new file for a plan that has left its round. */
export const copyOfPlanFile = (rt: Runtime, { text, done }: Plan): string | undefined =>
  despiteFailure(rt, () => {
    const file = reserve(rt, titleOf(text));
    writePlanFile(file, text);
    recordPlan(file, text, rt.ctx.cwd);
    recordProgress(file, text, done);
    return file;
  });

/**
 * Reconciles the round with its file. A hand edit becomes a revision, and so does the model's draft with
 * `takeDraft`; a missing or outdated file is written again; one that cannot be read is left for a new one.
 */
export function syncPlanFile(rt: Runtime, { takeDraft = false } = {}): "same" | "edited" | "replaced" {
  const { state } = rt;
  if (!isPlanning(state)) return "same";
  const { file, written, draft } = state.round;
  const planned = state.phase === "ready" ? state.revision.text : undefined;

  let text: string | undefined;
  try {
    text = file && readPlanFile(file);
  } catch (error) {
    notify(rt.ctx, `${messageOf(error)} It is left alone, and the plan moves to a new file.`, "warning");
    rt.dispatch({ type: "roundUpdated", change: { file: undefined, written: undefined, draft: false } });
    storePlan(rt);
    return "replaced";
  }
  if (text === planned) return "same";

  const byHand = text !== undefined && digest(text) !== written;
  if (text !== undefined && (byHand || (draft && takeDraft))) {
    rt.dispatch({ type: "fileChanged", text, by: byHand ? "user" : "model" });
    return "edited";
  }
  if (text === undefined && written)
    notify(rt.ctx, `${file} was deleted or emptied, so it is written again.`, "warning");
  if (text === undefined || !draft) storePlan(rt);
  return "same";
}

/** Notes what the model's `write` or `edit` left in the file, so that it is not taken for a hand edit. */
export function recordDraft(rt: Runtime): void {
  const { state } = rt;
  if (!isPlanning(state) || !state.round.file) return;
  const text = readPlanFile(state.round.file);
  const draft = text !== undefined && (state.phase !== "ready" || text !== state.revision.text);
  rt.dispatch({ type: "roundUpdated", change: { written: text && digest(text), draft } });
}

/** After `/tree` the file may hold what another branch wrote, which is no hand edit. */
export function followBranch(rt: Runtime): void {
  const { state } = rt;
  const file = isPlanning(state) ? state.round.file : state.phase === "implementing" ? state.plan.file : undefined;
  const text = file && despiteFailure(rt, () => readPlanFile(file));
  if (!file || !text) return;
  const written = digest(text);
  const ours = rt.ctx.sessionManager
    .getEntries()
    .some(
      (entry) =>
        isEntry(entry, ENTRY.state) && field(field(field(entry.data, "state"), "round"), "written") === written,
    );
  if (!ours) return;
  if (state.phase === "implementing" && text !== state.plan.text)
    despiteFailure(rt, () => writePlanFile(file, state.plan.text));
  if (isPlanning(state) && written !== state.round.written)
    rt.dispatch({ type: "roundUpdated", change: { written, draft: false } });
}
