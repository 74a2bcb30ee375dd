// A place is the project's files as of some state, in which commands can run: overlay layers, or a copy.
// What fences those commands is a separate matter.

import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { type Look, remembering, type Version, versionOf, writtenInLayer } from "./changes.ts";
import { makeParents } from "./clone.ts";
import { isBelow, isWithin, projectFolders, removeTree, removeTreeSync, withParents } from "./files.ts";
import { type Move, relocate } from "./relocate.ts";

export interface Place {
  /** Holds all of it. */
  readonly folder: string;
  readonly exists: boolean;
  /** None if it has the project's own path. */
  readonly moves: readonly Move[];
  /** Makes it ready for a command; with `fresh`, without what earlier ones wrote. None may be running in it. */
  open(fresh: boolean, signal?: AbortSignal): Promise<void>;
  /** Where a write to this path of the project goes. */
  pathOf(path: string): string;
  /** The entries that commands wrote or removed, from the project's root. */
  written(): Promise<string[]>;
  /** Whether those hide what the project has at or below this path. */
  hides(path: string): boolean;
  /** Removes these files in order. A name that ends in a slash is a folder, and goes only if it is empty. */
  remove(names: readonly string[]): Promise<void>;
}

/** A file as a place is to have it. */
export interface LaidFile {
  /** From the project's root. */
  path: string;
  /** Undefined for a file that is deleted. */
  content: Buffer | undefined;
  mode: "file" | "executable" | "symlink";
}

/** They get the present time, so that build tools see a change. */
export async function layOver(place: Place, root: string, files: readonly LaidFile[]): Promise<void> {
  const outside = files.find(({ path }) => !isBelow(resolve(root, path), root));
  if (outside) throw new Error(`${JSON.stringify(outside.path)} is outside the project`);
  const namesOf = (isLaid: boolean) => files.flatMap(({ path, content }) => (!!content === isLaid ? [join(path)] : []));
  const [deleted, needed] = [namesOf(false), withParents([".", ...namesOf(true)])];
  // As git does, the folders that this leaves empty go too, deepest first.
  const folders = [...withParents(deleted.map((name) => dirname(name)))].filter((name) => !needed.has(name));
  const deepestFirst = folders.sort().reverse();
  await place.remove([...deleted, ...deepestFirst.map((name) => name + sep)]);
  for (const { path, content, mode } of files) {
    if (!content) continue;
    const file = join(place.pathOf(root), path);
    makeParents(place.pathOf(root), path);
    removeTreeSync(file);
    if (mode === "symlink") symlinkSync(relocate(`${content}`, place.moves), file);
    else writeFileSync(file, content, { mode: mode === "executable" ? 0o777 : 0o666 });
  }
}

export const hashOf = (text: string): string => createHash("sha256").update(text).digest("hex").slice(0, 32);

const REMOVE = `while IFS= read -r -d "" name; do
  case $name in */) rmdir "./$name" 2>/dev/null ;; *) rm -rf "./$name" || exit ;; esac
done; true`;

/** A place that is a lasting layer for each overlay. It has the project's own path, and nothing is copied. */
export class Layers implements Place {
  readonly folder: string;
  readonly moves = [];
  readonly #root: string;
  readonly #look: Look;
  readonly #ask: Look;

  /** `look` sees the project through its layer. */
  constructor(root: string, folder: string, look: Look) {
    this.folder = folder;
    this.#root = root;
    this.#look = look;
    this.#ask = remembering(look);
  }

  get exists(): boolean {
    return existsSync(this.pathOf(this.#root));
  }

  /** For a directory that has an overlay. */
  pathOf(directory: string): string {
    return join(this.folder, hashOf(directory));
  }

  async open(fresh: boolean): Promise<void> {
    if (fresh) await removeTree(this.folder);
    // The overlay's root takes its mode from here.
    mkdirSync(this.pathOf(this.#root), { recursive: true, mode: statSync(this.#root).mode | 0o700 });
  }

  written(): Promise<string[]> {
    return writtenInLayer(this.pathOf(this.#root), this.#root, this.#ask);
  }

  hides(path: string): boolean {
    const covered = projectFolders(this.#root).find((folder) => isWithin(path, folder));
    return !!covered && existsSync(join(this.pathOf(covered), relative(covered, path)));
  }

  /** Only the kernel can mark a removal in a layer. */
  async remove(names: readonly string[]): Promise<void> {
    if (names.length > 0) await this.#look(REMOVE, names);
  }
}

/** One of the written files, naming the project wherever it names the place. */
export function versionIn(place: Place, root: string, name: string): Version {
  const version = versionOf(join(place.pathOf(root), name));
  const back = place.moves.filter(({ to }) => version.includes(to)).map(({ from, to }) => ({ from: to, to: from }));
  return back.length > 0 && isUtf8(version) ? Buffer.from(relocate(`${version}`, back)) : version;
}
