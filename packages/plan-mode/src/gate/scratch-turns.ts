import { mkdtempSync, rmSync } from "node:fs";
import { shellQuote } from "../base/values.ts";

/**
 * Pi's `write` and `edit` run outside the sandbox, and the calls of one message run at once. Contained code could swap
 * a scratch file for a link after we checked it, so the two take turns. Pi starts no call until it has judged them
 * all, which leaves the waiting to the command's shell.
 */
export class ScratchTurns {
  #writes = 0;
  #commands = 0;
  /** Folders that exist for as long as commands must wait. They lie outside scratch, where only we can remove them. */
  readonly #barriers: string[] = [];

  /** Holds commands back until the call ends. Gives the reason if one is running already. */
  claimWrite(onEnd: (listener: () => void) => void): string | undefined {
    if (this.#commands > 0) return "A contained command is using that folder. Write the file once it has ended.";
    this.#writes++;
    onEnd(() => this.#endWrite());
    return undefined;
  }

  #endWrite(): void {
    if (--this.#writes > 0) return;
    for (const barrier of this.#barriers.splice(0)) rmSync(barrier, { recursive: true, force: true });
  }

  /** Gives the shell text that waits for the writes under way. */
  beginCommand(scratch: string): string {
    const barrier = this.#writes > 0 ? mkdtempSync(`${scratch}-wait-`) : undefined;
    this.#commands++;
    if (!barrier) return "";
    this.#barriers.push(barrier);
    return `while [ -d ${shellQuote(barrier)} ]; do kill -0 $PPID || exit; sleep 0.02; done\n`;
  }

  endCommand(): void {
    this.#commands--;
  }
}
