import { basename } from "node:path";
import type { Effect, Plan } from "@pi-plan/core/internal";
import type { App } from "./app.ts";
import { titleOf } from "./base/labels.ts";
import { announce, STARTS_AGAIN } from "./implement/approve.ts";
import { showReport } from "./implement/cards.ts";
import { announcePause } from "./implement/pace.ts";
import { fail, notify } from "./pi/output.ts";
import { FINALIZE, revisionRequest } from "./planning/requests.ts";
import { offerReview } from "./review/review.ts";
import { sendPrompt } from "./session/turn.ts";
import { readFiles, storeRecord, storeText } from "./store/sync.ts";

const whereIs = ({ text, file }: Plan) => `“${titleOf(text)}” is ${file ? `in ${file}` : "in this session's history"}`;

export function perform(app: App, effect: Effect): void | Promise<void> {
  const { rt, models, planner } = app;
  switch (effect.type) {
    case "storeText":
      return storeText(rt, effect.slot, effect.lost);
    case "storeRecord":
      return storeRecord(rt, effect.slot);
    case "editedAfterApproval": {
      const advice = `The approved text still holds; review the edit with /plan open ${basename(effect.plan.file ?? "")}`;
      return rt.warnOnce(`The plan file was edited after approval. ${advice}`);
    }
    case "takenOver": {
      const name = basename(effect.plan.file ?? "");
      const notice = `Another session has taken over “${titleOf(effect.plan.text)}”, with all that was recorded here.`;
      return notify(rt.ctx, `${notice} /plan open ${name} takes it back.`, "warning");
    }
    case "openReview":
      return offerReview(app);
    case "usePlanModel":
      return models.enter();
    case "leavePlanModel":
      // After an amendment that was given up, the file gets the approved text back.
      readFiles(rt);
      return models.leave(effect.round);
    case "requestRevision": {
      const request = revisionRequest(effect.feedback, effect.comments, app.tried.lines());
      return planner.ownsPlan ? planner.revise(request) : sendPrompt(rt, request);
    }
    case "requestPlan":
      return sendPrompt(rt, FINALIZE);
    case "noPlanCame":
      fail(rt.ctx, "The model answered twice without proposing a plan. Try /plan finalize again.");
      return;
    case "announce":
      readFiles(rt);
      return announce(rt);
    case "startsAgain":
      return notify(rt.ctx, STARTS_AGAIN);
    case "paused":
      return announcePause(rt);
    case "closingCard":
      return showReport(app, effect.plan, { withSteps: effect.work.tracker === "us" });
    case "putAside": {
      readFiles(rt, "saved");
      const displaced = effect.displaced ? ` It takes the place of another: ${whereIs(effect.displaced)}.` : "";
      return notify(rt.ctx, `A plan is put aside: ${whereIs(effect.plan)}.${displaced}`);
    }
    default:
      return effect satisfies never;
  }
}
