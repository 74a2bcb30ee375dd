import { isSink } from "../paths.ts";
import { brief, targetsOf, unproven } from "../site.ts";
import { is, toArg, UNKNOWN } from "../value.ts";
import type { Redirect } from "./ast.ts";
import { expandArgs, expandString } from "./expand.ts";
import { here, type ShellState } from "./state.ts";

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
