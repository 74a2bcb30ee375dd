// What the model must know follows from the state. Whatever its context lacks is appended just before a request,
// so toggling costs nothing, compaction loses nothing, and the prompt cache is kept.

import type { AgentMessage } from "@earendil-works/pi-agent-core";
import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import { isComplete, isPlanning, needsConfirmation, retainedPlan, tracksSteps } from "@pi-plan/core/internal";
import { commitStyle } from "../base/git.ts";
import { digest, field } from "../base/values.ts";
import { MESSAGE } from "../pi/names.ts";
import type { Runtime } from "../session/runtime.ts";
import { expectsSandbox } from "../workspace/containment.ts";
import {
  ALL_STEPS_DONE,
  amending,
  declined,
  IMPLEMENTING,
  leftOut,
  NEW_ROUND,
  NORMAL,
  planning,
  stepTracking,
  workspace,
} from "./briefs.ts";
import { contextHolds, dossier, proposedLast, stepList, tagged } from "./plan-for-model.ts";
import { houseOutline } from "./template.ts";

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
  // A round can put another text before the model, after which the approved one has to be given again.
  const lastRound = told
    .map((details) => field(details, "key"))
    .findLast((key) => String(key).startsWith(PLANNING_KEY));
  const notes = otherNotes(rt, prompt, lastRound).filter((note) => !isTold(note));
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
  const wanted = wantedMode(rt);
  const lastKey = told.map((details) => field(details, "key")).findLast((key) => key !== undefined);
  if (lastKey === wanted.key) return undefined;
  if (isPlanning(state) && String(lastKey).startsWith(PLANNING_KEY)) return { ...wanted, text: () => NEW_ROUND };
  if (state.phase !== "off") return wanted;
  // The user discarded, saved or cleared a plan, which the model must not go on with.
  if (state.after) return wanted;
  // The model already knows that it may write, as after a plan that was finished.
  if (field(told.at(-1), "mode") === "normal") return undefined;
  // The whole branch counts, since a compaction's summary may still say that plan mode is on.
  return transitions(rt.ctx.sessionManager.getBranch()).length > 0 ? wanted : undefined;
}

function wantedMode(rt: Runtime): Note {
  const { state } = rt;
  if (isPlanning(state))
    return { key: PLANNING_KEY + state.round.id, text: () => planning(houseOutline(rt), expectsSandbox(rt)) };
  if (state.phase === "off") {
    const after = state.after ?? "plain";
    return { key: `off:${after}`, text: () => NORMAL[after] };
  }
  const { plan, work } = state;
  // A later release may number the steps differently, and the model ticks them by number.
  const key = `implementing:${work.approvalId}:${digest(plan.steps.map(({ text }) => text).join("\n"))}`;
  if (tracksSteps(state) && isComplete(plan)) return { key, text: () => ALL_STEPS_DONE };
  const steps = () => (tracksSteps(state) ? ` ${stepTracking(stepList(plan))}\n${commitStyle(rt.ctx.cwd)}` : "");
  return { key, text: () => (IMPLEMENTING + steps()).trimEnd() };
}

function otherNotes(rt: Runtime, prompt: string, lastRound: unknown): Note[] {
  const { state } = rt;
  const notes: Note[] = [];
  if (isPlanning(state)) {
    const { round } = state;
    notes.push({ key: `workspace:${digest(workspace(state))}`, text: () => workspace(state) });
    const approved = state.amending?.plan;
    if (approved) notes.push({ key: `amending:${round.id}`, text: () => amending(stepList(approved)) });
    if (needsConfirmation(state, rt.settings.current.confirmReproposal))
      notes.push({ key: `declined:${round.id}:${round.declines}`, text: () => declined(round.declines) });
  }
  const steps = state.phase === "implementing" ? state.plan.steps : [];
  const skipped = steps
    .flatMap(({ status }, at) => (status.state === "skipped" && status.by !== "model" ? [at + 1] : []))
    .join(", ");
  if (skipped && state.phase === "implementing")
    notes.push({ key: `skipped:${state.work.approvalId}:${skipped}`, text: () => leftOut(skipped) });
  const plan = retainedPlan(state);
  if (!plan || prompt.includes(tagged(plan.text))) return notes;
  if (state.phase === "ready") {
    const key = `revision:${state.round.id}:${plan.revision}`;
    const lead = plan.previous ? "with any edits by the user, which you must keep" : "awaiting review";
    const text = () => `This is the plan as it stands, ${lead}:\n\n${dossier({ ...plan, notes: [] })}`;
    if (!proposedLast(rt, plan.text) && !contextHolds(rt, plan.text)) notes.push({ key, text });
  } else if (!contextHolds(rt, plan.text))
    notes.push({
      key: `plan:${digest(plan.text)}:${isPlanning(state) ? PLANNING_KEY + state.round.id : lastRound}`,
      text: () => `This is the approved plan:\n\n${dossier(plan)}`,
    });
  return notes;
}

// Gets the briefing into the very next request, wherever in a run that request falls.

export class Briefings {
  readonly #rt: Runtime;
  /** `starting` lasts from a prompt's briefing to its first request. */
  #run: "idle" | "starting" | "requesting" = "idle";
  /** The context has changed since the model was last briefed. */
  #inDoubt = false;
  #inSteeringQueue = false;

  constructor(rt: Runtime) {
    this.#rt = rt;
  }

  /** A run that goes on after a retry or a compaction starts again here, without `before_agent_start`. */
  runStarted(): void {
    if (this.#run !== "starting") this.#steer();
    this.#run = "requesting";
  }

  runEnded(): void {
    this.#run = "idle";
  }

  compacted(): void {
    this.#inDoubt = true;
    // Outside the request loop a steering message would start a turn of its own.
    if (this.#run === "requesting") this.#steer();
  }

  beforePrompt(prompt: string): void {
    this.#append(prompt);
    this.#run = "starting";
    this.#inDoubt = false;
    this.#inSteeringQueue = false;
  }

  betweenTurns(): void {
    this.#run = "requesting";
    if (!this.#inSteeringQueue) this.#append();
    this.#inSteeringQueue = false;
  }

  #append(prompt?: string): void {
    const briefing = missingBriefing(this.#rt, prompt);
    if (briefing) this.#rt.pi.sendMessage(briefing, { triggerTurn: false });
  }

  /** Pi takes one steering message for each request, so behind the user's ours would come late. */
  #steer(): void {
    this.#inDoubt = true;
    const briefing = this.#rt.ctx.hasPendingMessages() ? undefined : missingBriefing(this.#rt);
    if (!briefing || this.#inSteeringQueue) return;
    this.#rt.pi.sendMessage(briefing, { deliverAs: "steer" });
    this.#inSteeringQueue = true;
  }

  /** The last resort: for this request only. The briefing is stored when the turn has ended. */
  forRequest(messages: AgentMessage[]): { messages: AgentMessage[] } | undefined {
    if (!this.#inDoubt) return undefined;
    this.#inDoubt = false;
    const briefing = missingBriefing(this.#rt);
    if (briefing) return { messages: [...messages, { role: "custom", ...briefing, timestamp: Date.now() }] };
    this.#inSteeringQueue = false;
    return undefined;
  }
}
