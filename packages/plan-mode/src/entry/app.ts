import type { Approving } from "../implement/approve.ts";
import type { Planning } from "../planning/start.ts";
import type { Reviewing } from "../review/reviewing.ts";
import type { Runtime } from "../session/runtime.ts";
import type { Containment } from "../workspace/containment.ts";

/** The parts that live as long as a session. Only this folder sees them all. */
export interface App extends Planning, Reviewing, Approving {
  rt: Runtime;
  containment: Containment;
}
