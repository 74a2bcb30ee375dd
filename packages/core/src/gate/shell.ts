import type { Grant } from "../machine/state.ts";
import { ask, isGranted, quote, shortened, type Verdict } from "./verdict.ts";

interface Span {
  start: number;
  end: number;
}

interface Finding {
  effect: "network" | "run" | "write";
  span: Span;
  reason: string;
  /** The leading words of the simple command whose own behaviour this is. */
  command?: readonly string[];
  targets?: readonly string[];
  host?: string;
  /** It is unproven only as a query of a package manager or toolchain. */
  query?: boolean;
}

/** A command, and what a classifier found in it. */
export interface ShellFacts {
  command: string;
  findings: readonly Finding[];
  gitDirectories: readonly { path: string | undefined; span: Span }[];
  /** Calls that only ask a package manager or toolchain something. They are contained wherever that can be done. */
  queries?: readonly Pick<Finding, "span" | "command">[];
}

export interface ShellPolicy {
  /** `all` contains proven reads too. */
  containment: "none" | "unproven" | "all";
  safePrefixes: readonly (readonly string[])[];
  grants: readonly Grant[];
  scratch: string;
  isInScratch(path: string): boolean;
  isTrustedDirectory(path: string): boolean;
}

/** Only what both bash and PowerShell read as a comment: a lone carriage return ends the line for PowerShell. */
const WAY_OUT = /^[ \t\n]*#[ \t]*(?:outside|(uncontained)):[^\r\n]*(?:\r?\n|$)/i;

/** What happens to a shell command while the gate is closed. */
export function judgeShell(facts: ShellFacts, policy: ShellPolicy): Verdict {
  const findings = openFindings(facts, policy);
  const explain = ({ span, reason }: Finding) =>
    `${quote(facts.command.slice(span.start, span.end))}: ${shortened(reason)}.`;

  const inScratch = ({ targets, host }: Finding) => !host && !!targets?.length && targets.every(policy.isInScratch);
  const writer = findings.find((finding) => finding.effect === "write" && !inScratch(finding));
  if (writer) return { kind: "refuse", why: `${explain(writer)} ${insteadOf(writer, facts.command, policy.scratch)}` };

  const wayOut = WAY_OUT.exec(facts.command);
  // A grant is for the command, whatever reason the model gives next time.
  const value = facts.command.slice(wayOut?.[0].length).trim();
  const unproven = findings.find(({ effect }) => effect !== "network");
  const hasQuery = facts.queries?.some(({ command }) => !isSafe(command, policy));
  const containsProven = policy.containment === "all" || (policy.containment === "unproven" && hasQuery);
  if (!unproven && !containsProven) return { kind: "run" };
  if (unproven && policy.containment === "none")
    return ask(explain(unproven), [{ kind: "commands", value }], policy.grants);

  const withNetwork: Grant = { kind: "withNetwork", value };
  const uncontained: Grant = { kind: "uncontained", value };
  // A grant of the network settles `# outside:`, so a command for which that is not enough needs its own way to ask.
  const waysOut = wayOut?.[1] ? [uncontained] : [withNetwork, uncontained];
  const network = findings.some(({ effect, host }) => effect === "network" || host);
  if (wayOut) return ask("It asks to leave the sandbox.", waysOut, policy.grants);
  const opaque = findings.find(({ effect, query }) => effect !== "network" && !query);
  if (opaque && network) return ask(`${explain(opaque)} It also needs the network.`, waysOut, policy.grants);
  return { kind: "contain", network: network || isGranted(withNetwork, policy.grants) };
}

function insteadOf({ targets }: Finding, command: string, scratch: string): string {
  const aimsAtScratch = /TMPDIR|mktemp/.test(command) || command.includes(scratch);
  return aimsAtScratch && !targets?.length
    ? `Where it writes cannot be told. For an experiment in ${scratch}, put the commands in a script there and run that.`
    : `Put the change in the plan. Temporary files belong in ${scratch}; name them by full path.`;
}

const isSafe = (command: Finding["command"], { safePrefixes }: ShellPolicy) =>
  safePrefixes.some(
    (prefix) => prefix.length > 0 && prefix[0] !== "ssh" && prefix.every((word, at) => command?.[at] === word),
  );

/** The findings that the user's trust does not settle, and those that a lack of trust adds. */
function openFindings({ findings, gitDirectories }: ShellFacts, policy: ShellPolicy): Finding[] {
  // `ssh host` trusts the host, never the command sent to it.
  const hosts = policy.safePrefixes.flatMap(([program, host]) => (program === "ssh" ? [host] : []));
  // A trusted command that reads from the network still needs the network.
  const isTrusted = ({ command, effect }: Finding) => effect !== "network" && isSafe(command, policy);
  const strangeHost = (finding: Finding): Finding =>
    finding.effect === "network" && finding.host && !hosts.includes(finding.host)
      ? { ...finding, effect: "run", reason: "this host is not listed under ssh in safeSubcommands" }
      : finding;
  const foreignGit = gitDirectories
    .filter(({ path }) => path === undefined || !policy.isTrustedDirectory(path))
    .map(({ span }): Finding => {
      const reason = "configuration outside the project and trustedDirectories can make it run other programs";
      return { effect: "run", span, reason };
    });
  return [...findings.filter((finding) => !isTrusted(finding)).map(strangeHost), ...foreignGit];
}
