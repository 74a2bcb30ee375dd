#!/usr/bin/env node
import { parseArgs } from "node:util";
import { classify, loadClassifier } from "./classify.ts";
import { explain } from "./explain.ts";
import type { Effect, Shell } from "./types.ts";

const USAGE = `Usage: shell-check [--shell bash|powershell] [--json] [--] '<command>'
       shell-check [--shell bash|powershell] --jsonl

Says what a command would do, without running it. Quote the command as one argument.
With --jsonl, reads {"command": "..."} lines and prints one result for each.

Exit codes: 0 read, 10 network, 11 run, 12 write, 2 bad usage or input.`;

const EXIT_CODES: Readonly<Record<Effect, number>> = { read: 0, network: 10, run: 11, write: 12 };
const BAD_INPUT = 2;

class UsageError extends Error {}

function readArguments() {
  const flag = { type: "boolean" } as const;
  const options = {
    shell: { type: "string", default: "bash" },
    json: flag,
    jsonl: flag,
    help: { ...flag, short: "h" },
  } as const;
  try {
    return parseArgs({ allowPositionals: true, options });
  } catch (error) {
    throw new UsageError((error as Error).message);
  }
}

function commandIn(line: string): string | undefined {
  try {
    const { command } = JSON.parse(line);
    return typeof command === "string" ? command : undefined;
  } catch {
    return undefined;
  }
}

/** Not readline, which also breaks a line at U+2028, a character that JSON leaves unescaped. */
async function* inputLines(): AsyncGenerator<string> {
  let partial = "";
  for await (const chunk of process.stdin.setEncoding("utf8")) {
    const [first, ...others] = chunk.split("\n");
    const lines = [partial + first, ...others];
    partial = lines.pop();
    yield* lines;
  }
  yield partial;
}

/** A bad line still gets an answer, so that answers and questions stay in step. */
async function answerLines(shell: Shell): Promise<number> {
  let exitCode = 0;
  let number = 0;
  for await (const line of inputLines()) {
    number++;
    if (line.trim() === "") continue;
    const command = commandIn(line.trim());
    const error = `line ${number} is not a JSON object with a "command" string`;
    if (command === undefined) {
      console.error(`shell-check: ${error}`);
      exitCode = BAD_INPUT;
    }
    console.log(JSON.stringify(command === undefined ? { effect: "run", error } : await classify(command, { shell })));
  }
  return exitCode;
}

async function main(): Promise<number> {
  const { values, positionals } = readArguments();
  const { shell } = values;
  if (values.help) {
    console.log(USAGE);
    return 0;
  }
  if (shell !== "bash" && shell !== "powershell") throw new UsageError("--shell must be bash or powershell");
  if (positionals.length !== (values.jsonl ? 0 : 1)) {
    throw new UsageError(values.jsonl ? "--jsonl reads commands from standard input" : "give one command, in quotes");
  }
  const { parserError } = await loadClassifier(shell);
  if (parserError) console.error(`shell-check: ${parserError}, so nothing can be proven`);
  const [command] = positionals;
  if (command === undefined) return answerLines(shell);
  const result = await classify(command, { shell });
  console.log(values.json ? JSON.stringify(result) : explain(command, result));
  return EXIT_CODES[result.effect];
}

process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  // The reader has seen enough, as `head` does.
  if (error.code === "EPIPE") process.exit();
  throw error;
});

try {
  process.exitCode = await main();
} catch (error) {
  if (!(error instanceof UsageError)) throw error;
  console.error(`shell-check: ${error.message}\n\n${USAGE}`);
  process.exitCode = BAD_INPUT;
}
