import { checkPlanText } from "@pi-plan/core";
import { notify } from "../report.ts";
import type { Runtime } from "../runtime.ts";
import { syncPlanFile } from "../working-copy.ts";

/** Opens the ready plan in the user's editor. A changed text becomes a revision; no model is called. */
export async function editPlan(rt: Runtime): Promise<void> {
  if (rt.state.phase !== "ready") return;
  const original = rt.state.revision.text;
  const command = rt.pi.getSettings().externalEditor;
  let draft: string | undefined = original;
  while (draft !== undefined) {
    const offered: string = draft;
    draft = await rt.show({ kind: "editor", title: "Edit the plan", text: offered, command }, (shown) => {
      if (typeof shown !== "object") return undefined;
      const checked = checkPlanText(shown.text);
      if ("error" in checked) {
        notify(rt.ctx, `${checked.error} The plan is unchanged.`, "warning");
        // Too long an edit goes back to the editor, so that the work in it is not lost.
        return shown.text.trim() && shown.text !== offered ? shown.text : undefined;
      }
      if (checked.text === original) return undefined;
      syncPlanFile(rt);
      return void rt.dispatch({ type: "fileChanged", text: checked.text, by: "user" });
    });
  }
}
