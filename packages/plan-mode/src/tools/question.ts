import type { AgentToolResult } from "@earendil-works/pi-coding-agent";
import { mayRepropose } from "@pi-plan/core/internal";
import type { Question, QuestionAnswer } from "@pi-plan/ui";
import type { Runtime } from "../session/runtime.ts";
import type { QuestionInput } from "./definitions.ts";

/** The model can word neither this question nor its answers, so no label of its own can lift the decline gate. */
const CONFIRMATION: Question = {
  id: "reproposal_confirmation",
  header: "Re-propose",
  question: "Is the discussion settled enough to review a new plan?",
  options: [
    { label: "Re-propose now", description: "The agent proposes a revised plan for review" },
    { label: "Not yet", description: "Keep discussing" },
  ],
};

/** A model's own wording of that question, which would then be asked twice. */
const asksToRepropose = ({ id, question }: Question) => /\bre.?propos/i.test(`${id} ${question}`);

const NO_ANSWER = {
  cancelled: "The user gave no answer. Ask again only if you must; otherwise go on, and state a low-risk assumption.",
  ui_unavailable: "There is nobody to ask. Go on, and state your assumptions in the plan.",
  plan_mode_inactive: "Plan mode is off, so ask in your reply instead.",
};

const NO_CONFIRMATION = {
  cancelled: "The user did not ask for a new plan. Go on discussing, or wait; do not repeat this question.",
  ui_unavailable: "There is nobody to ask. Tell the user to run /plan finalize for a new plan.",
};

const result = (outcome: object, details: object, isError = false): AgentToolResult<unknown> => ({
  content: [{ type: "text", text: JSON.stringify(outcome, null, isError ? 0 : 2) }],
  details,
  isError,
});

function unanswered(reason: string, message: string, questions: readonly Question[] = []) {
  const mistaken = reason === "invalid_input" || reason === "plan_mode_inactive";
  return result({ cancelled: true, reason, message }, { cancelled: true, reason, questions }, mistaken);
}

export async function askQuestions(rt: Runtime, input: QuestionInput, signal: AbortSignal | undefined) {
  const { state } = rt;
  if (state.phase === "off") return unanswered("plan_mode_inactive", NO_ANSWER.plan_mode_inactive);
  if (input.problem) return unanswered("invalid_input", input.problem);
  const { questions = [], mode } = input;
  // Some models fill in every optional field, so the mode never takes the place of their questions.
  const confirms = mode !== undefined && state.phase === "ready" && !mayRepropose(state.review);
  if (confirms) return ask(rt, [...questions.filter((one) => !asksToRepropose(one)), CONFIRMATION], signal);
  if (questions.length > 0) return ask(rt, questions, signal);
  if (state.phase !== "ready")
    return unanswered("invalid_input", "No plan was declined, so there is nothing to confirm.");
  const outcome = { cancelled: false, answers: [] };
  return result(
    { ...outcome, message: "No confirmation is needed, so nobody was asked. Propose the plan." },
    { ...outcome, questions },
  );
}

function record(rt: Runtime, questions: readonly Question[], answers: readonly QuestionAnswer[]): void {
  const confirmation = answers[questions.indexOf(CONFIRMATION)];
  const decisions = answers
    .filter((one) => one !== confirmation)
    .map(({ question, answer, note }) => ({ question, answer, note }));
  // Someone who closes the form has stepped in, and no reminder may push past them.
  if (answers.length === 0) rt.dispatch({ type: "userSteered" });
  rt.dispatch({ type: "asked", decisions });
  if (confirmation?.optionIndex === 1) rt.dispatch({ type: "reproposalAllowed" });
}

async function ask(rt: Runtime, questions: readonly Question[], signal: AbortSignal | undefined) {
  const messages = questions.includes(CONFIRMATION) ? NO_CONFIRMATION : NO_ANSWER;
  const outcome = await rt.show(
    { kind: "questions", questions },
    (shown) => {
      if (shown === "unavailable") return unanswered("ui_unavailable", messages.ui_unavailable, questions);
      record(rt, questions, shown?.answers ?? []);
      return shown && result({ cancelled: false, ...shown }, { cancelled: false, questions, ...shown });
    },
    signal,
  );
  // Some RPC clients cancel every text dialog, so the chat is their only way to a typed answer.
  const inChat =
    !rt.closed && rt.ctx.mode === "rpc" && messages === NO_ANSWER ? " To ask again, ask in your reply." : "";
  return outcome ?? unanswered("cancelled", messages.cancelled + inChat, questions);
}
