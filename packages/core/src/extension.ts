import { isUtf8 } from "node:buffer";
import { existsSync, writeSync } from "node:fs";
import { glob, readFile, realpath, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join, relative, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { checkPlanText, MAX_PLAN_BYTES } from "./plan/markdown.ts";
import { locateNamedFiles, type Project } from "./plan/named-files.ts";
import { type Check, type ReadPlan, readPlan } from "./plan/parse.ts";

const MAX_SEARCHED_ENTRIES = 20_000;

export default function planCheck(pi: ExtensionAPI): void {
  pi.registerCommand("plan-check", {
    description: "Show a Markdown plan's title, steps, checks and missing paths",
    async handler(args, ctx) {
      try {
        const plan = await readPlanFile(args, ctx.cwd);
        // The user asked, so this lists every absent path, and not only those that the plan is sure to count on.
        const absent = locateNamedFiles(plan, await projectAround(ctx.cwd))
          .filter(({ isNew, searched, found }) => !isNew && searched && found.length === 0)
          .map(({ path }) => path);
        const text = report(readPlan(plan), absent);
        if (ctx.hasUI) ctx.ui.notify(text);
        else await print(ctx.mode === "print" ? 1 : 2, `${text}\n`);
      } catch (error) {
        const message = printable(error instanceof Error ? error.message : String(error));
        if (ctx.hasUI) return ctx.ui.notify(message, "error");
        process.exitCode = 1;
        await print(2, `${message}\n`);
      }
    },
  });
}

async function readPlanFile(typed: string, cwd: string): Promise<string> {
  const name = typed.trim().replace(/^@?(["']?)(.*)\1$/s, "$2");
  if (name === "") throw new Error("Name a Markdown file: /plan-check PLAN.md");
  const path = resolve(cwd, name.replace(/^~(?=\/)/, homedir));
  const stats = await stat(path).catch(() => undefined);
  if (!stats?.isFile()) throw new Error(`There is no file at ${path}. Check the path.`);
  // CRLF can double a file that is within the limit.
  if (stats.size > 2 * MAX_PLAN_BYTES) throw new Error(`${path} is over the limit of 200 KiB. Shorten it.`);
  const bytes = await readFile(path);
  if (!isUtf8(bytes)) throw new Error(`${path} is not UTF-8 text. Save it as UTF-8.`);
  const checked = checkPlanText(bytes.toString());
  if ("error" in checked) throw new Error(`${path}: ${checked.error}`);
  return checked.text;
}

async function projectAround(folder: string): Promise<Project> {
  const cwd = await realpath(folder);
  const root = repositoryAbove(cwd) ?? cwd;
  const files: string[] = [];
  let seen = 0;
  for await (const entry of glob(["**", ".github/**"], {
    cwd: root,
    exclude: ["**/node_modules"],
    withFileTypes: true,
  })) {
    if (++seen > MAX_SEARCHED_ENTRIES) break;
    if (!entry.isDirectory()) files.push(relative(root, join(entry.parentPath, entry.name)).replaceAll("\\", "/"));
  }
  return { root, cwd, list: () => ({ files, complete: seen <= MAX_SEARCHED_ENTRIES }) };
}

function repositoryAbove(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return folder;
  return folder === dirname(folder) ? undefined : repositoryAbove(dirname(folder));
}

function report({ title, steps, checks, manual, faults }: ReadPlan, missing: readonly string[]): string {
  const done = steps.filter((step) => step.done).length;
  const named = ({ command, expect }: Check) => `${command}${expect === "nothing" ? " (finds nothing)" : ""}`;
  const lines = [
    title ?? "(no title)",
    steps.length > 0
      ? `Steps: ${steps.length}${done > 0 ? `, ${done} done` : ""}`
      : "No steps found. Write them as a numbered list or a task list.",
    ...steps.flatMap((step, at) => [
      `  ${at + 1}. ${step.done ? "[x] " : ""}${step.text}`,
      ...step.checks.map((check) => `     Check: ${named(check)}`),
    ]),
    ...(checks.length > 0 ? ["Checks of the whole plan:"] : []),
    ...checks.map((check) => `  ${named(check)}`),
    ...manual.map((test) => `Left for you: ${test}`),
    ...faults.map(({ line, why }) => `Line ${line}: ${why}`),
    missing.length > 0 ? "Missing paths (named, absent and not called new):" : "No missing paths.",
    ...missing.map((path) => `  ${path}`),
  ];
  return lines.map((line) => printable(line.replaceAll("\n", "⏎"))).join("\n");
}

const printable = (line: string) => line.replace(/[\p{Cc}\u202A-\u202E\u2066-\u2069]/gu, "\uFFFD");

/** Pi sends `process.stdout` to stderr, and a pipe takes only part of a long write. */
async function print(descriptor: number, text: string): Promise<void> {
  for (let rest = Buffer.from(text); rest.length > 0; ) {
    try {
      rest = rest.subarray(writeSync(descriptor, rest));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
      await setTimeout(5);
    }
  }
}
