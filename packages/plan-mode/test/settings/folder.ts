import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { writeFiles } from "../../../../test/support/workspace.ts";
import { openSettings } from "../../src/settings/store.ts";

export const MAIN = "pi-plan-mode.json";
export const LEGACY = "plan-mode.json";

/** A temporary agent directory. */
export function folder(files = {}) {
  const dir = mkdtempSync(join(tmpdir(), "pi-plan-settings-"));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  writeFiles(dir, files);
  const text = (name = MAIN) => readFileSync(join(dir, name), "utf8");
  return {
    dir,
    path: (name = MAIN) => join(dir, name),
    text,
    json: (name = MAIN) => JSON.parse(text(name)),
    write: (more) => writeFiles(dir, more),
    open: async (env = {}) => openSettings(dir, env),
  };
}

export const model = (name, thinkingLevel?) => {
  const [provider, modelId] = name.split("/");
  return thinkingLevel ? { provider, modelId, thinkingLevel } : { provider, modelId };
};

export const profile = (name) => ({ plan: { id: `${name}/plan` }, build: { id: `${name}/build` } });
