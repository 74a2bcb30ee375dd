import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import type { Backend, Layer } from "./backend.ts";
import { MAX_COPIED_BYTES } from "./copy.ts";
import { GIB } from "./disk.ts";
import { Inspector } from "./inspector.ts";
import { type Area, hasMountBelow, readMountTable } from "./layout.ts";
import { isWithin } from "./paths.ts";
import { quote, reasonOf } from "./programs.ts";
import { projectRoot, realDirectory } from "./project.ts";
import { RunFolder } from "./run.ts";
import { storeOf } from "./store.ts";
import { TemporaryFiles, temporaryDirectory } from "./temporary.ts";
import { Trial, type TrialState } from "./trial.ts";
import type { Look } from "./view.ts";
import { type Prepared, prepare } from "./wrap.ts";

/** What the canary has proven. */
export interface Means {
  backend: Backend;
  /** The areas whose overlays can keep their writes on disk. */
  onDisk: readonly Area[];
  /** Whether the back end follows `Request.temporary`. */
  allowsTemporary?: boolean;
}

export interface Limits {
  /** Bytes that a command may write to its overlays, counting the trial if it runs there. */
  written: number;
  /** Bytes in a project whose trial is a copy. */
  copied: number;
}

export const LIMITS: Limits = { written: 8 * GIB, copied: MAX_COPIED_BYTES };

export interface RunOptions {
  network?: boolean;
  shell?: string;
  /** `new` empties the trial first. `peek` sees it, and leaves it as it was unless it is a copy. */
  trial?: "keep" | "new" | "peek";
  /** Entries of /tmp, from `TemporaryFiles.entryOf`, that the command is known to write. */
  temporary?: readonly string[];
}

export interface Report {
  /** The changes that were thrown away: files from the project's root, and full paths in /tmp. */
  discarded: string[];
  /** Whether there were too many to compare all. */
  more: boolean;
  ownSockets: boolean;
  /** The limit in bytes, if the command was stopped for passing it. */
  stoppedAt?: number;
  trial?: TrialState;
  /** Why this report is incomplete. */
  problem?: string;
}

export interface Run {
  /** For the shell, as `Wrap` gives it. */
  text: string;
  /**
   * To be called once the shell has ended, or will not be started. Never rejects, and may be called again.
   * With `inspect: false` the writes are neither listed nor kept in /tmp.
   */
  finish(options?: { inspect: boolean }): Promise<Report>;
}

/** Turns the prepared sandbox into a run of this command. It can be called once. */
export type Start = (command: string) => Run;

/** Runs the contained commands of one scratch folder, and tells what became of their writes. */
export class Workbench {
  readonly #temporary: TemporaryFiles;
  readonly #inspector: Inspector;
  readonly #means: Means;
  readonly #limits: Limits;
  readonly #cwd: string;
  readonly #root: string;
  readonly #scratch: string;
  readonly #store: string;
  readonly #trial: Trial;
  /** Settles when the trial is free. */
  #trialTurn: Promise<unknown> = Promise.resolve();
  #lastTrialRun: RunFolder | undefined;
  #tidying: Promise<unknown> = Promise.resolve();

  constructor(means: Means, { cwd, scratch }: { cwd: string; scratch: string }, limits = LIMITS) {
    this.#means = means;
    this.#limits = limits;
    this.#cwd = realDirectory(cwd) ?? cwd;
    this.#scratch = scratch;
    this.#store = storeOf(scratch);
    const root = projectRoot(this.#cwd);
    this.#root = root;
    this.#temporary = new TemporaryFiles(this.#store, root);
    this.#inspector = new Inspector({
      backend: means.backend,
      root,
      scratch,
      store: this.#store,
      temporary: this.#temporary,
    });
    // With a mount in the project, its top folder can take no overlay, so no layer could keep the files there.
    const isCopy = !means.onDisk.includes("project") || hasMountBelow(root, readMountTable());
    const look: Look = async (script, words) => {
      await this.#lastTrialRun?.tornDown();
      const layer = { path: root, upper: this.#trial.upperOf(root) };
      return this.#inspector.lookAt(this.#trial.copy ?? layer)(script, words);
    };
    this.#trial = new Trial({ root, scratch, store: this.#store, isCopy, copyLimit: limits.copied }, look);
  }

  /** Whether a command's new files in /tmp can outlast it. */
  get keepsTemporary(): boolean {
    return this.#means.onDisk.includes("temp") || !!this.#means.allowsTemporary;
  }

  /** Creates only the scratch folder. Rejects if that, the directory or the shell is unusable. */
  async prepare(options: RunOptions = {}): Promise<Start> {
    const { network, shell, trial, temporary } = options;
    const folder = new RunFolder(this.#store);
    const layerOf = (path: string, area: Area) => {
      if (!this.#means.onDisk.includes(area)) return undefined;
      const layer = folder.newLayer(path, area);
      if (!trial || this.#trial.copy || area === "temp") return layer;
      const lasting = this.#trial.upperOf(path);
      // The kernel stacks no layer on a directory that contains it.
      if (trial !== "peek" || isWithin(lasting, path)) return { ...layer, upper: lasting };
      return existsSync(lasting) ? { ...layer, below: lasting } : layer;
    };
    const kept = this.#temporary.entries().flatMap(({ path, isFolder }) => (isFolder ? [path] : []));
    const disk = { ...folder.places, kept, layerOf };
    const contain = { cwd: this.#cwd, scratch: this.#scratch, network, shell, disk, temporary };
    const prepared = await prepare(this.#means.backend, contain);
    return (command) => this.#start(command, prepared, folder, options);
  }

  /** The trial's changes to files that git does not ignore. Empty if there are none. */
  trialPatch(): Promise<Buffer> {
    return this.#withTrial(() => (this.#trial.exists ? this.#trial.patch() : Buffer.alloc(0)));
  }

  /** Resolves when the layers of finished commands have been removed. */
  async tidied(): Promise<void> {
    await this.#tidying;
  }

  #withTrial<T>(work: () => T | Promise<T>): Promise<T> {
    const done = this.#trialTurn.then(work);
    this.#trialTurn = done.catch(() => {});
    return done;
  }

  #start(command: string, prepared: Prepared, folder: RunFolder, options: RunOptions): Run {
    const { trial } = options;
    const copy = trial && this.#trial.copy;
    const enter = copy ? `cd ${quote(join(copy, relative(this.#root, this.#cwd)))} || exit; ` : "";
    const text = prepared.wrap(enter + command, folder.create(!!trial));
    const report: Report = { discarded: [], more: false, ownSockets: prepared.ownSockets };
    const ended = new AbortController();
    const whenEnded = new Promise((resolve) => ended.signal.addEventListener("abort", resolve));
    /** Settles when the report is complete. Unset while a trial command waits for its turn. */
    let inspected: Promise<void> | undefined;
    let wantsReport = true;

    const begin = () => {
      folder.provide(prepared);
      const standIn = prepared.layers.find(({ path, isBare }) => isBare && path === temporaryDirectory());
      const takeBack = standIn && this.#temporary.lend(standIn.upper);
      const counted = trial ? [this.#trial.folder, ...(copy ? [copy] : [])] : [];
      folder.enforce(this.#limits.written, counted, ended.signal).then(
        (limit) => Object.assign(report, limit !== undefined && { stoppedAt: limit }),
        () => {},
      );
      inspected = whenEnded
        .then(async () => {
          if (!wantsReport) return;
          if (takeBack) await folder.tornDown().then(takeBack);
          await this.#inspect(report, prepared.layers, folder, options);
        })
        .catch((error) => void Object.assign(report, { problem: reasonOf(error) }));
    };
    // Its shell may have started already, and waits for `release`.
    const inTrial = async () => {
      try {
        if (ended.signal.aborted) return;
        await this.#trial.open(trial === "new");
        if (ended.signal.aborted) return;
        begin();
        this.#lastTrialRun = folder;
        folder.release();
      } catch (error) {
        return folder.release(reasonOf(error));
      }
      await inspected;
      await folder.tornDown();
    };
    if (trial) this.#withTrial(inTrial).catch(() => {});
    else begin();

    const finish = async ({ inspect } = { inspect: true }) => {
      const isFirst = !ended.signal.aborted;
      if (isFirst) wantsReport = inspect;
      ended.abort();
      await inspected;
      if (isFirst) this.#tidy(folder);
      return report;
    };
    return { text, finish };
  }

  /** In the background, since the result does not depend on it. */
  #tidy(folder: RunFolder): void {
    const removed = folder.tornDown().then(() => folder.remove());
    this.#tidying = Promise.allSettled([this.#tidying, removed]).then(() => {});
  }

  async #inspect(report: Report, layers: readonly Layer[], folder: RunFolder, options: RunOptions): Promise<void> {
    const { trial, temporary = [] } = options;
    if (!trial) {
      const { names, more } = await this.#inspector.changedFiles(layers, folder);
      Object.assign(report, { discarded: names, more });
    }
    if (report.stoppedAt === undefined) report.discarded.push(...(await this.#inspector.keepTemporary(layers, folder)));
    if (this.#means.allowsTemporary) this.#temporary.record(temporary);
    if (trial === "keep" || trial === "new") report.trial = await this.#trial.state();
  }
}
