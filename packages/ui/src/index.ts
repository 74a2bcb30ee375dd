export { numberedChanges } from "./changes.ts";
export { diffSummary } from "./diff.ts";
export { parseQuestions } from "./questions.ts";
export { questionRenderers, questionsSchema, sanitize, transcriptRow } from "./rows.ts";
export type * from "./screen.ts";
export { createScreens, type Screens } from "./screens.ts";
