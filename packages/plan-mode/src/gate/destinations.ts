// The classifier names a write's targets only where it can prove them. A sandbox needs no proof: a write that looks
// aimed at a temporary place can run there, and whatever lands elsewhere is thrown away.

import { resolve } from "node:path";
import type { ShellFacts, ShellPolicy } from "@pi-plan/core";

type Finding = ShellFacts["findings"][number];

/** Each captures a call's destination. To name a temporary file is not enough: `git apply /tmp/a` edits the project. */
const DESTINATIONS = [
  /^(?:cp|mv|rm|ln|mkdir|touch|tee|install|rsync|split|sed|perl|prettier)(?: .*)? (\/\S+)$/,
  /^(?:g(?:un)?zip|b(?:un)?zip2|(?:un)?xz|zstd)(?: .*)? (\/\S+)$/,
  /^(?:zip|find|patch|git worktree add|git bundle create)(?: -[^\si]+)* (\/\S+)/,
  / (?:-[doP]|--(?:prefix|target|directory|output-directory|work-tree|pack-destination))[ =](\/\S+)/,
  /^[gm]?awk [^>]*>>? *"(\/[^"]+)"/,
  /^[\d&]?>>? *(\/\S+)$/,
];

/** Such as `out=/tmp/$(date +%s)` and `${out:=$TMPDIR/a}`. */
const TEMPORARY_VARIABLE = /\b(\w+):?=["']?(?:\/tmp\/|\$\{?TMPDIR|\$\(mktemp)/g;

/** `facts`, in which each write that looks aimed at a temporary place is marked as such, but stays unproven. */
export function withLikelyDestinations(facts: ShellFacts, policy: ShellPolicy): ShellFacts {
  const isTemporary = (path: string) =>
    policy.isInScratch(path) || policy.isTemporary?.(resolve(path) === "/tmp" ? "/tmp/*" : path);
  const variables = new Set(["TMPDIR", ...[...facts.command.matchAll(TEMPORARY_VARIABLE)].map(([, name]) => name)]);

  function looksTemporary({ command = [], span, targets, near = targets }: Finding): boolean {
    // For `ln` the classifier also lists what the link points to, which does not change.
    if (near?.length && command[0] !== "ln") return near.every(isTemporary);
    // `command` has its variables expanded, but ends at the first word that is not known.
    const written = facts.command
      .slice(span.start, span.end)
      .replace(/["']/g, "")
      .replace(/\$\{?(\w+)\}?/g, (text, name) => (variables.has(name) ? `${policy.scratch}/` : text));
    const destinations = [command.join(" "), written].flatMap((call) =>
      DESTINATIONS.flatMap((pattern) => pattern.exec(call)?.[1] ?? []),
    );
    return destinations.some(isTemporary);
  }

  const findings = facts.findings.map((finding) =>
    finding.effect === "write" && looksTemporary(finding) ? { ...finding, near: [`${policy.scratch}/*`] } : finding,
  );
  return { ...facts, findings };
}
