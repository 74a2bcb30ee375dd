import type { Option, ParsedArgs } from "../getopt.ts";
import { isSink, type Site, targetsOf } from "../site.ts";
import type { Finding, Span } from "../types.ts";
import { type Arg, spanning, type Value } from "../value.ts";
import { names, type Program } from "./spec.ts";

/** What a caller matches against the hosts and the prefixes that it trusts. */
export function originOf({ host, tampered }: Site, words: readonly Arg[]): Pick<Finding, "host" | "command"> {
  if (host !== undefined) return { host };
  const inexact = words.findIndex((word) => !word.exact);
  return tampered ? {} : { command: words.slice(0, inexact < 0 ? undefined : inexact).map((word) => word.text) };
}

/** One call of a program or of a subcommand, with its arguments parsed. */
export class Call {
  /** As in "git stash list". */
  readonly name: string;
  readonly options: readonly Option[];
  readonly operands: readonly Arg[];
  readonly unknown: readonly Arg[];
  /** The whole call, from the program's name on. */
  readonly words: readonly Arg[];
  readonly site: Site;
  readonly #program: Program;

  constructor(program: Program, name: string, parsed: ParsedArgs, words: readonly Arg[], site: Site) {
    this.#program = program;
    this.name = name;
    this.options = parsed.options;
    this.operands = parsed.operands;
    this.unknown = parsed.unknown;
    this.words = words;
    this.site = site;
  }

  get span(): Span {
    return spanning(this.words[0]?.span ?? { start: 0, end: 0 }, this.words.at(-1)?.span);
  }

  /** The uses of any of the options in a space-separated list. */
  all(list: string): Option[] {
    if (this.options.length === 0) return [];
    const wanted = names(list);
    return this.options.filter(({ name }) => wanted.includes(name));
  }

  has(list: string): boolean {
    return this.all(list).length > 0;
  }

  /** Whether the option comes before every operand, where even a program that does not permute will see it. */
  leads({ span }: Option): boolean {
    return span.start < (this.operands[0]?.span.start ?? Number.POSITIVE_INFINITY);
  }

  values(list: string): Arg[] {
    return this.all(list).flatMap(({ value }) => value ?? []);
  }

  /** `does` follows the program's name in the reason. */
  report(effect: Finding["effect"], does: string, span = this.span, more: Pick<Finding, "host"> = {}): void {
    if (effect === "write") this.changes([], does, span);
    else this.#tell(effect, does, span, { ...more, ...(effect === "network" && this.#loopback()) });
  }

  /** Reports a change to `paths`, or to whatever the program chooses if there are none. */
  changes(paths: readonly Value[], does: string, span = this.span): void {
    const { reach } = this.#program;
    this.#tell("write", does, span, reach && paths.length === 0 ? { reach } : this.#placeOf(paths));
  }

  /** Reports a change whose place is only a guess. */
  aimsAt(paths: readonly Value[], does: string): void {
    const { targets, near = targets } = this.#placeOf(paths);
    this.#tell("write", does, this.span, near ? { near } : {});
  }

  /** Reports files opened for writing, unless they all discard what they get. */
  writesTo(files: readonly Value[], does: string, span = this.span): void {
    const real = files.filter((file) => !isSink(file));
    if (real.length > 0) this.changes(real, does, span);
  }

  /** Reports a request that changes something on a server. */
  sends(does: string, span = this.span): void {
    this.#tell("write", does, span, this.#loopback() ?? { reach: "remote" });
  }

  #loopback(): Pick<Finding, "reach"> | undefined {
    return this.site.host === undefined && this.#program.isLoopback?.(this) ? { reach: "loopback" } : undefined;
  }

  #placeOf(paths: readonly Value[]): Pick<Finding, "targets" | "near"> {
    // A word that could be anything is not among the operands.
    if (this.unknown.some(({ text, extension }) => text === "" && extension === "")) return {};
    const place = targetsOf(this.site, paths);
    if (!place.targets) return place;
    // An option that we do not know could add to the targets.
    if (this.unknown.length > 0 || this.site.tampered) return { near: place.targets };
    // BSD programs take an option that follows an operand for one more file.
    const mayWriteMore =
      paths.some((path) => path === this.operands.at(-1)) && !this.options.every((each) => this.leads(each));
    return mayWriteMore || this.#program.unbounded?.(this) ? { ...place, near: place.targets } : place;
  }

  #tell(effect: Finding["effect"], does: string, span: Span, more: Partial<Finding>): void {
    this.site.report({ effect, span, reason: `${this.name} ${does}`, ...originOf(this.site, this.words), ...more });
  }
}
