export { probeSandbox } from "./probe.ts";
export { projectRoot as repositoryRoot } from "./project.ts";
export { ensureScratch, removeScratch, scratchPath } from "./scratch.ts";
export type { ContainOptions, Sandbox, SandboxLevel } from "./types.ts";
