import type { Grant } from "../machine/state.ts";
import { ask, isGranted, type Placement, quote, shortened, type Verdict } from "./verdict.ts";

interface Span {
  start: number;
  end: number;
}

export interface Finding {
  effect: "network" | "run" | "write";
  span: Span;
  reason: string;
  /** The leading words of the simple command whose own behaviour this is. */
  command?: readonly string[];
  targets?: readonly string[];
  /** Where a write seems to be aimed, when `targets` do not bound it. */
  near?: readonly string[];
  reach?: "remote" | "service" | "process" | "loopback";
  host?: string;
  /** It is unproven only as a query of a package manager or toolchain. */
  query?: boolean;
  /** A name for what is in doubt that means the same whatever surrounds it, and where it runs. */
  part?: { text: string; directory: string };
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
  /** Whether a path outside the scratch folder may be written, as a new file in `/tmp` may. */
  isTemporary?(path: string): boolean;
  /** Whether this is a folder with a link in it, through which a program that is given the folder may write. */
  holdsLink?(path: string): boolean;
  isTrustedDirectory(path: string): boolean;
}

const NO_TRIAL =
  "A trial needs a sandbox, and this shell has none. Settle the doubt by reading, or name it in the plan.";
const NO_COMMAND = "The whole `# trial:` line is a comment, so nothing would run. Put the command on the next line.";

/** What happens to a shell command while the gate is closed. */
export function judgeShell(facts: ShellFacts, policy: ShellPolicy): Verdict {
  const header = readHeader(facts.command);
  const { trial } = header;
  if (trial && policy.containment === "none") return { kind: "refuse", why: NO_TRIAL };
  // It would succeed in silence, which reads as a passing test. `# new trial:` alone has a use: it empties the trial.
  if (trial && !trial.fresh && !header.body) return { kind: "refuse", why: NO_COMMAND };

  const findings = distrustHosts(facts.findings, policy).filter((finding) => !isTrusted(finding, policy));
  const firstCodeEnd = findings.find(({ effect, query, host }) => effect === "run" && !query && !host)?.span.end;
  const own = { command: facts.command, findings, policy, inTrial: trial !== undefined, firstCodeEnd };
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
  const verdict =
    policy.containment === "none" ? judgeUnsandboxed(line, header) : judgeSandboxed(line, header, hasQuery);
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

function judgeUnsandboxed(line: Line, { body }: Header): Verdict {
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
  const needsNoSandbox = (finding: Finding) =>
    isProven(finding, policy) && network && !finding.targets?.some(policy.isInScratch);
  if (!trial && !hasQuery && policy.containment !== "all" && findings.every(needsNoSandbox)) return { kind: "run" };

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
  const code = network ? findings.find(couldMisuseNetwork) : undefined;
  if (code) return ask(`${explain(code, line)} It also needs the network.`, waysOut, policy.grants);
  return { kind: "contain", network: network || withNetwork.every((grant) => isGranted(grant, policy.grants)) };
}

/** A program that chooses its own files may be installing, which runs scripts. */
function couldMisuseNetwork(finding: Finding): boolean {
  const { effect, query, command, reach } = finding;
  if (effect !== "write") return effect === "run" && !query;
  return command !== undefined && reach !== "process" && namedBy(finding).length === 0;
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
  const made = new Set(findings.flatMap(namedBy));
  return gitDirectories
    .filter(({ path }) => path === undefined || !policy.isTrustedDirectory(path))
    .map(({ path, span }) => ({ effect: "run", span, reason, query: path !== undefined && made.has(path) }));
}

/** The findings that the user's settings do not vouch for, with what its writes are judged by. */
interface Line {
  command: string;
  findings: readonly Finding[];
  policy: ShellPolicy;
  inTrial: boolean;
  /** Where the first unproven call ends. */
  firstCodeEnd: number | undefined;
}

const areTemporary = (paths: Finding["targets"], policy: ShellPolicy) =>
  !!paths?.length && paths.every((path) => policy.isInScratch(path) || policy.isTemporary?.(path));

/** The paths that a write names, or none if the program chooses some of its own. */
const namedBy = ({ targets, near = [] }: Finding): readonly string[] =>
  targets ?? (near.some((path) => path.endsWith("*")) ? [] : near);

/** Whether all that a write is known to change lies in temporary places. */
const isTemporaryWrite = (write: Finding, policy: ShellPolicy): boolean =>
  !write.host && areTemporary(namedBy(write), policy);

/** A call to the loopback that follows unproven code is taken for a call to a server that this code started. */
const callsOwnServer = ({ reach, span }: Finding, { firstCodeEnd = Infinity }: Line): boolean =>
  reach === "loopback" && firstCodeEnd <= span.start;

/** `npx prettier --write .` and `perl -pi` are unproven, but they are edits, where `go build -o app` is a build. */
function isTheEdit(code: Finding, write: Finding): boolean {
  if (!write.command) return false;
  const [outer, inner] = [code.span, write.span];
  const encloses =
    outer.start <= inner.start && inner.end <= outer.end && inner.end - inner.start < outer.end - outer.start;
  return code.command?.join(" ") === write.command.join(" ") ? !(encloses && write.targets) : encloses;
}

/** The most that are compared with each other, which keeps a huge command quick. */
const MAX_COMPARED = 200;

/** Whether the line runs something besides its writes, which then only prepare for it. */
function isExperiment({ findings }: Line): boolean {
  const having = (effect: Finding["effect"]) =>
    findings.filter((each) => each.effect === effect).slice(0, MAX_COMPARED);
  const writes = having("write");
  return having("run").some((code) => !code.query && !writes.some((write) => isTheEdit(code, write)));
}

/** The first write that may not happen, even contained. */
function forbiddenWrite(line: Line): Finding | undefined {
  const { command, findings, policy, inTrial } = line;
  const experiment = inTrial || isExperiment(line);
  const isAllowed = (write: Finding) => {
    if (isTemporaryWrite(write, policy)) return true;
    if (write.host) return false;
    if (write.reach === "loopback") return callsOwnServer(write, line);
    if (write.reach === "process") return experiment || command.includes("$!");
    return !write.reach && policy.containment !== "none" && (experiment || areTemporary(write.near, policy));
  };
  return findings.find((finding) => finding.effect === "write" && !isAllowed(finding));
}

/** What would work in place of a forbidden write. */
function insteadOf({ near, reach, host }: Finding, { policy }: Line): string {
  const toPlan = "Put the change in the plan.";
  if (reach === "loopback") return `${toPlan} To try a request, start the server in the same command.`;
  if (reach === "process") return "Only a process that the same command starts may be signalled.";
  if (reach || host) return `${toPlan} No sandbox could take it back.`;
  const inTmp = policy.isTemporary?.("/tmp/*") ? ", or under a name in /tmp that is not taken" : "";
  const places = `Temporary files belong in ${policy.scratch}${inTmp}.`;
  if (policy.containment !== "none")
    return `${toPlan} To settle a doubt first, send it under a first line \`# trial: <the doubt>\`, which runs it in a private copy. ${places}`;
  return areTemporary(near, policy)
    ? "Where it writes cannot be told, and there is no sandbox. Name each file by its full path."
    : `${toPlan} ${places}`;
}

/** What the comment lines at the top of a command ask for. */
interface Header extends Pick<Placement, "trial"> {
  wayOut?: "outside" | "uncontained";
  /** The rest, so that a grant is for the command, whatever reason the model gives next time. */
  body: string;
}

/** Only what both bash and PowerShell read as a comment: a lone carriage return ends the line for PowerShell. */
const LINE = /^[ \t\n]*#[ \t]*(outside|uncontained|trial|new[ \t]+trial):([^\r\n]*)(?:\r?\n|$)/i;

const FIRST_REMARK = /^[ \t\n]*#[^\r\n]*\r?\n/;

/** A trial's line counts below other comments too, or its tests would run on the unpatched project unnoticed. */
function nextLine(text: string): RegExpExecArray | undefined {
  let rest = text;
  while (!LINE.test(rest) && FIRST_REMARK.test(rest)) rest = rest.slice(FIRST_REMARK.exec(rest)?.[0].length);
  const line = LINE.exec(rest);
  return line && (rest === text || /trial/i.test(line[1] ?? "")) ? line : undefined;
}

/** A way out and a trial may come in either order. */
function readHeader(command: string): Header {
  const header: Header = { body: command };
  for (let line = nextLine(command); line; line = nextLine(header.body)) {
    const word = line[1]?.toLowerCase();
    if (word === "outside" || word === "uncontained") {
      if (header.wayOut) break;
      header.wayOut = word;
    } else {
      if (header.trial) break;
      header.trial = { fresh: word !== "trial", doubt: line[2]?.trim() ?? "" };
    }
    header.body = line.input.slice(line[0].length);
  }
  return { ...header, body: header.body.trim() };
}
