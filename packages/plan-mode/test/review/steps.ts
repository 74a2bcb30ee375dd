import { readFileSync, writeFileSync } from "node:fs";
import { call, type InProcessPi } from "../../../../test/support/index.ts";
import { PLAN, planFile } from "../fixtures.ts";

export const REVISED = PLAN.replace("Mention it", "Describe it");

export const confirm = call("plan_mode_question", { mode: "reproposal_confirmation" });

/** The RPC answers that put a comment on these lines. */
export const comment = (lines: string, text: string) => ["Add a comment…", lines, text];

export const editFile = (path: string, oldText: string, newText: string) =>
  call("edit", { path, edits: [{ oldText, newText }] });

export async function editByHand(pi: InProcessPi, change: (text: string) => string) {
  const file = await planFile(pi);
  writeFileSync(file, change(readFileSync(file, "utf8")));
}

/** The last thing that the model was sent in the user's name. */
export const lastPrompt = (request: { messages: { text: string }[] }, start: RegExp) =>
  request.messages.findLast(({ text }) => start.test(text))?.text ?? "";

/** A title and `count` steps; step n is on line n + 3. */
export const longPlan = (count: number, step = (n: number) => `Do w${n}.`) =>
  ["# Long plan", "", "## Steps", ...Array.from({ length: count }, (_, at) => `${at + 1}. ${step(at + 1)}`)].join("\n");
