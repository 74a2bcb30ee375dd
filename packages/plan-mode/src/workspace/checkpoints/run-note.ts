// How far a run has got since the last checkpoint. If Pi is killed, this tells its work from the user's later edits.

import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Plan } from "@pi-plan/core/internal";
import * as z from "zod";
import { replaceFile } from "../../base/disk.ts";
import { vaultFolder } from "./store.ts";
import { holds } from "./vault.ts";

const noteSchema = z.object({ version: z.literal(1), after: z.string(), tree: z.string() });

const noteFile = (agentDir: string, { id }: Plan) => join(vaultFolder(agentDir, id), "run.json");

const positionOf = ({ checkpoints }: Plan) => `${checkpoints.length} ${checkpoints.at(-1)?.tree}`;

export function noteRun(agentDir: string, plan: Plan, tree: string): void {
  replaceFile(noteFile(agentDir, plan), JSON.stringify({ version: 1, after: positionOf(plan), tree }), 0o600);
}

export const forgetRun = (agentDir: string, plan: Plan): void => rmSync(noteFile(agentDir, plan), { force: true });

/** The files as a run left them, if no checkpoint has followed. */
export function notedRun(agentDir: string, plan: Plan): string | undefined {
  try {
    const { after, tree } = noteSchema.parse(JSON.parse(readFileSync(noteFile(agentDir, plan), "utf8")));
    return after === positionOf(plan) && holds(vaultFolder(agentDir, plan.id), tree) ? tree : undefined;
  } catch {
    return undefined;
  }
}
