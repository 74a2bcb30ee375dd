import type { Arg } from "../value.ts";
import type { Call } from "./call.ts";
import { judgeWrapped } from "./judge.ts";
import { type Program, reads } from "./spec.ts";

/** The launched program may not be the one we know, so nothing is proven. Its name still tells of a write. */
export function nameWrites({ site }: Call, words: readonly Arg[]): void {
  const report: typeof site.report = ({ targets: _unsure, ...finding }) => {
    if (finding.effect === "write") site.report(finding);
  };
  judgeWrapped({ ...site, report, reportGit() {} }, words);
}

/** A program such as `npx` or `sudo`, which finds and runs its operands in its own way. */
export const launcher = (does: string, flags = "", alone = ""): Program => ({
  ...reads(flags),
  effect: "run",
  does,
  alone,
  syntax: { optionsFirst: true },
  judge: (call) => nameWrites(call, call.unknown.length === 0 ? call.operands : []),
});
