import { checkPlanText, quote, type Round } from "@pi-plan/core";
import { destination, isPlainFileOrAbsent, isWithin, toolPath } from "./paths.ts";

export type FileVerdict = { kind: "plan" | "scratch"; path: string } | { kind: "refuse"; why: string };

/** `write` and `edit` may touch the round's plan file and its scratch folder. `path` is where they really lead. */
export function judgeFile(given: unknown, content: unknown, round: Round, cwd: string): FileVerdict {
  const allowed = [round.file && `the plan file ${round.file}`, `files in ${round.scratch}`]
    .filter(Boolean)
    .join(" and ");
  const refuse = (why: string): FileVerdict => ({ kind: "refuse", why: `${why} You can write only ${allowed}.` });
  if (typeof given !== "string") return refuse("The call names no `path`.");

  const asked = toolPath(given, cwd);
  const path = destination(asked);
  const isPlan = round.file !== undefined && path === destination(round.file);
  if (!path || !(isPlan || isWithin(path, round.scratch)))
    return refuse(`${quote(given)} must not change before the user approves; put the change in the plan.`);
  if (!isPlainFileOrAbsent(asked)) return refuse(`${quote(given)} is a link, or not a regular file.`);
  // Pi reads the path once more, and must arrive at the same place.
  if (toolPath(path, cwd) !== path) return refuse(`${quote(given)} leads to a name with unusual spaces.`);

  const checked = isPlan && typeof content === "string" ? checkPlanText(content) : undefined;
  if (checked && "error" in checked) return { kind: "refuse", why: checked.error };
  return { kind: isPlan ? "plan" : "scratch", path };
}
