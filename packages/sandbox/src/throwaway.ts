import { join } from "node:path";
import { Copy } from "./copy.ts";
import { projectRoot, realDirectory } from "./files.ts";
import { type LaidFile, layOver } from "./place.ts";
import { ensureOwnFolder, SPARE_COPY, storeOf } from "./scratch.ts";
import { type Fence, LIMITS, type Run, Workbench } from "./workbench.ts";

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
      const run = (await place.prepare({ shell: options.shell, trial: "keep", network: true, isApproved: true }))(
        command,
      );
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
