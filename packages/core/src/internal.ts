// For the umbrella alone. Nothing here is released: it changes without notice, and no tarball exports it.
export {
  FILE_TOOLS,
  isDelegationTool,
  isGuarded,
  KNOWN_READERS,
  READERS,
  SHELL_TOOLS,
  STATUS_TOOLS,
} from "./gate/tool-names.ts";
export { ask, quote, verdictOf } from "./gate/verdict.ts";
export * from "./machine/changes.ts";
export * from "./machine/checks.ts";
export type * from "./machine/events.ts";
export { compareFile } from "./machine/files.ts";
export * from "./machine/record.ts";
export { isApprovalPhrase, requestsOf, revised, withRecord } from "./machine/review.ts";
export * from "./machine/selectors.ts";
export * from "./machine/state.ts";
export * from "./machine/steps.ts";
export { transition } from "./machine/transition.ts";
export { isReported, withoutResults } from "./machine/work.ts";
export { MAX_PLAN_BYTES } from "./plan/markdown.ts";
export { outlineOf, type Section } from "./plan/outline.ts";
export { readPlan } from "./plan/parse.ts";
