// A copy lies at the project's own full path below a folder of ours. The folders on the way hold links to their real
// entries, so `../library`, `~/.gitconfig` and `~/code/project` all lead where they should.

import { existsSync, mkdirSync, rmdirSync, type Stats } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join, parse, relative, resolve, sep } from "node:path";
import { copyEntry, linkTo, makeFolder, roomIn } from "./clone.ts";
import {
  hasRealParent,
  ifPossible,
  isWithin,
  list,
  namesIn,
  projectFolders,
  realDirectory,
  removeTree,
  removeTreeSync,
  statOf,
  textOf,
  walk,
  withParents,
  writeWhole,
} from "./files.ts";
import type { Place } from "./place.ts";
import { quote, reasonOf } from "./programs.ts";
import { leadPython, type Move, relocate, shellPathOf, variablesFor } from "./relocate.ts";

type Stamp = Pick<Stats, "mode" | "size" | "mtimeMs" | "ctimeMs">;

type Differences = Map<string, Stats | undefined>;

/** The places in a pair of stamps. */
const [ORIGINAL, COPY] = [0, 1] as const;

const stampOf = ({ mode, size, mtimeMs, ctimeMs }: Stamp): Stamp => ({ mode, size, mtimeMs, ctimeMs });

const isAsStamped = (now: Stats, then: Stamp | undefined) =>
  now.mode === then?.mode &&
  (now.isDirectory() || (now.size === then.size && now.mtimeMs === then.mtimeMs && now.ctimeMs === then.ctimeMs));

/** File times advance in ticks, so a file this young can change again and keep its stamp. FAT's last two seconds. */
const tickMs = ({ ctimeMs }: Stats) => (ctimeMs % 1000 === 0 ? 2020 : 20);

/** A folder's change time moves with its entries, so it need not be listed again. FAT's does not always. */
function rememberingNames(): (folder: string, stats: Stats) => string[] {
  const listings = new Map<string, { ino: number; ctimeMs: number; names: string[] }>();
  return (folder, { ino, ctimeMs }) => {
    const known = listings.get(folder);
    if (known?.ino === ino && known.ctimeMs === ctimeMs) return known.names;
    const [isSettled, names] = [ctimeMs % 1000 !== 0 && ctimeMs < Date.now() - 1000, namesIn(folder)];
    if (isSettled) listings.set(folder, { ino, ctimeMs, names });
    return names;
  };
}

/** A larger folder above the project, such as /tmp, gets no links. */
const MAX_LINKS = 500;

/** Tools that fail if they cannot write to the cache that they have. */
const CACHE_VARIABLES = ["GOCACHE", "npm_config_cache", "PIP_CACHE_DIR", "UV_CACHE_DIR"];

/** A place that is a copy of the project. As under an overlay, a file follows the project until a command writes it. */
export class Copy implements Place {
  readonly folder: string;
  /** All that commands may write. */
  readonly writable: string;
  readonly #root: string;
  readonly #limit: number;
  readonly moves: Move[];
  readonly #namesOf = rememberingNames();
  readonly #home = realDirectory(homedir());
  /** By the project's path: the stamps of the original and of its copy, when that was made. */
  #copied: Map<string, [Stamp | undefined, Stamp]> | undefined;
  /** By the project's path, what commands have changed: its state in the copy, unless it is gone. */
  #written: Differences | undefined;

  constructor(root: string, folder: string, limit: number) {
    this.folder = folder;
    this.writable = join(folder, "rw");
    this.#root = root;
    this.#limit = limit;
    this.moves = projectFolders(root).map((from) => ({ from, to: this.pathOf(from) }));
  }

  get exists(): boolean {
    return existsSync(join(this.folder, "stamps.json"));
  }

  pathOf(path: string): string {
    return join(this.writable, "at", path.replace(/^(\w):/, "$1"));
  }

  /** Copies only what differs. */
  async open(fresh: boolean, signal?: AbortSignal): Promise<void> {
    const isNew = fresh || !this.exists;
    try {
      await this.#update(isNew, signal);
    } catch (error) {
      // An experiment outlasts a failed update, and an interrupted one goes on where it stopped.
      if (isNew && !signal?.aborted) {
        this.#copied = undefined;
        await removeTree(this.folder);
      }
      throw signal?.aborted ? error : new Error(`the project cannot be copied: ${reasonOf(error)}`);
    } finally {
      this.#written = undefined;
    }
  }

  async written(): Promise<string[]> {
    this.#written = await this.#differences(COPY);
    const paths = [...this.#written.keys()].filter((path) => isWithin(path, this.#root));
    return paths.map((path) => relative(this.#root, path));
  }

  hides(path: string): boolean {
    return [...(this.#written?.keys() ?? [])].some((written) => isWithin(written, path));
  }

  async remove(names: readonly string[]): Promise<void> {
    for (const path of names.map((name) => join(this.pathOf(this.#root), name)).filter(hasRealParent))
      path.endsWith(sep) ? ifPossible(() => rmdirSync(path)) : removeTreeSync(path);
  }

  /** The command as it runs in the copy. Behind a fence the real caches are read-only, so it gets its own. */
  enter(command: string, cwd: string, { isFenced = false, isPowerShell = false }): string {
    const variables = Object.entries(this.#environment(isFenced));
    const [folder, moved] = [this.pathOf(cwd), relocate(command, this.moves)];
    if (isPowerShell) {
      const literal = (text: string) => `'${text.replace(/['\u2018-\u201b]/g, "$&$&")}'`;
      const settings = variables.map(([name, value]) => `$env:${name} = ${literal(value)}; `).join("");
      return `Set-Location -LiteralPath ${literal(folder)} -ErrorAction Stop; ${settings}${moved}`;
    }
    // Pi adds a folder of its own to the shell's PATH.
    const pathOf = (value: string) => `${quote(value.split(delimiter).map(shellPathOf).join(":"))}:"$PATH"`;
    const words = variables.map(([name, value]) =>
      /^path$/i.test(name) ? `PATH=${pathOf(value)}` : quote(`${name}=${value}`),
    );
    return `cd ${quote(shellPathOf(folder))} || exit 126; export ${words.join(" ")}; ${moved}`;
  }

  /** A command's output, with the real paths. */
  show(output: string): string {
    const { root } = parse(this.#root);
    return [String, shellPathOf].reduce(
      (text, spell) => text.replaceAll(spell(this.pathOf(root)), spell(root)),
      output,
    );
  }

  #environment(isFenced: boolean): Record<string, string> {
    const variables = variablesFor(this.moves, join(this.writable, "python"));
    if (this.#home && process.platform !== "win32") variables.HOME = this.pathOf(this.#home);
    const caches = [...CACHE_VARIABLES, ...(process.env.XDG_CACHE_HOME ? ["XDG_CACHE_HOME"] : [])];
    if (isFenced) for (const name of caches) variables[name] ??= join(this.writable, "caches", name);
    return variables;
  }

  get #stamps(): Map<string, [Stamp | undefined, Stamp]> {
    this.#copied ??= new Map(JSON.parse(textOf(join(this.folder, "stamps.json")) ?? "[]"));
    return this.#copied;
  }

  /** By the project's path, what one side holds that is not as it was stamped. An entry that is gone has no stats. */
  async #differences(side: 0 | 1, onFound?: (path: string, stats: Stats) => void): Promise<Differences> {
    const stamps = this.#stamps;
    const found: Differences = new Map();
    const seen: unknown[] = [];
    for (const { from, to } of this.moves.filter(({ to }) => side === ORIGINAL || hasRealParent(to))) {
      const visit = (tail: string, stats: Stats) => {
        const path = from + tail;
        const known = stamps.get(path);
        if (known) seen.push(known);
        if (isAsStamped(stats, known?.[side])) return true;
        // The project may be the temporary directory itself.
        if (side === ORIGINAL && tail.startsWith(`${sep}pi-plan-scratch-`)) return false;
        onFound?.(path, stats);
        return found.set(path, stats);
      };
      await walk(side === ORIGINAL ? from : to, visit, this.#namesOf);
    }
    if (seen.length === stamps.size) return found;
    const present = new Set(seen);
    for (const [path, known] of stamps) if (!present.has(known)) found.set(path, undefined);
    return found;
  }

  async #update(fresh: boolean, signal?: AbortSignal): Promise<void> {
    this.#linkSurroundings(fresh);
    const stamps = this.#stamps;
    const written = this.#written ?? (await this.#differences(COPY));
    const held = [...stamps.values()].reduce((sum, [, { size }]) => sum + size, 0);
    const [count, now] = [roomIn(this.folder, this.#limit, held), Date.now()];
    const changed = await this.#differences(ORIGINAL, (path, stats) => {
      signal?.throwIfAborted();
      count(path, stats, stamps.get(path)?.[COPY].size);
    });
    const kept = withParents(fresh ? [] : written.keys());
    const [stale, extra] = [new Map<string, Stats>(), new Set<string>()];
    for (const path of [...changed.keys(), ...written.keys()].filter((path) => !kept.has(path)).sort()) {
      // Only the walk can tell that a name is gone: a disk that ignores case still answers to it.
      const stats = changed.has(path) || !stamps.has(path) ? changed.get(path) : statOf(path);
      if (stats && !stats.isSocket() && !stats.isFIFO()) stale.set(path, stats);
      else if (stamps.has(path) || written.has(path)) extra.add(path);
    }
    // A command may have put a link to the real project in the way.
    const isInReach = (path: string) => hasRealParent(this.pathOf(path));
    for (const path of extra) {
      if (isInReach(path)) removeTreeSync(this.pathOf(path));
      stamps.delete(path);
    }
    for (const [path, stats] of stale) {
      if (signal?.aborted) break;
      if (!isInReach(path)) continue;
      await copyEntry(path, this.pathOf(path), stats, this.moves);
      const copy = statOf(this.pathOf(path));
      const isSettled = stats.isDirectory() || stats.ctimeMs < now - tickMs(stats);
      if (copy) stamps.set(path, [isSettled ? stampOf(stats) : undefined, stampOf(copy)]);
      else stamps.delete(path);
    }
    if (stale.size + extra.size > 0) writeWhole(join(this.folder, "stamps.json"), JSON.stringify([...stamps]));
    signal?.throwIfAborted();
  }

  /** Home, its cache folder and each tool's folder in that take new files. What they hold already is linked. */
  #linkSurroundings(fresh: boolean): void {
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    for (const name of ["", "at", "python"]) makeFolder(join(this.writable, name));
    const home = this.#home ?? this.#root;
    const caches = [".cache", "Library/Caches", ...list(join(home, ".cache")).map(({ name }) => `.cache/${name}`)];
    const own = [home, ...caches.map((name) => join(home, name)).filter(realDirectory)];
    const folders = withParents([...own, ...this.moves.map(({ from }) => dirname(from))]);
    const isCopied = (path: string) => this.moves.some(({ from }) => isWithin(path, from));
    for (const folder of [...folders].filter((path) => !isCopied(path)).sort()) {
      const standIn = resolve(this.pathOf(folder));
      makeFolder(standIn);
      const isOurs = (name: string) => folders.has(join(folder, name)) || isCopied(join(folder, name));
      const linked = new Set<string>();
      for (const entry of list(standIn)) {
        if (fresh && !entry.isSymbolicLink() && !isOurs(entry.name)) removeTreeSync(join(standIn, entry.name));
        else linked.add(entry.name);
      }
      const entries = list(folder);
      for (const { name } of entries.length > MAX_LINKS && folder !== home ? [] : entries) {
        const path = join(folder, name);
        if (linked.has(name) || isOurs(name) || isWithin(this.folder, path)) continue;
        // Windows lets few users link to a file.
        ifPossible(() => linkTo(path, this.pathOf(path), this.moves));
      }
    }
    leadPython({ from: this.#root, to: this.pathOf(this.#root) }, join(this.writable, "python"));
  }
}
