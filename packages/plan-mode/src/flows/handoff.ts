import type { ExtensionCommandContext, SessionEntry } from "@earendil-works/pi-coding-agent";
import { transition } from "@pi-plan/core";
import { isEntry, Journal, VERSION } from "../journal/journal.ts";
import { handoffEntry } from "../journal/schema.ts";
import type { Models } from "../models/models.ts";
import { ENTRY } from "../names.ts";
import { kickoff } from "../prompts/requests.ts";
import { REFUSALS } from "../refusals.ts";
import { fail, messageOf, notify } from "../report.ts";
import type { Runtime } from "../runtime.ts";
import type { Approval } from "./implement.ts";

/** Implements in a new linked session. This session is never changed, so it holds its plan whatever fails. */
export async function handOff(rt: Runtime, ctx: ExtensionCommandContext, approval: Approval): Promise<unknown> {
  const outcome = transition(rt.state, approval.event, { idle: ctx.isIdle(), confirmReproposal: false });
  if ("refused" in outcome) return fail(ctx, REFUSALS[outcome.refused]);
  const prompt = kickoff(approval.plan, false, approval.resumeAt);

  const { cancelled } = await ctx.newSession({
    parentSession: ctx.sessionManager.getSessionFile(),
    async setup(session) {
      const append = (type: string, data: unknown) => session.appendCustomEntry(type, data);
      new Journal(append, session.getSessionId()).snapshot({ ...outcome.state, saved: undefined });
      append(ENTRY.baseline, approval.baseline);
      append(ENTRY.handoff, { version: VERSION, ...approval.model.setting });
    },
    async withSession(fresh) {
      if (approval.model.notice) notify(fresh, approval.model.notice, "warning");
      const sent = fresh.sendUserMessage(prompt, { deliverAs: "followUp" }).catch((error) => {
        fresh.ui.setEditorText(prompt);
        fail(fresh, `The new session has the plan but could not start: ${messageOf(error)}`);
      });
      if (!fresh.hasUI) await sent;
    },
  });
  return (
    cancelled && fail(ctx, "Another extension cancelled the new session. Nothing is approved, and the plan is kept.")
  );
}

/** A new session starts on Pi's default model, and only its own extensions can switch that. */
export async function applyHandoffModel(models: Models, branch: readonly SessionEntry[]): Promise<void> {
  const setting = handoffEntry.safeParse(branch.findLast((entry) => isEntry(entry, ENTRY.handoff))?.data).data;
  if (setting) await models.use({ setting });
}
