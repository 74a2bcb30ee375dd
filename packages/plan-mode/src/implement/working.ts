import type { Runtime } from "../session/runtime.ts";
import type { Checkpointer } from "./checkpointer.ts";
import type { Checks } from "./checks.ts";

/** What the work on an approved plan needs. */
export interface Working {
  rt: Runtime;
  checkpoints: Checkpointer;
  checks: Checks;
}
