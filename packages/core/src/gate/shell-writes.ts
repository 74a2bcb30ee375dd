import type { Finding, ShellPolicy } from "./shell-facts.ts";

/** A command's open findings, with what its writes are judged by. */
export interface Line {
  command: string;
  findings: readonly Finding[];
  policy: ShellPolicy;
  inTrial: boolean;
  /** Where the first unproven call ends. */
  firstCodeEnd: number;
}

const areTemporary = (paths: Finding["targets"], policy: ShellPolicy) =>
  !!paths?.length && paths.every((path) => policy.isInScratch(path) || policy.isTemporary?.(path));

/** The paths that a write names, or none if the program chooses some of its own. */
export const namedBy = ({ targets, near = [] }: Finding): readonly string[] =>
  targets ?? (near.some((path) => path.endsWith("*")) ? [] : near);

/** Whether all that a write is known to change lies in temporary places. */
export const isTemporaryWrite = (write: Finding, policy: ShellPolicy): boolean =>
  !write.host && areTemporary(policy.isTemporary ? namedBy(write) : write.targets, policy);

export function lineOf(command: string, findings: readonly Finding[], policy: ShellPolicy, inTrial: boolean): Line {
  const code = policy.isTemporary && findings.find(({ effect, query, host }) => effect === "run" && !query && !host);
  return { command, findings, policy, inTrial, firstCodeEnd: code?.span.end ?? Number.POSITIVE_INFINITY };
}

/** A call to the loopback that follows unproven code is taken for a call to a server that this code started. */
export const callsOwnServer = ({ reach, span }: Finding, { firstCodeEnd }: Line): boolean =>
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

/** Whether the line runs something besides its writes, for which they then only set the stage. */
function isExperiment({ findings }: Line): boolean {
  const having = (effect: Finding["effect"]) =>
    findings.filter((each) => each.effect === effect).slice(0, MAX_COMPARED);
  const writes = having("write");
  return having("run").some((code) => !code.query && !writes.some((write) => isTheEdit(code, write)));
}

/** The first write that may not happen, even contained. */
export function forbiddenWrite(line: Line): Finding | undefined {
  const { command, findings, policy, inTrial } = line;
  const experiment = inTrial || isExperiment(line);
  const isAllowed = (write: Finding) => {
    if (isTemporaryWrite(write, policy)) return true;
    if (write.host || !policy.isTemporary) return false;
    if (write.reach === "loopback") return callsOwnServer(write, line);
    if (write.reach === "process") return experiment || command.includes("$!");
    return !write.reach && policy.containment !== "none" && (experiment || areTemporary(write.near, policy));
  };
  return findings.find((finding) => finding.effect === "write" && !isAllowed(finding));
}

/** What would work in place of a forbidden write. */
export function insteadOf({ targets, near, reach, host }: Finding, { command, policy }: Line): string {
  const { scratch } = policy;
  const toPlan = "Put the change in the plan.";
  if (!policy.isTemporary) {
    const aimsAtScratch = /TMPDIR|mktemp/.test(command) || command.includes(scratch);
    return aimsAtScratch && !targets?.length
      ? `Where it writes cannot be told. For an experiment in ${scratch}, put the commands in a script there and run that.`
      : `${toPlan} Temporary files belong in ${scratch}; name them by full path.`;
  }
  if (reach === "loopback") return `${toPlan} To try a request, start the server in the same command.`;
  if (reach === "process") return "Only a process that the same command starts may be signalled.";
  if (reach || host) return `${toPlan} No sandbox could take it back.`;
  const inTmp = policy.isTemporary("/tmp/*") ? ", or under a name in /tmp that is not taken" : "";
  const places = `Temporary files belong in ${scratch}${inTmp}.`;
  if (policy.containment !== "none")
    return `${toPlan} To settle a doubt first, send it under a first line \`# trial: <the doubt>\`, which runs it in a private copy. ${places}`;
  return areTemporary(near, policy)
    ? "Where it writes cannot be told, and there is no sandbox. Name each file by its full path."
    : `${toPlan} ${places}`;
}
