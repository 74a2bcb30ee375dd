import { steeringReason, steersPrograms } from "../environment.ts";
import { getopt } from "../getopt.ts";
import { judgeCall, type Setting } from "../programs/judge.ts";
import { grammarOf } from "../programs/spec.ts";
import { brief, enter, type Input, isSink, type Site, spelledAs, targetsOf, unproven } from "../site.ts";
import type { ProgramSpec, Span } from "../types.ts";
import { type Arg, concat, either, is, spanning, toArg, UNKNOWN, type Value } from "../value.ts";
import { type Assignment, bare, type Redirect, type SimpleCommand, type Word } from "./ast.ts";
import { expandArgs, expandString } from "./expand.ts";
import { assign, here, type ShellState } from "./scope.ts";

export function judgeSimpleCommand(state: ShellState, command: SimpleCommand, input?: Input): void {
  const { assignments, words, redirects } = command;
  const { scope } = state;
  const args = expandArgs(state, words);
  const [name] = args;
  scope.attempt(() => {
    if (!name) {
      for (const each of assignments) assign(state, each.name, assignedValue(state, each), each.span);
      return judgeRedirects(state, redirects);
    }
    const runs = judgeRedirects(state, redirects);
    const settings = assignments.map((each) => {
      const value = assignedValue(state, each);
      // Whether later words see the new value depends on the kind of command.
      scope.set(each.name, either(scope.get(each.name), value));
      return { name: each.name, value, span: each.span };
    });
    if (name.exact && BUILTINS.has(name.text)) judgeBuiltin(state, name, args.slice(1), settings);
    else judgeCall({ ...siteOf(state, command), input }, args, settings);
    return runs;
  });
}

function siteOf(state: ShellState, { assignments, words, redirects }: SimpleCommand): Site {
  const all = [...assignments.flatMap(({ values }) => values), ...words];
  const isLiteral = all.every(({ parts }) => parts.every(({ kind }) => kind === "text")) && !redirects.some(isInput);
  const text = state.source?.slice((assignments[0] ?? words[0])?.span.start, words.at(-1)?.span.end);
  return text && isLiteral ? spelledAs(here(state), text) : here(state);
}

function assignedValue(state: ShellState, { name, form, values }: Assignment): Value {
  const [word] = values;
  if (form === "array" || !word) {
    expandArgs(state, values);
    return UNKNOWN;
  }
  const value = expandString(state, word);
  return form === "append" ? concat(state.scope.get(name), value) : value;
}

function judgeBuiltin(state: ShellState, name: Arg, args: readonly Arg[], settings: readonly Setting[]): void {
  for (const setting of settings) {
    if (setting.name === "IFS" && name.text === "read") continue;
    const exported = name.text === "export";
    if (exported && steersPrograms(setting.name, setting.value)) {
      unproven(state.site, setting.span, steeringReason(brief(setting.name)));
    }
    const lasts = exported && setting.span.start > name.span.start && args.length === 0;
    const value = lasts ? setting.value : either(setting.value, state.scope.get(setting.name));
    assign(state, setting.name, value, setting.span);
  }
  BUILTINS.get(name.text)?.(state, args, spanning(name.span, args.at(-1)?.span));
}

/** Inside `[[ ]]`, the operands of a numeric comparison and of `-v` are evaluated as arithmetic. */
export function judgeCondition(state: ShellState, words: readonly Word[]): void {
  state.scope.perhaps(() => {
    const values = words.map((word) => expandString(state, word));
    for (const [index, word] of words.entries()) {
      const [left, right] = [values[index - 1], values[index + 1]];
      const operator = bare(word) ?? "";
      const compares = /^-(eq|ne|lt|le|gt|ge)$/.test(operator) && !(left?.numeric && right?.numeric);
      const looksUp = /^-[vR]$/.test(operator) && !(right?.exact && /^\w+$/.test(right.text));
      if (compares || looksUp) {
        const span = spanning(word.span, words[index + 1]?.span);
        unproven(state.site, span, `${operator} inside [[ ]] evaluates its operands, which can run a command`);
      }
    }
  });
}

// Once output is tied to a file opened for reading, writing to /dev/stdout opens that file again, for writing.
const REBINDS_OUTPUT = "this redirect ties the output to a descriptor that may be a file";

export const isInput = ({ operator }: Redirect) => operator.startsWith("<");

/** Judges a command's redirects, and tells whether they are certain to succeed, without which it does not run. */
export function judgeRedirects(state: ShellState, redirects: readonly Redirect[]): boolean {
  return redirects.map((redirect) => judgeRedirect(state, redirect)).every(Boolean);
}

function judgeRedirect(state: ShellState, { descriptor, operator, target, span }: Redirect): boolean {
  const onlyReads = operator.startsWith("<") && operator !== "<>";
  if (onlyReads && (descriptor === 1 || descriptor === 2)) unproven(state.site, span, REBINDS_OUTPUT);
  if ((descriptor ?? 0) > 9) unproven(state.site, span, "descriptors above 9 belong to the shell");
  if (operator.startsWith("<<")) {
    expandString(state, target);
    return false;
  }
  const [file = toArg(UNKNOWN, span)] = expandArgs(state, [target]);
  if (operator.endsWith("&") && file.exact && /^(\d+|-)$/.test(file.text)) {
    if (!onlyReads && !/^[12-]$/.test(file.text)) unproven(state.site, span, REBINDS_OUTPUT);
    return descriptor === 2 && file.text === "1";
  }
  if (/^\/dev\/(tcp|udp)\//.test(file.text)) unproven(state.site, span, "this redirect opens a network connection");
  else if (!onlyReads && !isSink(file)) {
    const reason = `the redirect writes to ${file.exact ? brief(file.text) : "a file"}`;
    state.site.report({ effect: "write", span, reason, ...targetsOf(here(state), [file]) });
  }
  return is(file, "/dev/null") && (descriptor ?? 0) <= 2;
}

/** A builtin that changes the shell's own state. Those that do not are in the table of programs. */
type Builtin = (state: ShellState, args: readonly Arg[], span: Span) => void;

const isName = (arg: Arg) => arg.exact && /^[A-Za-z_]\w*$/.test(arg.text);

function parse(state: ShellState, args: readonly Arg[], spec: ProgramSpec) {
  const parsed = getopt(args, { ...grammarOf(spec), optionsFirst: true });
  for (const { span } of parsed.unknown) unproven(state.site, span, "this option is not known to be harmless");
  return parsed;
}

function forget(state: ShellState, names: readonly Arg[]): void {
  for (const name of names) {
    if (isName(name)) assign(state, name.text, UNKNOWN, name.span);
    else unproven(state.site, name.span, "bash can run a command while evaluating this variable's name");
  }
}

const cd: Builtin = ({ scope }, args) => {
  const [path = scope.get("HOME"), extra] = args.filter((arg, index) => index > 0 || !(is(arg, "--") || is(arg, "-L")));
  scope.directory = extra || !path.dashless ? undefined : enter(scope.directory, path);
};

const pushd: Builtin = (state, args, span) => {
  if (args.length === 1 && /^[^+]/.test(args[0]?.text ?? "")) cd(state, args, span);
  else state.scope.directory = undefined;
};

const READ: ProgramSpec = { options: { "-r -s": "flag", "-a -d -n -N -p -t -u": "text" } };
const read: Builtin = (state, args) => {
  const { options, operands } = parse(state, args, READ);
  forget(state, [...options.flatMap(({ name, value }) => (name === "-a" && value ? [value] : [])), ...operands]);
  state.scope.set("REPLY", UNKNOWN);
};

const MAPFILE: ProgramSpec = { options: { "-t": "flag", "-d -n -s -u": "text" } };
const mapfile: Builtin = (state, args) => {
  forget(state, parse(state, args, MAPFILE).operands);
  state.scope.set("MAPFILE", UNKNOWN);
};

const UNSET: ProgramSpec = { options: { "-v": "flag" } };
const unset: Builtin = (state, args) => forget(state, parse(state, args, UNSET).operands);

const CHANGES_READING = "this setting can change how later commands are read";
const HARMLESS_SETTING = /^([-+][euxv]+|[-+][euxv]*o (pipefail|errexit|nounset|xtrace|verbose))( |$)/;
const set: Builtin = ({ site }, args, span) => {
  let settings = args.map((arg) => (arg.exact ? arg.text : "?")).join(" ");
  while (HARMLESS_SETTING.test(settings)) settings = settings.replace(HARMLESS_SETTING, "");
  if (!/^(-o$|--( |$)|$)/.test(settings)) unproven(site, span, CHANGES_READING);
};

const shopt: Builtin = ({ site }, args, span) => {
  // nullglob is left out: it lets a pattern vanish, which moves the arguments after it.
  if (args.every((arg) => arg.exact && /^(-[supq]|globstar|dotglob|nocasematch)$/.test(arg.text))) return;
  unproven(site, span, CHANGES_READING);
};

/** The arguments of the form `name=value` have been read as assignments, and are not among `args`. */
const exportNames: Builtin = ({ site }, args) => {
  for (const arg of args.filter((candidate) => !is(candidate, "-p"))) {
    if (!isName(arg)) unproven(site, arg.span, "this could export any variable");
    else if (steersPrograms(arg.text, UNKNOWN)) unproven(site, arg.span, steeringReason(brief(arg.text)));
  }
};

const BUILTINS: ReadonlyMap<string, Builtin> = new Map(
  Object.entries({
    cd,
    pushd,
    popd: (state, _args, span) => pushd(state, [], span),
    read,
    mapfile,
    readarray: mapfile,
    unset,
    set,
    shopt,
    export: exportNames,
  } satisfies Record<string, Builtin>),
);
