import { type Arg, either, exactly, is, mayBe, spanning, startingWith, toArg, type Value } from "../value.ts";
import type { Call } from "./call.ts";
import { judgeWrapped } from "./judge.ts";
import { names, type Programs } from "./spec.ts";

const WITHOUT_VALUE = new Set(
  names(`( ) ! , -a -and -o -or -not -H -L -P -E -X -s -x -d -daystart -depth -empty -executable -false -follow
    -ignore_readdir_race -ls -mount -nogroup -noleaf -nouser -nowarn -print -print0 -prune -quit -readable -true -warn
    -writable -xdev -help --help -version --version`),
);
const WITH_VALUE =
  /^-([aBcm]?(min|time|newer)|newer[aBcm][aBcmt]|i?(l?name|path|regex|wholename)|x?type|(max|min)depth|[gu]id|group|user|fstype|inum|links|perm|printf|regextype|samefile|size|used|flags)$/;
const WRITES_FILE = /^-(fprint0?|fprintf|fls)$/;
const EXECUTES = /^-(exec|ok)(dir)?$/;

function judgeFind(call: Call): void {
  const args = call.operands;
  const found = foundPaths(args);
  for (let at = 0, arg = args[0]; arg; arg = args[++at]) {
    const value = args[at + 1];
    if (arg.dashless || (arg.exact && WITHOUT_VALUE.has(arg.text))) continue;
    if (arg.exact && WITH_VALUE.test(arg.text) && !(value && maySpillPrimary(value))) at++;
    else if (arg.exact && EXECUTES.test(arg.text)) at = judgeExec(call, at, arg.text, found);
    else {
      judgeAction(call, arg, value);
      return;
    }
  }
}

/** An unquoted pattern may match several names, which is a syntax error unless one of them is a primary. */
const maySpillPrimary = ({ many, dashless, text, extension }: Arg) =>
  many && extension === "" && !(dashless && text !== "");

function judgeAction(call: Call, action: Arg, value: Arg | undefined): void {
  if (is(action, "-delete")) call.report("write", "-delete deletes files", action.span);
  else if (action.exact && WRITES_FILE.test(action.text)) {
    call.report("write", `${action.text} writes a file`, spanning(action.span, value?.span));
  } else call.report("run", "is given a word that may be an action such as -delete", action.span);
}

/** Every path that find prints starts with one of its starting points. */
function foundPaths(args: readonly Arg[]): Value {
  const operands = args.slice(
    Math.max(
      0,
      args.findIndex((arg) => !/^-[HLPEXsx]$/.test(arg.text)),
    ),
  );
  const end = operands.findIndex((arg) => !arg.dashless || is(arg, "(") || is(arg, "!"));
  const [first = exactly("."), ...others] = operands.slice(0, end < 0 ? undefined : end);
  return { ...startingWith(others.reduce<Value>(either, first).text), dashless: true };
}

/** Returns the index of the word that ends the command. */
function judgeExec(call: Call, start: number, primary: string, found: Value): number {
  const elsewhere = primary.endsWith("dir");
  const words: Arg[] = [];
  const args = call.operands;
  // With -execdir, BSD find passes bare names, which may start with a dash.
  const path = elsewhere ? startingWith("") : found;
  let at = start + 1;
  for (let arg = args[at]; arg && !is(arg, ";"); arg = args[++at]) {
    if (primary.startsWith("-exec") && is(arg, "+") && is(args[at - 1], "{}")) break;
    if (!arg.exact && [";", "+", "{}"].some((ending) => mayBe(arg, ending))) {
      call.report("run", `${primary} is given a word that could end its command early`, arg.span);
      return args.length;
    }
    const mark = arg.text.indexOf("{}");
    const filled = mark === 0 ? path : startingWith(arg.text.slice(0, mark));
    words.push(mark < 0 ? arg : toArg(filled, arg.span, arg.many || is(args[at + 1], "+")));
  }
  judgeWrapped(elsewhere ? { ...call.site, directory: undefined } : call.site, words);
  return at;
}

export const FIND: Programs = {
  "find gfind": {
    ownSyntax: true,
    judge: judgeFind,
    examples: {
      "find . -name -delete -o -newer x -print0": "read",
      "find src -type f -exec sed -n 1p {} +": "read",
      "find . -exec uniq {} +": "write",
      "find . -exec cat {} \\; -delete": "write",
      "find . -fprint out": "write",
      'find "$dir" -type f': "run",
    },
  },
};
