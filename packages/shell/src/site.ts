import { posix } from "node:path";
import type { ClassifyOptions, Finding, GitDirectory, ProgramSpec, Query, Span } from "./types.ts";
import { type Arg, exactly, type Value } from "./value.ts";

/** `posix` is for a shell that may or may not be bash: only the syntax on which they agree is proven. */
export type Dialect = "bash" | "posix";

/** What xargs reads. No item is empty. */
export interface Input {
  readonly item: Value;
  readonly nullTerminated: boolean;
}

/** Where a piece of a command runs, and where to report what it does. */
export interface Site {
  /** Absolute or relative to the starting directory; undefined when unknown. */
  readonly directory: string | undefined;
  /** The ssh destination, for what runs remotely. */
  readonly host?: string;
  /** The environment has been changed in a way that may change what a program's name means. */
  readonly tampered?: boolean;
  /** Only for a call of xargs, when its input is known. */
  readonly input?: Input;
  /** How many wrappers enclose it. */
  readonly depth: number;
  readonly options: ClassifyOptions;
  programs(name: string): ProgramSpec | undefined;
  report(finding: Finding | (Query & { effect: "read" })): void;
  reportGit(directory: GitDirectory): void;
  /** Judges the shell script held in an argument. */
  judgeScript(script: Arg, dialect: Dialect, site: Site): void;
}

export const unproven = (site: Site, span: Span, reason: string) => site.report({ effect: "run", span, reason });

/** The site of a call that `text` spells out whole. */
export function spelledAs(site: Site, text: string): Site {
  const { directory } = site;
  if (directory === undefined) return site;
  const part = { text, directory };
  return { ...site, report: (found) => site.report(found.effect === "run" ? { part, ...found } : found) };
}

const areKnown = (paths: (string | undefined)[]): paths is string[] => !paths.includes(undefined);

/** Where a write to `files` lands. With none, the program chooses its own, presumably in the current directory. */
export function targetsOf({ host, directory }: Site, files: readonly Value[]): Pick<Finding, "targets" | "near"> {
  if (host !== undefined) return {};
  const targets = files.map((file) => locate(directory, file));
  if (targets.length > 0 && areKnown(targets)) {
    // If `cd` fails, what follows it may still run, in the directory that it was to leave.
    const reliesOnCd = isAbsolute(directory ?? "") && files.some(({ text }) => !isAbsolute(text));
    return reliesOnCd ? { targets, near: targets } : { targets };
  }
  const near = files.length > 0 ? files.map((file) => roughly(directory, file)) : [locate(directory, exactly("*"))];
  return areKnown(near) && !near.includes("*") ? { near } : {};
}

function roughly(directory: string | undefined, file: Value): string | undefined {
  if (file.exact) return locate(directory, file);
  // With nothing known of its start, it could be an absolute path.
  if (file.text === "" && file.extension === "") return undefined;
  return locate(directory, exactly(file.text.replace(/[^/]*$/, "*")));
}

/** Shortens text from the command for use in a reason. */
export function brief(text: string): string {
  const line = text.slice(0, 60).replace(/\p{C}+/gu, " ");
  return text.length > 60 ? `${line}…` : line;
}

/** Longer than any path that a system call takes. */
const MAX_PATH_LENGTH = 4096;

const isAbsolute = (path: string) => /^(\/|[A-Za-z]:[\\/])/.test(path);

function joined(directory: string | undefined, path: Value): string | undefined {
  if (!path.exact || path.text.length + (directory?.length ?? 0) > MAX_PATH_LENGTH) return undefined;
  if (isAbsolute(path.text)) return path.text;
  return directory === undefined ? undefined : `${directory}/${path.text}`;
}

const tidy = (path: string) => posix.normalize(path).replace(/(?<=.)\/$/, "");

/** Where `cd` leads: the shell resolves `..` by dropping a name. */
export function enter(directory: string | undefined, path: Value): string | undefined {
  const full = joined(directory, path);
  return full && tidy(full);
}

/** The path that a program opens. After a name, `..` could lead anywhere, since the name may be a symbolic link. */
export function locate(directory: string | undefined, path: Value): string | undefined {
  const full = joined(directory, path);
  if (full === undefined) return undefined;
  const names = full.split("/").filter((name) => name !== "" && name !== ".");
  return names.some((name, index) => name === ".." && index > 0 && names[index - 1] !== "..") ? undefined : tidy(full);
}

/** Stands for the path that `<(…)` and `>(…)` expand to. */
export const PIPE = "/dev/fd/63";

const SINKS = new Set(["/dev/null", "/dev/stdout", "/dev/stderr", "/dev/fd/1", "/dev/fd/2", PIPE]);

/** Writing to these changes no file. */
export const isSink = (path: Value) => path.exact && SINKS.has(path.text);
