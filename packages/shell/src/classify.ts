import { judgeBash, workFor } from "./bash/walk.ts";
import { Allowance, pastLimits } from "./limits.ts";
import { loadParser, type StartCommand } from "./parser.ts";
import { judgePowerShell } from "./powershell/walk.ts";
import { findProgram } from "./programs/index.ts";
import { Unproven } from "./scanner.ts";
import { type Dialect, type Site, unproven } from "./site.ts";
import type { Classification, ClassifyOptions, Effect, Finding, GitDirectory, Query, Shell } from "./types.ts";
import type { Arg } from "./value.ts";

type Classifier = (command: string, options?: Omit<ClassifyOptions, "shell">) => Classification;

const STRICTEST_FIRST: readonly Effect[] = ["write", "run", "network"];

/** Says what a command would do, without running it or looking at the file system. It never rejects. */
export async function classify(command: string, options: ClassifyOptions = {}): Promise<Classification> {
  const refusal = pastLimits(command);
  return refusal ? whollyUnproven(command, refusal) : (await loadClassifier(options.shell))(command, options);
}

/**
 * Loads the parser, once, and returns a synchronous `classify`. If the parser cannot load, every command is unproven
 * and the result has a `parserError` for the caller to show. Call it for each command or batch: it is cheap, and it
 * replaces a parser that has run out of memory.
 */
export async function loadClassifier(shell: Shell = "bash"): Promise<Classifier & { parserError?: string }> {
  if (shell !== "bash" && shell !== "powershell") return provesNothing("the shell must be bash or powershell");
  try {
    const startCommand = await loadParser(shell);
    return (command, options = {}) => classifyWith(startCommand, shell, command, options);
  } catch (error) {
    return provesNothing(`the ${shell} parser could not be loaded (${firstLine(error)})`);
  }
}

const provesNothing = (parserError: string) =>
  Object.assign((command: string) => whollyUnproven(command, parserError), { parserError });

function classifyWith(start: StartCommand, shell: Shell, command: string, options: ClassifyOptions): Classification {
  const refusal = pastLimits(command);
  if (refusal) return whollyUnproven(command, refusal);
  // The body of a loop is judged more than once, and would repeat itself.
  const findings = new Map<string, Finding>();
  const gitDirectories = new Map<string, GitDirectory>();
  const queries = new Map<string, Query>();
  const allowance = new Allowance(command.length);
  const parse = start(allowance);
  const bash = workFor(command, parse);
  const site: Site = {
    directory: ".",
    depth: 0,
    options,
    programs: (name) => findProgram(name, options.specs),
    report(found) {
      if (found.effect !== "read") return void findings.set(JSON.stringify(found), found);
      const { effect: _read, ...query } = found;
      queries.set(JSON.stringify(query), query);
    },
    reportGit: (directory) => gitDirectories.set(`${directory.span.start} ${directory.path}`, directory),
    judgeScript(script: Arg, dialect: Dialect, outer: Site) {
      if (shell === "bash") judgeBash(script.text, dialect, insideArgument(outer, script), bash);
      else unproven(outer, script.span, "a script for another shell is not proven from PowerShell");
    },
  };
  try {
    if (shell === "bash") judgeBash(command, options.dialect ?? "bash", site, bash);
    else judgePowerShell(command, site, parse);
  } catch (error) {
    const reason = error instanceof Unproven ? error.message : `the command could not be read (${firstLine(error)})`;
    unproven(site, { start: 0, end: command.length }, reason);
  }
  const found = [...findings.values()].sort((a, b) => a.span.start - b.span.start);
  return {
    effect: STRICTEST_FIRST.find((effect) => found.some((finding) => finding.effect === effect)) ?? "read",
    findings: found,
    gitDirectories: [...gitDirectories.values()],
    ...(queries.size > 0 && { queries: [...queries.values()] }),
    ...(allowance.exceeded && { unparsed: allowance.exceeded }),
  };
}

/** Offsets into a quoted script mean nothing in the command, so its findings point at the whole argument. */
function insideArgument(site: Site, { span }: Arg): Site {
  const { host } = site;
  return {
    ...site,
    report: (finding) => site.report({ ...(host === undefined ? {} : { host }), ...finding, span }),
    reportGit: (directory) => site.reportGit({ ...directory, span }),
  };
}

function whollyUnproven(command: unknown, reason: string): Classification {
  const end = typeof command === "string" ? command.length : 0;
  const finding: Finding = { effect: "run", span: { start: 0, end }, reason };
  return { effect: "run", findings: [finding], gitDirectories: [] };
}

const firstLine = (error: unknown) => (error instanceof Error ? error.message : String(error)).split("\n", 1)[0];
