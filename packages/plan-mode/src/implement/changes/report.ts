// `/plan report`: a description for a pull request.

import type { App } from "../../app.ts";
import { messageOf } from "../../base/values.ts";
import { fail, notify, output } from "../../pi/output.ts";
import { pullRequestText } from "../../store/description.ts";
import { createExport, noteExport } from "../../store/exports.ts";
import { sectionsOf } from "../../workspace/sections.ts";
import { refreshChecks } from "../verify.ts";
import { planAsItStands } from "./show.ts";

export async function writeReport(app: App, destination: string): Promise<unknown> {
  const { rt } = app;
  if (/\.html?$/i.test(destination))
    return fail(rt.ctx, "The description is Markdown. /plan export html writes it as a page.");
  await refreshChecks(app);
  const plan = await planAsItStands(app);
  const text = pullRequestText(plan, await sectionsOf(rt.place, plan, { withPatches: false }).catch(messageOf));
  if (rt.closed) return undefined;
  if (!destination) return output(rt.ctx, text);
  const path = createExport("the description", destination, rt.ctx.cwd, `${text}\n`);
  noteExport(rt, path);
  return notify(rt.ctx, `Wrote the description to ${path}`);
}
