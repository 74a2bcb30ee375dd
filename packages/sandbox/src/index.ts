export { removeScratch } from "./cleanup.ts";
export { probeSandbox } from "./probe.ts";
export { projectRoot as repositoryRoot } from "./project.ts";
export { ensureScratch, scratchPath } from "./scratch.ts";
export type { ContainOptions, Sandbox, SandboxLevel } from "./types.ts";
