import { basename, dirname, join } from "node:path";
import { blankPlan, progressOf, readPlan, withRecord, withText } from "@pi-plan/core/internal";
import { resolveTypedPath, statIfAny } from "../base/disk.ts";
import { entriesOf, realPath } from "../base/files.ts";
import { isInPlanFolder, planFolders } from "./folders.ts";
import { localDate, type Place, planTextIfAny, readPlanFile } from "./plan-file.ts";
import { loadRecordFile } from "./record-file.ts";

export interface StoredPlan {
  file: string;
  /** The file's name, with its extension. */
  name: string;
  title: string;
  /** YYYY-MM-DD: from the name, or else the day of the last change. */
  date: string;
  done: number;
  total: number;
  /** Its work has begun, and steps are left. */
  isUnfinished: boolean;
}

type PlanFile = Pick<StoredPlan, "file" | "name" | "date"> & { modified: number };

const MARKDOWN = /\.(?:md|markdown)$/i;
const DATED = /^(\d{4}-\d\d-\d\d)-?/;

/** This project's plans, newest first. One that cannot be read is listed by its name, and opening it says why. */
export const listPlans = (place: Place): StoredPlan[] => planFiles(place).flatMap(describe);

/** Some of them, and how many there are. Only those are read, so that the list opens at once among thousands. */
export function pageOfPlans(place: Place, from: number, count: number): { plans: StoredPlan[]; total: number } {
  const files = planFiles(place);
  return { plans: files.slice(from, from + count).flatMap(describe), total: files.length };
}

/** The same plans' file names. It reads no file, so that completion keeps up with typing. */
export const planNames = (place: Place): string[] => planFiles(place).map(({ name }) => name);

function planFiles(place: Place): PlanFile[] {
  return planFolders(place)
    .flatMap((folder) =>
      entriesOf(folder)
        .filter((entry) => entry.isFile() && MARKDOWN.test(entry.name))
        .flatMap((entry) => examine(join(folder, entry.name))),
    )
    .sort((a, b) => Number(b.date > a.date) - Number(b.date < a.date) || b.modified - a.modified);
}

/** The plans that fit `query` best: by file name, as a path, by stem, or by a fragment of name or title. */
export function findPlans(place: Place, query: string): StoredPlan[] {
  const wanted = fold(query.trim());
  if (wanted === "") return [];
  const files = planFiles(place);
  const exact = [
    files.filter(({ name }) => fold(name) === wanted),
    atPath(resolveTypedPath(query, place.cwd)),
    files.filter(({ name }) => fold(name.replace(MARKDOWN, "")) === wanted),
  ].find((found) => found.length > 0);
  if (exact) return exact.flatMap(describe);
  const plans = files.flatMap(describe);
  const phrase = plans.filter(({ name, title }) => fold(name).includes(wanted) || fold(title).includes(wanted));
  if (phrase.length > 0) return phrase;
  const words = wanted.split(/\s+/);
  return plans.filter(({ name, title }) => words.every((word) => fold(`${name} ${title}`).includes(word)));
}

/** The file that an outside document was copied to when it was last opened, if both are as they were. */
export function storedCopyOf(place: Place, file: string): string | undefined {
  const text = readPlanFile(file);
  if (text === undefined) return undefined;
  return planFiles(place).find((plan) => planTextIfAny(plan.file) === text && isInPlanFolder(place, plan.file))?.file;
}

const fold = (text: string) => text.normalize("NFC").toLowerCase();

function atPath(path: string): PlanFile[] {
  if (!MARKDOWN.test(path) || !statIfAny(path)) return [];
  return examine(join(realPath(dirname(path)), basename(path)));
}

/** Nothing for a reservation that is still empty. */
function examine(file: string): PlanFile[] {
  const stats = statIfAny(file);
  if (!stats?.size) return [];
  const name = basename(file);
  return [{ file, name, date: DATED.exec(name)?.[1] ?? localDate(stats.mtime), modified: stats.mtimeMs }];
}

function describe({ file, name, date }: PlanFile): StoredPlan[] {
  const content = contentOf(file);
  if (content === undefined) return [];
  const title = readPlan(content).title ?? (name.replace(MARKDOWN, "").replace(DATED, "").replaceAll("-", " ") || name);
  return [{ file, name, title, date, ...progressIn(file, content) }];
}

/** Empty for a file that cannot be read. */
function contentOf(file: string): string | undefined {
  try {
    return readPlanFile(file);
  } catch {
    return "";
  }
}

function progressIn(file: string, text: string): Pick<StoredPlan, "done" | "total" | "isUnfinished"> {
  let plan = withText(blankPlan(""), text);
  try {
    const found = loadRecordFile(file);
    if (found) plan = withRecord(plan, found.recordFor(text));
  } catch {
    // Opening the plan says what is wrong with its record.
  }
  const { done, total } = progressOf(plan);
  return { done, total, isUnfinished: done < total && (done > 0 || plan.checkpoints.length > 0) };
}

/** How far back the menu looks, so that it opens at once among thousands of plans. */
const RECENT_PLANS = 10;

/** The newest plan that was begun and not finished. */
export const unfinishedPlan = (place: Place): StoredPlan | undefined =>
  planFiles(place)
    .slice(0, RECENT_PLANS)
    .flatMap(describe)
    .find(({ isUnfinished }) => isUnfinished);
