import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { projectRoot } from "./project.ts";

/** With no network, package managers would otherwise try again for a minute or more before they say so. */
const NO_RETRIES = [
  "npm_config_fetch_retries",
  "pnpm_config_fetch_retries",
  "YARN_HTTP_RETRY",
  "PIP_RETRIES",
  "UV_HTTP_RETRIES",
  "CARGO_NET_RETRY",
];

/** pnpm takes an overlay for another disk, so it would start an empty store there and empty `node_modules` to match. */
function pnpmStore(cwd: string): string | undefined {
  for (const directory of [cwd, projectRoot(cwd)]) {
    try {
      const manifest = readFileSync(join(directory, "node_modules/.modules.yaml"), "utf8");
      const versioned = /^\s*"?storeDir"?: "?(\/[^"\n]+)/m.exec(manifest)?.[1];
      if (versioned) return dirname(versioned);
    } catch {
      // pnpm has installed nothing here.
    }
  }
  return undefined;
}

/** The `NAME=value` words that make package managers behave in the sandbox as they do outside. */
export function environmentFor(cwd: string, network: boolean): string[] {
  const store = pnpmStore(cwd);
  return [
    ...(network ? [] : NO_RETRIES.map((name) => `${name}=0`)),
    ...(store ? [`pnpm_config_store_dir=${store}`] : []),
  ];
}
