import { readFileSync } from "node:fs";
import { call, extensionOf, type InProcessPi, type PiOptions, startPi } from "../../../test/support/index.ts";

export const PLAN_MODE = extensionOf("plan-mode");

export const PLAN = `# Add a greeting

## Steps
1. Create the new \`hello.txt\`. Check: \`test -f hello.txt\`
2. Mention it in \`README.md\`. Check: \`grep -q hello README.md\``;

export const QUESTION = {
  id: "tone",
  header: "Tone",
  question: "Which tone should it have?",
  options: [
    { label: "Warm", description: "Friendly" },
    { label: "Formal", description: "Businesslike" },
  ],
};

export const propose = (plan = PLAN) => call("plan_mode_complete", { plan });
export const write = (path = "hello.txt", content = "hello\n") => call("write", { path, content });
/** One reply that does a step of `PLAN`, and ticks it. */
export const greet = (index: 1 | 2) => [
  write(index === 1 ? "hello.txt" : "README.md"),
  call("plan_step_done", { index, evidence: "done" }),
];
export const bash = (command: string) => call("bash", { command });

/** Pi with plan mode, loaded before `extensions`. `config` is the settings file. */
export const startPlanMode = ({ config, ...options }: PiOptions & { config?: object } = {}) =>
  startPi({
    ...options,
    extensions: [PLAN_MODE, ...(options.extensions ?? [])],
    agentFiles: { ...(config && { "pi-plan-mode.json": config }), ...options.agentFiles },
  });

/** Settings under which nothing happens that a test did not script. */
export const QUIET = { keepGoing: false, tryChecks: false };

/** Pi with a proposed plan whose review was closed without a choice. A run ends when its script does, unreminded. */
export async function startReady(options: Parameters<typeof startPlanMode>[0] = {}, plan = PLAN) {
  const pi = await startPlanMode({
    ...options,
    config: { ...QUIET, ...options.config },
    onDialog: undefined,
  });
  const { toolResults } = await pi.prompt("/plan add a greeting", propose(plan));
  if (toolResults.at(-1)?.text.includes("a check cannot work")) await pi.prompt("Propose it as it is", propose(plan));
  if (options.onDialog) pi.onDialog = options.onDialog;
  return pi;
}

export const footer = (pi: { statuses: Record<string, string> }) => pi.statuses["plan-mode"];

/** The value of one line of `/plan status`. */
export async function status(pi: InProcessPi, name: string) {
  const { notifications } = await pi.prompt("/plan status");
  return new RegExp(`^${name}: +(.*)$`, "m").exec(notifications.at(-1)?.message ?? "")?.[1] ?? "";
}

export const planFile = (pi: InProcessPi) => status(pi, "Plan file");
export const planFileText = async (pi: InProcessPi) => readFileSync(await planFile(pi), "utf8").trimEnd();

/** Whether the model's `write` to the project goes through. */
export async function canWrite(pi: Pick<InProcessPi, "prompt" | "read">, path = "probe.txt") {
  await pi.prompt("Write the probe", write(path));
  return pi.read(path) !== undefined;
}

export const told = (activity: { notifications: { message: string }[] }) =>
  activity.notifications.map(({ message }) => message).join("\n");

export const occurrences = (text: string, part: string) => text.split(part).length - 1;
