import { createRequire } from "node:module";
import type { ToolInfo } from "@earendil-works/pi-coding-agent";
import { READERS } from "@pi-plan/core/internal/tool-names";
import { originOf } from "./origin.ts";

/** Before this release, background children ignored a ceiling that was registered under the session's id. */
export const FIRST_SOUND_VERSION = "0.83.1";

interface CeilingApi {
  registerSubagentCapabilityCeiling(options: {
    sessionId: string;
    source: string;
    ceiling: { allowedTools: readonly string[]; denyExtensions: boolean };
  }): { dispose(): void };
}

/**
 * Limits the children of pi-subagents to reading until released. Gives `undefined` when pi-subagents is not installed
 * or the ceiling could not be set, and never rejects.
 */
export async function holdCeiling(
  tools: readonly ToolInfo[],
  session: { id: string },
): Promise<{ release(): void } | undefined> {
  try {
    const tool = tools.find(({ name }) => name === "subagent");
    const origin = tool && originOf(tool);
    if (origin?.name !== "pi-subagents") return undefined;
    if (origin.version.localeCompare(FIRST_SOUND_VERSION, "en", { numeric: true }) < 0) return undefined;
    // It is installed beside us, not below us, so it is resolved from its own folder.
    const api: CeilingApi = createRequire(origin.manifest)("pi-subagents/capability-ceiling");
    const held = api.registerSubagentCapabilityCeiling({
      sessionId: session.id,
      source: "plan-mode",
      ceiling: { allowedTools: READERS, denyExtensions: true },
    });
    return { release: () => held.dispose() };
  } catch {
    // Without a ceiling, every launch is refused with that as its reason.
    return undefined;
  }
}
