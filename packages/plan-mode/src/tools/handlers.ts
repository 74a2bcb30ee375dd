import { basename, resolve } from "node:path";
import type { AgentToolUpdateCallback, ExtensionToolContext } from "@earendil-works/pi-coding-agent";
import { checkPlanText } from "@pi-plan/core";
import { type Alternative, isPlanning, needsConfirmation, type Plan } from "@pi-plan/core/internal";
import { diffSummary } from "@pi-plan/ui";
import type { App } from "../app.ts";
import { shorten, titleOf } from "../base/labels.ts";
import { digest } from "../base/values.ts";
import { tickStep } from "../implement/tick.ts";
import { TOOL } from "../pi/names.ts";
import { notify } from "../pi/output.ts";
import { reasonToReturn } from "../planning/faulty-checks.ts";
import { entering, missingToolsNotice } from "../session/round.ts";
import type { Runtime } from "../session/runtime.ts";
import { readPlanFile } from "../store/plan-file.ts";
import { KEEP_HAND_EDIT, keepAsDraft, readFiles } from "../store/sync.ts";
import type { CompleteInput, EnterInput, StepDoneInput } from "./definitions.ts";
import { type RowDetails, toolResult } from "./rows.ts";

const LIMITS = { alternatives: 3, title: 120, summary: 2_000 };

export async function completePlan(
  { rt, checks }: App,
  { plan: given, alternatives }: CompleteInput,
  ctx: ExtensionToolContext,
) {
  checks.tool = ctx;
  if (!isPlanning(rt.state)) throw new Error("Plan mode is off, so there is no plan to propose.");
  const plan = given !== undefined && namesPlanFile(given, rt.state.plan, rt.ctx.cwd) ? undefined : given;
  const checked = checkPlanText(plan ?? fileText(rt.state.plan));
  if ("error" in checked) throw new Error(checked.error);
  const offered = alternatives && checkAlternatives(alternatives);
  const { text } = checked;
  const reason = !needsConfirmation(rt.state, rt.env.confirmReproposal) && (await reasonToReturn(rt, text));
  if (readFiles(rt) === "edited" && plan !== undefined) throw new Error(KEEP_HAND_EDIT);
  if (reason)
    throw new Error(keepAsDraft(rt, text) ? `${reason}\nThe plan file has your text, so an edit will do.` : reason);

  if ("refused" in rt.dispatch({ type: "proposed", text, alternatives: offered, fromFile: plan === undefined }))
    throw new Error(
      `Not proposed yet: the last plan is still open for discussion. First get "Re-propose now" from ${TOOL.question} with mode "reproposal_confirmation".`,
    );
  const previous = rt.state.phase === "ready" && rt.state.plan.previous;
  const summary = previous ? `plan proposed (${diffSummary(previous, text)})` : "plan proposed";
  const details = { version: 1, source: TOOL.complete, title: titleOf(text), summary, textId: digest(text) };
  return { ...toolResult("The plan is with the user for review. Stop here.", details), terminate: true };
}

/** A lone path is never a plan. */
function namesPlanFile(given: string, { file }: Plan, cwd: string): boolean {
  if (file && (resolve(cwd, given) === file || given === basename(file))) return true;
  if (/^\S+\.md$/.test(given)) throw new Error("`plan` takes the Markdown itself. Omit it to propose the plan file.");
  return false;
}

function fileText({ file }: Plan): string {
  const text = file && readPlanFile(file);
  if (!text) throw new Error("The plan is empty: pass it as `plan`, or write the plan file first.");
  return text;
}

function checkAlternatives(alternatives: Alternative[]): Alternative[] {
  const fits = ({ title, summary }: Alternative) => title.length <= LIMITS.title && summary.length <= LIMITS.summary;
  if (alternatives.length > LIMITS.alternatives) throw new Error(`Give at most ${LIMITS.alternatives} alternatives.`);
  if (!alternatives.every(fits))
    throw new Error(
      `Each alternative needs a title of at most ${LIMITS.title} characters and a summary of at most ${LIMITS.summary}.`,
    );
  if (alternatives.filter(({ recommended }) => recommended).length > 1)
    throw new Error("Recommend only one alternative: the one that the plan follows.");
  return alternatives;
}

export async function enterPlanMode(rt: Runtime, input: EnterInput) {
  if (isPlanning(rt.state)) throw new Error("Plan mode is already on.");
  if (!rt.ctx.hasUI)
    throw new Error("There is nobody to review a plan here. Go on without plan mode, and say what you could not do.");
  if (!rt.settings.current.agentCanStart)
    throw new Error("Only the user starts plan mode here. Suggest /plan to them.");
  const missing = missingToolsNotice(rt);
  if (missing) throw new Error(missing);

  const notice =
    rt.state.phase === "implementing"
      ? "The agent stopped to amend the plan (/plan exit goes back to it)"
      : "The agent entered plan mode (/plan exit leaves it)";
  const result = rt.dispatch(entering(rt, "session"));
  if ("refused" in result) throw new Error("Another workflow is active in this session. Go on without plan mode.");
  const reason = shorten(input.reason.trim(), 300);
  notify(rt.ctx, `${notice}${reason && `: ${reason}`}`);
  await result.finished;
  return toolResult("Plan mode is on.", { summary: reason || "on" });
}

const LIVE_LINES = 5;

export interface ToolRun {
  ctx: ExtensionToolContext;
  signal: AbortSignal | undefined;
  onUpdate: AgentToolUpdateCallback<RowDetails> | undefined;
}

/** Indented, so that Markdown takes all of it for code. */
const asCode = (output: string) => output.replace(/^/gm, "    ");

export async function stepDone(app: App, input: StepDoneInput, { ctx, signal, onUpdate }: ToolRun) {
  readFiles(app.rt);
  app.checks.tool = ctx;
  const { text, summary, isPaused, closed, output } = await tickStep(app, input, {
    signal: signal ?? new AbortController().signal,
    onProgress(summary, output) {
      const detail = output && asCode(output.split("\n").slice(-LIVE_LINES).join("\n"));
      onUpdate?.(toolResult(output, { summary, detail }));
    },
  });
  const detail = [input.evidence?.trim(), output && asCode(output)].filter(Boolean).join("\n\n");
  return { ...toolResult(text, { summary, detail, closed }), terminate: isPaused };
}
