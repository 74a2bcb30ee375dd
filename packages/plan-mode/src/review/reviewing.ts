import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import type { Work } from "@pi-plan/core/internal";
import type { Destination, Models } from "../agents/models.ts";
import type { Journaled, PlanFiles, Waiter, WithPi } from "../session/ports.ts";
import type { ModelChoice } from "../settings/settings.ts";
import type { Critic } from "./critique/critic.ts";
import type { TriedChecks } from "./tried-checks.ts";

/** What the review needs of the other features, and what it remembers between showings. */
export interface Reviewing {
  rt: PlanFiles & WithPi & Waiter & Journaled;
  models: Models;
  critic: Critic;
  tried: TriedChecks;
  /** `unseen` if the plan is no longer the text that the user saw. */
  approve(
    ctx: ExtensionCommandContext,
    how: { where: Destination; once?: ModelChoice; pace?: Work["pace"] },
  ): Promise<"unseen" | "done">;
  reopenSaved(): Promise<boolean | undefined>;
  leave(): Promise<void>;
  /** Closes the review that was opened last. */
  openReview?: AbortController;
  /** What the review that is about to open says of its cause. */
  reviewNotice?: string;
}
