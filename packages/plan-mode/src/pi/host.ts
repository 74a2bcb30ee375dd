import { basename } from "node:path";
import {
  type Args,
  type ExtensionAPI,
  type ExtensionContext,
  getAgentDir,
  type InputEventResult,
  parseArgs,
  SettingsManager,
  type SourceInfo,
  VERSION,
} from "@earendil-works/pi-coding-agent";
import { COMMAND_DESCRIPTION, isOwnTool } from "./names.ts";
import { fail } from "./output.ts";
import { isPiProgram } from "./program.ts";

export const OLDEST_PI = "1.9.1";

/** A numeric `localeCompare` would do, but loads 2 MiB of collation data at every start. */
const sortable = (version: string) => version.replace(/\d+/g, (number) => number.padStart(6, "0"));

export function checkHostVersion(): void {
  if (sortable(VERSION) < sortable(OLDEST_PI))
    throw new Error(`pi-plan needs Pi ${OLDEST_PI} or newer, and this is ${VERSION}. Update Pi, or remove pi-plan.`);
}

const PLANNOTATOR = /^npm:@plannotator\/pi-extension(?:@|$)/;

/**
 * Two extensions with one flag stop Pi, and none can see another's. So the `pi` program gets ours only when its command
 * line asks for it, and not beside the one package that is known to have it. Returns a notice if so.
 */
export function registerPlanFlag(pi: ExtensionAPI): string[] {
  if (isPiProgram() && !process.argv.some((arg) => /^(--plan(=|$)|--help$|-h$)/.test(arg))) return [];
  const settings = isPiProgram() ? SettingsManager.create(process.cwd(), getAgentDir()).getGlobalSettings() : {};
  if (settings.packages?.some((source) => typeof source === "string" && PLANNOTATOR.test(source)))
    return ["--plan is Plannotator's flag while that is installed. To plan with pi-plan, use /plan."];
  pi.registerFlag("plan", { description: "Start in plan mode", type: "boolean" });
  return [];
}

/** Pi renames clashing commands to `plan:1`, `plan:2` and so on. */
const planCommands = (pi: ExtensionAPI) =>
  pi.getCommands().filter(({ name, source }) => source === "extension" && /^plan(:\d+)?$/.test(name));

const ownCommand = (pi: ExtensionAPI) =>
  planCommands(pi).find(({ description }) => description === COMMAND_DESCRIPTION);

export const planCommandName = (pi: ExtensionAPI): string => ownCommand(pi)?.name ?? "plan";

/** Whether piped text or `@files` make a first prompt, which Pi ends with the first message of its command line. */
export const hasAttachments = ({ fileArgs }: Args): boolean =>
  fileArgs.length > 0 || (!process.stdin.isTTY && process.stdin.bytesRead > 0);

/** A `/plan` that Pi took for a prompt: it has a capital, a line break after it, or `attached` text before it. */
export interface StrayCommand {
  args: string;
  attached: string;
}

function strayCommand(text: string, isFirstPrompt: boolean): StrayCommand | undefined {
  const line = isFirstPrompt ? parseArgs(process.argv.slice(2)) : undefined;
  const typed = line?.messages[0] && hasAttachments(line) && text.endsWith(line.messages[0]) ? line.messages[0] : text;
  const args = /^\s*\/plan(\s.*|)$/is.exec(typed)?.[1];
  return args === undefined ? undefined : { args, attached: text.slice(0, -typed.length).trim() };
}

/** The model would get the task of such a command with the gate open. Beside a rival, every `/plan` is one. */
export function catchStrayCommands(
  pi: ExtensionAPI,
  isStartup: boolean,
  plan: (command: StrayCommand, ctx: ExtensionContext) => Promise<InputEventResult>,
): void {
  let isFirstPrompt = isStartup;
  let scriptMeantToPlan = false;
  pi.on("input", ({ text, source }, ctx) => {
    if (source === "extension") return undefined;
    const command = strayCommand(text, isFirstPrompt);
    isFirstPrompt = false;
    if (!command && !scriptMeantToPlan) return undefined;
    if (command && planCommandName(pi) === "plan") return plan(command, ctx);
    scriptMeantToPlan = !ctx.hasUI;
    fail(ctx, `Not sent. ${rivalNotice(pi).join()}`);
    return { action: "handled" };
  });
}

function removal({ origin, source, scope, path, baseDir }: SourceInfo): string {
  if (origin !== "package" || scope === "temporary") return `remove ${path}`;
  // A local source is stored relative to the settings, while `pi remove` starts from the working directory.
  const name = /^[a-z]{2,}:/.test(source) ? source : basename(source) === basename(path) ? path : (baseDir ?? source);
  const word = /^[\w@:./+-]+$/.test(name) ? name : `'${name.replaceAll("'", "'\\''")}'`;
  return `run \`pi remove ${scope === "project" ? "-l " : ""}${word}\``;
}

/** The extensions that took our command's name or one of our tools. */
export function rivalNotice(pi: ExtensionAPI): string[] {
  const own = ownCommand(pi);
  const rivals = [...planCommands(pi), ...pi.getAllTools().filter(({ name }) => isOwnTool(name))]
    .map(({ sourceInfo }) => sourceInfo)
    .filter(({ path }) => path !== own?.sourceInfo.path);
  if (rivals.length === 0) return [];
  const advice = [...new Set(rivals.map(removal))].join(" and ");
  return [`Another plan mode is installed: ${advice}, then restart Pi. Until then pi-plan's command is /${own?.name}.`];
}
