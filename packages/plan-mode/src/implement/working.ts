import type { Journaled, PlanFiles, Waiter, WithPi } from "../session/ports.ts";
import type { Checkpointer } from "./checkpointer.ts";
import type { Checks } from "./checks.ts";

/** What the work on an approved plan needs. */
export interface Working {
  rt: PlanFiles & WithPi & Waiter & Journaled;
  checkpoints: Checkpointer;
  checks: Checks;
}
