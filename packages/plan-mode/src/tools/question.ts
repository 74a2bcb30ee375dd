import type { AgentToolResult } from "@earendil-works/pi-coding-agent";
import { isPlanning } from "@pi-plan/core";
import { parseQuestions, type Question } from "@pi-plan/ui";
import type { Runtime } from "../runtime.ts";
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
  if (!isPlanning(rt.state)) return unanswered("plan_mode_inactive", NO_ANSWER.plan_mode_inactive);
  // Some models fill in every optional field; before any proposal there is nothing to confirm.
  const confirming = input.mode !== undefined && (rt.state.phase === "ready" || !input.questions);
  if (confirming && rt.state.phase !== "ready")
    return unanswered("invalid_input", "No plan has been proposed yet, so propose one without confirmation.");
  const parsed = confirming ? { questions: [CONFIRMATION] } : parseQuestions(input);
  if ("error" in parsed) return unanswered("invalid_input", parsed.error);
  const { questions } = parsed;
  const messages = confirming ? NO_CONFIRMATION : NO_ANSWER;

  const answered = await rt.show(
    { kind: "questions", questions },
    (shown) => {
      if (shown === "unavailable") return unanswered("ui_unavailable", messages.ui_unavailable, questions);
      const answers = shown?.answers ?? [];
      const decisions = confirming ? [] : answers.map(({ question, answer, note }) => ({ question, answer, note }));
      rt.dispatch({ type: "asked", decisions });
      if (!shown) return undefined;
      if (confirming && answers[0]?.optionIndex === 1) rt.dispatch({ type: "reproposalAllowed" });
      return result({ cancelled: false, answers }, { cancelled: false, questions, answers });
    },
    signal,
  );
  return answered ?? unanswered("cancelled", messages.cancelled, questions);
}
