import type { Effect, Plan } from "@pi-plan/core";
import { titleOf } from "../base/labels.ts";
import { announce } from "../implement/announce.ts";
import { showClosingCard } from "../implement/progress.ts";
import { fail, notify } from "../pi/output.ts";
import { FINALIZE, revisionRequest } from "../planning/requests.ts";
import { reconcileKeptFile, storeProgress } from "../plans/kept-copy.ts";
import { storePlan } from "../plans/working-copy.ts";
import { offerReview } from "../review/review.ts";
import { sendPrompt } from "../session/turn.ts";
import type { App } from "./app.ts";

const whereIs = ({ text, file }: Plan) => `“${titleOf(text)}” is ${file ? `in ${file}` : "in this session's history"}`;

export function perform({ rt, models, planner }: App, effect: Effect): void | Promise<void> {
  const { state } = rt;
  switch (effect.type) {
    case "storePlan":
      storePlan(rt);
      return;
    case "openReview":
      return offerReview(rt);
    case "usePlanModel":
      return models.enter();
    case "leavePlanModel":
      return models.leave(effect.round);
    case "requestRevision": {
      const request = revisionRequest(effect.feedback, effect.comments);
      return planner.ownsPlan ? planner.revise(request) : sendPrompt(rt, request);
    }
    case "requestPlan":
      return sendPrompt(rt, FINALIZE);
    case "noPlanCame":
      fail(rt.ctx, "The model answered twice without proposing a plan. Try /plan finalize again.");
      return;
    case "announce":
      if (state.phase === "implementing") reconcileKeptFile(rt, state.plan);
      return announce(rt);
    case "storeProgress":
      return storeProgress(rt);
    case "closingCard":
      return showClosingCard(rt, effect.plan, effect.work);
    case "putAside": {
      reconcileKeptFile(rt, effect.plan);
      const displaced = effect.displaced ? ` It takes the place of another: ${whereIs(effect.displaced)}.` : "";
      return notify(rt.ctx, `A plan is put aside: ${whereIs(effect.plan)}.${displaced}`);
    }
    default:
      return effect satisfies never;
  }
}
