import type { Round } from "@pi-plan/core/internal";
import { isPlanning } from "@pi-plan/core/internal";
import { removeScratch } from "@pi-plan/sandbox";
import {
  isScratchUnused,
  type LaidFile,
  type Proof,
  prove,
  type Run,
  type RunOptions,
  removeAbandoned,
  type Start,
  scratchPathFor,
  seemsToHaveSandbox,
  storeOf,
  TemporaryFiles,
  ThrowawayPlace,
  Workbench,
} from "@pi-plan/sandbox/internal";
import { projectRoot } from "../base/git.ts";
import { messageOf } from "../base/values.ts";
import { parametersOf } from "../pi/entries.ts";
import { notify } from "../pi/output.ts";
import type { Runtime } from "../session/runtime.ts";
import { refusal } from "./notes.ts";

const TURNED_OFF: Proof = { level: "none", advice: 'The sandbox setting is "off"; change it in /plan settings.' };
const REPLACED_BASH: Proof = {
  level: "none",
  advice: "An extension replaces Pi's bash tool with one that is not known to run on this machine.",
};
const OUT_OF_REACH: Proof = {
  level: "none",
  advice: "Another extension keeps commands from being contained. Load pi-plan before it, then run /reload.",
};

/** For the brief, which cannot wait for the canary. Only `bash` can be contained. */
export const expectsSandbox = ({ settings, pi }: Runtime): boolean =>
  settings.current.sandbox !== "off" && pi.getActiveTools().includes("bash") && seemsToHaveSandbox();

/** The project's files as of some state. Nothing that runs there changes the user's folder. */
export interface Place {
  /** Commands take turns, so each run must be finished. Only a place with no fence can take PowerShell. */
  start(command: string, options?: { isPowerShell?: boolean }): Promise<Run>;
}

/** The session's sandbox, proven on first use, the scratch folders of its rounds, and the places of its plans. */
export class Containment {
  readonly #rt: Runtime;
  readonly #benches = new Map<string, Workbench>();
  readonly #places = new Map<string, { place: ThrowawayPlace; sandbox: Proof }>();
  #probe: Promise<Proof> | undefined;
  #cleanup: Promise<void> | undefined;
  #advised = false;
  #bashIsElsewhere = false;

  constructor(rt: Runtime) {
    this.#rt = rt;
  }

  sandbox(): Promise<Proof> {
    // What could not be removed now is found again by the next session.
    this.#cleanup ??= removeAbandoned().catch(() => {});
    if (this.#rt.settings.current.sandbox === "off") return Promise.resolve(TURNED_OFF);
    if (!this.isBashHere()) return Promise.resolve(REPLACED_BASH);
    this.#probe ??= prove(this.#rt.ctx.cwd);
    return this.#probe;
  }

  /** An extension's `bash` that takes Pi's arguments counts as a redrawing of it, until a command shows otherwise. */
  isBashHere(): boolean {
    const bash = this.#rt.pi.getAllTools().find(({ name }) => name === "bash");
    if (!bash || bash.sourceInfo.source === "builtin") return true;
    return !this.#bashIsElsewhere && parametersOf(bash).includes("command");
  }

  bashRunsElsewhere(): void {
    this.#bashIsElsewhere = true;
  }

  /** What runs the round's contained commands and holds its trial. Undefined where there is no sandbox. */
  async workbench({ scratch }: Pick<Round, "scratch">): Promise<Workbench | undefined> {
    const sandbox = await this.sandbox();
    if (sandbox.level === "none") return undefined;
    const bench = this.#benches.get(scratch) ?? new Workbench(sandbox.fence, { cwd: this.#rt.ctx.cwd, scratch });
    this.#benches.set(scratch, bench);
    return bench;
  }

  /** Undefined where there is no sandbox. If it cannot be set up, only commands that need it fail. */
  async prepare(round: Pick<Round, "scratch">, options: RunOptions = {}): Promise<Start | undefined> {
    const { shellPath: shell } = this.#rt.pi.getSettings();
    try {
      const start = await (await this.workbench(round))?.prepare({ ...options, shell });
      return start && ((command) => start(this.#prefixed(command)));
    } catch (error) {
      return () => {
        throw new Error(refusal(`The sandbox cannot start: ${messageOf(error)} Only reading commands run.`));
      };
    }
  }

  /** Pi runs the user's prefix outside, where its aliases and functions are of no use to the command. */
  #prefixed(command: string): string {
    const prefix = this.#rt.pi.getSettings().shellCommandPrefix;
    return prefix ? `${prefix}\n${command}` : command;
  }

  /**
   * For approved commands: the project as it is now, with `files` laid over it. Opening a key again is cheap, and
   * forgets what ran there. Rejects with the cause if no place can be had.
   */
  async openPlace(
    key: string,
    { files, signal }: { files: readonly LaidFile[]; signal?: AbortSignal },
  ): Promise<Place> {
    const sandbox = await this.sandbox();
    const known = this.#places.get(key);
    const fence = sandbox.level === "none" ? undefined : sandbox.fence;
    const where = { cwd: this.#rt.ctx.cwd, scratch: scratchPathFor(key) };
    const place = known?.sandbox === sandbox ? known.place : new ThrowawayPlace(fence, where);
    this.#places.set(key, { place, sandbox });
    await place.open(files, signal);
    const { shellPath: shell } = this.#rt.pi.getSettings();
    return {
      start: (command, { isPowerShell } = {}) =>
        place.start(isPowerShell ? command : this.#prefixed(command), { shell, isPowerShell }),
    };
  }

  /** Also what an earlier session left under this key. Never rejects. */
  async removePlaces(key: string): Promise<void> {
    const known = this.#places.get(key);
    this.#places.delete(key);
    await known?.place.tidied();
    this.removeScratch({ scratch: scratchPathFor(key) });
  }

  temporaryFiles({ scratch }: Pick<Round, "scratch">): TemporaryFiles {
    return new TemporaryFiles(storeOf(scratch), projectRoot(this.#rt.ctx.cwd));
  }

  /** Says why commands ask, unless the user chose that. */
  async advise(): Promise<void> {
    const sandbox = await this.sandbox();
    if (sandbox.level !== "none" || sandbox === TURNED_OFF || this.#advised) return;
    this.#advised = true;
    notify(this.#rt.ctx, `There is no sandbox, so tests and scripts ask first. ${sandbox.advice}`, "warning");
  }

  /** For when an earlier handler has frozen a call's arguments. */
  giveUp(): void {
    this.#probe = Promise.resolve(OUT_OF_REACH);
  }

  /** A round outlives Pi, but many are never resumed, and the folder is made again when it is needed. */
  async close(): Promise<void> {
    const { state } = this.#rt;
    await Promise.all([...this.#benches.values()].map((bench) => bench.tidied()));
    await Promise.all([...this.#places.keys()].map((key) => this.removePlaces(key)));
    try {
      if (isPlanning(state) && isScratchUnused(state.round.scratch)) removeScratch(state.round.scratch);
    } catch {
      // It was never made, or is not ours to remove.
    }
  }

  removeScratch({ scratch }: Pick<Round, "scratch">): void {
    this.#benches.delete(scratch);
    try {
      removeScratch(scratch);
    } catch (error) {
      notify(this.#rt.ctx, messageOf(error), "warning");
    }
  }
}
