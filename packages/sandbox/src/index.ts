export { removeScratch } from "./cleanup.ts";
export { probeSandbox } from "./probe.ts";
export { ensureScratch, scratchPath } from "./scratch.ts";
export type { ContainOptions, Sandbox, SandboxLevel } from "./types.ts";
