import { locate } from "../site.ts";
import { type Arg, is, rest, startingWith, toArg, UNKNOWN, type Value } from "../value.ts";
import type { Call } from "./call.ts";
import { judgeWrapped, launcher, type Setting } from "./judge.ts";
import { type Program, type Programs, reads } from "./spec.ts";

/** A program that runs its operands as a command, after `skip` operands of its own. */
const wrapper = (program: Program, skip = 0): Program => ({
  syntax: { optionsFirst: true },
  judge(call) {
    const vague = call.operands.slice(0, skip).find((operand) => operand.many);
    if (vague) call.report("run", "is given a word that could hold a command", vague.span);
    judgeWrapped(call.site, call.operands.slice(skip));
  },
  ...program,
});

function judgeEnv(call: Call): void {
  const settings: Setting[] = [];
  for (const arg of call.operands) {
    const name = /^\w+(?==)/.exec(arg.text)?.[0];
    if (!name) break;
    settings.push({ name, value: rest(arg, name.length + 1), span: arg.span });
  }
  const target = call.values("-C --chdir").at(-1);
  const directory = target ? locate(call.site.directory, target) : call.site.directory;
  const site = {
    ...call.site,
    directory,
    tampered: call.site.tampered || call.has("-i -u --ignore-environment --unset"),
  };
  judgeWrapped(site, call.operands.slice(settings.length), settings);
}

function judgeXargs(call: Call): void {
  const [replace, another] = call.all("-I -i --replace");
  const marker = replace && (replace.value ?? { exact: true, text: "{}" });
  if (another || (marker && (!marker.exact || marker.text === ""))) {
    call.report("run", "is not proven with this placeholder", replace?.span);
    return;
  }
  const item = itemOf(call);
  const words = call.operands.map((arg) => (marker ? fill(arg, marker.text, item) : arg));
  // A later -n or -L cancels the placeholder, and then the input is appended after all.
  const appends = !marker || call.has("-n -L -l --max-args --max-lines");
  const last = words.at(-1);
  if (last) judgeWrapped(call.site, appends ? [...words, toArg(item, last.span, true)] : words);
}

/** What is known of each item, if xargs splits its input as it was joined. */
function itemOf(call: Call): Value {
  const { input } = call.site;
  const fits = input?.nullTerminated === call.has("-0 --null") && !call.has("-a -d --arg-file --delimiter");
  return fits ? input.item : UNKNOWN;
}

function fill(arg: Arg, marker: string, item: Value): Arg {
  const index = arg.text.indexOf(marker);
  if (index < 0 && arg.exact) return arg;
  if (index === 0) return toArg({ ...UNKNOWN, dashless: item.dashless }, arg.span, arg.many);
  // The end of a known prefix may be the start of the marker.
  const known = index < 0 ? Math.max(0, arg.text.length - marker.length + 1) : index;
  return toArg(startingWith(arg.text.slice(0, known)), arg.span, arg.many);
}

const shell = (dialect: "bash" | "posix"): Program => ({
  ...reads("-c -e -l -n -u -v -x --login --noprofile --norc", "-o"),
  syntax: { optionsFirst: true },
  judge(call) {
    const [script] = call.operands;
    const setting = call.values("-o").find((name) => !is(name, "pipefail"));
    if (setting) call.report("run", "-o can change how the script is read", setting.span);
    // `+n` undoes -n, and a lone dash ends the options.
    const isOption = script && (script.text.startsWith("+") || is(script, "-") || script.text === "");
    if (call.has("-n") && !isOption) return;
    if (!call.has("-c") || !script?.exact || isOption) call.report("run", "runs a script that cannot be seen into");
    else call.site.judgeScript(script, dialect, { ...call.site, depth: call.site.depth + 1 });
  },
});

export const WRAPPERS: Programs = {
  env: wrapper({
    ...reads("-i -0 -v --ignore-environment --null", "-C -u --chdir --unset", { "-S --split-string": "run" }),
    judge: judgeEnv,
    examples: { env: "read", "env FOO=1 cat f": "read", "env -u ls touch f": "write", "env PATH=. ls": "run" },
  }),
  "timeout gtimeout": wrapper(
    {
      ...reads("-v --foreground --preserve-status --verbose", "-k -s --kill-after --signal"),
      examples: { "timeout 5 ls": "read", "timeout -s KILL 5 rm f": "write" },
    },
    1,
  ),
  nice: wrapper({ ...reads("-0 -1 -2 -3 -4 -5 -6 -7 -8 -9", "-n --adjustment"), examples: { "nice -n 5 ls": "read" } }),
  stdbuf: wrapper({ ...reads("", "-e -i -o --error --input --output"), examples: { "stdbuf -oL touch f": "write" } }),
  time: wrapper({
    ...reads("-p -v -l --portability --verbose", "-f --format", { "-o --output": "write" }),
    examples: { "time ls": "read", "/usr/bin/time -o log ls": "write" },
  }),
  "exec builtin": wrapper({
    ...reads(""),
    examples: { "exec ls": "read", "exec touch f": "write", "exec -c ls": "run" },
  }),
  command: wrapper({
    ...reads("-p -v -V"),
    judge: (call) => judgeWrapped(call.site, call.has("-v -V") ? [] : call.operands),
    examples: { "command -v rm": "read", "command -p rm f": "write" },
  }),
  "sudo doas": {
    ...launcher("runs a command as another user", "-E -H -n"),
    examples: { "sudo ls": "run", "sudo rm f": "write" },
  },
  "setsid ionice taskset chrt caffeinate parallel watch busybox": launcher("runs a command in its own way"),
  nohup: wrapper({
    effect: "run",
    does: "may write nohup.out and leaves a process running",
    examples: { "nohup ls": "run", "nohup rm f": "write" },
  }),
  xargs: wrapper({
    ...reads(
      "-0 -r -t -x --null --no-run-if-empty --verbose --exit",
      "-a -d -E -I -L -n -P -s --arg-file --delimiter --max-args --max-procs --max-chars",
      { "-i -l --replace --max-lines": "optional" },
    ),
    judge: judgeXargs,
    examples: { "xargs -0 grep -n foo": "read", "xargs -I cat touch cat": "write", "xargs sort": "run" },
  }),
  bash: {
    ...shell("bash"),
    examples: { "bash -lc 'ls | wc -l'": "read", "bash -c 'rm f'": "write", "bash x.sh": "run" },
  },
  "sh dash": { ...shell("posix"), examples: { "sh -c 'ls 2>&1'": "read", "sh -c '[[ a > b ]]'": "run" } },
};
