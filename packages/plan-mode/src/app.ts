import type { Containment } from "./gate/containment.ts";
import type { Models } from "./models/models.ts";
import type { Planner } from "./planner/planner.ts";
import type { Runtime } from "./runtime.ts";

/** The parts that live as long as a session. */
export interface App {
  rt: Runtime;
  models: Models;
  planner: Planner;
  containment: Containment;
  /** Closes the review that was opened last. */
  openReview?: AbortController;
  /** What the review that is about to open says of its cause. */
  reviewNotice?: string;
}
