import { rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

/**
 * Tells a test in a terminal whether a run is going on, which the screen does not always show. The file's existence
 * says so, not its text: a reminder starts the agent again within a run, and a file being rewritten reads as empty.
 */
export default function idleMarker(pi: ExtensionAPI) {
  const marker = () => join(homedir(), "running");
  pi.on("agent_start", () => writeFileSync(marker(), ""));
  pi.on("agent_settled", () => rmSync(marker(), { force: true }));
}
