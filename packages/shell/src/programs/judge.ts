import { steeringReason, steersPrograms, steersShell } from "../environment.ts";
import { getopt, isDangerous } from "../getopt.ts";
import { MAX_NESTING, TOO_DEEP } from "../limits.ts";
import { brief, type Site, unproven } from "../site.ts";
import type { OperandRole, Span } from "../types.ts";
import { type Arg, exactly, is, spanning, toArg, type Value } from "../value.ts";
import { Call, originOf } from "./call.ts";
import { byName, grammarOf, names, type Program, RUNS_CODE, reads, runs } from "./spec.ts";

/** A variable put into one call's environment. */
export interface Setting {
  name: string;
  value: Value;
  span: Span;
}

const SYSTEM_DIRECTORY = /^(\/usr(\/local)?|\/opt\/homebrew)?\/s?bin\/(?=[^/]+$)/;
/** Not for every name: `sort.exe` and `find.exe` may be Windows' own, which take other arguments. */
const WINDOWS_SUFFIX = /(?<=^(?:git|gh|rg|fd|jq|curl|node|python3?|go|cargo|dotnet|docker|kubectl))\.exe$/;
const TOOL_DIRECTORY = /(node_modules\/\.bin|venv\/bin|vendor\/bin)\/[^/]+$/;
/** A call that is unproven for this many reasons gains nothing from more, and each finding repeats its words. */
const MAX_BLAMED = 4;
const UNKNOWN_PROGRAM = runs("is not a program that is known to only read");

/** Judges a program's call, given as its name and arguments. */
export function judgeCall(site: Site, words: readonly Arg[], settings: readonly Setting[] = []): void {
  const [first] = words;
  if (!first) return;
  if (site.depth > MAX_NESTING || !first.exact) {
    unproven(site, first.span, first.exact ? TOO_DEEP : "the program's name is only known when the command runs");
    return;
  }
  const name = first.text.replace(SYSTEM_DIRECTORY, "").replace(WINDOWS_SUFFIX, "");
  const program: Program = site.programs(name) ?? UNKNOWN_PROGRAM;
  if (TOOL_DIRECTORY.test(name)) nameWrites(site, words);
  const steers = program.ignoresEnvironment ? steersShell : steersPrograms;
  const risky = settings.filter((setting) => steers(setting.name, setting.value));
  for (const setting of risky) unproven(site, setting.span, steeringReason(brief(setting.name)));
  const judge = program.queries ? judgeToolchain : judgeWords;
  judge(program, brief(name), words, risky.length > 0 ? { ...site, tampered: true } : site);
}

function judgeWords(program: Program, name: string, words: readonly Arg[], site: Site): void {
  const [, only] = words;
  if (words.length === 2 && only?.exact && program.alone && names(program.alone).includes(only.text)) return;
  judgeProgram(program, name, words.slice(1), words, site);
}

/** Even `--version` can install the release that a project pins, and a listing can load the project's hooks. */
function judgeToolchain(program: Program, name: string, words: readonly Arg[], site: Site): void {
  let isQuery = true;
  const report: Site["report"] = (finding) => {
    isQuery &&= finding.effect === "network";
    site.report(finding);
  };
  judgeWords(program, name, words, { ...site, report });
  const [first] = words;
  if (!isQuery || !first) return;
  const query = { span: spanning(first.span, words.at(-1)?.span), ...originOf(site, words) };
  const isLocal = site.host === undefined;
  if (isLocal) site.report({ effect: "read", ...query });
  if (program.queries === "harmless") return;
  const reason = `${name} may load the project's code or install what it pins, even to answer a query`;
  site.report({ effect: "run", reason, ...query, ...(isLocal && { query: true }) });
}

/** Judges a call that a wrapper such as `env` or `xargs` makes. */
export function judgeWrapped(site: Site, words: readonly Arg[], settings?: readonly Setting[]): void {
  judgeCall({ ...site, input: undefined, depth: site.depth + 1 }, words, settings);
}

/** The launched program may not be the one we know, so nothing is proven. Its name still tells of a write. */
export function nameWrites(site: Site, [first, ...args]: readonly Arg[]): void {
  if (!first?.exact) return;
  // As in node_modules/.bin/prettier and @biomejs/biome@2.
  const name = first.text.slice(first.text.lastIndexOf("/") + 1).replace(/@.*/s, "");
  const report: typeof site.report = (finding) => {
    if (finding.effect !== "write") return;
    const { targets, near = targets, ...write } = finding;
    site.report({ ...write, ...(near && { near }) });
  };
  judgeWrapped({ ...site, report, reportGit() {} }, [toArg(exactly(name), first.span), ...args]);
}

export function judgeProgram(program: Program, name: string, args: readonly Arg[], words: readonly Arg[], site: Site) {
  if (isHarmless(program)) return;

  const parsed = program.ownSyntax
    ? { options: [], operands: [...args], unknown: [] }
    : getopt(withStandIns(program, args), grammarOf(program));
  const call = new Call(program, name, parsed, words, site);
  judgeOptions(call);
  const dispatches = program.subcommands !== undefined && call.operands.length > 0;
  if (!dispatches) judgeOperands(program, call);
  // A known writer or runner has been reported whole, and its other options add nothing.
  if (dispatches || !(isActive(program, call) && (program.effect === "write" || program.effect === "run"))) {
    judgeUnknown(call);
  }
  if (program.judge) program.judge(call);
  else if (dispatches) judgeSubcommand(program, call, site);
}

const mayBeAnyOption = ({ exact, dashless }: Arg) => !exact && !dashless;

function withStandIns({ standIns }: Program, args: readonly Arg[]): readonly Arg[] {
  if (!standIns || !args.some(mayBeAnyOption)) return args;
  return args.flatMap((arg) => (mayBeAnyOption(arg) ? (standIns(arg) ?? arg) : arg));
}

const isHarmless = ({ otherOptions, effect, operands, subcommands, judge, options }: Program) =>
  otherOptions &&
  !(effect || operands || subcommands || judge || (options && Object.values(options).some(isDangerous)));

const isActive = (program: Program, call: Call) =>
  program.effect !== undefined && !call.options.some(({ role }) => role === "query");

export function judgeSubcommand(program: Program, call: Call, site: Site): void {
  const [first, ...args] = call.operands;
  if (!first) return;
  const subcommand = first.exact ? byName(program.subcommands ?? {}).get(first.text) : undefined;
  if (!subcommand) {
    const does = first.exact ? `${brief(first.text)} is not known to only read` : "is given an unknown subcommand";
    call.report("run", does);
    return;
  }
  // A tool that runs the project's code may do so before it looks at --help.
  const obeysHelp = program.effect !== "run" && subcommand.effect !== "run" && !subcommand.ownSyntax;
  const asksHelp = args.length === 1 && (is(args[0], "--help") || (program.shortHelp && is(args[0], "-h")));
  if (obeysHelp && asksHelp) return;
  judgeProgram(subcommand, `${call.name} ${first.text}`, args, call.words, site);
}

function judgeOptions(call: Call): void {
  const outputs = call.options.filter(({ role }) => role === "write");
  const [first] = outputs;
  if (first) {
    const files = outputs.flatMap(({ value }) => value ?? []);
    call.writesTo(files, `${first.name} writes a file`, spanning(first.span, outputs.at(-1)?.span));
  }
  const changes = call.options.find(({ role }) => role === "change");
  if (changes) call.report("write", `${changes.name} makes changes`, changes.span);
  const executes = call.options.find(({ role }) => role === "run");
  if (executes) call.report("run", `${executes.name} can run other code`, executes.span);
}

function judgeUnknown(call: Call): void {
  for (const { exact, text, span } of call.unknown.slice(0, MAX_BLAMED)) {
    const does = exact
      ? `${brief(text)} is not an option that is known to be harmless`
      : "is given a word that could expand into an option; put it after -- or start it with ./";
    call.report("run", does, span);
  }
}

function judgeOperands(program: Program, call: Call): void {
  const { effect = "read", operands: roles = ["read"] } = program;
  const active = isActive(program, call);
  if (program.effect ? !active : !program.operands) return;
  const firstMany = call.operands.findIndex((operand) => operand.many);
  const having = (role: OperandRole) =>
    call.operands.filter((_, index) => {
      // From a word that may be several or none, positions are no longer certain.
      if (firstMany >= 0 && index >= firstMany)
        return roles.slice(Math.min(firstMany, roles.length - 1)).includes(role);
      return (roles[index] ?? roles.at(-1)) === role;
    });
  const [changed, written, [executed]] = [having("change"), having("write"), having("run")];
  const does = program.does ?? DEFAULT_DEEDS[effect];
  if (effect === "write" || changed.length > 0) call.changes([...changed, ...written], does);
  else call.writesTo(written, effect === "read" ? does : DEFAULT_DEEDS.read, written[0]?.span);
  if (effect === "run" || effect === "network") call.report(effect, does);
  if (executed) call.report("run", program.does ?? "is not known to only read with this operand", executed.span);
}

const DEFAULT_DEEDS = {
  read: "writes to the file it is given",
  network: "reads from the network",
  run: RUNS_CODE,
  write: "makes changes",
};

/** A program such as `npx` or `sudo`, which finds and runs its operands in its own way. */
export const launcher = (does: string, flags = "", alone = ""): Program => ({
  ...reads(flags),
  effect: "run",
  does,
  alone,
  syntax: { optionsFirst: true },
  judge: (call) => nameWrites(call.site, call.unknown.length === 0 ? call.operands : []),
});
