import { execFile, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, readFileSync } from "node:fs";
import { findProgram, repositoryRoot } from "@pi-plan/sandbox/internal";
import { statIfAny } from "./disk.ts";
import { realPath } from "./files.ts";
import { oneLine, shorten } from "./labels.ts";
import { field } from "./values.ts";

/** With these, git neither refreshes its index nor starts a file monitor. */
const QUIET = ["--no-optional-locks", "-c", "core.fsmonitor=false"];

/** Inherited when Pi is started from a hook or an alias, and they would point git at another repository. */
const LOCATING =
  /^GIT_(?:DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|PREFIX|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|\w+_PATHSPECS)$/;

export interface GitOptions {
  cwd: string;
  env?: Readonly<Record<string, string>>;
  /** An index to use in place of the user's. */
  index?: string;
  input?: Buffer | string;
  /** In milliseconds; 0 for none. */
  timeout?: number;
}

/** The message is worded for the user. */
export class GitError extends Error {
  /** Undefined if git did not start, or was stopped. */
  readonly status: number | undefined;
  readonly stderr: string;

  constructor(message: string, status?: number, stderr = "") {
    super(message);
    this.status = status;
    this.stderr = stderr;
  }
}

function spawnOptions({ cwd, env: own, index, timeout = 60_000 }: GitOptions) {
  const inherited = Object.entries(process.env).filter(([name]) => !LOCATING.test(name));
  const env = { ...Object.fromEntries(inherited), ...own, ...(index && { GIT_INDEX_FILE: index }) };
  return { cwd, env, timeout, maxBuffer: 2 ** 29, windowsHide: true };
}

function failure(args: readonly string[], cwd: string, code: unknown, stderr: string): GitError {
  if (code === "ENOENT") {
    return new GitError(statIfAny(cwd) ? "git is not installed, or not on the PATH." : `${cwd} no longer exists.`);
  }
  const command = `git ${args.find((arg, at) => !arg.startsWith("-") && args[at - 1] !== "-c")}`;
  if (typeof code === "number") {
    return new GitError(`${command} failed: ${stderr.trim().slice(-2000) || `exit code ${code}`}`, code, stderr);
  }
  return new GitError(code ? `${command} could not run (${code}).` : `${command} took too long, or was stopped.`);
}

/** Git's output. Rejects with a `GitError`. */
export function git(args: readonly string[], options: GitOptions): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    // By its full path: Windows would look in the project first.
    const program = findProgram("git");
    if (!program) throw failure(args, options.cwd, "ENOENT", "");
    const settings = { ...spawnOptions(options), encoding: "buffer" } as const;
    const child = execFile(program, [...QUIET, ...args], settings, (error, stdout, stderr) =>
      error ? reject(failure(args, options.cwd, error.code, String(stderr))) : resolve(stdout),
    );
    // A git that ends before it has read everything gives its reason through its exit code.
    child.stdin?.on("error", () => {}).end(options.input);
  });
}

/**
 * Runs a git that may run the user's hooks, or ask for a passphrase, for as long as it takes. Its output goes to the
 * file `log`, since a job that a hook leaves running would hold a pipe open.
 */
export async function gitWithHooks(
  args: readonly string[],
  options: GitOptions & { log: string; hasTerminal?: boolean },
) {
  const { cwd, log, hasTerminal } = options;
  const stdin = hasTerminal ? "inherit" : "ignore";
  // Git gives gpg pipes, so gpg finds the terminal only by this name.
  const [program, ttyProgram] = [findProgram("git"), hasTerminal && !process.env.GPG_TTY && findProgram("tty")];
  if (!program) throw failure(args, cwd, "ENOENT", "");
  const tty = ttyProgram && spawnSync(ttyProgram, { stdio: [stdin] });
  const env = { ...options.env, ...(tty && tty.status === 0 && { GPG_TTY: String(tty.stdout).trim() }) };
  const output = openSync(log, "w");
  const child = spawn(program, args, {
    ...spawnOptions({ ...options, env, timeout: 0 }),
    stdio: [stdin, output, output],
  });
  closeSync(output);
  const [code] = await once(child, "exit");
  if (code !== 0) throw failure(args, cwd, code, readFileSync(log, "utf8"));
}

/** For `catch`, after a command whose exit code 1 means "no" or "none". */
export function unlessNo(error: unknown): undefined {
  if (error instanceof GitError && error.status === 1) return undefined;
  throw error;
}

/** Git's answer about the repository around `cwd`; undefined if there is none, or no git. Other failures throw. */
export function gitSync(cwd: string, ...args: string[]): string | undefined {
  const program = findProgram("git");
  if (!program) return undefined;
  const options = { ...spawnOptions({ cwd, env: { LC_ALL: "C" } }), encoding: "utf8" } as const;
  const { status, stdout, stderr, error } = spawnSync(program, [...QUIET, ...args], options);
  if (status === 0) return stdout.replace(/\n$/, "");
  // Git will not look into a repository that another user owns, so there it is as good as absent.
  if (field(error, "code") === "ENOENT" || /not a git repository|dubious ownership/.test(stderr)) return undefined;
  throw failure(args, cwd, status ?? field(error, "code"), stderr ?? "");
}

/** For a hint or a search, which a damaged repository must not stop. The checkpoints tell the user of the damage. */
export function gitHint(cwd: string, ...args: string[]): string | undefined {
  try {
    return gitSync(cwd, ...args);
  } catch {
    return undefined;
  }
}

/** For the model, which gives each step's subject. Empty where there is no history to follow. */
export function commitStyle(cwd: string): string {
  const subjects = gitHint(cwd, "log", "-n4", "--no-merges", "--no-show-signature", "--format=%s")?.split("\n") ?? [];
  const quoted = subjects.filter(Boolean).map((subject) => JSON.stringify(shorten(oneLine(subject), 60)));
  return quoted.length > 0 ? `Word each subject like this repository's commits: ${quoted.join(", ")}.` : "";
}

export const splitNul = (output: string) => output.split("\0").filter((name) => name !== "");

/** The real path of the repository around `cwd`, or else of `cwd`. The sandbox protects the same folder. */
export const projectRoot = (cwd: string): string => repositoryRoot(realPath(cwd));
