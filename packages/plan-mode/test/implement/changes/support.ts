import { execFileSync } from "node:child_process";
import { call } from "../../../../../test/support/index.ts";
import { startReady, told } from "../../fixtures.ts";

export const THREE = `# Add three parts

## Steps
1. Create the new \`a.txt\`
2. Create the new \`b.txt\`
3. Create the new \`c.txt\``;

export const tick = (index: number, subject?: string) => call("plan_step_done", { index, evidence: "Done", subject });

/** The command that installs a git hook. */
export const hook = (name: string, script: string) =>
  `mkdir -p .git/hooks; printf '#!/bin/sh\\n%s\\n' '${script}' > .git/hooks/${name}; chmod +x .git/hooks/${name}`;

/** Runs a command in the project, as the user. */
export const shIn = ({ workspace: { cwd, env } }, command: string) =>
  execFileSync("sh", ["-ec", command], { cwd, env, stdio: "pipe", encoding: "utf8" });

/** Pi with a ready plan. `ask` runs a command, takes the first choice of each dialog, and gives what Pi said. */
export async function ready(options = {}, plan = THREE) {
  const pi = await startReady(options, plan);
  const sh = (command: string) => shIn(pi, command);
  async function ask(command: string) {
    pi.onDialog = ({ options }) => options?.[0];
    const turn = await pi.prompt(command);
    pi.onDialog = undefined;
    return told(turn);
  }
  /** A reply that the model gives once the user has run a command. */
  const after = (command: string, reply) => () => {
    sh(command);
    return reply;
  };
  return { pi, sh, ask, after, status: () => sh("git status --porcelain") };
}
