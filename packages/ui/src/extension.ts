import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { Type } from "@sinclair/typebox";
import { parseQuestions } from "./questions.ts";
import { questionRenderers, questionsSchema } from "./rows.ts";
import type { Screens } from "./screens.ts";

const NAME = "ask_user";

const NO_ANSWER = {
  cancelled: "The user closed the questions without answering. Assume no answer.",
  ui_unavailable: "There is nobody to ask. Go on, and state your assumptions.",
};

const result = (outcome: object, details: object) => ({
  content: [{ type: "text" as const, text: JSON.stringify(outcome, null, 2) }],
  details,
});

export default function askUser(pi: ExtensionAPI): void {
  let screens: Promise<Screens> | undefined;

  // Two tools of one name stop Pi if both are registered at load; by now the other one can be seen.
  pi.on("session_start", () => {
    if (pi.getAllTools().some((tool) => tool.name === NAME)) return;
    pi.registerTool({
      name: NAME,
      label: "Ask user",
      description: "Ask the user multiple-choice questions about a decision that is theirs to make.",
      parameters: Type.Object({ questions: questionsSchema }),
      annotations: { readOnlyHint: true },
      prepareArguments(args) {
        const parsed = parseQuestions(args);
        if ("error" in parsed) throw new Error(parsed.error);
        return { questions: parsed.questions.map((question) => ({ ...question, options: [...question.options] })) };
      },
      ...questionRenderers("ask user"),
      async execute(_id, { questions }, signal, _onUpdate, ctx) {
        screens ??= import("./screens.ts").then(({ createScreens }) => createScreens(() => pi.getSettings()));
        const shown = await (await screens).show({ kind: "questions", questions }, ctx, { signal });
        if (typeof shown === "object") {
          const outcome = { cancelled: false, answers: shown.answers };
          return result(outcome, { ...outcome, questions });
        }
        const reason = shown === "unavailable" ? "ui_unavailable" : "cancelled";
        return result({ cancelled: true, reason, message: NO_ANSWER[reason] }, { cancelled: true, reason, questions });
      },
    });
  });
}
