export { removeScratch } from "./cleanup.ts";
export type { ContainOptions, Sandbox, SandboxLevel } from "./launch.ts";
export { probeSandbox } from "./probe.ts";
export { ensureScratch, scratchPath } from "./scratch.ts";
