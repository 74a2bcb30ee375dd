import { type Arg, either, exactly, is, mayBe, spanning, startingWith, toArg, UNKNOWN, type Value } from "../value.ts";
import type { Call } from "./call.ts";
import { judgeProgram, judgeWrapped } from "./judge.ts";
import { harmless, lists, names, type Program, type Programs, reads } from "./spec.ts";

const FD: Program = {
  options: {
    "-a -F -g -H -I -i -L -l -p -s -u -0 --hidden --no-ignore --glob": "flag",
    "-c -d -E -e -j -o -S -t --extension --exclude --type --max-depth": "text",
    "-x -X --exec --exec-batch": "run",
  },
  otherOptions: "flag",
};

/** The words after -x are a command, unless one of them could end it or start another. */
function judgeFd({ name, operands, words, site }: Call): void {
  const at = operands.findIndex(({ exact, text }) => exact && /^(-[xX]|--exec(-batch)?)$/.test(text));
  const command = at < 0 ? [] : operands.slice(at + 1);
  const last = command.at(-1);
  const isCommand = last && command.every(({ exact, text }) => exact && !/^(;$|-\w*[xX]|--exec)/.test(text));
  judgeProgram(FD, name, isCommand ? operands.slice(0, at) : operands, words, site);
  if (!isCommand) return;
  const filled = command.map((word) => (word.text.includes("{") ? toArg(UNKNOWN, word.span, true) : word));
  judgeWrapped({ ...site, directory: undefined }, [...filled, toArg(UNKNOWN, last.span, true)]);
}

/** No installed program has a name that ends like this, as some do in .sh, .py or .js. */
const NOT_PROGRAMS = new Set(
  names(`c cc cpp cs css csv ex exs go h heex hpp html ini java json jsonl jsx kt lock log md mdx mod proto rs rst scss sql
    svelte swift tf toml ts tsx txt vue xml yaml yml`),
);

/**
 * A file named `--pre=x.md` makes rg look for `x.md` on the PATH, in vain. So each match of `*.md` is at worst some
 * harmless option. Two stand for several, as the first may be the value of the option before it.
 */
function asHarmlessOptions({ text, extension, many, span }: Arg): Arg[] | undefined {
  if (!NOT_PROGRAMS.has(extension) || text !== "") return undefined;
  const option = toArg(exactly("--unlisted"), span);
  return many ? [option, option] : [option];
}

export const SEARCH: Programs = {
  "grep egrep fgrep": { ...harmless, examples: { 'grep -rn "$x" *.ts': "read" } },
  rg: {
    options: {
      [`-a -b -c -F -H -h -I -i -L -l -N -n -o -P -p -q -S -s -U -u -V -v -w -x -z -0 -. --files --hidden --no-ignore
        --line-number --ignore-case --fixed-strings --files-with-matches --count --no-heading --json --multiline`]:
        "flag",
      [`-A -B -C -d -E -e -f -g -j -M -m -r -T -t --regexp --file --glob --iglob --type --type-not --type-add --replace
        --context --after-context --before-context --max-count --max-depth --max-columns --color --sort --pre-glob`]:
        "text",
      "--pre --hostname-bin": "run",
    },
    otherOptions: "flag",
    standIns: asHarmlessOptions,
    examples: { "rg -n --pretty foo src/*.sh *.md": "read", "rg -e -- --pre ./x": "run" },
  },
  ag: {
    options: { "-i -l -n -s -S -w -Q": "flag", "-G -g --ignore": "text", "--pager": "run" },
    otherOptions: "flag",
    examples: { "ag --ts foo": "read", "ag --pager ./x foo": "run" },
  },
  ack: {
    ...reads("-c -f -g -h -H -i -l -L -n -o -Q -r -v -w --nocolor --nogroup", "-m -t --type --ignore-dir", {
      "-A -B -C": "optional",
      "--pager --ackrc --output": "run",
    }),
    examples: { "ack -i foo": "read", "ack --pager=./x foo": "run" },
  },
  "fd fdfind": {
    ownSyntax: true,
    judge: judgeFd,
    examples: { "fd -tx -e ts . src": "read", "fd -e ts -x wc -l": "read", "fd -HX ./x": "run", "fd -X rm": "write" },
  },
  tree: {
    // tree takes an option's value from the next word even in mid-cluster, so no value is trusted to shield a letter.
    options: { "-o -R": "change" },
    otherOptions: "flag",
    examples: { "tree -L 2 -I out": "read", "tree -Lo 1 out": "write", "tree -R -L 1": "write" },
  },
  "locate mdfind": { ...harmless, examples: { "locate -i readme": "read" } },
  tokei: lists,
  "scc cloc": {
    ...reads(
      "--by-file --quiet --json --csv --md --no-cocomo --no-complexity",
      "--exclude-dir --exclude-ext --include-ext --exclude-lang --include-lang --not-match-d --not-match-f --sort --vcs",
    ),
    judge(call) {
      const lister = call.values("--vcs").find((vcs) => !is(vcs, "git"));
      if (lister) call.report("run", "--vcs runs the command it is given", lister.span);
    },
    examples: { "cloc --vcs=git --exclude-dir=dist": "read", "cloc --vcs=./x": "run", "cloc --out=x .": "run" },
  },
  "ast-grep": {
    ...reads("", "-A -B -C -l -p -r --lang --pattern --rewrite --globs --selector --strictness", {
      "--json": "optional",
      "-U -i --update-all --interactive": "change",
    }),
    judge(call) {
      if (!call.has("-p --pattern")) call.report("run", "is only proven as a search with --pattern");
    },
    examples: { "ast-grep -p 'f($A)' src": "read", "ast-grep new": "run", "ast-grep -p a -r b -U": "write" },
  },
};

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
  const start = args.findIndex((arg) => !/^-[HLPEXsx]$/.test(arg.text));
  const operands = args.slice(Math.max(0, start));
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
    examples: { "find . -name -delete -o -newer x -print0": "read", "find . -exec uniq {} +": "write" },
  },
};
