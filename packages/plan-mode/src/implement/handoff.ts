import { existsSync } from "node:fs";
import type { ExtensionCommandContext, SessionEntry } from "@earendil-works/pi-coding-agent";
import { isPlanning, modelSettingSchema, transition } from "@pi-plan/core/internal";
import { removeScratch } from "@pi-plan/sandbox";
import type { Models } from "../agents/models.ts";
import { titleOf } from "../base/labels.ts";
import { messageOf } from "../base/values.ts";
import { isEntry } from "../pi/entries.ts";
import { ENTRY } from "../pi/names.ts";
import { fail, notify } from "../pi/output.ts";
import { Journal } from "../session/journal/journal.ts";
import type { SessionView } from "../session/ports.ts";
import { REFUSALS } from "../session/refusals.ts";
import { reportFailedTurn } from "../session/turn.ts";
import type { Approval } from "./approve.ts";
import { kickoff } from "./requests.ts";

export const STARTS_AGAIN = "Every step of this plan was done before, so it starts again from the first.";
const KEPT = "Nothing is approved, and the plan is kept.";

/** Implements in a new linked session. This session is never changed, so it holds its plan whatever fails. */
export async function handOff(rt: SessionView, ctx: ExtensionCommandContext, approval: Approval): Promise<void> {
  const { event, model } = approval;
  const outcome = transition(rt.state, event, { idle: ctx.isIdle(), confirmReproposal: false });
  if ("refused" in outcome) {
    fail(ctx, REFUSALS[outcome.refused]);
    return;
  }
  if (model.loginFailed) {
    fail(ctx, `Authentication with ${model.setting.model?.provider} failed: use /login, or another model. ${KEPT}`);
    return;
  }
  const { state } = outcome;
  if (state.phase !== "implementing") return;
  const prompt = kickoff(state, false);
  const scratch = isPlanning(rt.state) && rt.state.round.scratch;
  const source = ctx.sessionManager.getSessionFile();

  const { cancelled } = await ctx.newSession({
    // Pi stores no session that has had no prompt, as after `/plan open`.
    parentSession: source && existsSync(source) ? source : undefined,
    async setup(session) {
      const append = (type: string, data: unknown) => session.appendCustomEntry(type, data);
      new Journal(append, session.getSessionId()).snapshot({ ...state, saved: undefined });
      session.appendSessionInfo(titleOf(state.plan.text));
      append(ENTRY.handoff, { version: 1, ...model.setting });
    },
    async withSession(fresh) {
      if (outcome.effects.some(({ type }) => type === "startsAgain")) notify(fresh, STARTS_AGAIN);
      try {
        if (scratch) removeScratch(scratch);
      } catch (error) {
        notify(fresh, messageOf(error), "warning");
      }
      if (model.notice) notify(fresh, model.notice, "warning");
      const turn = fresh.sendUserMessage(prompt, { deliverAs: "followUp" }).catch((error) => {
        fresh.ui.setEditorText(prompt);
        fail(fresh, `The new session has the plan but could not start: ${messageOf(error)}`);
      });
      if (fresh.hasUI) return;
      await turn;
      reportFailedTurn(fresh);
    },
  });
  if (cancelled) fail(ctx, `Another extension cancelled the new session. ${KEPT}`);
}

/** A new session starts on Pi's default model, and only its own extensions can switch that. */
export async function applyHandoffModel(models: Models, branch: readonly SessionEntry[]): Promise<void> {
  const setting = modelSettingSchema.safeParse(branch.findLast((entry) => isEntry(entry, ENTRY.handoff))?.data).data;
  if (setting) await models.use({ setting });
}
