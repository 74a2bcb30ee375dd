// For the umbrella alone, which needs these at Pi's start. No tarball exports it.
export * from "./arguments.ts";
export { hasQuestions, parseQuestions, questionsSchema } from "./questions.ts";
export { sanitize } from "./text.ts";
