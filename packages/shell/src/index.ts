export { classify, loadClassifier } from "./classify.ts";
export { gitSettingsFrom } from "./git-settings.ts";
export { MAX_COMMAND_LENGTH } from "./limits.ts";
export type { Classification, ClassifyOptions, Effect, Finding, ProgramSpec, Span } from "./types.ts";
