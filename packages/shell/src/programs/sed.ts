import { type Arg, exactly, is } from "../value.ts";
import type { Call } from "./call.ts";
import { type Programs, reads } from "./spec.ts";

/** What a script does besides printing. `unreadable` covers every place where seds disagree on how to read it. */
interface ScriptEffects {
  files: string[];
  executes: boolean;
  unreadable: boolean;
}

const SEPARATORS = /[\s;]*/y;
const LINE_ADDRESS = /\d+(~\d+)?|[+~]\d+|\$/y;
const PLAIN_COMMAND = /[{}]|[=dDFgGhHnNpPxz]|[lqQ] *\d*/y;
const LABEL_COMMAND = /[:btT][ \t]*[\w.-]*(?=[ \t]*($|[;\n}]))/y;
const TEXT_COMMAND = /[aic](?:[^\\\n]|\\[\s\S])*|[#rR][^\n]*/y;
const BRACKET = /\[\^?\]?(?:\[:\w+:\]|\[(?![:.=])|[^[\]\n])*\]/y;

class ScriptReader {
  readonly effects: ScriptEffects = { files: [], executes: false, unreadable: false };
  readonly #script: string;
  #at = 0;

  constructor(script: string) {
    this.#script = script;
    for (this.#take(SEPARATORS); this.#at < script.length && !this.effects.unreadable; this.#take(SEPARATORS)) {
      this.#address();
      if (this.#take(/ *, */y)) this.#address();
      this.#take(/[ \t!]*/y);
      this.#command();
    }
  }

  #take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.#at;
    const match = pattern.exec(this.#script)?.[0];
    this.#at += match?.length ?? 0;
    return match;
  }

  #address(): void {
    if (this.#take(LINE_ADDRESS)) return;
    const delimiter = this.#take(/\/|\\[!-~]/y)?.at(-1);
    if (!delimiter) return;
    this.#delimited(delimiter, true);
    this.#take(/[IM]*/y);
  }

  #command(): void {
    if (this.#take(PLAIN_COMMAND) || this.#take(LABEL_COMMAND) || this.#take(TEXT_COMMAND)) return;
    const [letter, delimiter] = this.#take(/[sy][!-[\]-~]/y) ?? "";
    if (delimiter) {
      this.#delimited(delimiter, letter === "s");
      this.#delimited(delimiter, false);
      this.effects.executes ||= /e/.test(this.#take(/[\dgpiImMe \t]*/y) ?? "");
      if (!this.#output()) this.effects.unreadable ||= this.#take(/$|[;\n}#]/y) === undefined;
    } else if (this.#take(/e[^\n]*/y)) this.effects.executes = true;
    else if (!this.#output()) this.effects.unreadable = true;
  }

  #output(): boolean {
    const command = this.#take(/[wW][^\n]*/y);
    if (command) this.effects.files.push(command.slice(1).trimStart());
    return command !== undefined;
  }

  /** Reads past the closing delimiter. In a pattern, a bracket expression may hold the delimiter. */
  #delimited(delimiter: string, isPattern: boolean): void {
    while (this.#script[this.#at] !== delimiter) {
      const inBrackets = isPattern && this.#script[this.#at] === "[";
      if (!this.#take(inBrackets ? BRACKET : /\\[\s\S]|[^\n]/y)) {
        this.effects.unreadable = true;
        return;
      }
    }
    this.#at++;
  }
}

function judgeScript(call: Call, script: Arg): void {
  const { files, executes, unreadable } = new ScriptReader(script.text).effects;
  if (!script.exact) call.report("run", "is given a script that is only known when the command runs", script.span);
  else if (unreadable) call.report("run", "is given a script that is not proven to only print", script.span);
  else {
    call.writesTo(files.map(exactly), "writes a file with its w command", script.span);
    if (executes) call.report("run", "runs a program with its e command", script.span);
  }
}

function judgeSed(call: Call): void {
  const expressions = call.all("-e --expression");
  const [inPlace] = call.all("-i -I --in-place");
  // BSD's `-i ''` gives the backup suffix as a word of its own.
  const operands = inPlace && is(call.operands[0], "") ? call.operands.slice(1) : call.operands;
  const [first] = operands;
  // BSD sed stops at the first operand, so that is its script even when -e follows.
  const leads = first && !(expressions[0] && expressions[0].span.start < first.span.start) && !call.has("-f --file");
  for (const script of [...call.values("-e --expression"), ...(leads ? [first] : [])].slice(0, MAX_SCRIPTS)) {
    judgeScript(call, script);
  }
  if (expressions.length >= MAX_SCRIPTS) call.report("run", "is given too many scripts to check");
  if (inPlace) {
    const files = inPlace.value ? [] : operands.slice(expressions.length > 0 ? 0 : 1);
    call.changes(files, `${inPlace.name} edits files in place`, inPlace.span);
  }
}

const MAX_SCRIPTS = 100;

export const SED: Programs = {
  "sed gsed": {
    ...reads(
      `-n -E -r -s -u -z --quiet --silent --regexp-extended --separate --unbuffered --null-data --posix --debug
       --sandbox`,
      "-e --expression",
      { "-i -I --in-place": "optional", "-f --file": "run" },
    ),
    ignoresEnvironment: true,
    judge: judgeSed,
    examples: {
      "sed -n '1,20p;/w out/{s/e/w/gp}' f": "read",
      "sed ':a;N;$!ba;s/\\n/ /g' f": "read",
      "sed -ni 1p f": "write",
      "sed -n 's/[/]/x/w out' f": "write",
      "sed 's/a/b/e' f": "run",
      'sed -n "${n}p" f': "run",
    },
  },
};
