import { basename, dirname } from "node:path";
import { type ExtensionAPI, type ExtensionContext, getAgentDir } from "@earendil-works/pi-coding-agent";

/** False in a program that embeds Pi through its SDK, whose stdout and exit code are its own. */
export const isPiProgram = (): boolean => /^pi(-rpc)?$/.test(basename(process.title));

/** `print` is also the mode of a host that names none, so only `json` shows that one runs Pi as a script. */
export const ownsProcess = ({ mode }: ExtensionContext): boolean => isPiProgram() || mode === "json";

/**
 * Pi does not tell extensions of an SDK host's `agentDir`. It shows in where the host's own extensions were found, and
 * in the folder that Pi gives its sessions.
 */
export function agentDirOf(pi: ExtensionAPI, { sessionManager }: ExtensionContext): string {
  if (isPiProgram()) return getAgentDir();
  const found = pi
    .getCommands()
    .find(
      ({ source, sourceInfo }) => source === "extension" && sourceInfo.scope === "user" && sourceInfo.source === "auto",
    );
  const sessions = sessionManager.getSessionDir();
  const isPisOwn = /^--.*--$/.test(basename(sessions)) && basename(dirname(sessions)) === "sessions";
  return found?.sourceInfo.baseDir ?? (isPisOwn ? dirname(dirname(sessions)) : getAgentDir());
}
