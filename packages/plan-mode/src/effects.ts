import type { Effect, Plan } from "@pi-plan/core";
import type { App } from "./app.ts";
import { announce } from "./flows/announce.ts";
import { showClosingCard } from "./flows/progress.ts";
import { offerReview } from "./flows/review.ts";
import { sendPrompt } from "./flows/turn.ts";
import { titleOf } from "./labels.ts";
import { FINALIZE, revisionRequest } from "./prompts/requests.ts";
import { fail, notify } from "./report.ts";
import { recordProgress } from "./store/progress-file.ts";
import { despiteFailure, storePlan } from "./working-copy.ts";

const whereIs = ({ text, file }: Plan) => `“${titleOf(text)}” is ${file ? `in ${file}` : "in this session's history"}`;

export function perform({ rt, models, planner }: App, effect: Effect): void | Promise<void> {
  const { state } = rt;
  switch (effect.type) {
    case "storePlan":
      return storePlan(rt);
    case "openReview":
      return offerReview(rt);
    case "usePlanModel":
      return models.enter();
    case "leavePlanModel":
      return models.leave(effect.round);
    case "requestRevision": {
      const request = revisionRequest(effect.feedback, effect.comments);
      const isolated = state.phase === "ready" && state.round.origin === "isolated";
      return isolated ? planner.revise(request) : sendPrompt(rt, request);
    }
    case "requestPlan":
      return sendPrompt(rt, FINALIZE);
    case "noPlanCame":
      return void fail(rt.ctx, "The model answered twice without proposing a plan. Try /plan finalize again.");
    case "announce":
      return announce(rt);
    case "storeProgress": {
      const plan = state.phase === "implementing" ? state.plan : undefined;
      return despiteFailure(rt, () => void (plan?.file && recordProgress(plan.file, plan.text, plan.done)));
    }
    case "closingCard":
      return showClosingCard(rt, effect.plan, effect.work);
    case "putAside": {
      const displaced = effect.displaced ? ` It takes the place of another: ${whereIs(effect.displaced)}.` : "";
      return notify(rt.ctx, `A plan is put aside: ${whereIs(effect.plan)}.${displaced}`);
    }
    default:
      return effect satisfies never;
  }
}
