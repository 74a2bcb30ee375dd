import { existsSync, mkdirSync } from "node:fs";
import { join, relative } from "node:path";
import { filesAmong, findHidden, type Look, MAX_FILES, remembering, versionOf, writtenInLayer } from "./changes.ts";
import { copyFiles, MAX_COPIED_BYTES } from "./clone.ts";
import { Copy } from "./copy.ts";
import { GIB, hasRealParent, isWithin, list, projectRoot, realDirectory, removeTree, statOf } from "./files.ts";
import { type Backend, type Layer, type Prepared, prepare } from "./launch.ts";
import { type Area, hasMountBelow, readMountTable } from "./mounts.ts";
import { type LaidFile, Layers, layOver, type Place, versionIn } from "./place.ts";
import { findBash, output, quote, reasonOf } from "./programs.ts";
import { RunFolder } from "./run.ts";
import { ensureOwnFolder, ensureScratch, SPARE_COPY, storeOf } from "./scratch.ts";
import { TemporaryFiles, temporaryDirectory } from "./temporary.ts";
import { type TrialState, trialFolder, trialIn } from "./trial.ts";

/** What the canary has proven. */
export interface Fence {
  backend: Backend;
  /** The areas whose overlays keep their writes on disk. */
  overlays: readonly Area[];
  /** Whether the back end follows `Request.temporary`. */
  allowsTemporary?: boolean;
}

/** In bytes: what a command may write, counting the trial if it runs there, and what a copy may hold unless it is cloned. */
export const LIMITS = { written: 8 * GIB, copied: MAX_COPIED_BYTES };

export interface RunOptions {
  network?: boolean;
  shell?: string;
  /** `new` empties the trial first. `peek` sees it, and leaves it as it was. */
  trial?: "keep" | "new" | "peek";
  /** What the experiment is to settle. The trial's patch begins with these. */
  doubt?: string;
  /** Entries of /tmp, from `TemporaryFiles.entryOf`, that the command is known to write. */
  temporary?: readonly string[];
  /** Where there is no overlay, it runs on the read-only project instead of a copy. */
  noCopy?: boolean;
  /** The user has approved it, so it keeps its own Unix sockets even with the network. */
  isApproved?: boolean;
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
  /** Why the project was read-only. */
  whyNoCopy?: string;
  /** Why this report is incomplete. */
  problem?: string;
}

export interface Run {
  /** For the shell, as `Wrap` gives it. */
  text: string;
  /** The command's output, naming the project wherever it names a copy. */
  show(output: string): string;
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
  readonly #fence: Fence;
  readonly #limits: typeof LIMITS;
  readonly #cwd: string;
  readonly #root: string;
  readonly #scratch: string;
  readonly #store: string;
  readonly #temporary: TemporaryFiles;
  readonly #trial: ReturnType<typeof trialIn>;
  /** The trial's place. */
  readonly #lasting: Place;
  /** For commands whose writes are thrown away, where no overlay can do that. */
  readonly #spare: Copy;
  #whyNoCopy: string | undefined;
  /** Each settles when its place is free. */
  readonly #turns = new Map<Place, Promise<unknown>>();
  #lastInTrial: RunFolder | undefined;
  #tidying: Promise<unknown> = Promise.resolve();

  constructor(fence: Fence, { cwd, scratch }: { cwd: string; scratch: string }, limits = LIMITS) {
    this.#fence = fence;
    this.#limits = limits;
    this.#cwd = realDirectory(cwd) ?? cwd;
    this.#scratch = scratch;
    const [root, store] = [projectRoot(this.#cwd), storeOf(scratch)];
    this.#root = root;
    this.#store = store;
    this.#temporary = new TemporaryFiles(store, root);
    const look: Look = async (script, words) => {
      await this.#lastInTrial?.tornDown();
      const place = this.#lasting;
      return this.#lookAt(place instanceof Copy ? place : { path: root, upper: place.pathOf(root) })(script, words);
    };
    // With a mount in the project, its top folder can take no overlay, so no layer could keep the files there.
    const hasLayers = fence.overlays.includes("project") && !hasMountBelow(root, readMountTable());
    this.#lasting = hasLayers
      ? new Layers(root, trialFolder(store), look)
      : new Copy(root, join(store, "kept-v1"), limits.copied);
    this.#spare = new Copy(root, join(store, SPARE_COPY), limits.copied);
    this.#trial = trialIn(root, store, this.#lasting, remembering(look));
  }

  /** Whether a command's new files in /tmp can outlast it. */
  get keepsTemporary(): boolean {
    return this.#fence.overlays.includes("temp") || !!this.#fence.allowsTemporary;
  }

  /** Copies nothing yet. Rejects if the scratch folder, the directory or the shell is unusable. */
  async prepare(options: RunOptions = {}): Promise<Start> {
    const { trial } = options;
    const folder = new RunFolder(this.#store);
    const place = this.#placeFor(options);
    const layerOf = (path: string, area: Area) => {
      if (!this.#fence.overlays.includes(area)) return undefined;
      const layer = folder.newLayer(path, area);
      if (!(place instanceof Layers) || area === "temp") return layer;
      const lasting = place.pathOf(path);
      // The kernel stacks no layer on a directory that contains it.
      if (trial !== "peek" || isWithin(lasting, path)) return { ...layer, upper: lasting };
      return existsSync(lasting) ? { ...layer, below: lasting } : layer;
    };
    const kept = this.#temporary.entries().flatMap(({ path, isFolder }) => (isFolder ? [path] : []));
    const copy = place instanceof Copy ? place.writable : undefined;
    if (copy) {
      ensureOwnFolder(this.#store);
      mkdirSync(copy, { recursive: true });
    }
    const disk = { ...folder.paths, kept, layerOf, copy };
    const prepared = await prepare(this.#fence.backend, { ...options, cwd: this.#cwd, scratch: this.#scratch, disk });
    return (command) => this.#start(command, prepared, folder, place, options);
  }

  /** Starts the trial afresh, with these files laid over the project's, and an empty scratch folder. */
  reset(files: readonly LaidFile[], signal?: AbortSignal): Promise<void> {
    return this.#inTurn(this.#lasting, async () => {
      ensureScratch(this.#scratch);
      ensureOwnFolder(this.#store);
      await removeTree(this.#scratch);
      await this.#lasting.open(true, signal);
      await layOver(this.#lasting, this.#root, files);
    });
  }

  /** The trial's changes to files that git does not ignore. Empty if there are none. */
  trialPatch(): Promise<Buffer> {
    return this.#inTurn(this.#lasting, () => this.#trial.patch());
  }

  /** Resolves when the layers of finished commands have been removed. */
  async tidied(): Promise<void> {
    await this.#tidying;
  }

  /** None for a command that needs only overlays of its own, or that finds the project read-only. */
  #placeFor({ trial, noCopy }: RunOptions): Place | undefined {
    if (trial) return trial === "peek" && this.#lasting instanceof Copy ? this.#spare : this.#lasting;
    return noCopy || this.#whyNoCopy || this.#fence.overlays.includes("project") ? undefined : this.#spare;
  }

  #inTurn<T>(place: Place, work: () => Promise<T>): Promise<T> {
    const done = Promise.resolve(this.#turns.get(place)).then(work);
    const ended = done.catch(() => {});
    this.#turns.set(place, ended);
    return done;
  }

  async #open(place: Place, { trial, doubt }: RunOptions, signal: AbortSignal): Promise<void> {
    if (place === this.#lasting) return this.#trial.open(trial === "new", signal, doubt);
    await place.open(true, signal).catch((error) => {
      if (trial || signal.aborted) throw error;
      this.#whyNoCopy = reasonOf(error);
      throw new Error(`${this.#whyNoCopy}. Send the command again, and it runs with the project read-only`);
    });
    if (!trial) return;
    // Nothing keeps a peek from writing to a copy, so it gets the trial's files in the spare one.
    const [from, to] = [this.#lasting.pathOf(this.#root), place.pathOf(this.#root)];
    const written = await this.#inTurn(this.#lasting, () => this.#lasting.written());
    const isThere = (name: string) => hasRealParent(join(from, name)) && !!statOf(join(from, name));
    await place.remove(written.filter((name) => !isThere(name)));
    await copyFiles({ from, to }, written.filter(isThere), { signal });
  }

  #start(command: string, prepared: Prepared, folder: RunFolder, place: Place | undefined, options: RunOptions): Run {
    const copy = place instanceof Copy ? place : undefined;
    const text = prepared.wrap(copy?.enter(command, this.#cwd, { isFenced: true }) ?? command, folder.create(!!place));
    const report: Report = { discarded: [], more: false, ownSockets: prepared.ownSockets };
    if (!place && this.#whyNoCopy) report.whyNoCopy = this.#whyNoCopy;
    const ended = new AbortController();
    const whenEnded = new Promise((resolve) => ended.signal.addEventListener("abort", resolve));
    /** Settles when the report is complete. Unset while the command waits for its turn. */
    let inspected: Promise<void> | undefined;
    let wantsReport = true;

    const begin = () => {
      folder.provide(prepared);
      const standIn = prepared.layers.find(({ path, isBare }) => isBare && path === temporaryDirectory());
      const takeBack = standIn && this.#temporary.copyInto(standIn.upper);
      // What a copy held before the command is not its doing.
      folder.enforce(this.#limits.written, place?.folder, copy ? Date.now() : 0, ended.signal).then(
        (limit) => Object.assign(report, limit !== undefined && { stoppedAt: limit }),
        () => {},
      );
      inspected = whenEnded
        .then(async () => {
          if (!wantsReport) return;
          if (takeBack) await folder.tornDown().then(takeBack);
          await this.#inspect(report, prepared.layers, folder, copy, options);
        })
        .catch((error) => void Object.assign(report, { problem: reasonOf(error) }));
    };
    // Its shell may have started already, and waits for `release`.
    const beginIn = async (place: Place) => {
      try {
        if (!ended.signal.aborted) await this.#open(place, options, ended.signal);
        if (ended.signal.aborted) return;
        begin();
        if (place === this.#lasting) this.#lastInTrial = folder;
        folder.release();
      } catch (error) {
        return folder.release(reasonOf(error));
      }
      await inspected;
      await folder.tornDown();
    };
    const turn = place ? this.#inTurn(place, () => beginIn(place)).catch(() => {}) : begin();

    const finish = async ({ inspect } = { inspect: true }) => {
      const isFirst = !ended.signal.aborted;
      if (isFirst) wantsReport = inspect;
      ended.abort();
      await inspected;
      // In the background, since the result does not depend on it.
      if (isFirst) this.#tidying = Promise.allSettled([this.#tidying, turn, folder.remove()]).then(() => {});
      return report;
    };
    return { text, show: (output) => copy?.show(output) ?? output, finish };
  }

  async #inspect(
    report: Report,
    layers: readonly Layer[],
    folder: RunFolder,
    copy: Copy | undefined,
    options: RunOptions,
  ): Promise<void> {
    const { trial, temporary = [] } = options;
    const written = layers.filter(({ upper }) => list(upper).length > 0);
    // Until then the command's other processes could still write.
    if (copy || written.length > 0) await folder.tornDown();
    const discard = async (directory: string, upper: string, names: string[], look: Look) => {
      const files = await filesAmong(names, [directory, upper], look);
      const after = (name: string) => (copy ? versionIn(copy, directory, name) : versionOf(join(upper, name)));
      const changed = files.slice(0, MAX_FILES).filter((name) => !versionOf(join(directory, name)).equals(after(name)));
      report.discarded.push(...changed.map((name) => relative(this.#root, join(directory, name))));
      report.more ||= files.length > MAX_FILES;
    };
    if (copy && !trial) await discard(this.#root, copy.pathOf(this.#root), await copy.written(), this.#lookAt(copy));
    for (const layer of written) {
      const { path, upper, area, isBare } = layer;
      const look = this.#lookAt(layer);
      if (!trial && isWithin(path, this.#root))
        await discard(path, upper, await writtenInLayer(upper, path, look), look);
      if (area !== "temp" || !isWithin(path, temporaryDirectory() ?? "/tmp") || report.stoppedAt !== undefined)
        continue;
      report.discarded.push(...this.#temporary.keep(upper, path, isBare ? [] : await findHidden(upper, path, look)));
    }
    if (this.#fence.allowsTemporary) this.#temporary.record(temporary);
    if (trial === "keep" || trial === "new") report.trial = await this.#trial.state();
  }

  /** Sees a copy, or a directory through a command's layer, from inside a sandbox. */
  #lookAt(seen: Copy | Pick<Layer, "path" | "upper">): Look {
    const [copy, layer] = seen instanceof Copy ? [seen] : [undefined, seen];
    const path = seen instanceof Copy ? seen.pathOf(this.#root) : seen.path;
    return async (script, words) => {
      const folder = new RunFolder(this.#store);
      const layerOf = (at: string, area: Area) => ({
        ...folder.newLayer(at, area),
        ...(at === layer?.path && { upper: layer.upper }),
      });
      const kept = layer && this.#temporary.entryOf(path) ? [path] : [];
      const disk = { ...folder.paths, kept, layerOf, copy: copy?.writable };
      const launcher = [findBash(), "-pc", `cd ${quote(path)} || exit; ${script}`];
      ensureScratch(this.#scratch);
      // From the root, since the command may have removed the working directory.
      const launch = await this.#fence.backend({
        cwd: this.#root,
        scratch: this.#scratch,
        network: false,
        launcher,
        disk,
      });
      folder.create(false);
      try {
        folder.provide(launch);
        const input = words.map((word) => `${word}\0`).join("");
        return `${await output(findBash(), ["-pc", launch.line], { input })}`.split("\0").slice(0, -1);
      } finally {
        await folder.remove();
      }
    };
  }
}

/** A place for commands that the user has approved. They have the network, and a fence only where there is one. */
export class ThrowawayPlace {
  readonly #cwd: string;
  readonly #scratch: string;
  readonly #place: Workbench | Copy;

  constructor(fence: Fence | undefined, { cwd, scratch }: { cwd: string; scratch: string }, limits = LIMITS) {
    this.#cwd = realDirectory(cwd) ?? cwd;
    this.#scratch = scratch;
    this.#place = fence
      ? new Workbench(fence, { cwd, scratch }, limits)
      : new Copy(projectRoot(this.#cwd), join(storeOf(scratch), SPARE_COPY), limits.copied);
  }

  /** Makes it the project as that is now, with `files` laid over it. Every run in it must have finished. */
  async open(files: readonly LaidFile[], signal?: AbortSignal): Promise<void> {
    if (this.#place instanceof Workbench) return this.#place.reset(files, signal);
    ensureOwnFolder(storeOf(this.#scratch));
    await this.#place.open(true, signal);
    await layOver(this.#place, projectRoot(this.#cwd), files);
  }

  /** Commands see each other's writes until it is opened again. */
  async start(command: string, options: { shell?: string; isPowerShell?: boolean } = {}): Promise<Run> {
    const place = this.#place;
    if (place instanceof Workbench) {
      const start = await place.prepare({ shell: options.shell, trial: "keep", network: true, isApproved: true });
      const run = start(command);
      return { ...run, finish: () => run.finish({ inspect: false }) };
    }
    return {
      text: place.enter(command, this.#cwd, options),
      show: (output) => place.show(output),
      finish: async () => ({ discarded: [], more: false, ownSockets: true }),
    };
  }

  async tidied(): Promise<void> {
    if (this.#place instanceof Workbench) await this.#place.tidied();
  }
}
