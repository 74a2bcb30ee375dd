import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { call, type InProcessPi, type ModelRequest, piCommand } from "../../../../test/support/index.ts";
import { occurrences, startReady, told, write } from "../fixtures.ts";

export const FIVE = `# Build the shop

Nothing but the plan says marzipan.

## Steps
1. Create the new \`one.txt\`. Check: \`test -f one.txt\`
2. Create the new \`two.txt\`. Check: \`test -f two.txt\`
3. Raise the answer in \`src/app.js\`. Check: \`grep -q 42 src/app.js\`
4. Describe it in \`README.md\`.
5. Create the new \`five.txt\`. Check: \`test -f five.txt\``;

export const REWORDED = FIVE.replace("Describe it", "Explain it");

export const tick = (index: number, evidence = `Did step ${index}`) => call("plan_step_done", { index, evidence });
const WORK = ["one.txt", "two.txt", "src/app.js", "README.md", "five.txt"];
/** One reply that does a step of `FIVE`, and ticks it. */
export const finish = (index: number, evidence?: string) => [write(WORK[index - 1], "42\n"), tick(index, evidence)];
export const edit = (path: string, oldText: string, newText: string) =>
  call("edit", { path, edits: [{ oldText, newText }] });
export const proposeFile = call("plan_mode_complete");

type Options = Parameters<typeof startReady>[0];

/** Pi with a ready plan that the model may revise without asking first. */
export const startRevisable = (options: Options = {}, plan = FIVE) =>
  startReady({ ...options, config: { confirmReproposal: false, ...options.config } }, plan);

/** Pi after a first run of implementing that finished these steps. */
export async function startImplementing(steps: number[] = [], options: Options = {}, plan = FIVE) {
  const pi = await startRevisable(options, plan);
  await pi.prompt("/plan implement", ...steps.map((index) => finish(index)), "Paused");
  return pi;
}

export const textIn = (file: string) => readFileSync(file, "utf8").trimEnd();
export const save = (file: string, text: string) => writeFileSync(file, `${text}\n`);

/** How often a request holds the whole plan, in a message or in a tool call. */
export const copiesOf = (plan: string, request: ModelRequest) =>
  occurrences(JSON.stringify(request.raw.messages), JSON.stringify(plan).slice(1, -1));

export const nextRequest = async (pi: InProcessPi) => (await pi.prompt("Go on", "Going")).requests[0];

export const shownPlan = async (pi: Pick<InProcessPi, "prompt">) =>
  (await pi.prompt("/plan show")).notifications.at(-1)?.message;

/** The rows of `/plan list`. */
export const listing = async (pi: InProcessPi) => (await pi.prompt("/plan list")).dialogs[0].options.join("\n");

export const states = async (pi) => told(await pi.prompt("/plan steps")).match(/\w+(?= · step)/g);

/** `pi -p` in another folder than the project's. */
export function printIn(pi, cwd: string, ...prompts: string[]) {
  const [program, ...words] = piCommand();
  return new Promise<{ code: unknown; stdout: string; stderr: string }>((resolve) => {
    const args = [...words, ...pi.args(), "-p", ...prompts];
    execFile(program, args, { cwd, env: pi.workspace.env }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    ).stdin.end();
  });
}
