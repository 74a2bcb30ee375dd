// One plan's private git object store. Objects are read and written here rather than by git, since a checkpoint
// follows every tool call and starting a process costs more than all the rest of it.

import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { rm } from "node:fs/promises";
import { delimiter, dirname, join, resolve } from "node:path";
import { deflateSync, inflateSync } from "node:zlib";
import { renameFile } from "@pi-plan/sandbox/internal";
import { attempt, replaceFile, statIfAny } from "../base/disk.ts";
import { entriesOf } from "../base/files.ts";
import { type GitOptions, git } from "../base/git.ts";
import { digest } from "../base/values.ts";
import { findProject, type Project } from "./repository.ts";
import { headerOf, idOf } from "./trees.ts";

const MIB = 1024 * 1024;
const HOUR = 60 * 60 * 1000;

export const LIMITS = {
  /** A larger file is left out until the agent changes it. */
  fileBytes: 10 * MIB,
  /** A larger one is left out even then. */
  changedFileBytes: 128 * MIB,
  planBytes: 512 * MIB,
  /** What all plans together may store; past it, those that were used longest ago are removed. */
  totalBytes: 2048 * MIB,
  /** How long a plan's checkpoints outlast its last one. */
  days: 30,
};

export const inMiB = (bytes: number): string => `${Number((bytes / MIB).toPrecision(3))} MiB`;

export interface Place {
  cwd: string;
  agentDir: string;
  limits?: typeof LIMITS;
}

export const GONE =
  `This plan's checkpoints are not here: they were taken on another machine, or removed after ${LIMITS.days} days ` +
  "or to make room. Use git to see what changed.";

/** Stores are found by their plan and not by their project, whose folder may be renamed. */
const homeOf = (agentDir: string) => resolve(agentDir, "checkpoints", "v1");

export const storeFolder = (agentDir: string, planId: string): string => join(homeOf(agentDir), digest(planId));

/**
 * It holds every tree, and the exact bytes of every file that changed between two checkpoints. Files that never did
 * are only named, and are read from the user's repositories.
 */
export class Store {
  readonly planId: string;
  readonly agentDir: string;
  readonly limits: typeof LIMITS;
  readonly folder: string;
  readonly project: Project;
  /** The object folders of the user's repositories. */
  readonly alternates = new Set<string>();
  #bytes: number | undefined;

  static async open(place: Place, planId: string): Promise<Store> {
    return new Store(place, planId, await findProject(place.cwd));
  }

  constructor({ agentDir, limits = LIMITS }: Place, planId: string, project: Project) {
    this.planId = planId;
    this.agentDir = agentDir;
    this.limits = limits;
    this.folder = storeFolder(agentDir, planId);
    this.project = project;
    if (project.repository?.isSha1) this.alternates.add(project.repository.objects);
  }

  get exists(): boolean {
    return fs.existsSync(join(this.folder, "HEAD"));
  }

  get bytes(): number {
    this.#bytes ??= bytesBelow(join(this.folder, "objects"));
    return this.#bytes;
  }

  create(): void {
    const { cwd, root } = this.project;
    const rootFile = join(this.folder, `root-of-${digest(cwd)}`);
    attempt(`create the checkpoint store ${this.folder}`, () => {
      for (const name of ["objects", "refs"]) fs.mkdirSync(join(this.folder, name), { recursive: true, mode: 0o700 });
      if (!this.exists) replaceFile(join(this.folder, "HEAD"), "ref: refs/heads/none\n", 0o600);
      if (!fs.existsSync(rootFile)) replaceFile(rootFile, root, 0o600);
    });
    // A repository made or removed above the working directory shifts every path, and each file would seem to have moved.
    const first = fs.readFileSync(rootFile, "utf8");
    if (first !== root) throw new Error(`the project's root was ${first} when the plan began, and is now ${root}.`);
  }

  /** Whether it has its own copy of an object. */
  has(id: string): boolean {
    return /^[\da-f]{40}$/.test(id) && fs.existsSync(this.#fileOf(id));
  }

  write(content: Buffer, type = "blob"): string {
    const id = idOf(content, type);
    if (this.has(id)) return id;
    const packed = deflateSync(Buffer.concat([headerOf(type, content), content]), { level: 1 });
    const [file, draft] = [this.#fileOf(id), join(this.folder, `draft-${randomUUID()}`)];
    this.#bytes = this.bytes + packed.length;
    attempt(`write to the checkpoint store ${this.folder}`, () => {
      try {
        fs.mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
        fs.writeFileSync(draft, packed, { mode: 0o600 });
        renameFile(draft, file);
      } catch (error) {
        fs.rmSync(draft, { force: true });
        throw error;
      }
    });
    return id;
  }

  /** An object that it `has`. */
  read(id: string): Buffer {
    if (!this.has(id)) throw new Error(GONE);
    const object = inflateSync(fs.readFileSync(this.#fileOf(id)));
    return object.subarray(object.indexOf(0) + 1);
  }

  /** Copies files from the user's repositories, where a rebase or `git gc` may drop them. Those already gone are skipped. */
  async fetch(ids: readonly string[]): Promise<void> {
    const wanted = [...new Set(ids)].filter((id) => !this.has(id));
    if (wanted.length === 0) return;
    const output = await this.git(["cat-file", "--batch", "--buffer"], { input: `${wanted.join("\n")}\n` });
    for (let at = 0; at < output.length; ) {
      const start = output.indexOf("\n", at) + 1;
      const size = output.toString("latin1", at, start - 1).split(" ")[2];
      at = size === undefined ? start : start + Number(size) + 1;
      if (size !== undefined) this.write(output.subarray(start, at - 1));
    }
  }

  /** Runs a reading git command on the store. */
  git(args: readonly string[], options: Partial<GitOptions> = {}): Promise<Buffer> {
    const present = [...this.alternates].filter((path) => fs.existsSync(path));
    const alternates = present.map((path) => `"${path.replace(/["\\]/g, "\\$&")}"`).join(delimiter);
    const env = { GIT_DIR: this.folder, GIT_ALTERNATE_OBJECT_DIRECTORIES: alternates, ...options.env };
    return git(args, { cwd: this.folder, ...options, env });
  }

  /** Gives `work` an empty folder for as long as it runs. */
  withScratch<T>(work: (folder: string) => Promise<T>): Promise<T> {
    const folder = fs.mkdtempSync(join(this.folder, "draft-"));
    return work(folder).finally(() => fs.rmSync(folder, { recursive: true, force: true }));
  }

  #fileOf(id: string): string {
    return join(this.folder, "objects", id.slice(0, 2), id.slice(2));
  }
}

function bytesBelow(folder: string): number {
  return entriesOf(folder).reduce((sum, entry) => {
    const path = join(folder, entry.name);
    return sum + (entry.isDirectory() ? bytesBelow(path) : (statIfAny(path)?.size ?? 0));
  }, 0);
}

/** Removes whole plans, those used longest ago first. One used within the hour stays: another Pi may be at work on it. */
export async function pruneStores({ agentDir, limits = LIMITS }: Place): Promise<void> {
  const ageOf = (path: string) => Date.now() - (statIfAny(path)?.mtimeMs ?? Date.now());
  const stores = entriesOf(homeOf(agentDir))
    .map(({ name }) => join(homeOf(agentDir), name))
    .map((folder) => ({ folder, age: ageOf(folder) }))
    .sort((a, b) => a.age - b.age);
  let total = 0;
  for (const { folder, age } of stores) {
    total += bytesBelow(folder);
    if (age > limits.days * 24 * HOUR || (total > limits.totalBytes && age > HOUR))
      await rm(folder, { recursive: true, force: true });
  }
}
