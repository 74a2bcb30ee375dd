import type { Option, ParsedArgs } from "../getopt.ts";
import { isSink } from "../paths.ts";
import { type Site, targetsOf } from "../site.ts";
import type { Finding, Span } from "../types.ts";
import { type Arg, spanning, type Value } from "../value.ts";
import { names } from "./spec.ts";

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

  constructor(name: string, { options, operands, unknown }: ParsedArgs, words: readonly Arg[], site: Site) {
    this.name = name;
    this.options = options;
    this.operands = operands;
    this.unknown = unknown;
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
  report(effect: Finding["effect"], does: string, span = this.span, more: Partial<Finding> = {}): void {
    this.site.report({ effect, span, reason: `${this.name} ${does}`, ...originOf(this.site, this.words), ...more });
  }

  /** Reports a change to `paths`. An option that we do not know could add to them. */
  changes(paths: readonly Value[], does: string, span = this.span): void {
    const known = this.unknown.length === 0 && !this.site.tampered;
    this.report("write", does, span, known ? targetsOf(this.site, paths) : {});
  }

  /** Reports files opened for writing, unless they all discard what they get. */
  writesTo(files: readonly Value[], does: string, span = this.span): void {
    const real = files.filter((file) => !isSink(file));
    if (real.length > 0) this.changes(real, does, span);
  }
}
