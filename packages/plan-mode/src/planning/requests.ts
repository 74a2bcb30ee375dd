// What is said to the planning model on the user's behalf.
import type { Comment } from "@pi-plan/core/internal";
import { commented } from "../briefing/plan-for-model.ts";

export const FINALIZE =
  "Finish the plan now and propose it with plan_mode_complete. If one decision still blocks it, ask that with plan_mode_question.";

export const FINALIZE_AGAIN =
  "That reply proposed nothing. Call plan_mode_complete with the whole plan now, or plan_mode_question. Do not answer in prose.";

export const AFTER_FALLBACK = "The previous model ran out of quota. Go on from where it stopped.";

const triedNote = (lines: readonly string[]) =>
  lines.length > 0 &&
  `The plan's checks were tried in the sandbox. One that passes already, or cannot run, may prove nothing:\n- ${lines.join("\n- ")}`;

export const revisionRequest = (feedback: string, comments: readonly Comment[], tried: readonly string[]): string =>
  [
    "Revise the plan, changing only what this calls for, and propose it again.",
    feedback,
    ...comments.map(commented),
    triedNote(tried),
  ]
    .filter(Boolean)
    .join("\n\n");
