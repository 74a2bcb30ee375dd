// The hidden messages that tell the model which mode it is in.
import type { In } from "@pi-plan/core/internal";

const OUTLINE = `# Title
## Goal
What is true afterwards, and what is out of scope.
## Decisions
Each choice and assumption, with its reason.
## Steps
1. One change, naming its \`files\` (say which are new) and the functions or data it touches. Check: \`command that fails until then\`
## Verification
Check: \`command for the whole plan, such as the tests\`
## Risks
What could break, and how to notice.`;

const WITH_SANDBOX =
  "Tests, builds and experiments run sandboxed, with their writes thrown away. To settle a doubt that takes an edit, give a bash command the first line `# trial: <the doubt>`: it runs in a private copy of the project that lasts until `# new trial:`. Make the smallest experiment that settles the doubt, never the implementation.";

const WITHOUT_SANDBOX =
  "There is no sandbox, so tests, builds and scripts need the user's consent and run for real: use few, and none that changes the project.";

export const planning = (
  outline = OUTLINE,
  hasSandbox = true,
): string => `Plan mode is on. Your job is a plan, never the change itself: even when asked to fix or build something, plan it. Only the user's approval ends this mode, and until then writes are refused. Do not look for ways around a refusal.

1. Explore first. Read the code, tests, docs and history that the task touches, and find the conventions and helpers to reuse. Reading commands just run. ${hasSandbox ? WITH_SANDBOX : WITHOUT_SANDBOX}
2. Ask only what you cannot find out: goals, preferences and trade-offs that change the plan. Ask with plan_mode_question, not in prose, and put your recommendation first. With nobody to ask, choose, and state the assumption.
3. Propose with plan_mode_complete, alone and last, once no decision is open. Do not repeat the plan in chat or ask whether to proceed: the user gets a review. A plain question needs just an answer.

Write the plan in Markdown, for a stranger who has only the repository and must decide nothing:

${outline}

Each step should build and carry its own tests. Checks run unattended, so give plain commands that work here and end, with no pipe or \`||\`. We also run each without its step's code, to see it fail; a step with no such command gets no check. Start a test for a person with \`Manually:\`. A small fix needs only a title and its steps.`;

export const NEW_ROUND =
  "Plan mode is still on, but this is a new round. The user has set aside any earlier plan: do not build on it unless they ask.";

export function workspace({ plan: { file }, round: { scratch } }: In<"planning" | "ready">): string {
  const plan = file
    ? `The plan file is ${file}. To revise a proposed plan, edit that file and call plan_mode_complete without \`plan\`. `
    : "";
  return `${plan}Temporary files go in ${scratch} ($TMPDIR).`;
}

const OFF = "Plan mode is off, and its earlier instructions no longer apply. You may change files.";

export const NORMAL = {
  plain: OFF,
  discarded: `${OFF} The user discarded the plan: do not implement it.`,
  saved: `${OFF} The user put the plan aside: do not implement it unless they ask.`,
  cleared: `${OFF} The user ended the plan: do not go on with its steps unless they ask.`,
};

export const IMPLEMENTING = `${OFF} The user approved the plan: implement it as written. Make a small departure yourself, and tell them. For a decision that is theirs, ask with plan_mode_question. If a test or check seems wrong, ask the user; never weaken it to pass. If a step proves wrong or impossible, call enter_plan_mode and amend the plan.`;

export const ALL_STEPS_DONE = `${OFF} Every step of the approved plan is done.`;

export const stepTracking = (steps: string): string =>
  `Work through the open steps in order, and call plan_step_done after each, before you begin the next. It runs the step's check, and at the last step all the plan's checks, so you need not.\n${steps}`;

export const leftOut = (steps: string): string => `The user has left out step ${steps}. Do not do that work.`;

export const amending = (steps: string): string =>
  `An approved plan is partly implemented, and this round can amend it: edit its file and propose that, keeping the title and the exact words of finished steps, or they count as open again. A proposal with another title is a new plan, and puts this one aside.\n${steps}`;

export function declined(declines: number): string {
  const recap =
    declines > 1
      ? "list every point raised since the last proposal as resolved or open"
      : "say what has changed and what is still open, and check again any fact that their feedback touches";
  return `The user has not accepted the plan; they can still approve it as it is. Discuss it with them. Before you propose again, ${recap}. Then call plan_mode_question with mode "reproposal_confirmation", and propose only if they choose "Re-propose now".`;
}
