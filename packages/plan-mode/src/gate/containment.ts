import type { Round } from "@pi-plan/core";
import { probeSandbox, removeScratch, type Sandbox } from "@pi-plan/sandbox";
import { messageOf, notify } from "../report.ts";
import type { Runtime } from "../runtime.ts";

export type Wrap = (command: string) => string;

const TURNED_OFF: Sandbox = { level: "none", advice: 'The sandbox setting is "off"; change it in /plan settings.' };

/** The session's sandbox, proven on first use, and the scratch folders of its rounds. */
export class Containment {
  readonly #rt: Runtime;
  #probe: Promise<Sandbox> | undefined;
  #advised = false;

  constructor(rt: Runtime) {
    this.#rt = rt;
  }

  sandbox(): Promise<Sandbox> {
    if (this.#rt.settings.current.sandbox === "off") return Promise.resolve(TURNED_OFF);
    this.#probe ??= probeSandbox(this.#rt.ctx.cwd);
    return this.#probe;
  }

  /** Undefined where there is no sandbox. */
  async prepare({ scratch }: Round, network: boolean): Promise<Wrap | undefined> {
    const sandbox = await this.sandbox();
    if (sandbox.level === "none") return undefined;
    const { shellPath: shell, shellCommandPrefix: prefix } = this.#rt.pi.getSettings();
    const wrap = await sandbox.prepare({ cwd: this.#rt.ctx.cwd, scratch, network, shell });
    // Pi runs the user's prefix outside, where its aliases and functions are of no use to the command.
    return (command) => wrap(prefix ? `${prefix}\n${command}` : command);
  }

  /** Says, once, why commands ask. */
  async advise(): Promise<void> {
    const sandbox = await this.sandbox();
    if (sandbox.level !== "none" || sandbox === TURNED_OFF || this.#advised) return;
    this.#advised = true;
    notify(this.#rt.ctx, `There is no sandbox, so tests and scripts ask first. ${sandbox.advice}`, "warning");
  }

  removeScratch({ scratch }: Round): void {
    try {
      removeScratch(scratch);
    } catch (error) {
      notify(this.#rt.ctx, messageOf(error), "warning");
    }
  }
}
