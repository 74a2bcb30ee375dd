// What each answer to the review does.

import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import type { Alternative, In } from "@pi-plan/core/internal";
import { requestsOf } from "@pi-plan/core/internal";
import type { ReviewAnswer } from "@pi-plan/ui";
import { pickModel } from "../agents/pick.ts";
import { notify } from "../pi/output.ts";
import type { Dispatcher, Waiter } from "../session/ports.ts";
import { CHANGED_UNSEEN } from "../session/refusals.ts";
import type { ModelChoice } from "../settings/settings.ts";
import { secondOpinion } from "./critique/choose.ts";
import { editPlan, UNCHANGED } from "./edit.ts";
import { exportFromReview } from "./export/ask.ts";
import type { Reviewing } from "./reviewing.ts";
import type { Action, Showing } from "./screen.ts";
import { showTrialChanges } from "./trial-changes.ts";

interface Answered {
  state: In<"ready">;
  answer: ReviewAnswer<Action>;
  once: ModelChoice | undefined;
}

/** Returns how the review comes back, if it does. After a failure it stays closed, so that the message can be read. */
export async function decide(
  app: Reviewing,
  ctx: ExtensionCommandContext,
  { state, answer: { choice }, once }: Answered,
): Promise<Showing | undefined> {
  const { rt } = app;
  if (choice === "closed") return undefined;
  if ("alternative" in choice) {
    const alternative = state.plan.alternatives[choice.alternative];
    if (alternative)
      await rt.act({ type: "revisionRequested", feedback: alternativeFeedback(alternative), tookAlternative: true });
    return undefined;
  }
  switch (choice.action) {
    case "here":
    case "stepwise":
    case "fresh": {
      const where = choice.action === "fresh" ? "fresh" : "here";
      const result = await app.approve(ctx, {
        where,
        once,
        pace: choice.action === "stepwise" ? "stepByStep" : undefined,
      });
      return result === "unseen" ? { once, notice: CHANGED_UNSEEN } : undefined;
    }
    case "model": {
      const picked = await pickModel(rt, "Implement with");
      return picked ? { once: picked, selected: "model" } : { once };
    }
    case "revise":
      if (rt.state.phase === "ready" && requestsOf(rt.state.plan).length === 0)
        return (await askForChanges(rt)) ? undefined : { once };
      await rt.act({ type: "revisionRequested", feedback: "" });
      return undefined;
    case "edit": {
      const edit = await editPlan(rt);
      return edit === "failed" ? undefined : { once, notice: edit === "unchanged" ? UNCHANGED : undefined };
    }
    case "critique":
      return (await secondOpinion(app)) ? undefined : { once };
    case "trial":
      return (await showTrialChanges(rt, state.plan)) ? { once } : undefined;
    case "export":
      return (await exportFromReview(rt)) ? undefined : { once };
    case "save":
      await rt.act({ type: "saved" });
      return undefined;
    case "stay":
      rt.dispatch({ type: "declined" });
      return undefined;
    case "discard":
      await app.leave();
      return undefined;
  }
}

/** False if the user backed out. */
async function askForChanges(rt: Dispatcher & Waiter): Promise<boolean> {
  const title = "What should change? (empty to say it in the chat)";
  const answered = await rt.show({ kind: "input", title, multiline: true }, async (shown) => {
    if (typeof shown !== "object") return false;
    const feedback = shown.text.trim();
    if (feedback) await rt.act({ type: "revisionRequested", feedback });
    else {
      rt.dispatch({ type: "reproposalAllowed" });
      notify(rt.ctx, "Tell the agent what should change.");
    }
    return true;
  });
  // A screen that was overtaken by a change of state has nothing to go back to.
  return answered ?? true;
}

const alternativeFeedback = ({ title, summary }: Alternative): string =>
  `Take the alternative "${title}"${summary && `: ${summary}`}`;
