import { judgeCall } from "../programs/judge.ts";
import { type Site, unproven } from "../site.ts";
import type { Span } from "../types.ts";
import { type Arg, exactly, startingWith, toArg, UNKNOWN } from "../value.ts";
import type { Argument } from "./ast.ts";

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

export function judgeNative(site: Site, written: string, span: Span, args: readonly Argument[]): void {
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
