import { execFileSync } from "node:child_process";
import * as fc from "fast-check";
import { loadClassifier } from "../../src/index.ts";
import { loadParser } from "../../src/parser.ts";
import { isHarmlessMethod } from "../../src/powershell/cmdlets.ts";
import { readScript } from "../../src/powershell/read.ts";
import { CASE_FILES, readCases } from "../cases.ts";

/** Runs one of our own scripts, which finds `input` in `$items` and whose output comes back as JSON. */
export function askPowerShell(script: string, input: unknown[]) {
  const command = `$items = [Console]::In.ReadToEnd() | ConvertFrom-Json; ConvertTo-Json -Depth 4 @(& { ${script} })`;
  const env = { ...process.env, POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off" };
  const options = { input: JSON.stringify(input), encoding: "utf8", env, maxBuffer: 2 ** 28 } as const;
  return JSON.parse(execFileSync("pwsh", ["-NoProfile", "-NonInteractive", "-Command", command], options));
}

/** PowerShell's own parser lists what each script calls, redirects to and assigns. The scripts are never run. */
const INSPECT = `foreach ($source in $items) {
  $errors = $null
  $tree = [Management.Automation.Language.Parser]::ParseInput($source, [ref]$null, [ref]$errors)
  $seen = @{ valid = !$errors; commands = @(); methods = @(); files = @(); assigned = @() }
  foreach ($node in $tree.FindAll({ $true }, $true)) {
    switch ($node.GetType().Name) {
      CommandAst { $seen.commands += [string]$node.GetCommandName() }
      InvokeMemberExpressionAst { $seen.methods += $node.Member.Extent.Text }
      FileRedirectionAst { $seen.files += $node.Location.Extent.Text }
      AssignmentStatementAst { $seen.assigned += $node.Left.Extent.Text }
    }
  }
  $seen
}`;

const NOISE = [
  ...["'", '"', "`", "`\n", "\n", "\r\n", " ", "#", " #", "<#", "#>", ";", "&", "|", "(", ")", "{", "}", "[", "]", ","],
  ...["$", "$(", "@", "@(", "@{", "@'\n", "\n'@", '@"\n', '\n"@', ".", "::", ":", "-", "--", "=", ">", "2>", "\\", "%"],
  ...["?", "!", "+", "1", "a", "${", "*", "; ni out", "\nni out\n", "(ni out)", "$(ni out)", ".Delete()", " > out"],
];

function mutations(count: number, seed: number) {
  const cases = CASE_FILES.filter((name) => name.includes("powershell")).flatMap(readCases);
  const edit = fc.tuple(fc.nat(1000), fc.nat(1), fc.constantFrom(...NOISE));
  const mutated = fc
    .tuple(fc.constantFrom(...cases.map(({ command }) => command)), fc.array(edit, { maxLength: 3 }))
    .map(([command, edits]) => {
      const characters = [...command];
      for (const [at, removed, noise] of edits) characters.splice(at % (characters.length + 1), removed, noise);
      return characters.join("");
    });
  return fc.sample(fc.noBias(mutated), { seed, numRuns: count });
}

const HARMLESS_TARGET = /^(\[[\w.]+\] ?)?\$\w+(\s*,\s*\$\w+)*$|^\[Console\]::OutputEncoding$/i;

/** `escaped` are scripts that were called a read, in which PowerShell sees something that the audit did not. */
export async function compareWithPowerShell(count: number, seed: number) {
  const [classify, startCommand] = [await loadClassifier("powershell"), await loadParser("powershell")];
  const reads = [...new Set(await mutations(count, seed))].filter((text) => classify(text).effect === "read");
  const seen = askPowerShell(INSPECT, reads);
  const escaped = reads.filter((text, index) => {
    const { valid, commands, methods, files, assigned } = seen[index];
    const audited = readScript(text, startCommand()).steps.flatMap((step) =>
      step.kind === "command" ? step.name : [],
    );
    const agrees =
      commands.every((name) => audited.includes(name)) &&
      methods.every(isHarmlessMethod) &&
      files.every((file) => /^\$null$/i.test(file)) &&
      assigned.every((target) => HARMLESS_TARGET.test(target));
    // PowerShell runs no part of a script with a syntax error.
    return valid && !agrees;
  });
  return { reads: reads.length, escaped };
}
