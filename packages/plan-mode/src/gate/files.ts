import { checkPlanText } from "@pi-plan/core";
import { planIn, quote } from "@pi-plan/core/internal";
import { ensureScratch } from "@pi-plan/sandbox";
import { statIfAny } from "../base/disk.ts";
import { despiteFailure } from "../session/runtime.ts";
import { KEEP_HAND_EDIT, noteModelsWrite, readFiles } from "../store/sync.ts";
import { TRIAL_LINE } from "../workspace/notes.ts";
import { type Call, type Input, RUN, refuse, type Settled } from "./call.ts";
import { destination, isPlainFileOrAbsent, isWithin, recordWhenWritten, temporaryEntry, toolPath } from "./paths.ts";
import { pin, rejectRewrite } from "./rewrites.ts";

/** `path` is where the call really leads. */
type FileVerdict =
  { kind: "plan" | "scratch" | "temporary"; path: string } | { kind: "refuse"; why: string; isEdit?: boolean };

/** For a missing file, Pi's `edit` tries other spellings of quotes, spaces and accents, and changes what it finds. */
const MAY_BE_RESPELLED = /[^\w.:/\\-]/;

const PIS_ARGUMENTS = ["path", "content", "edits", "oldText", "newText"];

/** `write` and `edit` may touch the round's plan file, its scratch folder, and its own files in /tmp. */
export async function admitFile(call: Call): Promise<Settled> {
  const { input, tool } = call;
  const other = tool?.sourceInfo.source === "builtin" ? undefined : foreignArgument(input);
  if (other) return refuse(`The argument ${quote(other)} could reach another file. Send the call without it.`);

  const verdict = admitPath(call, input.path);
  if (verdict.kind === "refuse") return verdict.isEdit ? refuse(await withTrialHint(call, verdict.why)) : verdict;
  pin(input, "path", verdict.path, (changed) => {
    const again = admitPath(call, changed);
    return again.kind === "refuse" ? rejectRewrite(again.why) : again.path;
  });
  return RUN;
}

async function withTrialHint({ containment }: Call, why: string): Promise<string> {
  if ((await containment.sandbox()).level === "none") return why;
  return `${why} To settle a doubt first, change a private copy with bash, under ${TRIAL_LINE}.`;
}

/** An extension's own `edit` may take a patch, or a path for each edit. */
function foreignArgument(input: Input): string | undefined {
  const edits: unknown[] = Array.isArray(input.edits) ? input.edits : [];
  const inEdits = edits.flatMap((edit) => Object.keys(Object(edit)));
  return (
    Object.keys(input).find((key) => !PIS_ARGUMENTS.includes(key)) ??
    inEdits.find((key) => key !== "oldText" && key !== "newText")
  );
}

function admitPath(call: Call, given: unknown): FileVerdict {
  const verdict = judgePath(call, given);
  if (verdict.kind === "refuse") return verdict;
  const why = verdict.kind === "plan" ? claimPlanFile(call) : claimScratch(call);
  if (!why && verdict.kind === "temporary") recordWhenWritten(call, [verdict.path]);
  return why ? refuse(why) : verdict;
}

function judgePath(call: Call, given: unknown): FileVerdict {
  const { scratch } = call.round;
  const file = planIn(call.rt.state, "plan")?.file;
  const { cwd } = call.rt.ctx;
  const allowed = file ? `the plan file ${file} and files in ${scratch}` : `files in ${scratch}`;
  const inTmp = process.platform === "win32" ? "" : ", or new files in /tmp";
  const refuseFor = (cause: string) => refuse(`${cause} You can write only ${allowed}${inTmp}.`);
  if (typeof given !== "string") return refuseFor("The call names no `path`.");
  if (/^\$\{?TMPDIR\b/.test(given)) return refuseFor("Only the shell expands $TMPDIR, so give the full path.");

  const asked = toolPath(given, cwd);
  const path = asked && destination(asked);
  if (!asked || !path) return refuseFor(`${quote(given)} is a broken link, or no usable path.`);
  const isPlan = file !== undefined && isWithin(path, file) && isWithin(file, path) && isPlainFileOrAbsent(file);
  const kind = isPlan ? "plan" : isWithin(path, scratch) ? "scratch" : temporaryEntry(call, asked) && "temporary";
  if (!kind) {
    const cause = `${quote(given)} must not change before the user approves; put the change in the plan.`;
    return { ...refuseFor(cause), isEdit: true };
  }
  if (!isPlainFileOrAbsent(asked)) return refuseFor(`${quote(given)} is a link, or not a regular file.`);
  // Pi reads the path once more, and must arrive at the same place.
  if (toolPath(path, cwd) !== path) return refuseFor(`${quote(given)} leads to a name with unusual spaces.`);
  if (call.event.toolName === "edit" && !statIfAny(path) && MAY_BE_RESPELLED.test(given + path))
    return refuse(`${quote(given)} does not exist. Spell its name exactly, or create it with write.`);
  return { kind, path };
}

/** Gives the reason if the plan file cannot be written now. */
function claimPlanFile({ rt, event, input, onResult }: Call): string | undefined {
  const checked = typeof input.content === "string" ? checkPlanText(input.content) : undefined;
  if (checked && "error" in checked) return checked.error;
  const found = readFiles(rt);
  if (found === "replaced") return "That file can no longer hold the plan. Pass the plan to plan_mode_complete.";
  if (found === "edited" && event.toolName === "write") return KEEP_HAND_EDIT;
  onResult(({ isError }) => {
    despiteFailure(rt, () => noteModelsWrite(rt, isError));
    return undefined;
  });
  return undefined;
}

/** Gives the reason if the scratch folder cannot be written now. */
function claimScratch({ round, turns, onEnd }: Call): string | undefined {
  ensureScratch(round.scratch);
  return turns.claimWrite(onEnd);
}
