import { existsSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import type { ToolInfo } from "@earendil-works/pi-coding-agent";

export interface Origin {
  /** The path of its package.json. */
  manifest: string;
  name: string;
  version: string;
}

/** The package whose file registered `tool`, however it was installed. Several packages share one tool name. */
export function originOf(tool: ToolInfo): Origin | undefined {
  const { path } = tool.sourceInfo;
  if (!existsSync(path)) return undefined;
  for (let directory = realpathSync(path); directory !== dirname(directory); directory = dirname(directory)) {
    const manifest = join(directory, "package.json");
    if (!existsSync(manifest)) continue;
    const { name, version } = readJson(manifest);
    return { manifest, name: String(name), version: String(version) };
  }
  return undefined;
}

/** An absent file counts as empty. Throws if it is not JSON. */
export function readJson(file: string): Record<string, unknown> {
  return existsSync(file) ? { ...JSON.parse(new TextDecoder().decode(readFileSync(file))) } : {};
}
