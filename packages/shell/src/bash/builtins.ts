import { steeringReason, steersPrograms } from "../environment.ts";
import { getopt } from "../getopt.ts";
import { enter } from "../paths.ts";
import { grammarOf } from "../programs/spec.ts";
import { brief, unproven } from "../site.ts";
import type { ProgramSpec, Span } from "../types.ts";
import { type Arg, is, UNKNOWN } from "../value.ts";
import { assign, type ShellState } from "./state.ts";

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

export const BUILTINS: ReadonlyMap<string, Builtin> = new Map(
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
