import { checkPlanText } from "@pi-plan/core";
import { isPlanning } from "@pi-plan/core/internal";
import { fail } from "../pi/output.ts";
import { readFiles } from "../plans/sync.ts";
import type { PlanFiles, Waiter, WithPi } from "../session/ports.ts";

/** After `failed` the user has been told why. */
type Edit = "changed" | "unchanged" | "failed";

export const UNCHANGED = "The plan is unchanged.";

/** Opens the round's plan in the user's editor. A changed text becomes a revision; no model is called. */
export async function editPlan(rt: PlanFiles & WithPi & Waiter): Promise<Edit> {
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

function adopt(rt: PlanFiles, text: string): Edit {
  // The editor had a copy, so an edit of the file itself is made a revision first.
  readFiles(rt);
  rt.dispatch({ type: "edited", text, by: "user" });
  return "changed";
}
