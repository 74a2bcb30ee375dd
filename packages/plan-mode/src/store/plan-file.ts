import { rmSync } from "node:fs";
import { join } from "node:path";
import { checkPlanText } from "@pi-plan/core";
import { MAX_PLAN_BYTES } from "@pi-plan/core/internal";
import { attempt, createFile, readText, replacePrivateFile, statIfAny } from "../base/disk.ts";
import { makePlanFolder, type Place, type PlanLocation, slug } from "./folders.ts";

export type { Place, PlanLocation };

/** CRLF can double a file that is within the limit once it is normalised. */
const MAX_FILE_BYTES = 2 * MAX_PLAN_BYTES + 16;

/** YYYY-MM-DD in the user's time zone. */
export function localDate(time: Date): string {
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

export const progressFileOf = (file: string) => `${file.replace(/\.md$/, "")}.progress.json`;

/** Creates an empty private file that no other round or process has, and returns its real path. */
export function reservePlanFile(place: Place, location: PlanLocation, topic: string): string {
  const folder = makePlanFolder(place, location);
  const stem = `${localDate(new Date())}-${slug(topic)}`;
  return attempt(`create a plan file in ${folder}`, () => {
    for (let count = 1; ; count++) {
      const file = join(folder, count === 1 ? `${stem}.md` : `${stem}-${count}.md`);
      // A plan whose file was deleted may still live in a session, which will write it again.
      if (!statIfAny(progressFileOf(file)) && createFile(file, "", 0o600)) return file;
    }
  });
}

/** The file's text as `checkPlanText` gives it; undefined if the file is missing or blank. */
export function readPlanFile(path: string): string | undefined {
  return attempt(`read the plan file ${path}`, () => {
    const content = readText(path, MAX_FILE_BYTES, "it is over the limit of 200 KiB. Shorten it.");
    if (!content?.trim()) return undefined;
    const checked = checkPlanText(content);
    if ("error" in checked) throw new Error(checked.error.replace(/^The plan/, "it"));
    return checked.text;
  });
}

/** For comparing files, where one that cannot be read is simply no match. */
export function planTextIfAny(path: string): string | undefined {
  try {
    return readPlanFile(path);
  } catch {
    return undefined;
  }
}

/** On failure the file keeps its old text. A deleted file or folder is made again. */
export function writePlanFile(path: string, text: string): void {
  attempt(`save the plan to ${path}`, () => replacePrivateFile(path, `${text.trimEnd()}\n`));
}

/** Removes a reservation that nothing was written to. Never throws. */
export function releasePlanFile(path: string): void {
  const stats = statIfAny(path);
  if (!stats?.isFile() || stats.size > 0) return;
  try {
    rmSync(path);
  } catch {
    // An empty file is harmless: listings leave it out.
  }
}
