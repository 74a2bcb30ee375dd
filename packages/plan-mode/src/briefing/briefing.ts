// What the model must know follows from the state. Whatever its context lacks is appended just before a request,
// so toggling costs nothing, compaction loses nothing, and the prompt cache is kept.

import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import { isPlanning, needsConfirmation, parsePlan, retainedPlan, type State } from "@pi-plan/core";
import { digest, field } from "../base/values.ts";
import { MESSAGE } from "../pi/names.ts";
import { dossier, stepList, tagged } from "../plans/dossier.ts";
import { contextHolds, proposedLast } from "../plans/in-context.ts";
import type { Runtime } from "../session/runtime.ts";
import {
  ALL_STEPS_DONE,
  declined,
  IMPLEMENTING,
  NEW_ROUND,
  NORMAL,
  PLANNING,
  stepTracking,
  workspace,
} from "./briefs.ts";

interface Note {
  key: string;
  text(): string;
}

const PLANNING_KEY = "planning:";

/** Early versions of @narumitw/pi-plan-mode gave their rules under the second type. */
const MODE_MESSAGES: readonly string[] = [MESSAGE.transition, "plan-mode-context"];

const transitions = (entries: readonly SessionEntry[]): unknown[] =>
  entries.flatMap((entry) =>
    entry.type === "custom_message" && MODE_MESSAGES.includes(entry.customType) ? [entry.details] : [],
  );

/** The hidden message that tells the model what its context lacks. `prompt` is a message about to be sent. */
export function missingBriefing(rt: Runtime, prompt = "") {
  const { state } = rt;
  const told = transitions(rt.ctx.sessionManager.buildContextEntries());
  const mode = modeNote(rt, told);
  const isTold = ({ key }: Note) => told.some((details) => [field(details, "notes")].flat().includes(key));
  const notes = otherNotes(rt, prompt).filter((note) => !isTold(note));
  const parts = [...(mode ? [mode] : []), ...notes];
  if (parts.length === 0) return undefined;
  const details = {
    version: 1,
    mode: isPlanning(state) ? "plan" : "normal",
    key: mode?.key,
    notes: notes.map(({ key }) => key),
  };
  const content = parts.map((part) => part.text()).join("\n\n");
  return { customType: MESSAGE.transition, content, display: false, details };
}

function modeNote(rt: Runtime, told: readonly unknown[]): Note | undefined {
  const { state } = rt;
  const wanted = wantedMode(state);
  const lastKey = told.map((details) => field(details, "key")).findLast((key) => key !== undefined);
  if (lastKey === wanted.key) return undefined;
  if (isPlanning(state) && String(lastKey).startsWith(PLANNING_KEY)) return { ...wanted, text: () => NEW_ROUND };
  if (state.phase !== "off") return wanted;
  // Off needs saying only to a model that heard otherwise, be it in a summary. A finished plan needs no word.
  if (!state.after && field(told.at(-1), "mode") === "normal") return undefined;
  return state.after || transitions(rt.ctx.sessionManager.getBranch()).length > 0 ? wanted : undefined;
}

function wantedMode(state: State): Note {
  if (isPlanning(state)) return { key: PLANNING_KEY + state.round.id, text: () => PLANNING };
  if (state.phase === "off") {
    const after = state.after ?? "plain";
    return { key: `off:${after}`, text: () => NORMAL[after] };
  }
  const { plan, work } = state;
  const key = `implementing:${work.planId}`;
  if (work.steps > 0 && plan.done.length === work.steps) return { key, text: () => ALL_STEPS_DONE };
  const steps = () => (work.steps ? ` ${stepTracking(stepList(parsePlan(plan.text).steps, plan.done))}` : "");
  return { key, text: () => IMPLEMENTING + steps() };
}

function otherNotes(rt: Runtime, prompt: string): Note[] {
  const { state } = rt;
  const notes: Note[] = [];
  if (isPlanning(state)) {
    const { round } = state;
    notes.push({ key: `workspace:${digest(workspace(round))}`, text: () => workspace(round) });
    if (needsConfirmation(state, rt.settings.current.confirmReproposal))
      notes.push({ key: `declined:${round.id}:${round.declines}`, text: () => declined(round.declines) });
  }
  const plan = retainedPlan(state);
  if (!plan || prompt.includes(tagged(plan.text))) return notes;
  if (state.phase === "ready") {
    const key = `revision:${state.round.id}:${state.revision.number}`;
    const lead = state.revision.previous ? "with any edits by the user, which you must keep" : "awaiting review";
    const text = () => `This is the plan as it stands, ${lead}:\n\n${dossier({ ...plan, notes: [] })}`;
    if (!proposedLast(rt, plan.text) && !contextHolds(rt, plan.text)) notes.push({ key, text });
  } else if (!contextHolds(rt, plan.text))
    notes.push({ key: `plan:${digest(plan.text)}`, text: () => `This is the approved plan:\n\n${dossier(plan)}` });
  return notes;
}
