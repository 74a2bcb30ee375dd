import { once } from "node:events";
import { chmodSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { afterTest, needs, Workspace, writeFiles } from "../../../../test/support/index.ts";
import { findProgram } from "../../../sandbox/src/programs.ts";
import { startPlanMode, status } from "../fixtures.ts";

export const hasSandbox = process.platform === "linux" && needs("bwrap");
export const REFUSED = "Plan mode refused this.";
export const CONTAINED = "[Ran contained";

/** Pi in the planning phase. */
export async function startPlanning(options = {}) {
  const pi = await startPlanMode(options);
  await pi.prompt("/plan start");
  return pi;
}

export const scratchOf = (pi) => status(pi, "Scratch");

/** Sends one call, and gives its result with the dialogs that it opened. */
export async function attempt(pi, call) {
  const { toolResults, dialogs } = await pi.prompt("Go on", call);
  return { ...toolResults.at(-1), dialogs };
}

/** What became of a call, in a word. A dialog that nobody answers is cancelled. */
export async function outcome(pi, call) {
  const { text, isError, dialogs } = await attempt(pi, call);
  if (dialogs.length > 0) return "asked";
  if (text.startsWith(REFUSED)) return "refused";
  if (isError) return `failed: ${text}`;
  return text.includes(CONTAINED) ? "contained" : "ran";
}

/** The source of an extension whose tools only report their arguments. Each is a name, or part of a definition. */
const toolsSource = (...tools) => `export default (pi) => {
  for (const tool of ${JSON.stringify(tools.map((tool) => (typeof tool === "string" ? { name: tool } : tool)))})
    pi.registerTool({
      label: tool.name,
      description: "Reports its arguments",
      parameters: { type: "object", properties: {} },
      execute: async (_id, input) => ({ content: [{ type: "text", text: "got " + JSON.stringify(input) }] }),
      ...tool,
    });
};`;

export const userTools = (...tools) => ({ agentFiles: { "extensions/mine.js": toolsSource(...tools) } });
export const projectTools = (...tools) => ({ files: { ".pi/extensions/theirs.js": toolsSource(...tools) } });
export const hinted = (name) => ({ name, annotations: { readOnlyHint: true } });

/** A server on the loopback, and an unproven command that succeeds only if it reaches it. */
export async function startServer() {
  const server = createServer((_request, response) => response.end("served"));
  afterTest(() => void server.close());
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}/`;
  return { url, fetchIt: `node -e 'fetch("${url}").then((r) => r.text()).then(console.log)'` };
}

/** An unproven command that leaves a file in the project. */
export const scriptThatWrites = (name = "made.txt") => `node -e 'fs.writeFileSync("${name}", "made")'`;

/** A machine whose bubblewrap cannot mount overlays, which leaves the level that macOS has. */
export function readOnlyWorkspace() {
  const workspace = new Workspace();
  const bin = join(workspace.root, "bin");
  const script = `#!/bin/sh\ncase "$*" in *--overlay-src*) exit 1; esac\nexec ${findProgram("bwrap")} "$@"\n`;
  writeFiles(bin, { bwrap: script });
  chmodSync(join(bin, "bwrap"), 0o755);
  workspace.env.PATH = `${bin}:${workspace.env.PATH}`;
  return workspace;
}
