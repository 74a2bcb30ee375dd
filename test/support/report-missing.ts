import { isUsable } from "./needs.ts";

const NOTICES = {
  bwrap: "bubblewrap (bwrap) is not installed, or may not create namespaces here, so the sandbox was not tested.",
  pwsh: "PowerShell (pwsh) is not installed, so the classifier was not compared with it.",
  tmux: "tmux is not installed, so the terminal screens were not tested.",
};

/** Vitest's global teardown: it prints below the summary, where a skipped count alone would not say why. */
export function teardown(): void {
  const notices = Object.entries(NOTICES).flatMap(([program, notice]) => (isUsable(program) ? [] : [notice]));
  if (notices.length === 0) return;
  console.warn([...notices, "On Debian or Ubuntu: bash scripts/install-test-programs.sh"].join("\n"));
}
