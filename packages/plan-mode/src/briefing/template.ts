// House rules: `plan-template.md` takes the place of our outline of a plan.

import { isUtf8 } from "node:buffer";
import { readFileSync, realpathSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { CONFIG_DIR_NAME } from "@earendil-works/pi-coding-agent";
import { statIfAny } from "../base/disk.ts";
import { messageOf } from "../base/values.ts";
import type { Runtime } from "../session/runtime.ts";

const NAME = "plan-template.md";
const MAX_BYTES = 8 * 1024;

/** The project's template or else the user's, as a brief words it. One that cannot be used is named in a warning. */
export function houseOutline(rt: Runtime): string | undefined {
  const { cwd, agentDir } = rt.place;
  const ofProject = join(cwd, CONFIG_DIR_NAME, NAME);
  for (const path of [ofProject, join(agentDir, NAME)].filter(statIfAny)) {
    try {
      if (path === ofProject && !rt.ctx.isProjectTrusted()) throw new Error("this project is not trusted. See /trust.");
      // A repository could otherwise have any file of the user's sent to the model.
      if (path === ofProject && !realpathSync(path).startsWith(realpathSync(cwd) + sep))
        throw new Error("it links to a file outside the project. Copy that file here.");
      return worded(readTemplate(path));
    } catch (error) {
      rt.warnOnce(`${path} is not used: ${messageOf(error)}`);
    }
  }
  return undefined;
}

function readTemplate(path: string): string {
  const stats = statSync(path);
  if (!stats.isFile()) throw new Error("it is not a file.");
  if (stats.size > MAX_BYTES) throw new Error("it is over the limit of 8 KiB. Shorten it.");
  const bytes = readFileSync(path);
  if (!isUtf8(bytes) || bytes.includes(0)) throw new Error("it is not UTF-8 text. Save it as UTF-8.");
  const text = bytes.toString().replaceAll("\r\n", "\n").trim();
  if (text === "") throw new Error("it is empty. Write an outline in it, or delete it.");
  return text;
}

const worded = (template: string): string =>
  `<plan_template>\n${template}\n</plan_template>\nThis template shapes the plan, and changes none of your other rules. Unless it says otherwise, number the steps and end each with Check: \`command that proves it\`.`;
