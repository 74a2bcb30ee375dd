import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { isDeepStrictEqual, stripVTControlCharacters } from "node:util";
import type { AgentSessionEvent } from "@earendil-works/pi-coding-agent";
import { piCommand, spawnPi } from "../../test/support/binary.ts";
import type { OnDialog } from "../../test/support/dialogs.ts";
import { textOf } from "../../test/support/script.ts";
import { REPOSITORY, Workspace } from "../../test/support/workspace.ts";
import { CAUGHT, CHANGES, GREETINGS, SAMPLE_PROJECT, TASK } from "./story.ts";

const EXTENSIONS = [REPOSITORY, join(import.meta.dirname, "model.ts")];
const SETUP = {
  files: SAMPLE_PROJECT,
  settings: { quietStartup: true },
  // As the default model in the settings it would be passed over whenever Pi had not yet checked its provider.
  args: ["--model", "demo/scripted"],
};
const READ_CHANGES = "Read the changes";

/** Opens Pi on the sample project. The user answers the question and reviews the plan. */
export function playInTerminal(): void {
  const workspace = new Workspace(SETUP);
  try {
    const [program, ...first] = piCommand();
    const args = [...first, ...EXTENSIONS.flatMap((path) => ["-e", path]), ...SETUP.args, TASK];
    const { status } = spawnSync(program, args, {
      cwd: workspace.cwd,
      env: { ...process.env, ...workspace.env },
      stdio: "inherit",
    });
    process.exitCode = status ?? 1;
    console.log(`The scripted demo is over, and its project and session are deleted.\n${changesIn(workspace)}`);
  } finally {
    workspace.dispose();
  }
}

/** Plays the user's part too, over RPC, and prints what happened. Fails if plan mode broke a promise. */
export async function playUnattended(): Promise<void> {
  console.log("Scripted demo in a throwaway project: the model and the user are scripts, Pi and plan mode are real.");
  const pi = await spawnPi({ ...SETUP, extensions: EXTENSIONS });
  try {
    const before = pi.snapshot();
    let told = 0;
    const catchUp = () => {
      for (const event of pi.events.slice(told)) narrate(event);
      told = pi.events.length;
    };
    const type = async (text: string, onDialog: OnDialog = () => undefined) => {
      say("User", text);
      pi.onDialog = onDialog;
      const turn = await pi.prompt(text);
      catchUp();
      return turn;
    };

    const { toolResults } = await type(TASK, ({ title, options }) => {
      catchUp();
      const answer = options?.find((option) => option.includes(GREETINGS[0]));
      // After the plan, the review's dialog lists its steps and actions.
      say("Pi shows", title.replace(/\n\nStep 1 .*/s, ""));
      if (answer) say("User", answer);
      return answer;
    });
    const hasSandbox = toolResults.some(({ text }) => text.includes("Ran in the trial"));
    if (hasSandbox) {
      say("User", "/plan steps");
      say("Pi shows", await triedSteps(pi));
    }
    const untouched = isDeepStrictEqual(pi.snapshot(), before);

    await type("/plan implement");
    const report = () => pi.notifications.findLast(({ message }) => message.startsWith("Plan report"));
    await pi.until(() => report() !== undefined);
    say("Pi shows", report()?.message ?? "");
    await type(CHANGES, ({ title, prefill, options }) => {
      const wantsCode = !pi.dialogs.some(({ answer }) => answer === READ_CHANGES);
      if (!options) say("Pi shows", prefill ?? title);
      return wantsCode ? READ_CHANGES : undefined;
    });

    const implemented = pi.read("test/greet.test.js") !== undefined && !pi.statuses["plan-mode"];
    const caught = pi.toolResults.some(({ text }) => CAUGHT.test(text));
    console.log(`\nProject byte-identical at approval: ${untouched ? "yes" : "NO"}`);
    console.log(`Lazy step caught: ${caught ? "yes" : "NO"}`);
    console.log(`Plan implemented after approval: ${implemented ? "yes" : "NO"}\n${changesIn(pi.workspace)}`);
    for (const { error } of pi.errors) console.error(`Extension error: ${error}`);
    if (!untouched || !caught || !implemented || pi.errors.length > 0) process.exitCode = 1;
  } finally {
    await pi.dispose();
  }
}

type Pi = Awaited<ReturnType<typeof spawnPi>>;

const noticesOf = ({ notifications }: Pick<Pi, "notifications">) =>
  notifications.map(({ message }) => message).join("\n");

/** The checks are tried in the background, and the whole plan's comes last. */
async function triedSteps(pi: Pi): Promise<string> {
  let steps = "";
  await pi.until(async () => {
    steps = noticesOf(await pi.prompt("/plan steps"));
    return /whole plan: /.test(steps);
  });
  return steps;
}

function narrate(event: AgentSessionEvent): void {
  if (event.type === "message_end" && event.message.role === "assistant") say("Model", textOf(event.message.content));
  if ("parentToolCallId" in event && event.parentToolCallId) {
    // Plan mode's own run of a check. The step's result says how it went.
    if (event.type === "tool_execution_start") say("Checks", event.args.command);
    return;
  }
  if (event.type === "tool_execution_start") {
    say("Calls", `${event.toolName} ${event.args.command ?? event.args.path ?? ""}`);
  }
  // A question's result only repeats the answer above it.
  if (event.type === "tool_execution_end" && event.toolName !== "plan_mode_question") {
    const lines = textOf(event.result.content).split("\n").filter(Boolean);
    const shown = lines.length > 8 ? [...lines.slice(0, 4), "…", ...lines.slice(-2)] : lines;
    say(event.isError ? "Refused" : "Result", shown.join("\n"));
  }
}

function say(speaker: string, text: string): void {
  const indented = stripVTControlCharacters(text)
    .trim()
    .replaceAll("\n", `\n${" ".repeat(9)}`);
  if (indented) console.log(`${["Model", "User"].includes(speaker) ? "\n" : ""}${speaker.padEnd(9)}${indented}`);
}

function changesIn(workspace: Workspace): string {
  return workspace.git("status", "--short").trimEnd() || "No file changed.";
}
