/**
 * What a command does, from the mildest to the strictest: it is proven to change nothing, it is proven to only read
 * from another machine, it runs something that cannot be seen into, or it is known to change something.
 */
export type Effect = "read" | "network" | "run" | "write";

export type Shell = "bash" | "powershell";

/** UTF-16 offsets into the command; `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

/** Another machine, a daemon of this one such as Docker's, a process, or a server on the loopback interface. */
export type Reach = "remote" | "service" | "process" | "loopback";

/** One thing in a command that is not a proven read. */
export interface Finding {
  effect: Exclude<Effect, "read">;
  /** The guilty words. */
  span: Span;
  /** Plain words with no final full stop, such as "sed -i edits files in place". */
  reason: string;
  /**
   * The leading exact words of the local program call whose own behaviour this is, to match trusted prefixes against.
   * Absent for redirects, unproven syntax, calls with a risky environment and whatever ssh runs remotely.
   */
  command?: readonly string[];
  /** For a write whose every target is known: the paths, absolute or relative to the starting directory. */
  targets?: readonly string[];
  /**
   * For a write that `targets` do not bound, because they are unknown, rely on a `cd`, or can become links: where
   * it seems to be aimed.
   * `folder/*` stands for any name in that folder. It is a hint, and absent for the starting directory.
   */
  near?: readonly string[];
  /** For a write to something other than files, and for a use of the network that stays on this machine. */
  reach?: Reach;
  /** For ssh and the command it runs: the destination as written. */
  host?: string;
  /** It only asks something, but is one of the `queries` not shown harmless, or a git call that starts a program. */
  query?: true;
  /**
   * For a `run`: a name for what is in doubt, such as `npm test`, which means the same whatever surrounds it, and
   * where it runs. Absent if an expansion or the call's input has a say.
   */
  part?: { text: string; directory: string };
}

/** A call that only asks a package manager or toolchain something, such as `pnpm ls` or `go version`. */
export type Query = Pick<Finding, "span" | "command">;

export interface GitDirectory {
  /** Absolute or relative to the starting directory; undefined when it cannot be known. */
  path: string | undefined;
  span: Span;
}

export interface Classification {
  /** The strictest finding's effect, or `read` when there is none. */
  effect: Effect;
  findings: readonly Finding[];
  /** Where each local git call runs. A repository's configuration can name programs, so callers may want to check. */
  gitDirectories: readonly GitDirectory[];
  /**
   * Absent when there are none. Such a program may load the project's code, or install the version that the project
   * pins, so a caller with a sandbox should use it even for a `read`.
   */
  queries?: readonly Query[];
  /** The limit at which parsing was given up, in words. The findings may then lack some of its writes. */
  unparsed?: string;
}

export interface ClassifyOptions {
  /** Default: bash. */
  shell?: Shell;
  /** More programs, by name. They replace built-in specs of the same name. */
  specs?: Readonly<Record<string, ProgramSpec>>;
  /** Variables whose values the caller knows, such as TMPDIR and HOME (which also expands `~`). */
  variables?: Readonly<Record<string, string>>;
  /** `posix` proves only the syntax that `sh` reads as bash does. Default: bash. */
  dialect?: "bash" | "posix";
  /** Git's configuration in a directory, by key. With it, a git call that would start a program named there is `run`. */
  gitSettings?(directory: string): ReadonlyMap<string, string>;
}

export type OptionRole =
  /** Harmless, with no value. */
  | "flag"
  /** Harmless, with a value. */
  | "text"
  /** Harmless, with a value only when it is attached: `--color=always`. */
  | "optional"
  /** Has no value and turns a program that would write or run into a reader: `gzip -c`. */
  | "query"
  /** Its value is a file that is written. */
  | "write"
  /** Makes the program change something: `find -delete`. */
  | "change"
  /** Makes the program run something. */
  | "run";

export type OperandRole =
  | "read"
  /** A file opened for writing, so `/dev/null` is harmless. */
  | "write"
  /** A path that is itself created, removed or altered. */
  | "change"
  | "run";

/** What a program does with its arguments. Keys and lists of names are separated by spaces: `"-o --output"`. */
export interface ProgramSpec {
  /** What it does unless a `query` option is given. Default: `read`. */
  effect?: Effect;
  /** Completes the reason that starts with the program's name, such as "deletes files". */
  does?: string;
  options?: Readonly<Record<string, OptionRole>>;
  /** Options that are not listed are unproven, unless this says that they are all harmless. */
  otherOptions?: "flag";
  /** By position; the last role repeats. Default: every operand is only read. */
  operands?: readonly OperandRole[];
  /** Departures from GNU getopt: options end at the first operand; `-name` is one option and not a cluster. */
  syntax?: { optionsFirst?: boolean; singleDashWords?: boolean };
  /** Chosen by the first operand; any other is unproven. With no operand, the rest of this spec applies. */
  subcommands?: Readonly<Record<string, ProgramSpec>>;
  /** Arguments that only print something when they are the program's only one: `"--version --help"`. */
  alone?: string;
  /** Whole commands and their effects. */
  examples?: Readonly<Record<string, Effect>>;
}
