import { existsSync, realpathSync, writeSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join, relative, resolve, sep } from "node:path";
import type { ExtensionAPI, ExtensionContext, ToolCallEvent, ToolInfo } from "@earendil-works/pi-coding-agent";
import { loadClassifier } from "./classify.ts";
import { explain, quote } from "./explain.ts";
import { gitSettingsFrom } from "./git-settings.ts";
import type { Classification, Shell } from "./types.ts";

const FLAG = "read-only";
const USAGE = "Give a command: /shell-check [--powershell] <command>";
const INSTEAD = "Use reading commands and tools, or ask the user to start Pi without --read-only.";

export default function shellExtension(pi: ExtensionAPI): void {
  const reportedErrors = new Set<string>();

  async function classifier(shell: Shell, ctx: ExtensionContext) {
    const classify = await loadClassifier(shell);
    const { parserError } = classify;
    if (parserError && !reportedErrors.has(parserError)) {
      reportedErrors.add(parserError);
      warn(ctx, `No command can be proven: ${parserError}. Reinstall @pi-plan/shell.`);
    }
    const dialect = runsBash(pi.getSettings().shellPath) ? "bash" : "posix";
    const options = { variables: { HOME: homedir() }, dialect } as const;
    return (command: string) => classify(command, { ...options, gitSettings: gitSettingsFrom(ctx.cwd) });
  }

  /** Returns why the call is refused, if it is. */
  async function judge({ toolName, input }: ToolCallEvent, ctx: ExtensionContext): Promise<string | undefined> {
    if (toolName !== "bash" && toolName !== "powershell") {
      const tool = pi.getAllTools().find(({ name }) => name === toolName);
      return tool && isReadingTool(tool) ? undefined : `The ${toolName} tool is not known to only read`;
    }
    const classify = await classifier(toolName, ctx);
    const check = (command: unknown) =>
      typeof command === "string" ? objection(command, classify(command), ctx.cwd) : "The command is not text";
    return guardCommand(input, check);
  }

  pi.registerFlag(FLAG, { type: "boolean", description: "Run only commands and tools that are proven to only read" });

  pi.on("session_start", (event, ctx) => {
    if (!pi.getFlag(FLAG)) return;
    ctx.ui.setStatus(FLAG, "read-only");
    if (event.reason === "startup" && hasSwallowedPrompt(process.argv)) {
      warn(ctx, `Pi took the word after --${FLAG} for its value. Put the prompt first: pi "<prompt>" --${FLAG}`);
      if (!ctx.hasUI) process.exitCode = 1;
    }
  });

  pi.on("tool_call", async (event, ctx) => {
    const why = pi.getFlag(FLAG) ? await judge(event, ctx) : undefined;
    return why === undefined ? undefined : { block: true, reason: refusal(why) };
  });

  pi.registerCommand("shell-check", {
    description: "Say what a shell command would do, without running it",
    async handler(args, ctx) {
      const command = args.replace(/^\s*(--powershell(\s+|$))?/, "");
      if (command === "") return warn(ctx, USAGE);
      const classify = await classifier(/^\s*--powershell\s/.test(args) ? "powershell" : "bash", ctx);
      const text = explain(command, classify(command));
      // Without a UI Pi drops notifications, and it sends process.stdout to stderr.
      if (ctx.hasUI) ctx.ui.notify(text);
      else writeSync(ctx.mode === "print" ? 1 : 2, `${text}\n`);
    },
  });
}

/** With no `shellPath`, Pi falls back to `sh` where it finds no bash. */
function runsBash(shellPath: string | undefined): boolean {
  if (shellPath) return /bash(\.exe)?$/i.test(shellPath);
  const folders = ["/bin", ...(process.env.PATH ?? "").split(delimiter)];
  return process.platform === "win32" || folders.some((folder) => existsSync(join(folder, "bash")));
}

const refusal = (why: string) => `This session is read-only. ${why}. ${INSTEAD}`;

function warn(ctx: ExtensionContext, message: string): void {
  if (ctx.hasUI) ctx.ui.notify(message, "warning");
  else console.error(message);
}

function hasSwallowedPrompt(argv: readonly string[]): boolean {
  return argv.some((word, index) => word === `--${FLAG}` && /^[^-@]/.test(argv[index + 1] ?? ""));
}

/** Checks the command now, and again whenever a later extension assigns another, which then fails the call. */
function guardCommand(input: { command?: unknown }, check: (command: unknown) => string | undefined) {
  let { command } = input;
  const why = check(command);
  const earlier = Object.getOwnPropertyDescriptor(input, "command");
  // Another gate has pinned the command already, and judges changes itself.
  if (why !== undefined || !earlier?.configurable) return why;
  Object.defineProperty(input, "command", {
    enumerable: true,
    configurable: true,
    get: () => command,
    set(changed: unknown) {
      const objected = check(changed);
      if (objected !== undefined) throw new Error(refusal(objected));
      command = changed;
    },
  });
  return undefined;
}

const FILE_READERS = ["read", "grep", "find", "ls"];
/** `codemode` is here because the calls that its scripts make are judged one by one. */
const BUILT_IN_READERS = new Set([...FILE_READERS, "codemode", "tool_search"]);

/** A hint from an MCP server or from the project's own extensions is not the user's word. */
function isReadingTool({ name, sourceInfo, annotations }: ToolInfo): boolean {
  if (sourceInfo.source === "builtin") return sourceInfo.path !== "builtin:mcp" && BUILT_IN_READERS.has(name);
  return sourceInfo.scope !== "project" && (annotations?.readOnlyHint === true || FILE_READERS.includes(name));
}

/** Why a command may not run in a read-only session, or undefined if it may. */
function objection(command: string, result: Classification, cwd: string): string | undefined {
  const finding = result.findings.find(({ effect }) => effect === result.effect && effect !== "network");
  if (finding) return `\`${quote(command, finding.span)}\`: ${finding.reason}`;
  const foreign = result.gitDirectories.find(({ path }) => path === undefined || !isInProject(path, cwd));
  return foreign && `\`${quote(command, foreign.span)}\`: a repository outside the project can make git run programs`;
}

/** The folders above count too, since git looks for its repository there anyway. */
function isInProject(path: string, cwd: string): boolean {
  try {
    const route = relative(realpathSync(cwd), realpathSync(resolve(cwd, path)));
    const steps = route.split(sep);
    return !isAbsolute(route) && (steps[0] !== ".." || steps.every((step) => step === ".."));
  } catch {
    return false;
  }
}
