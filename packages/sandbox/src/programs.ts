import { execFile } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { promisify } from "node:util";

function isExecutable(path: string): boolean {
  try {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** Windows allows quotes around an entry of PATH. */
const unquoted = (entry: string) => entry.replace(/^"(.*)"$/, "$1");

/** Relative entries are left out: through them a repository could supply the program that should contain it. */
export const searchPath = (): string[] => (process.env.PATH ?? "").split(delimiter).map(unquoted).filter(isAbsolute);

export const findProgram = (name: string): string | undefined =>
  searchPath()
    .map((directory) => join(directory, process.platform === "win32" ? `${name}.exe` : name))
    .find(isExecutable);

export function requireProgram(name: string): string {
  const path = findProgram(name);
  if (!path) throw new Error(`${name} is not on PATH`);
  return path;
}

/** The bash that Pi itself picks. */
export const findBash = (): string => (isExecutable("/bin/bash") ? "/bin/bash" : requireProgram("bash"));

const quoteWord = (word: string) => (/^[\w/.:-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** Shell text for exactly these words. */
export const quote = (...words: readonly string[]): string => words.map(quoteWord).join(" ");

const LIMITS = { timeout: 20_000, killSignal: "SIGKILL", maxBuffer: 256 * 2 ** 20 } as const;

interface RunOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  input?: string | Buffer;
  timeout?: number;
}

/** The standard output of a program that must succeed. The error's message is the first line of its complaint. */
export async function output(program: string, args: readonly string[], options: RunOptions = {}): Promise<Buffer> {
  const { input, ...rest } = options;
  try {
    const running = promisify(execFile)(program, args, { ...LIMITS, ...rest, encoding: "buffer" });
    // A program that ends early says why by its exit status.
    running.child.stdin?.on("error", () => {}).end(input);
    return (await running).stdout;
  } catch (error) {
    const { stderr = "", killed, code } = error as { stderr?: Buffer; killed?: boolean; code?: unknown };
    const complaint = `${stderr}`.split("\n").find((line) => line.trim() && !line.includes("setlocale"));
    throw new Error(complaint?.trim() ?? (killed ? "it did not answer" : `it failed with ${code}`));
  }
}

/** The first line of an error's message, to be used within a sentence. */
export const reasonOf = (error: unknown): string =>
  (error instanceof Error ? error.message : String(error)).replace(/\n.*/s, "").replace(/\.$/, "").slice(0, 300);
