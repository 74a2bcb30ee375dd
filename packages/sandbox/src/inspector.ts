import { join, relative } from "node:path";
import type { Backend, Layer } from "./backend.ts";
import type { Area } from "./layout.ts";
import { isWithin, list } from "./paths.ts";
import { findBash, output, quote } from "./programs.ts";
import { RunFolder } from "./run.ts";
import { ensureScratch } from "./scratch.ts";
import { type TemporaryFiles, temporaryDirectory } from "./temporary.ts";
import { TouchedFiles } from "./touched.ts";
import { MAX_FILES } from "./trial.ts";
import { versionOf } from "./versions.ts";
import { findGone, type Look } from "./view.ts";

interface Place {
  backend: Backend;
  root: string;
  scratch: string;
  store: string;
  temporary: TemporaryFiles;
}

const hasWrites = ({ upper }: Layer) => list(upper).length > 0;

/** Reads the layers of a command that has ended. It first waits for `folder`'s processes, which could still write. */
export class Inspector {
  readonly #place: Place;

  constructor(place: Place) {
    this.#place = place;
  }

  /** The project's files that were changed, from its root. `more` if there are too many to compare all. */
  async changedFiles(layers: readonly Layer[], folder: RunFolder): Promise<{ names: string[]; more: boolean }> {
    const { root } = this.#place;
    const found = { names: [] as string[], more: false };
    for (const layer of layers.filter((layer) => isWithin(layer.path, root) && hasWrites(layer))) {
      await folder.tornDown();
      const view = { root: layer.path, files: layer.upper, isCopy: false, look: this.lookAt(layer) };
      const files = await new TouchedFiles(view).find(MAX_FILES);
      const changed = files.filter(({ real, written }) => !versionOf(real).equals(versionOf(written)));
      found.names.push(...changed.map(({ name }) => join(relative(root, layer.path), name)));
      found.more ||= files.length > MAX_FILES;
    }
    return found;
  }

  /** Makes the round's files in /tmp real. Gives the other paths that were changed there. */
  async keepTemporary(layers: readonly Layer[], folder: RunFolder): Promise<string[]> {
    const tmp = temporaryDirectory();
    const lost: string[] = [];
    for (const layer of layers.filter(({ path, area }) => area === "temp" && tmp && isWithin(path, tmp))) {
      if (!hasWrites(layer)) continue;
      await folder.tornDown();
      const gone = async (paths: string[]) => (layer.isBare ? new Set<string>() : findGone(this.lookAt(layer), paths));
      lost.push(...(await this.#place.temporary.keep(layer.upper, layer.path, gone)));
    }
    return lost;
  }

  /** Sees a directory from inside a sandbox: through a command's layer, or as it is. */
  lookAt(place: Pick<Layer, "path" | "upper"> | string): Look {
    const [path, layer] = typeof place === "string" ? [place] : [place.path, place];
    const { backend, root, scratch, store, temporary } = this.#place;
    return async (script, words) => {
      const folder = new RunFolder(store);
      const layerOf = (at: string, area: Area) =>
        at === layer?.path ? { ...folder.newLayer(at, area), upper: layer.upper } : undefined;
      const disk = { ...folder.places, kept: layer && temporary.entryOf(path) ? [path] : [], layerOf };
      const launcher = [findBash(), "-pc", `cd ${quote(path)} || exit; ${script}`];
      // From the root, since the command may have removed the working directory.
      const launch = await backend({ cwd: root, scratch, network: false, launcher, disk });
      ensureScratch(scratch);
      folder.create(false);
      try {
        folder.provide(launch);
        const input = words.map((word) => `${word}\0`).join("");
        return `${await output(findBash(), ["-pc", launch.line], { input })}`.split("\0").slice(0, -1);
      } finally {
        await folder.tornDown();
        await folder.remove();
      }
    };
  }
}
