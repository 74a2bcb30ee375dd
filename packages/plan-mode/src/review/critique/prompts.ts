// What is said to the model that gives a second opinion.
import type { Plan } from "@pi-plan/core/internal";
import { answerLine, tagged } from "../../plans/dossier.ts";

export const criticPrompt = (cwd: string): string =>
  `You check a plan that another model wrote for the project in ${cwd}. You can only read the project, and nobody can answer questions. Open the files that the plan names, and search for the callers of what it changes.

Report only what would make the plan fail: a wrong fact about the code, a missed caller or case, a check that proves nothing. Each finding needs the file that shows it. Say nothing of style or taste, or of what you did not confirm in the code. For a sound plan the right answer is no findings.

Your final reply is this JSON and nothing else. "from" and "to" are the numbers of the plan's lines that the finding is about:
{"findings": [{"from": 12, "to": 13, "file": "src/a.ts:40", "text": "What is wrong, and what the plan should do."}]}`;

export function critiqueRequest({ text, decisions }: Plan, task: string | undefined): string {
  const numbered = text.split("\n").map((line, at) => `${at + 1}\t${line}`);
  const answers = decisions.map((decision) => `- ${answerLine(decision)}`);
  return [
    task && `The task:\n${task}`,
    answers.length > 0 && `Already decided:\n${answers.join("\n")}`,
    `The plan, with its lines numbered:\n${tagged(numbered.join("\n"))}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}
