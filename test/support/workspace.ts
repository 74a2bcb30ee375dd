import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, relative, resolve } from "node:path";
import { afterTest } from "./cleanup.ts";
import { JITI_CACHE } from "./paths.ts";
import { PROVIDER } from "./script.ts";

export { REPOSITORY } from "./paths.ts";

/** Read once, because an in-process Pi moves TMPDIR into its own workspace. */
const SYSTEM_TMP = fs.realpathSync(tmpdir());

// One shell, since forking a test runner costs more than git does. Background maintenance would write to .git while
// a test compares snapshots.
const FIRST_COMMIT = `git init --quiet --template= --initial-branch=main && git add --all &&
  git -c maintenance.auto=false commit --quiet --message=Start`;
/** The entries of the sample project's .git, parents first. A folder has no content. */
let sampleRepository: [name: string, content: Buffer | undefined][] | undefined;

/** Relative path to content. An object is written as JSON. */
export type Files = Record<string, string | Uint8Array | object>;

export interface WorkspaceOptions {
  /** Committed to the project, beside README.md and src/app.js. */
  files?: Files;
  agentFiles?: Files;
  /** Merged into Pi's settings.json. */
  settings?: object;
  env?: Record<string, string>;
  /** `false` leaves the project outside git. */
  git?: boolean;
}

export function writeFiles(directory: string, files: Files): void {
  for (const [name, content] of Object.entries(files)) {
    const path = resolve(directory, name);
    fs.mkdirSync(dirname(path), { recursive: true });
    fs.writeFileSync(
      path,
      typeof content === "string" || content instanceof Uint8Array ? content : JSON.stringify(content),
    );
  }
}

/** Every path under `directory` with its mode and its content's hash or link target. Equal snapshots mean equal bytes. */
export function snapshot(directory: string, ignore: readonly string[] = []): Record<string, string> {
  const found: Record<string, string> = {};
  const visit = (path: string) => {
    const name = relative(directory, path) || ".";
    if (ignore.includes(name)) return;
    const stat = fs.lstatSync(path);
    found[name] = stat.mode.toString(8);
    if (stat.isSymbolicLink()) found[name] += ` -> ${fs.readlinkSync(path)}`;
    if (stat.isFile()) found[name] += ` ${createHash("sha256").update(fs.readFileSync(path)).digest("hex")}`;
    if (stat.isDirectory()) for (const child of fs.readdirSync(path)) visit(join(path, child));
  };
  visit(directory);
  return found;
}

/** A temporary home, agent directory and git project. */
export class Workspace {
  readonly root = fs.mkdtempSync(join(SYSTEM_TMP, "pi-plan-test-"));
  readonly home = join(this.root, "home");
  readonly agentDir = join(this.home, ".pi/agent");
  readonly cwd = join(this.root, "project");
  readonly tmp = join(this.root, "tmp");
  /** The whole environment of a Pi process. Only PATH is inherited, so no API key reaches it. */
  readonly env: Record<string, string>;

  constructor(options: WorkspaceOptions = {}) {
    afterTest(() => this.dispose());
    this.env = {
      PATH: [dirname(process.execPath), process.env.PATH].join(delimiter),
      HOME: this.home,
      TMPDIR: this.tmp,
      LANG: "C.UTF-8",
      PI_CODING_AGENT_DIR: this.agentDir,
      PI_OFFLINE: "1",
      PI_SKIP_VERSION_CHECK: "1",
      ...options.env,
    };
    fs.mkdirSync(this.tmp);
    this.shareCache("jiti", JITI_CACHE);
    writeFiles(this.home, { ".gitconfig": "[user]\nname = Test\nemail = test@example.invalid\n" });
    writeFiles(this.agentDir, {
      "settings.json": {
        // Pi 1.9 opens with an intro, which takes the first keys.
        radiusIntroShown: true,
        defaultProvider: PROVIDER,
        defaultModel: "main",
        retry: { enabled: false },
        // Lets a session of a few messages be compacted.
        compaction: { keepRecentTokens: 1 },
        ...options.settings,
      },
      ...options.agentFiles,
    });
    this.write({ "README.md": "# Sample\n", "src/app.js": "export const answer = 41;\n", ...options.files });
    if (options.git === false) return;
    if (options.files) this.#run("sh", ["-c", FIRST_COMMIT]);
    else this.#commitSample();
  }

  /** Most tests have the same project, so git makes its repository once and the others get a copy. */
  #commitSample(): void {
    const repository = join(this.cwd, ".git");
    if (sampleRepository) {
      fs.mkdirSync(repository);
      for (const [name, content] of sampleRepository) {
        if (content) fs.writeFileSync(join(repository, name), content);
        else fs.mkdirSync(join(repository, name));
      }
      return;
    }
    this.#run("sh", ["-c", FIRST_COMMIT]);
    sampleRepository = (fs.readdirSync(repository, { recursive: true }) as string[]).sort().map((name) => {
      const path = join(repository, name);
      return [name, fs.statSync(path).isFile() ? fs.readFileSync(path) : undefined];
    });
  }

  /** Makes a folder of TMPDIR a link to `cache`. */
  shareCache(name: string, cache: string): void {
    fs.mkdirSync(cache, { recursive: true });
    if (!fs.existsSync(join(this.tmp, name))) fs.symlinkSync(cache, join(this.tmp, name));
  }

  git(...args: string[]): string {
    return this.#run("git", args);
  }

  #run(program: string, args: string[]): string {
    const env = { ...this.env, PATH: process.env.PATH };
    return execFileSync(program, args, { cwd: this.cwd, env, encoding: "utf8" });
  }

  /** A file's text, or undefined when it is absent. Relative paths start at the project. */
  read(path: string): string | undefined {
    // Not asked first whether it exists: a running Pi may remove it in between.
    try {
      return fs.readFileSync(resolve(this.cwd, path), "utf8");
    } catch (error) {
      if (["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? "")) return undefined;
      throw error;
    }
  }

  write(files: Files): void {
    writeFiles(this.cwd, files);
  }

  /** The project, .git included, but for the index, whose stat cache a reading command may refresh. */
  snapshot(): Record<string, string> {
    return snapshot(this.cwd, [".git/index"]);
  }

  dispose(): void {
    fs.rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }
}
