export { probeSandbox } from "./probe.ts";
export { ensureScratch, removeScratch, scratchPath } from "./scratch.ts";
export type { ContainOptions, Sandbox, SandboxLevel } from "./types.ts";
