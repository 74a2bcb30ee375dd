import { homedir } from "node:os";
import { isAbsolute, resolve, sep } from "node:path";
import { type Grant, judgeShell, quote, type Round, type ShellPolicy, type Verdict } from "@pi-plan/core";
import type { Settings } from "../settings/settings.ts";
import { isWithin, projectRoot } from "./paths.ts";

export interface CommandContext {
  tool: string;
  /** Pi's own bash, in which we can set TMPDIR. */
  ownBash: boolean;
  contained: boolean;
  cwd: string;
  round: Round;
  settings: Settings;
  grants: readonly Grant[];
}

export const shellQuote = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;

/** Loads the parser, and gives a synchronous judge of command lines. */
export async function loadCommandJudge(context: CommandContext): Promise<(command: unknown) => Verdict> {
  const { tool, ownBash, contained, cwd, round, settings, grants } = context;
  const { loadClassifier, MAX_COMMAND_LENGTH } = await import("@pi-plan/shell");
  const classify = await loadClassifier(tool === "powershell" ? "powershell" : "bash");
  const variables: Record<string, string> = ownBash ? { HOME: homedir(), TMPDIR: round.scratch } : { HOME: homedir() };

  // The kernel follows a symlink before the `..` after it, and `cd` does the opposite: both must end up inside.
  const readings = (path: string) => [resolve(cwd, path), isAbsolute(path) ? path : cwd + sep + path];
  const leadsInto = (path: string, folder: string) => readings(path).every((full) => isWithin(full, folder));
  const isInScratch = (path: string) => leadsInto(path, round.scratch);
  const policy: ShellPolicy = {
    containment: !contained ? "none" : settings.sandbox === "always" ? "all" : "unproven",
    safePrefixes: settings.safePrefixes,
    grants,
    scratch: round.scratch,
    isInScratch,
    isTrustedDirectory: (path) =>
      !readings(path).some((full) => isWithin(full, round.scratch)) &&
      [projectRoot(cwd), ...settings.trustedDirectories].some((folder) => leadsInto(path, folder)),
  };

  return (command) => {
    if (typeof command !== "string") return { kind: "refuse", why: "The call has no `command`." };
    if (command.length > MAX_COMMAND_LENGTH)
      return { kind: "refuse", why: `The command is longer than ${MAX_COMMAND_LENGTH} characters. Split it up.` };
    return judgeShell({ command, ...classify(command, { variables }) }, policy);
  };
}

const SSH_ARGUMENTS = ["host", "command", "cwd", "timeout"];

/** The `ssh` command line that an `ssh_exec` call stands for. */
export function sshCommand(input: Record<string, unknown>): { command: string } | { why: string } {
  const { host, command, cwd } = input;
  const other = Object.keys(input).find((key) => !SSH_ARGUMENTS.includes(key));
  if (other) return { why: `The argument ${quote(other)} cannot be judged. Pass only host, command and cwd.` };
  if (typeof host !== "string" || !/^\w[\w.@:-]*$/.test(host) || typeof command !== "string")
    return { why: "Pass a plain host name and a command." };
  if (cwd !== undefined && !(typeof cwd === "string" && /^[\w~/.][\w/.@+-]*$/.test(cwd)))
    return { why: "Pass a plain path as cwd." };
  return { command: `ssh ${host} ${shellQuote(cwd ? `cd ${cwd} && ${command}` : command)}` };
}
