// What each answer to the review does.

import { randomUUID } from "node:crypto";
import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import { checkPlanText } from "@pi-plan/core";
import { type Alternative, type In, isPlanning, type Plan, requestsOf } from "@pi-plan/core/internal";
import type { ChangedFile, ReviewAnswer } from "@pi-plan/ui";
import { parsePatch } from "diff";
import { pickModel } from "../agents/candidates.ts";
import type { App } from "../app.ts";
import { implementFresh, implementHere, implementOnBranch } from "../implement/approve.ts";
import { fail, notify } from "../pi/output.ts";
import { leave } from "../planning/start.ts";
import { CHANGED_UNSEEN, type Runtime } from "../session/runtime.ts";
import { readFiles } from "../store/sync.ts";
import { trialPatchOf } from "../store/trial-patch.ts";
import { secondOpinion } from "./critic.ts";
import { exportFromReview } from "./export.ts";
import type { Action, Showing } from "./screen.ts";

/** Returns how the review comes back, if it does. After a failure it stays closed, so that the message can be read. */
export async function decide(
  app: App,
  ctx: ExtensionCommandContext,
  { plan }: In<"ready">,
  { choice }: ReviewAnswer<Action>,
  { once }: Showing,
): Promise<Showing | undefined> {
  const { rt } = app;
  if (choice === "closed") return undefined;
  if ("alternative" in choice) {
    const alternative = plan.alternatives[choice.alternative];
    if (alternative)
      await rt.act({ type: "revisionRequested", feedback: alternativeFeedback(alternative), tookAlternative: true });
    return undefined;
  }
  switch (choice.action) {
    case "here":
    case "stepwise":
    case "fresh":
    case "branch": {
      const { action } = choice;
      const result = await (action === "here" || action === "stepwise"
        ? implementHere(app, { once, pace: action === "stepwise" ? "stepByStep" : undefined })
        : (action === "fresh" ? implementFresh : implementOnBranch)(app, ctx, { once }));
      return result === "unseen" ? { once, notice: CHANGED_UNSEEN } : undefined;
    }
    case "model": {
      const picked = await pickModel(rt, "Implement with");
      return picked ? { once: picked, selected: "model" } : { once };
    }
    case "revise":
      if (rt.state.phase === "ready" && requestsOf(rt.state.plan).length === 0)
        return (await askForChanges(rt)) ? undefined : { once };
      await rt.act({ type: "revisionRequested", feedback: "" });
      return undefined;
    case "edit": {
      const edit = await editPlan(rt);
      return edit === "failed" ? undefined : { once, notice: edit === "unchanged" ? UNCHANGED : undefined };
    }
    case "critique":
      return (await secondOpinion(app)) ? undefined : { once };
    case "trial":
      return (await showTrialChanges(rt, plan)) ? { once } : undefined;
    case "export":
      return (await exportFromReview(app)) ? undefined : { once };
    case "save":
      await rt.act({ type: "saved" });
      return undefined;
    case "stay":
      rt.dispatch({ type: "declined" });
      return undefined;
    case "discard":
      await leave(rt);
      return undefined;
  }
}

/** False if the user backed out. */
async function askForChanges(rt: Runtime): Promise<boolean> {
  const title = "What should change? (empty to say it in the chat)";
  const answered = await rt.show({ kind: "input", title, multiline: true }, async (shown) => {
    // Some RPC clients cancel every text dialog, and would come back to the review for ever.
    if (typeof shown !== "object" && rt.ctx.mode === "tui") return false;
    const feedback = typeof shown === "object" && shown.text.trim();
    if (feedback) await rt.act({ type: "revisionRequested", feedback });
    else {
      rt.dispatch({ type: "reproposalAllowed" });
      notify(rt.ctx, "Tell the agent what should change.");
    }
    return true;
  });
  // A screen that was overtaken by a change of state has nothing to go back to.
  return answered ?? true;
}

const alternativeFeedback = ({ title, summary }: Alternative): string =>
  `Take the alternative "${title}"${summary && `: ${summary}`}`;

/** After `failed` the user has been told why. */
type Edit = "changed" | "unchanged" | "failed";

export const UNCHANGED = "The plan is unchanged.";

/** Opens the round's plan in the user's editor. A changed text becomes a revision; no model is called. */
export async function editPlan(rt: Runtime): Promise<Edit> {
  if (!isPlanning(rt.state) || !rt.state.plan.text) return "failed";
  const original = rt.state.plan.text;
  const command = rt.pi.getSettings().externalEditor;

  async function editFrom(text: string): Promise<Edit> {
    const edit = await rt.show({ kind: "editor", title: "Edit the plan", text, command }, (shown) => {
      // An RPC client can cancel; a terminal gives no text only when its editor failed.
      if (typeof shown !== "object") return rt.ctx.mode === "tui" ? "failed" : "unchanged";
      const checked = checkPlanText(shown.text);
      if ("text" in checked) return checked.text === original ? "unchanged" : adopt(rt, checked.text);
      fail(rt.ctx, `${checked.error} ${UNCHANGED}`);
      // Too long an edit goes back to the editor, so that the work in it is not lost.
      return shown.text.trim() && shown.text !== text ? editFrom(shown.text) : "failed";
    });
    return edit ?? "failed";
  }
  return editFrom(original);
}

function adopt(rt: Runtime, text: string): Edit {
  // The editor had a copy, so an edit of the file itself is made a revision first.
  readFiles(rt);
  rt.dispatch({ type: "edited", text, by: "user" });
  return "changed";
}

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

const DOUBT = /^# *(?:new )?trial: */i;

/** False if the screen was overtaken by a change of state. */
async function showTrialChanges(rt: Runtime, plan: Plan): Promise<boolean> {
  const found = trialPatchOf(plan);
  if (!found) return true;
  const parts = `${found.patch}`.split(/(?<=^|\n)(?=diff --git )/);
  const isFile = (part: string) => part.startsWith("diff --git ");
  const remarks = parts.flatMap((part) => (isFile(part) ? [] : part.trimEnd().split("\n")));
  const text = remarks.flatMap((line) => (DOUBT.test(line) ? line.replace(DOUBT, "- ") : [])).join("\n");
  const shown = await rt.show(
    {
      kind: "changes",
      title: "The trial's changes",
      sections: [{ id: "trial", title: "Tried while planning", text, files: parts.filter(isFile).map(changedFile) }],
      hints: ["Nothing here is applied", ...remarks.filter((line) => line && !DOUBT.test(line))],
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
