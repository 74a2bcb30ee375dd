import { nameWrites } from "./judge.ts";
import { type Program, reads } from "./spec.ts";

/** A program such as `npx` or `sudo`, which finds and runs its operands in its own way. */
export const launcher = (does: string, flags = "", alone = ""): Program => ({
  ...reads(flags),
  effect: "run",
  does,
  alone,
  syntax: { optionsFirst: true },
  judge: (call) => nameWrites(call.site, call.unknown.length === 0 ? call.operands : []),
});
