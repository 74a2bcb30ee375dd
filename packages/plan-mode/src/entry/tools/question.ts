import type { AgentToolResult } from "@earendil-works/pi-coding-agent";
import type { In } from "@pi-plan/core/internal";
import { mayRepropose } from "@pi-plan/core/internal";
import { parseQuestions, type Question, type QuestionAnswer } from "@pi-plan/ui";
import type { Runtime } from "../../session/runtime.ts";
import type { QuestionInput } from "./definitions.ts";

const REPROPOSE = "Re-propose now";

/** The model can word neither this question nor its answers, so no label of its own can lift the decline gate. */
const CONFIRMATION: Question = {
  id: "reproposal_confirmation",
  header: "Re-propose",
  question: "Is the discussion settled enough to review a new plan?",
  options: [
    { label: REPROPOSE, description: "The agent proposes a revised plan for review" },
    { label: "Not yet", description: "Keep discussing" },
  ],
};

const CONFIRMED: QuestionAnswer = {
  id: CONFIRMATION.id,
  header: CONFIRMATION.header,
  question: CONFIRMATION.question,
  answer: REPROPOSE,
  wasCustom: false,
  optionIndex: 1,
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

const answered = (questions: readonly Question[], answers: readonly QuestionAnswer[]) =>
  result({ cancelled: false, answers }, { cancelled: false, questions, answers });

function unanswered(reason: string, message: string, questions: readonly Question[] = []) {
  const mistaken = reason === "invalid_input" || reason === "plan_mode_inactive";
  return result({ cancelled: true, reason, message }, { cancelled: true, reason, questions }, mistaken);
}

export async function askQuestions(rt: Runtime, input: QuestionInput, signal: AbortSignal | undefined) {
  if (rt.state.phase === "off") return unanswered("plan_mode_inactive", NO_ANSWER.plan_mode_inactive);
  // Some models fill in every optional field; before any proposal there is nothing to confirm.
  if (input.mode !== undefined && rt.state.phase === "ready") return confirmReproposal(rt, rt.state, signal);
  if (input.mode !== undefined && !input.questions?.length)
    return unanswered("invalid_input", "No plan has been proposed yet, so propose one without confirmation.");
  const parsed = parseQuestions(input);
  if ("error" in parsed) return unanswered("invalid_input", parsed.error);
  return ask(rt, parsed.questions, signal, {
    ...NO_ANSWER,
    record(answers) {
      // Someone who closes the form has stepped in, and no reminder may push past them.
      if (answers.length === 0) rt.dispatch({ type: "userSteered" });
      rt.dispatch({
        type: "asked",
        decisions: answers.map(({ question, answer, note }) => ({ question, answer, note })),
      });
    },
  });
}

function confirmReproposal(rt: Runtime, { review }: In<"ready">, signal: AbortSignal | undefined) {
  // Someone who has just asked for a revision is not asked whether they want one.
  if (mayRepropose(review)) return answered([CONFIRMATION], [CONFIRMED]);
  return ask(rt, [CONFIRMATION], signal, {
    ...NO_CONFIRMATION,
    record([answer]) {
      rt.dispatch({ type: "asked", decisions: [] });
      if (answer?.optionIndex === CONFIRMED.optionIndex) rt.dispatch({ type: "reproposalAllowed" });
    },
  });
}

interface Asking {
  cancelled: string;
  ui_unavailable: string;
  /** Gets no answers when the user cancels. */
  record(answers: readonly QuestionAnswer[]): void;
}

async function ask(rt: Runtime, questions: readonly Question[], signal: AbortSignal | undefined, asking: Asking) {
  const outcome = await rt.show(
    { kind: "questions", questions },
    (shown) => {
      if (shown === "unavailable") return unanswered("ui_unavailable", asking.ui_unavailable, questions);
      asking.record(shown?.answers ?? []);
      return shown && answered(questions, shown.answers);
    },
    signal,
  );
  return outcome ?? unanswered("cancelled", asking.cancelled, questions);
}
