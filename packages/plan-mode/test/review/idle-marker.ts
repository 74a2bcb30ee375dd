import { writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

/** Tells a test in a terminal whether a run is going on, which the screen does not always show. */
export default function idleMarker(pi: ExtensionAPI) {
  const mark = (state: string) => () => writeFileSync(join(homedir(), "run"), state);
  pi.on("agent_start", mark("running"));
  pi.on("agent_settled", mark("idle"));
}
