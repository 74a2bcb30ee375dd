import { type Dirent, lstatSync } from "node:fs";
import { dirname, join } from "node:path";
import { list } from "./paths.ts";
import { examine, findTracked, type Look } from "./view.ts";

/** A file that may differ between the project and a view of it. A side on which it is missing has no path. */
export interface Touched {
  /** From the project's root. */
  name: string;
  real: string | undefined;
  written: string | undefined;
}

export interface View {
  /** The real directory. */
  root: string;
  /** An overlay's upper layer, or a whole copy. */
  files: string;
  isCopy: boolean;
  look: Look;
}

interface Folder {
  name: string;
  inRoot: boolean;
  inView: boolean;
  /** Whether a file that the view lacks was removed, rather than left alone. */
  isComplete: boolean;
}

/** How many names git is asked about at first. Few, since one answer can rule out all of `node_modules`. */
const FIRST_QUESTIONS = 300;

const isLeaf = (entry: Dirent | undefined) => !!entry && (entry.isFile() || entry.isSymbolicLink());
const entriesOf = (directory: string) => new Map(list(directory).map((entry) => [entry.name, entry]));

/** Finds the files that commands wrote or removed in a view, but for git's data and what git ignores. */
export class TouchedFiles {
  readonly #view: View;
  readonly #ignored = new Map<string, boolean>();
  readonly #tracked = new Set<string>();
  /** By a folder's identity in the upper layer: whether it was removed and made again, which hides its old entries. */
  readonly #remade = new Map<string, boolean>();

  constructor(view: View) {
    this.#view = view;
  }

  /** At most `limit` files and one more, nearest to the root first. */
  async find(limit: number, counts: (file: Touched) => boolean = () => true): Promise<Touched[]> {
    for (let budget = FIRST_QUESTIONS; ; budget *= 4) {
      const { files, unknown, witnesses } = this.#walk(budget, limit, counts);
      if (unknown.size === 0 && witnesses.size === 0) return files;
      const { gone, ignored } = await examine(this.#view.look, [...witnesses.keys()], [...unknown.keys()]);
      for (const [witness, identity] of witnesses) this.#remade.set(identity, gone.has(witness));
      const topmost = [...ignored].filter((name) => unknown.get(name) && !ignored.has(dirname(name)));
      for (const file of await findTracked(this.#view.look, topmost)) {
        for (let name = file; name !== "."; name = dirname(name)) this.#tracked.add(name);
      }
      for (const name of unknown.keys()) this.#ignored.set(name, ignored.has(name));
    }
  }

  /** Guesses that no new name is ignored and no folder was made again. Gives those guesses for `find` to check. */
  #walk(budget: number, limit: number, counts: (file: Touched) => boolean) {
    const { root, files: viewed, isCopy } = this.#view;
    const files: Touched[] = [];
    /** Names that git was not asked about, each with whether the project has it. */
    const unknown = new Map<string, boolean>();
    /** For a folder's identity, one old entry that is gone only if the folder was made again. */
    const witnesses = new Map<string, string>();
    const folders: Folder[] = [{ name: "", inRoot: true, inView: true, isComplete: isCopy }];

    for (const folder of folders) {
      const real = folder.inRoot ? entriesOf(join(root, folder.name)) : new Map<string, Dirent>();
      const written = folder.inView ? entriesOf(join(viewed, folder.name)) : new Map<string, Dirent>();
      const others = [...real.keys()].filter((name) => !written.has(name));
      let { isComplete } = folder;
      if (!isComplete && folder.name && others[0]) {
        const stats = lstatSync(join(viewed, folder.name));
        const identity = `${stats.ino}:${stats.birthtimeMs}:${folder.name}`;
        if (!this.#remade.has(identity)) witnesses.set(join(folder.name, others[0]), identity);
        isComplete = this.#remade.get(identity) ?? false;
      }
      for (const base of [...written.keys(), ...(isComplete ? others : [])]) {
        const name = join(folder.name, base);
        if (base === ".git" || (this.#ignored.get(name) && !this.#tracked.has(name))) continue;
        const [before, after] = [real.get(base), written.get(base)];
        const [inRoot, inView] = [!!before?.isDirectory(), !!after?.isDirectory()];
        const file = {
          name,
          real: isLeaf(before) ? join(root, name) : undefined,
          written: isLeaf(after) ? join(viewed, name) : undefined,
        };
        const isWanted = !!(file.real ?? file.written) && counts(file);
        if (!isWanted && !inRoot && !inView) continue;
        if (isWanted) files.push(file);
        if (inRoot || inView) folders.push({ name, inRoot, inView, isComplete: isComplete || !inView });
        if (!this.#ignored.has(name)) unknown.set(name, !!before);
        if (unknown.size >= budget || files.length > limit) return { files, unknown, witnesses };
      }
    }
    return { files, unknown, witnesses };
  }
}
