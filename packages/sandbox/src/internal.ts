// For @pi-plan/plan-mode only. Nothing here is a stable interface.

export { isScratchUnused, removeAbandoned } from "./cleanup.ts";
export { copyFiles, MAX_COPIED_BYTES } from "./clone.ts";
export { ifPossible, projectRoot as repositoryRoot, renameFile, withParents } from "./files.ts";
export type { LaidFile } from "./place.ts";
export { type Proof, prove, seemsToHaveSandbox } from "./probe.ts";
export { findProgram } from "./programs.ts";
export { movedVariables } from "./relocate.ts";
export { scratchPathFor, storeOf } from "./scratch.ts";
export { TemporaryFiles } from "./temporary.ts";
export { hasTrial, type TrialState } from "./trial.ts";
export { listOf, stoppedNote } from "./wording.ts";
export { type Report, type Run, type RunOptions, type Start, ThrowawayPlace, Workbench } from "./workbench.ts";
