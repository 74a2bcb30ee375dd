// For @pi-plan/plan-mode only. Nothing here is a stable interface.

export { isScratchUnused, removeAbandoned } from "./cleanup.ts";
export { type Proof, prove } from "./probe.ts";
export { projectRoot as repositoryRoot } from "./project.ts";
export { storeOf } from "./store.ts";
export { TemporaryFiles } from "./temporary.ts";
export { hasTrial, type TrialState } from "./trial.ts";
export { listOf, stoppedNote } from "./wording.ts";
export { type Report, type Run, type RunOptions, type Start, Workbench } from "./workbench.ts";
