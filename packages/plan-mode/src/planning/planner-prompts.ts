// What is said to the isolated planner.
import { tagged } from "../plans/dossier.ts";

const OUTLINE =
  "a # title, then ## Goal, ## Decisions, ## Steps and ## Risks. Number the steps. Each names its `files` (say which are new) and ends with Check: `command that proves it`.";

export const plannerPrompt = (cwd: string, outline = OUTLINE): string =>
  `You plan changes to the project in ${cwd}. You can only read it, and nobody can answer questions, so explore until you know the code that the task touches and the project's conventions, and state each assumption.

Your final reply is the whole plan and nothing else, also when you revise it. Write it in Markdown, for a stranger who has only the repository and must decide nothing:
${outline}`;

export const PLAN_NOW = "Give the whole plan now. Where you lack an answer, state an assumption.";

export const AFTER_HAND_EDIT =
  "The user edited the plan while you worked. Make your changes to their version, and keep all of theirs.";

export const withCurrentPlan = (request: string, plan: string): string =>
  `${request}\n\nThe plan as it stands:\n${tagged(plan)}`;

/** A model that was given a plan in tags tends to give it back in them. */
export const planInReply = (reply: string): string => /^\s*<plan>\n(.*)\n<\/plan>\s*$/s.exec(reply)?.[1] ?? reply;

export const withTask = (task: string, request: string): string => `The task: ${task}\n\n${request}`;
