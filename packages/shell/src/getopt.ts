import type { OptionRole, ProgramSpec, Span } from "./types.ts";
import { type Arg, is, rest, spanning } from "./value.ts";

export interface Option {
  /** As the spec spells it, so an abbreviation is written out. */
  readonly name: string;
  readonly role: OptionRole;
  readonly value?: Arg;
  readonly span: Span;
}

export interface ParsedArgs {
  readonly options: Option[];
  readonly operands: Arg[];
  /** Options that the spec does not list, and words that could expand into any option. */
  readonly unknown: Arg[];
}

export interface Grammar extends NonNullable<ProgramSpec["syntax"]> {
  readonly roles: ReadonlyMap<string, OptionRole>;
  /** Options that are not listed are harmless. */
  readonly open: boolean;
  /** The first operand is a subcommand, though perhaps not after `--`: `git stash -- list` stashes a file. */
  readonly dispatches: boolean;
}

/** One word's options. `wants` is the last of them when its value is in the next word. */
interface Reading {
  readonly options: Option[];
  readonly wants?: Option;
  readonly unlisted?: boolean;
}

export const isDangerous = (role: OptionRole) => role === "write" || role === "change" || role === "run";
const takesValue = (role: OptionRole) => role === "text" || role === "write";

export function getopt(args: readonly Arg[], grammar: Grammar): ParsedArgs {
  const parsed: ParsedArgs = { options: [], operands: [], unknown: [] };
  // An unlisted option may take the next word as its value, so that word cannot be relied on to shield another.
  let mayBeValue = false;
  let index = 0;
  for (let arg = args[0]; arg; arg = args[++index]) {
    const unsure: boolean = mayBeValue;
    mayBeValue = false;
    if (is(arg, "--")) {
      if (grammar.dispatches) parsed.unknown.push(arg);
      if (unsure) continue;
      index++;
      break;
    }
    if (arg.dashless || is(arg, "-")) {
      if (grammar.optionsFirst) break;
      parsed.operands.push(arg);
      continue;
    }
    const reading = readWord(arg, grammar);
    if (!reading || (reading.unlisted && !grammar.open)) parsed.unknown.push(arg);
    if (!reading) continue;
    for (const option of reading.options) if (!(unsure && option.role === "query")) parsed.options.push(option);

    const next = args[index + 1];
    const doubtful: boolean = reading.unlisted === true || (unsure && reading.wants !== undefined);
    if (!reading.wants || !next || (doubtful && !next.dashless)) {
      if (reading.wants) parsed.options.push(reading.wants);
      mayBeValue = doubtful && !arg.text.includes("=");
      continue;
    }
    index++;
    // Before a subcommand, some programs refuse to take an option for a value.
    if (grammar.dispatches && next.text.startsWith("-")) parsed.unknown.push(next);
    parsed.options.push({ ...reading.wants, value: next, span: spanning(arg.span, next.span) });
    // A value that is several words spills into the operands; one that is none takes the following word instead.
    if (next.many) (next.dashless && next.text !== "" ? parsed.operands : parsed.unknown).push(next);
  }
  for (const operand of args.slice(index)) parsed.operands.push(operand);
  return parsed;
}

/** Undefined when the word could be any option. */
function readWord(arg: Arg, grammar: Grammar): Reading | undefined {
  if (arg.text.startsWith("--") || grammar.singleDashWords) return readLong(arg, grammar);
  return readCluster(arg, grammar);
}

function readLong(arg: Arg, grammar: Grammar): Reading | undefined {
  const equals = arg.text.indexOf("=");
  if (equals < 0 && !arg.exact) return undefined;
  const name = spelledOut(equals < 0 ? arg.text : arg.text.slice(0, equals), grammar);
  const role = grammar.roles.get(name);
  if (!role) return /^-[a-z]\d+$/.test(arg.text) ? readCluster(arg, grammar) : { options: [], unlisted: true };
  const option = { name, role, span: arg.span };
  if (equals < 0) return takesValue(role) ? { options: [], wants: option } : { options: [option] };
  // `--dry-run=false` is no query.
  if (role === "query") return undefined;
  return { options: [{ ...option, value: rest(arg, equals + 1) }] };
}

/** Only dangerous options are matched by abbreviation: a harmless match could hide an option that is not listed. */
function spelledOut(name: string, { roles, singleDashWords }: Grammar): string {
  if (roles.has(name)) return name;
  if (singleDashWords) return name.replace(/^--/, "-");
  for (const [candidate, role] of roles) if (isDangerous(role) && candidate.startsWith(name)) return candidate;
  return name;
}

function readCluster(arg: Arg, { roles }: Grammar): Reading | undefined {
  const options: Option[] = [];
  let unlisted = false;
  for (let at = 1; at < arg.text.length; at++) {
    const name = `-${arg.text[at]}`;
    const role = roles.get(name);
    unlisted ||= !role;
    if (!role) continue;
    const option = { name, role, span: arg.span };
    const attached = at + 1 < arg.text.length;
    if (attached && (takesValue(role) || role === "optional")) {
      return { options: [...options, { ...option, value: rest(arg, at + 1) }], unlisted };
    }
    if (takesValue(role)) return arg.exact ? { options, wants: option, unlisted } : undefined;
    options.push(option);
  }
  return arg.exact ? { options, unlisted } : undefined;
}
