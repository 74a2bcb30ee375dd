import type { Parse } from "../parser.ts";
import { judgeCall } from "../programs/judge.ts";
import { byName, names } from "../programs/spec.ts";
import { enter, type Site, spelledAs, targetsOf, unproven } from "../site.ts";
import type { Finding, Span } from "../types.ts";
import { type Arg, exactly, spanning, startingWith, toArg, UNKNOWN, type Value } from "../value.ts";
import {
  CHANGES_LOCATION,
  CMDLETS,
  type Cmdlet,
  FINDS_CODE,
  FOR_EACH,
  isHarmlessMember,
  RESTORES_LOCATION,
  WEB_REQUEST,
} from "./cmdlets.ts";
import { type Argument, readScript, type Step } from "./read.ts";

type Command = Step & { kind: "command" };

const BY_LOWER_CASE = new Map([...byName(CMDLETS)].map(([name, cmdlet]) => [name.toLowerCase(), cmdlet]));
/** Common parameters that assign a variable, which may be one on a drive, and those that reach another machine. */
const RISKY_PARAMETER = /^(outv|errorv|warningv|informationv|pi|[oewip]v$|cr)/;
const ERROR_ACTION = /^(ea|errora\w*)$/;
/** Outside Windows `sort` is no alias, and GNU sort takes these for its output option or a long one. */
const NATIVE_SORT_OPTION = /^-[bcCdfghiMmnRrsuVz]*o|^--|^[*?[]/;

const isOneOf = (list: string, { name }: Command) => names(list.toLowerCase()).includes(name.toLowerCase());
const textOf = (argument: Argument) => ("text" in argument ? argument.text : undefined);
const parameterOf = (argument: Argument) =>
  argument.kind === "bare" ? /^-([A-Za-z_?][^:]*)/.exec(argument.text)?.[1]?.toLowerCase() : undefined;

export function judgePowerShell(source: string, start: Site, parse: Parse): void {
  const { steps, doubt } = readScript(source, parse);
  if (doubt) unproven(start, doubt.span, doubt.message);
  const moves = (step: Step) => step.kind === "command" && isOneOf(`${CHANGES_LOCATION} ${RESTORES_LOCATION}`, step);
  const lost = steps.some((step) => step.kind === "command" && !step.certain && moves(step));
  judgeBorrowedCode(source, steps, start);
  let directory = start.directory;
  for (const step of steps) {
    const site = { ...start, directory: lost ? undefined : directory };
    if (step.kind === "redirect") {
      const targets = targetsOf(site, [pathOf(step.target)]);
      site.report({ effect: "write", span: step.span, reason: "the redirect writes to a file", ...targets });
      continue;
    }
    const cmdlet = BY_LOWER_CASE.get(step.name.toLowerCase());
    if (cmdlet) judgeCmdlet(site, step, cmdlet);
    else judgeNative(siteOf(site, step, source), step.name, step.span, step.args);
    if (moves(step)) directory = enter(directory, destinationOf(step));
  }
}

function siteOf(site: Site, { span, args }: Command, source: string): Site {
  const isLiteral = args.every((each) => "text" in each) && !source.slice(0, span.start).trimEnd().endsWith("|");
  return isLiteral ? spelledAs(site, source.slice(span.start, (args.at(-1)?.span ?? span).end)) : site;
}

/**
 * A block that is written out has been judged. One from `(Get-Command ./a.ps1).ScriptBlock` has not, and any cmdlet or
 * operator that takes a block would run it.
 */
function judgeBorrowedCode(source: string, steps: readonly Step[], site: Site): void {
  const commands = steps.filter((step) => step.kind === "command");
  const finder = commands.find((command) => isOneOf(FINDS_CODE, command));
  if (!finder && !/function:|ScriptBlock|\$MyInvocation/i.test(source)) return;
  const takesCode = ({ name, args }: Command) =>
    BY_LOWER_CASE.has(name.toLowerCase()) &&
    args.some(
      ({ kind, span }) => kind === "computed" && !/^("[^"]*"|[\w*, ]+)$/.test(source.slice(span.start, span.end)),
    );
  if (commands.some(takesCode) || /-[ci]?(replace|split)|\.Where\(/i.test(source)) {
    const span = finder?.span ?? { start: 0, end: source.length };
    unproven(site, span, "this can fetch a command's code, which another part of the script could run");
  }
}

/** Unknown for wildcards, `~`, drives other than disks, and paths relative to a disk or to the current one. */
function pathOf(argument: Argument | undefined): Value {
  const text = (argument && textOf(argument))?.replaceAll("\\", "/");
  return text && /^(?![-+~]|\/\/)([A-Za-z]:\/)?[^:*?[,]*$/.test(text) ? exactly(text) : UNKNOWN;
}

function destinationOf({ args }: Command): Value {
  const operands = args.filter((argument) => !parameterOf(argument));
  return operands.length === 1 ? pathOf(operands[0]) : UNKNOWN;
}

function judgeCmdlet(site: Site, command: Command, { effect, does, parameters }: Cmdlet): void {
  const { name, args } = command;
  const computed = args.findIndex((argument) => textOf(argument) === undefined);
  const words = [name, ...args.slice(0, computed < 0 ? undefined : computed).flatMap((each) => textOf(each) ?? [])];
  const report = (found: Finding["effect"], deed = "", span = spanning(command.span, args.at(-1)?.span)) =>
    site.report({ effect: found, span, reason: `${name} ${deed}`, command: words });

  if (effect !== "read") report(effect, does);
  if (effect === "write") return;
  const allowed = parameters === undefined ? undefined : names(parameters.toLowerCase());
  const guilty = args.find((argument, index) => {
    const parameter = parameterOf(argument);
    if (parameter === "method" && isOneOf(WEB_REQUEST, command)) return !isReadingMethod(argument, args[index + 1]);
    if (!parameter) return isRiskyOperand(command, argument);
    if (name === "sort" && NATIVE_SORT_OPTION.test(textOf(argument) ?? "")) return true;
    if (!allowed) return RISKY_PARAMETER.test(parameter);
    const attached = isOneOf(FOR_EACH, command) && textOf(argument)?.includes(":");
    return attached || !(ERROR_ACTION.test(parameter) || allowed.some((each) => each.startsWith(parameter)));
  });
  if (!guilty) return;
  const saves = isOneOf(WEB_REQUEST, command) && parameterOf(guilty)?.startsWith("outf");
  report(saves ? "write" : "run", saves ? "-OutFile writes a file" : "is not proven with this argument", guilty.span);
}

const isReadingMethod = (parameter: Argument, value: Argument | undefined) =>
  !textOf(parameter)?.includes(":") && /^(get|head)$/i.test((value && textOf(value)) ?? "");

function isRiskyOperand(command: Command, argument: Argument): boolean {
  const text = textOf(argument);
  if (isOneOf(FOR_EACH, command)) return argument.kind !== "block" && !isHarmlessMember(text ?? "");
  return command.name === "sort" && (argument.kind === "computed" || NATIVE_SORT_OPTION.test(text ?? ""));
}

/** On Windows these names belong to other programs, which write when given plain operands. */
const WINDOWS_WRITERS = new Set(["sort", "expand"]);

const BATCH_FILES = /^(npm|pnpm|yarn|gem|conda|mamba|pyenv|poetry)$|\.cmd$/i;

/** What a native program receives, in any version of PowerShell. */
function nativeArg(argument: Argument): Arg {
  const { span } = argument;
  if (argument.kind === "block" || argument.kind === "computed") return toArg(UNKNOWN, span, true);
  const { text } = argument;
  // Windows PowerShell drops an empty argument and does not escape quotes, so one argument can become several.
  if (text === "" || text.includes('"') || (text.endsWith("\\") && /\s/.test(text))) return toArg(UNKNOWN, span, true);
  if (argument.kind === "quoted") return toArg(exactly(text), span);
  // An unquoted -a.b or -a:b is split in two, and outside Windows wildcards are expanded.
  if (/^-[A-Za-z_?][^.:]*[.:]/.test(text)) return toArg(UNKNOWN, span, true);
  const wildcard = text.search(/[*?[]/);
  if (text.startsWith("~")) return toArg({ ...UNKNOWN, dashless: true }, span, wildcard >= 0);
  return wildcard < 0 ? toArg(exactly(text), span) : toArg(startingWith(text.slice(0, wildcard)), span, true);
}

function judgeNative(site: Site, written: string, span: Span, args: readonly Argument[]): void {
  const stem = written.replace(/\.(exe|cmd)$/i, "");
  const name = site.programs(stem.toLowerCase()) ? stem.toLowerCase() : stem;
  const words = args.map(nativeArg);
  if (/^(where\.exe|findstr(\.exe)?)$/i.test(written)) return;
  const injected = BATCH_FILES.test(written) && words.find(({ exact, text }) => !exact || /[&|<>^%!]/.test(text));
  if (injected) unproven(site, injected.span, `${name} is a batch file on Windows, so cmd would read this word again`);
  if (WINDOWS_WRITERS.has(name)) unproven(site, span, `${name} is a different program on Windows, and can write`);
  else if (/^(curl|wget)$/i.test(written) && words.some(({ text }) => /^-(me|bo|inf)/i.test(text))) {
    unproven(site, span, `${name} means Invoke-WebRequest in Windows PowerShell, where this could send data`);
  } else judgeCall(site, [toArg(exactly(name), span), ...words]);
}
