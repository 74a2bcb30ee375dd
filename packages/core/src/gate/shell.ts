import type { Grant } from "../machine/state.ts";
import type { Finding, ShellFacts, ShellPolicy } from "./shell-facts.ts";
import { type Header, readHeader } from "./shell-header.ts";
import {
  callsOwnServer,
  forbiddenWrite,
  insteadOf,
  isTemporaryWrite,
  type Line,
  lineOf,
  namedBy,
} from "./shell-writes.ts";
import { ask, isGranted, quote, shortened, type Verdict } from "./verdict.ts";

const NO_TRIAL =
  "A trial needs a sandbox, and this shell has none. Settle the doubt by reading, or name it in the plan.";
const NO_COMMAND = "The whole `# trial:` line is a comment, so nothing would run. Put the command on the next line.";

/** What happens to a shell command while the gate is closed. */
export function judgeShell(facts: ShellFacts, policy: ShellPolicy): Verdict {
  const header = readHeader(facts.command, policy.isTemporary !== undefined);
  const { trial } = header;
  if (trial && policy.containment === "none") return { kind: "refuse", why: NO_TRIAL };
  // It would succeed in silence, which reads as a passing test. `# new trial:` alone has a use: it empties the trial.
  if (trial && !trial.fresh && !header.body) return { kind: "refuse", why: NO_COMMAND };

  const findings = distrustHosts(facts.findings, policy).filter((finding) => !isTrusted(finding, policy));
  const own = lineOf(facts.command, findings, policy, trial !== undefined);
  const writer = forbiddenWrite(own);
  if (writer) return { kind: "refuse", why: `${explain(writer, own)} ${insteadOf(writer, own)}` };

  const line = {
    ...own,
    findings: [
      ...findings.filter((finding) => finding.effect === "write" || !callsOwnServer(finding, own)),
      ...foreignGit(facts, policy),
    ],
  };
  const hasQuery = facts.queries?.some(({ command }) => !isSafe(command, policy)) ?? false;
  const verdict = policy.containment === "none" ? judgeBare(line, header) : judgeSandboxed(line, header, hasQuery);
  if (verdict.kind === "refuse") return verdict;
  const temporary = [...new Set(temporaryTargets(line))];
  return { ...verdict, ...(temporary.length > 0 && { temporary }), ...(trial && { trial }) };
}

const explain = ({ span, reason }: Finding, { command }: Line) =>
  `${quote(command.slice(span.start, span.end))}: ${shortened(reason)}.`;

const temporaryTargets = ({ findings, policy }: Line) =>
  findings.flatMap(({ targets = [] }) =>
    targets.filter((path) => !policy.isInScratch(path) && policy.isTemporary?.(path)),
  );

/** A relative path may rely on a `cd` that fails. */
const isAbsolute = (path: string) => /^([A-Za-z]:)?\//.test(path);

/** A remote read, or a write that can change nothing but the temporary files that it names. */
const isProven = (finding: Finding, policy: ShellPolicy) =>
  finding.effect === "network" ||
  (finding.effect === "write" &&
    !!policy.isTemporary &&
    !finding.near &&
    !!finding.targets?.every((path) => isAbsolute(path) && !policy.holdsLink?.(path)) &&
    isTemporaryWrite(finding, policy));

/**
 * What allows these findings: a grant for each doubtful part, as `npm test` is in `npm test 2>&1 | tail`. If one has no
 * name of its own, or runs outside the project, it takes a grant for the whole command.
 */
function offersFor(kind: Grant["kind"], doubts: readonly Finding[], body: string, policy: ShellPolicy): Grant[] {
  const whole = { kind, value: body };
  const parts = doubts.map(({ part }) => (part && policy.isTrustedDirectory(part.directory) ? part.text : body));
  if (parts.length === 0 || parts.includes(body) || isGranted(whole, policy.grants)) return [whole];
  return [...new Set(parts)].map((value) => ({ kind, value }));
}

function judgeBare(line: Line, { body }: Header): Verdict {
  const { findings, policy } = line;
  const unproven = findings.filter((finding) => !isProven(finding, policy));
  const isNew = ({ part }: Finding) => !part || !isGranted({ kind: "commands", value: part.text }, policy.grants);
  const named = unproven.find(isNew) ?? unproven[0];
  if (!named) return { kind: "run" };
  return ask(explain(named, line), offersFor("commands", doubtsOf(line), body, policy), policy.grants);
}

/** A remote read counts too, since it may fetch the code that runs. */
const doubtsOf = ({ findings, policy }: Line) =>
  findings.filter((finding) => finding.effect !== "write" || !isProven(finding, policy));

function judgeSandboxed(line: Line, { trial, wayOut, body }: Header, hasQuery: boolean): Verdict {
  const { findings, policy } = line;
  const network = findings.some(({ effect, host }) => effect === "network" || host);
  // Outside the sandbox a remote read can reach the user's keyring. Scratch is left to contained commands, since one
  // of them could put a link there meanwhile.
  const runsBare = (finding: Finding) =>
    isProven(finding, policy) && network && !finding.targets?.some(policy.isInScratch);
  if (!trial && !hasQuery && policy.containment !== "all" && findings.every(runsBare)) return { kind: "run" };

  const withNetwork = offersFor("withNetwork", doubtsOf(line), body, policy);
  const uncontained = offersFor("uncontained", doubtsOf(line), body, policy);
  const edit = findings.find((each) => each.effect === "write" && !each.reach && !isTemporaryWrite(each, policy));
  if (wayOut === "uncontained" && (trial || edit)) {
    const cause = edit && !trial ? explain(edit, line) : "It is a trial.";
    return {
      kind: "refuse",
      why: `${cause} That never leaves the sandbox. \`# outside: <reason>\` asks for the network.`,
    };
  }
  // A grant of the network settles `# outside:`, so a command for which that is not enough needs its own way to ask.
  const waysOut =
    wayOut === "uncontained" ? uncontained : trial || edit ? withNetwork : [...withNetwork, ...uncontained];
  if (wayOut) return ask("It asks to leave the sandbox.", waysOut, policy.grants);
  const code = network ? findings.find((finding) => couldMisuseNetwork(finding, policy)) : undefined;
  if (code) return ask(`${explain(code, line)} It also needs the network.`, waysOut, policy.grants);
  return { kind: "contain", network: network || withNetwork.every((grant) => isGranted(grant, policy.grants)) };
}

/** A program that chooses its own files may be installing, which runs scripts. */
function couldMisuseNetwork(finding: Finding, policy: ShellPolicy): boolean {
  const { effect, query, command, reach } = finding;
  if (effect !== "write") return effect === "run" && !query;
  return !policy.isTemporary || (command !== undefined && reach !== "process" && namedBy(finding).length === 0);
}

const isSafe = (command: Finding["command"], { safePrefixes }: ShellPolicy) =>
  safePrefixes.some(
    (prefix) => prefix.length > 0 && prefix[0] !== "ssh" && prefix.every((word, at) => command?.[at] === word),
  );

/** A trusted command that reads from the network still needs the network. */
const isTrusted = ({ command, effect }: Finding, policy: ShellPolicy) =>
  effect !== "network" && isSafe(command, policy);

/** `ssh host` in `safeSubcommands` trusts the host, never the command sent to it. */
function distrustHosts(findings: readonly Finding[], { safePrefixes }: ShellPolicy): Finding[] {
  const hosts = safePrefixes.flatMap(([program, host]) => (program === "ssh" ? [host] : []));
  return findings.map((finding) =>
    finding.effect === "network" && finding.host && !hosts.includes(finding.host)
      ? { ...finding, effect: "run", reason: "this host is not listed under ssh in safeSubcommands" }
      : finding,
  );
}

function foreignGit({ gitDirectories, findings }: ShellFacts, policy: ShellPolicy): Finding[] {
  const reason = "configuration outside the project and trustedDirectories can make it run other programs";
  // A clone that the same command makes has no configuration of its own, so reading it is no reason to ask.
  const made = new Set(policy.isTemporary ? findings.flatMap(namedBy) : []);
  return gitDirectories
    .filter(({ path }) => path === undefined || !policy.isTrustedDirectory(path))
    .map(({ path, span }) => ({ effect: "run", span, reason, query: path !== undefined && made.has(path) }));
}
