import { listOf, type Report, stoppedNote, type TrialState } from "@pi-plan/sandbox/internal";

export const refusal = (why: string): string => `Plan mode refused this. ${why}`;

export const TRIAL_LINE = "a first line `# trial: <the doubt>`";

/** A contained command that has ended. */
export interface Ended {
  command: string;
  network: boolean;
  inTrial: boolean;
  /** Its output, if it failed by itself. */
  failure: string | undefined;
  report: Report;
}

const NO_NETWORK =
  /EAI_AGAIN|ENOTFOUND|ENETUNREACH|not resolve|name resolution|network is unreachable|dns error|failed to (?:fetch|lookup)|FETCH_FAIL/i;
export const needsNetwork = (output: string): boolean => NO_NETWORK.test(output);

/** Nothing can be renamed out of an overlay, nor can a folder that was there before. `git mv` does not cope. */
const FAILED_RENAME = /renam.*cross-device|cross-device.*(?:renam| -> )/i;

const DENIED = /EPERM|not permitted/i;

/** What a write to the project says where there is no overlay. macOS says the second. */
export const isReadOnlyFailure = (output: string): boolean =>
  /EROFS|read-only file system/i.test(output) || (process.platform === "darwin" && DENIED.test(output));

const LOOKUP = /(?:^|[\s;&|(])(?:which|type|command -v|[ef]?grep|rg|test|\[\[?) /;
const ENDS_IN_PROGRAM_LOOKUP = /(?:^|[\n;&|(])\s*(?:which|type|command -v) (?:[^\n;&|]|>&)*$/;

/** A missing program, or the "no" of a lookup, would be the same outside the sandbox. */
function isPlainAnswer(command: string, failure: string): boolean {
  const [status = "", code] = /Command exited with code (\d+)$/.exec(failure) ?? [];
  const isSilent = ["", "(no output)"].includes(failure.replace(status, "").trim());
  return (
    code === "127" || ENDS_IN_PROGRAM_LOOKUP.test(command.trim()) || (code === "1" && isSilent && LOOKUP.test(command))
  );
}

/** A server that is started for the next command to call would be gone without a word. On macOS it lives on. */
const leavesJob = (command: string) =>
  process.platform === "linux" && /\s&(\s|$)/.test(command) && !/\b(p?kill|wait)\b/.test(command);

/** One short line, because Pi shows the user only the last five rows of a command's output. */
export function containedNote(ended: Ended): string {
  const { network, inTrial, report } = ended;
  const { trial, discarded, more, stoppedAt, problem } = report;
  const where = inTrial ? "in the trial" : "contained";
  const ran = `Ran ${where}${network ? "" : ", with no network"}`;
  const hasLostEdit = !inTrial && discarded.some((path) => !path.startsWith("/"));
  const sentences = [
    inTrial ? `${ran}.` : `${ran}: only temporary files were kept.`,
    ...(trial ? trialSentences(trial) : []),
    discarded.length > 0 && `Its changes to ${listOf(discarded, more)} were thrown away.`,
    hasLostEdit && `Later commands see such changes only if all run under ${TRIAL_LINE}.`,
    leavesJob(ended.command) && "Its background jobs ended with it: start and use a server in one command.",
    problem && `What it changed is not known (${problem}).`,
    stoppedAt === undefined ? adviceOn(ended) : stoppedNote(stoppedAt),
    stoppedAt !== undefined && inTrial && "`# new trial:` empties the trial.",
  ];
  return `[${sentences.filter(Boolean).join(" ")}]`;
}

function trialSentences({ differing, more, stale, isBehind }: TrialState): string[] {
  const differs = differing.length > 0 ? `Changed there: ${listOf(differing, more)}.` : "No file is changed there.";
  const since = [stale.length > 0 && `changed ${listOf(stale)}`, isBehind && "moved to another commit"].filter(Boolean);
  if (since.length === 0) return [differs];
  return [differs, `The user has since ${since.join(" and ")}, which the trial hides; \`# new trial:\` starts afresh.`];
}

function adviceOn({ command, failure, network, inTrial, report }: Ended): string | undefined {
  if (failure === undefined) return undefined;
  if (FAILED_RENAME.test(failure)) return "The sandbox cannot rename that in one step. Use `mv`, which copies it.";
  if (isReadOnlyFailure(failure))
    return report.whyNoCopy
      ? `Only $TMPDIR can be written, because ${report.whyNoCopy}.`
      : "It tried to write outside the project, where the disk is read-only. Use $TMPDIR.";
  const needsSocket = !report.ownSockets && DENIED.test(failure);
  const cause = needsSocket
    ? "Unix sockets are closed here, even its own."
    : !network && needsNetwork(failure)
      ? "It seems to need the network."
      : undefined;
  if (!cause && isPlainAnswer(command, failure)) return undefined;
  // The network is all that a trial can be given, and that does not open sockets.
  const way = inTrial
    ? !network && !needsSocket && "add a second line `# outside: <reason>`"
    : `resend it under a first line \`# ${network || needsSocket ? "uncontained" : "outside"}: <reason>\``;
  const condition = inTrial && !cause ? "If it needs the network" : "If that is why it failed";
  return [cause, way && `${condition}, ${way}.`].filter(Boolean).join(" ");
}
