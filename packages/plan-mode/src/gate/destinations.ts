// The classifier names a write's targets only where it can prove them. A sandbox needs no proof: a write that looks
// aimed at a temporary place can run there, and whatever lands elsewhere is thrown away.

import { resolve } from "node:path";
import type { ShellFacts, ShellPolicy } from "@pi-plan/core";

type Finding = ShellFacts["findings"][number];

/** Each captures a call's destination. To name a temporary file is not enough: `git apply /tmp/a` edits the project. */
const DESTINATIONS = [
  /^(?:cp|ln|install|rsync|split|perl|prettier|g(?:un)?zip|b(?:un)?zip2|(?:un)?xz|zstd)(?: .*)? (\/\S+)$/,
  /^(?:zip|find|patch|git worktree add|git bundle create)(?: -[^\si]+)* (\/\S+)/,
  / (?:-[doP]|--(?:prefix|target|directory|output-directory|work-tree|pack-destination))[ =](\/\S+)/,
  /^[gm]?awk [^>]*>>? *"(\/[^"]+)"/,
];

/** `facts`, in which each write that looks aimed at a temporary place is marked as such, but stays unproven. */
export function withLikelyDestinations(facts: ShellFacts, policy: ShellPolicy): ShellFacts {
  const isTemporary = (path: string) =>
    policy.isInScratch(path) || policy.isTemporary?.(resolve(path) === "/tmp" ? "/tmp/*" : path);

  function looksTemporary({ command = [], span, targets }: Finding): boolean {
    // A symbolic link's source counts among the targets, since a later write could go through the link.
    if (targets?.length && command[0] !== "ln") return targets.every(isTemporary);
    // `command` has its variables expanded, but ends at the first word that is not known.
    const written = facts.command
      .slice(span.start, span.end)
      .replace(/["']/g, "")
      .replace(/\$TMPDIR\b|\$\{TMPDIR\}/g, () => policy.scratch);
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
