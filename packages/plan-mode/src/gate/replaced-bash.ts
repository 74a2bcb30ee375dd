// Pi does not tell whether an extension's `bash` only redraws its own, or runs commands over ssh or in a VM. So each
// command starts by removing a folder that we have just made, which only a shell on this machine can do.

import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { shellQuote } from "../base/values.ts";
import { refusal } from "../workspace/notes.ts";
import type { Call } from "./call.ts";
import { loadCommandJudge } from "./commands.ts";

const NOT_RUN = refusal("This bash does not run on Pi's machine, so it cannot be contained. Send the command again.");

/** The call, changed so that a command which was judged for this machine runs on no other. */
export async function keptToThisMachine(call: Call): Promise<Call> {
  if (call.tool?.sourceInfo.source === "builtin") return call;
  const judgeElsewhere = await loadCommandJudge(call, false);
  let token: string | undefined;
  const ranElsewhere = () => token !== undefined && existsSync(token);

  call.onResult(({ isError, content }) => {
    // Any other error may have come before the shell started.
    const started = !isError || content.some((part) => part.type === "text" && part.text.includes(NOT_RUN));
    if (started && ranElsewhere()) call.containment.bashRunsElsewhere();
    return undefined;
  });
  call.onEnd(() => token && rmSync(token, { recursive: true, force: true }));
  return {
    ...call,
    preamble(command) {
      token ??= mkdtempSync(join(tmpdir(), "pi-plan-here-"));
      const runsAnywhere = judgeElsewhere(command).kind === "run";
      const otherwise = runsAnywhere
        ? `eval ${shellQuote(command)}; exit`
        : `echo ${shellQuote(NOT_RUN)} >&2; exit 126`;
      return `rmdir ${shellQuote(token)} 2>/dev/null || { ${otherwise}; }; `;
    },
    // Notes speak of the sandbox, which such a command never met.
    onResult: (listener) =>
      call.onResult((result) => {
        const note = listener(result);
        return ranElsewhere() ? undefined : note;
      }),
  };
}
