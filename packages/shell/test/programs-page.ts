import { CMDLETS } from "../src/powershell/cmdlets.ts";
import { FAMILIES } from "../src/programs/index.ts";
import { names, type Program } from "../src/programs/spec.ts";

const INTRODUCTION = `# Programs that the shell classifier knows

This page is generated from the specs in \`packages/shell/src/programs\`. After changing one, update it with
\`pnpm vitest run packages/shell/test/programs.test.ts --update\`.

The second column gives the usual effect, which options and operands can change. "By arguments" means that the spec has
a rule of its own. A program or subcommand that is not listed is \`run\`. [shell.md](shell.md) explains the effects.`;

const code = (text: string) => `\`${text.replaceAll("|", "\\|")}\``;
const usualEffect = ({ effect, judge, operands = [] }: Program) =>
  effect ?? (judge || operands.some((role) => role !== "read") ? "by arguments" : "read");

/** `stash list/show` and its effect, for every subcommand at any depth. */
function subcommandsOf({ subcommands = {} }: Program, prefix = ""): [path: string, effect: string][] {
  return Object.entries(subcommands).flatMap(([key, program]) => {
    const paths = prefix || program.subcommands ? [prefix + names(key).join("/")] : names(key);
    return paths
      .filter((path) => path !== prefix)
      .flatMap((path) => (program.subcommands ? subcommandsOf(program, `${path} `) : [[path, usualEffect(program)]]));
  });
}

function byEffect(pairs: [string, string][], list: (items: string[]) => string): string[] {
  const groups = Map.groupBy(pairs, ([, effect]) => effect);
  return ["read", "by arguments", "network", "run", "write"].flatMap((effect) => {
    const items = groups.get(effect)?.map(([item]) => item);
    return items ? `**${effect}**: ${list(items)}` : [];
  });
}

function row([key, program]: [string, Program]): string {
  const usual = program.subcommands
    ? byEffect(subcommandsOf(program), (paths) => paths.join(", "))
    : [usualEffect(program)];
  const examples = byEffect(Object.entries(program.examples ?? {}), (commands) => commands.map(code).join(", "));
  return `| ${names(key).map(code).join(" ")} | ${usual.join("<br>")} | ${examples.join("<br>")} |`;
}

export function programsPage(): string {
  const families = Object.entries(FAMILIES).map(([family, programs]) =>
    [`## ${family}\n`, "| Programs | Effect | Examples |", "|---|---|---|", ...Object.entries(programs).map(row)].join(
      "\n",
    ),
  );
  const effects = Object.entries(CMDLETS).map(([key, { effect }]): [string, string] => [key, effect]);
  const powerShell = byEffect(effects, (keys) => keys.flatMap(names).map(code).join(" "));
  return `${[INTRODUCTION, ...families, "## PowerShell cmdlets and aliases", ...powerShell].join("\n\n")}\n`;
}
