import { writeFileSync } from "node:fs";
import { stripVTControlCharacters } from "node:util";
import {
  BorderedLoader,
  createBashTool,
  type ExtensionAPI,
  type ExtensionCommandContext,
} from "@earendil-works/pi-coding-agent";
import { removeScratch, scratchPath } from "./index.ts";
import { listOf, prove, stoppedNote, Workbench } from "./internal.ts";

const KEY = "sandbox-try";
const LIVE_LINES = 8;

interface Result {
  output: string;
  failed: boolean;
}

/** Leaves nothing that a terminal would obey or that reorders text. */
const plain = (text: string) =>
  stripVTControlCharacters(text).replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "");

const textOf = ({ content }: { content: readonly { type: string; text?: string }[] }) =>
  plain(content.map((part) => part.text ?? "").join(""));

const messageOf = (error: unknown) => plain(error instanceof Error ? error.message : String(error));

function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((length, run) => Math.max(length, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}\n${text.trimEnd()}\n${fence}`;
}

/** Runs through Pi's own bash tool, for its truncation and its way of ending processes. */
async function execute(ctx: ExtensionCommandContext, text: string, shutdown: AbortSignal): Promise<Result> {
  const run = (signal: AbortSignal) =>
    createBashTool(ctx.cwd)
      .execute(KEY, { command: text }, signal, (update) => {
        if (!shutdown.aborted) ctx.ui.setWidget(KEY, textOf(update).trimEnd().split("\n").slice(-LIVE_LINES));
      })
      .then((result) => ({ output: textOf(result), failed: result.isError === true }))
      .catch((error) => ({ output: messageOf(error), failed: true }));
  if (ctx.mode !== "tui") return run(shutdown);
  return ctx.ui.custom<Result>((tui, theme, _keys, done) => {
    const loader = new BorderedLoader(tui, theme, "Running contained…");
    void run(AbortSignal.any([shutdown, loader.signal])).then(done);
    return loader;
  });
}

async function tryCommand(pi: ExtensionAPI, ctx: ExtensionCommandContext, command: string, shutdown: AbortSignal) {
  if (!command) throw new Error("Usage: /try <command>. It runs with no network, and its writes are thrown away.");
  const { cwd } = ctx;
  const { shellPath, shellCommandPrefix } = pi.getSettings();
  const sandbox = await prove(cwd);
  if (sandbox.level === "none") throw new Error(`Not run, because there is no sandbox. ${sandbox.advice}`);
  const scratch = scratchPath();
  const bench = new Workbench(sandbox.fence, { cwd, scratch });
  try {
    const start = await bench.prepare({ shell: shellPath });
    const run = start(shellCommandPrefix ? `${shellCommandPrefix}\n${command}` : command);
    const { output: printed, failed } = await execute(ctx, run.text, shutdown).finally(run.finish);
    const output = run.show(printed);
    const { discarded, more, stoppedAt } = await run.finish();
    if (shutdown.aborted) return;
    ctx.ui.setWidget(KEY, undefined);
    const note = [
      "Ran contained, with no network. Its writes were thrown away.",
      discarded.length > 0 && `It had changed ${listOf(discarded, more)}.`,
      stoppedAt !== undefined && stoppedNote(stoppedAt),
      failed && sandbox.advice,
    ]
      .filter(Boolean)
      .join(" ");
    const content = `${fenced(`$ ${plain(command)}\n${output}`)}\n${note}`;
    pi.sendMessage({ customType: KEY, content, display: true }, { triggerTurn: false });
    if (ctx.mode === "print") writeFileSync(1, `${output.trimEnd()}\n`);
    if (failed && !ctx.hasUI) process.exitCode = 1;
  } finally {
    await bench.tidied();
    removeScratch(scratch);
  }
}

export default function sandbox(pi: ExtensionAPI): void {
  const running = new Map<AbortController, Promise<void>>();

  pi.on("session_shutdown", async () => {
    for (const controller of running.keys()) controller.abort();
    await Promise.allSettled(running.values());
  });

  pi.registerCommand("try", {
    description: "Run a shell command and throw its writes away",
    async handler(args, ctx) {
      const controller = new AbortController();
      const work = tryCommand(pi, ctx, args.trim(), controller.signal);
      running.set(controller, work);
      try {
        await work;
      } catch (error) {
        if (controller.signal.aborted) return;
        if (ctx.hasUI) return ctx.ui.notify(messageOf(error), "error");
        console.error(messageOf(error));
        process.exitCode = 1;
      } finally {
        running.delete(controller);
      }
    },
  });
}
