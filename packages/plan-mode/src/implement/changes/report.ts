// `/plan report`: a description for a pull request.

import { messageOf } from "../../base/values.ts";
import { fail, notify, output } from "../../pi/output.ts";
import { createExport, noteExport } from "../../plans/exports.ts";
import { pullRequestText } from "../../plans/work/description.ts";
import { sectionsOf } from "../../plans/work/sections.ts";
import type { Changing } from "./at-rest.ts";
import { planAsItStands } from "./show.ts";

export async function writeReport(changing: Changing, destination: string): Promise<unknown> {
  const { rt } = changing;
  if (/\.html?$/i.test(destination))
    return fail(rt.ctx, "The report is Markdown. /plan export html writes it as a page.");
  const plan = await planAsItStands(changing);
  const text = pullRequestText(plan, await sectionsOf(rt.place, plan, { withPatches: false }).catch(messageOf));
  if (rt.closed) return undefined;
  if (!destination) return output(rt.ctx, text);
  const path = createExport("the report", destination, rt.ctx.cwd, `${text}\n`);
  noteExport(rt, path);
  return notify(rt.ctx, `Wrote the report to ${path}`);
}
