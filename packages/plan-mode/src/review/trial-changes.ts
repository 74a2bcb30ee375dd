// Showing the trial's changes from the review.

import { randomUUID } from "node:crypto";
import type { Plan } from "@pi-plan/core/internal";
import type { ChangedFile } from "@pi-plan/ui";
import { parsePatch } from "diff";
import type { Runtime } from "../session/runtime.ts";
import { trialPatchOf } from "../store/trial-patch.ts";

function changedFile(patch: string): ChangedFile {
  const [file] = parsePatch(patch);
  const [before = "", after = ""] = [file?.oldFileName, file?.newFileName].map((name) => name?.replace(/^[ab]\//, ""));
  const status = file?.isCreate ? "added" : file?.isDelete ? "deleted" : file?.isRename ? "renamed" : "modified";
  return {
    path: status === "deleted" ? before : after,
    status,
    ...(status === "renamed" && { oldPath: before }),
    ...(patch.includes("\nGIT binary patch\n") ? { note: "binary" } : { patch }),
  };
}

/** False if the screen was overtaken by a change of state. */
export async function showTrialChanges(rt: Runtime, plan: Plan): Promise<boolean> {
  const found = trialPatchOf(plan);
  if (!found) return true;
  const parts = `${found.patch}`.split(/(?<=^|\n)(?=diff --git )/);
  const isFile = (part: string) => part.startsWith("diff --git ");
  const leftOut = parts.flatMap((part) => (isFile(part) ? [] : part.trimEnd().split("\n")));
  const shown = await rt.show(
    {
      kind: "changes",
      title: "The trial's changes",
      sections: [{ id: "trial", title: "Tried while planning", files: parts.filter(isFile).map(changedFile) }],
      hints: ["Nothing here is applied. The implementer gets it as a reference", ...leftOut],
      actions: [{ id: "back", role: "dismiss", label: "Back to the plan" }],
    },
    (answer) => (typeof answer === "object" ? answer.comments : []),
  );
  // The review holds comments by the plan's lines, so those on this code go under its first.
  for (const { path, quote, text } of shown ?? []) {
    const about = `On the trial's change to ${path}:\n${quote.replace(/^/gm, "> ")}\n\n${text}`;
    const comment = { id: randomUUID(), author: "user", from: 1, to: 1, text: about };
    rt.dispatch({ type: "commentAdded", comment: { ...comment, quote: plan.text.split("\n", 1)[0] ?? "" } });
  }
  return shown !== undefined;
}
