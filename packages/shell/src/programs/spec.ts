import type { Grammar } from "../getopt.ts";
import type { OptionRole, ProgramSpec, Reach } from "../types.ts";
import type { Arg } from "../value.ts";
import type { Call } from "./call.ts";

/** A built-in spec, which may have code for what data cannot say. */
export interface Program extends ProgramSpec {
  subcommands?: Programs;
  /** Reports what the options and operands mean together. It runs after the data has been applied. */
  judge?(call: Call): void;
  /** Stand-ins for a word that could be an option, when all it could be is harmless to this program. */
  standIns?(arg: Arg): readonly Arg[] | undefined;
  /** Its arguments are not options and operands, so `judge` gets them all as operands. */
  ownSyntax?: true;
  /** It does not act on variables other than those that steer the shell. */
  ignoresEnvironment?: true;
  /** What its writes change, when that is not files. */
  reach?: Reach;
  /** Whether every address that it is given is this machine's own. */
  isLoopback?(call: Call): boolean;
  /** Its targets do not bound what it changes: it can make links, or run code as it writes. */
  unbounded?(call: Call): boolean;
  /** Its subcommands take `-h` for `--help`. */
  shortHelp?: true;
  /**
   * It is a package manager or toolchain, so a call with nothing against it is a query. `harmless` is only for a
   * program that `test/queries.test.ts` runs.
   */
  queries?: "harmless" | "unproven";
}

/** Programs that behave alike share a key: `"grep egrep fgrep"`. */
export type Programs = Readonly<Record<string, Program>>;

export const RUNS_CODE = "runs code that cannot be seen into";

const HELP = "--help --version";

/** No argument can make it write or run anything. */
export const harmless: Program = { otherOptions: "flag", ignoresEnvironment: true };

/** A subcommand that no argument can make write or run anything. */
export const lists: Program = { otherOptions: "flag" };

/** A program that only reads when given the options in `flags` and `values`. */
export const reads = (flags: string, values = "", more: ProgramSpec["options"] = {}): Program => ({
  options: { [flags]: "flag", [values]: "text", ...more },
  alone: HELP,
});

export const fetches = (does: string, program: Program): Program => ({ ...program, effect: "network", does });

/** Its targets are unknown unless `program` gives roles to its operands. */
export const writes = (does: string, program: Program = lists): Program => ({
  alone: HELP,
  ...program,
  effect: "write",
  does,
});

/** A program that changes something other than this machine's files. */
export const alters = (reach: Reach, does: string, program?: Program): Program => ({ ...writes(does, program), reach });

/** A program that sets up the folder that it is given. */
export const creates = (what: string, flags = "", values = ""): Program =>
  writes(`creates ${what}`, { ...reads(flags, values), operands: ["change"], unbounded: () => true });

/** With --dry-run it changes nothing of its own, but may still run build scripts. */
export const installs: Program = {
  ...writes("changes installed packages or the project"),
  options: { "--dry-run": "query" },
  judge(call) {
    if (call.has("--dry-run")) call.report("run", "can run build scripts even with --dry-run");
  },
};

export const publishes: Program = { ...installs, does: "changes the registry", reach: "remote" };

const PLAIN_NAME = /^(@[\w.-]+\/)?\w[\w.+-]*(@[\w.^~<>=* -]+)?$/;

/** For a program that runs code when an operand is a path, an address or a macro, and not a package's name. */
export function judgeNames(call: Call): void {
  const other = call.operands.find(({ exact, text }) => !exact || !PLAIN_NAME.test(text) || text.endsWith(".rb"));
  if (other) call.report("run", "is only proven for a package's plain name", other.span);
}

export const onlyNames = (program: Program): Program => ({ ...program, judge: judgeNames });

export const runs = (does: string, alone = ""): Program => ({ effect: "run", does, otherOptions: "flag", alone });

export const names = (list: string) => list.split(/\s+/).filter(Boolean);

const indexes = new WeakMap<object, ReadonlyMap<string, unknown>>();
const NO_OPTIONS: Record<string, OptionRole> = {};

/** A table by single names. Being a Map, it has no `constructor` or `__proto__` for a command to name. */
export function byName<T>(table: Readonly<Record<string, T>>): ReadonlyMap<string, T> {
  const built = indexes.get(table);
  if (built) return built as ReadonlyMap<string, T>;
  const index = new Map(
    Object.entries(table).flatMap(([key, entry]) => names(key).map((name) => [name, entry] as const)),
  );
  indexes.set(table, index);
  return index;
}

export const grammarOf = ({ options = NO_OPTIONS, otherOptions, syntax, subcommands }: ProgramSpec): Grammar => ({
  roles: byName(options),
  open: otherOptions === "flag",
  dispatches: subcommands !== undefined,
  optionsFirst: syntax?.optionsFirst ?? subcommands !== undefined,
  singleDashWords: syntax?.singleDashWords,
});
