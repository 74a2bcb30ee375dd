import { homedir } from "node:os";
import { isAbsolute, resolve, sep } from "node:path";
import { judgeShell, type ShellFacts, type ShellPolicy, type Verdict } from "@pi-plan/core";
import { projectRoot } from "../base/git.ts";
import { grantsOf } from "./ask.ts";
import { type Call, refuse } from "./call.ts";
import { forShell, fromShell, holdsLink, isNamedWithin, isWithin } from "./paths.ts";

/** The only shell whose commands we can contain, or give a TMPDIR. */
export const isOwnBash = ({ event, containment }: Call): boolean =>
  event.toolName === "bash" && containment.isBashHere();

/** `isProven` says that the command starts no code that we cannot see into. */
export type Judge = (command: string) => Verdict & { isProven?: boolean };

interface Shell {
  dialect?: "bash" | "posix";
  isContained?: boolean;
  /** For a shell whose temporary files and trials we look after. It takes an absolute path. */
  isTemporary?(path: string): boolean;
}

/** Loads the parser, and gives a synchronous judge of command lines. */
export async function loadCommandJudge(call: Call, shell: Shell = {}): Promise<Judge> {
  const { gitSettingsFrom, loadClassifier, MAX_COMMAND_LENGTH } = await import("@pi-plan/shell");
  const classify = await loadClassifier(call.event.toolName === "powershell" ? "powershell" : "bash");
  const { cwd } = call.rt.ctx;
  const variables = { HOME: forShell(homedir()), ...(isOwnBash(call) && { TMPDIR: forShell(call.round.scratch) }) };
  const settingsIn = gitSettingsFrom(cwd);
  const options = { variables, dialect: shell.dialect, gitSettings: (path: string) => settingsIn(fromShell(path)) };
  const policy = policyFor(call, shell);
  return (command) => {
    if (command.length > MAX_COMMAND_LENGTH)
      return refuse(`The command is longer than ${MAX_COMMAND_LENGTH} characters. Split it up.`);
    const facts = { command, ...classify(command, options) };
    if (facts.unparsed) return refuse(`Nothing ran, as ${facts.unparsed}.`);
    let verdict = judgeShell(facts, policy);
    if (shell.isContained && verdict.kind === "refuse")
      verdict = judgeShell(withLikelyDestinations(facts, policy), policy);
    if (verdict.kind === "refuse") return verdict;
    const temporary = verdict.temporary?.map((path) => resolve(cwd, path));
    return { ...verdict, temporary, isProven: facts.findings.every(({ effect }) => effect !== "run") };
  };
}

function policyFor({ rt, round, event }: Call, { isContained, isTemporary }: Shell): ShellPolicy {
  const { cwd } = rt.ctx;
  const { scratch } = round;
  const { sandbox, safePrefixes, trustedDirectories } = rt.settings.current;
  const whenContained = sandbox === "always" ? "all" : "unproven";

  const native = (path: string) => (event.toolName === "powershell" ? path : fromShell(path));
  // The kernel follows a symlink before the `..` after it, and `cd` does the opposite, so a path has two readings.
  const readings = (path: string) => [resolve(cwd, path), isAbsolute(path) ? path : cwd + sep + path];
  // A link from elsewhere may lead the command to another place than it leads us, as /proc/self/cwd does.
  const leadsInto = (path: string, folder: string) =>
    isNamedWithin(resolve(cwd, path), folder) && readings(path).every((full) => isWithin(full, folder));
  const touchesScratch = (path: string) =>
    isNamedWithin(resolve(cwd, path), scratch) || readings(path).some((full) => isWithin(full, scratch));
  const trusted = [projectRoot(cwd), ...trustedDirectories];

  return {
    containment: isContained ? whenContained : "none",
    safePrefixes,
    grants: grantsOf(rt, round),
    scratch: forShell(scratch),
    isInScratch: (path) => leadsInto(native(path), scratch),
    isTemporary: isTemporary && ((path) => readings(path).every((full) => isTemporary(full))),
    // The files of a shell that we do not look after may lie on another disk.
    holdsLink: (path) => !isTemporary || readings(native(path)).some(holdsLink),
    isTrustedDirectory: (path) =>
      !touchesScratch(native(path)) && trusted.some((folder) => leadsInto(native(path), folder)),
  };
}

type Finding = ShellFacts["findings"][number];

/** Each captures a call's destination. To name a temporary file is not enough: `git apply /tmp/a` edits the project. */
const DESTINATIONS = [
  /^(?:cp|mv|rm|ln|mkdir|touch|tee|install|rsync|split|sed|perl|prettier)(?: .*)? (\/\S+)$/,
  /^(?:g(?:un)?zip|b(?:un)?zip2|(?:un)?xz|zstd)(?: .*)? (\/\S+)$/,
  /^(?:zip|find|patch|git worktree add|git bundle create)(?: -[^\si]+)* (\/\S+)/,
  / (?:-[doP]|--(?:prefix|target|directory|output-directory|work-tree|pack-destination))[ =](\/\S+)/,
  /^[gm]?awk [^>]*>>? *"(\/[^"]+)"/,
  /^[\d&]?>>? *(\/\S+)$/,
];

/** Such as `out=/tmp/$(date +%s)` and `${out:=$TMPDIR/a}`. */
const TEMPORARY_VARIABLE = /\b(\w+):?=["']?(?:\/tmp\/|\$\{?TMPDIR|\$\(mktemp)/g;

/**
 * Marks each write that looks aimed at a temporary place. The classifier names only the targets that it can prove, but
 * a sandbox needs no proof: whatever lands elsewhere is thrown away.
 */
function withLikelyDestinations(facts: ShellFacts, policy: ShellPolicy): ShellFacts {
  const isTemporary = (path: string) =>
    policy.isInScratch(path) || policy.isTemporary?.(resolve(path) === "/tmp" ? "/tmp/*" : path);
  const variables = new Set(["TMPDIR", ...[...facts.command.matchAll(TEMPORARY_VARIABLE)].map(([, name]) => name)]);

  function looksTemporary({ command = [], span, targets, near = targets }: Finding): boolean {
    // For `ln` the classifier also lists what the link points to, which does not change.
    if (near?.length && command[0] !== "ln") return near.every(isTemporary);
    // `command` has its variables expanded, but ends at the first word that is not known.
    const written = facts.command
      .slice(span.start, span.end)
      .replace(/["']/g, "")
      .replace(/\$\{?(\w+)\}?/g, (text, name) => (variables.has(name) ? `${policy.scratch}/` : text));
    const destinations = [command.join(" "), written].flatMap((call) =>
      DESTINATIONS.flatMap((pattern) => pattern.exec(call)?.[1] ?? []),
    );
    return destinations.some(isTemporary);
  }

  const findings = facts.findings.map((finding) =>
    finding.effect === "write" && looksTemporary(finding) ? { ...finding, near: [`${policy.scratch}/*`] } : finding,
  );
  return { ...facts, findings };
}
