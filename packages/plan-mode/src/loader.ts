// What Pi loads. Pi transpiles every file that imports one of its packages, which for plan mode takes seconds. So
// only this file imports them, and hands them to a bundle that Node loads as it is.

import { existsSync, readFileSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import * as agentCore from "@earendil-works/pi-agent-core";
import * as ai from "@earendil-works/pi-ai";
import * as codingAgent from "@earendil-works/pi-coding-agent";
import * as tui from "@earendil-works/pi-tui";
import * as typebox from "@sinclair/typebox";

interface Manifest {
  entry: string;
  sources: [file: string, mtimeMs: number][];
}

const PACKAGE = join(import.meta.dirname, "..");
const SOURCE = join(PACKAGE, "src/extension.ts");

const manifestIn = (folder: string): Manifest => JSON.parse(readFileSync(join(folder, "manifest.json"), "utf8"));

function isCurrent({ sources }: Manifest): boolean {
  const root = join(PACKAGE, "../..") + sep;
  return sources.every(([file, time]) => (statSync(root + file, { throwIfNoEntry: false })?.mtimeMs ?? 0) === time);
}

/** A tarball has no sources. A checkout is bundled again whenever they change, and runs them if that fails. */
async function entryFile(): Promise<string> {
  const isCheckout = existsSync(SOURCE);
  const folder = join(PACKAGE, isCheckout ? ".bundle" : "dist/bundle");
  if (!isCheckout) return join(folder, manifestIn(folder).entry);
  try {
    let manifest = existsSync(join(folder, "manifest.json")) ? manifestIn(folder) : undefined;
    if (!manifest || !isCurrent(manifest))
      manifest = (await (await import(join(PACKAGE, "bundle.mjs"))).bundle(folder)) as Manifest;
    return join(folder, manifest.entry);
  } catch {
    return SOURCE;
  }
}

export default async function planMode(pi: codingAgent.ExtensionAPI): Promise<void> {
  Reflect.set(globalThis, Symbol.for("pi-plan.host"), {
    "@earendil-works/pi-agent-core": agentCore,
    "@earendil-works/pi-ai": ai,
    "@earendil-works/pi-coding-agent": codingAgent,
    "@earendil-works/pi-tui": tui,
    "@sinclair/typebox": typebox,
  });
  await (await import(await entryFile())).default(pi);
}
