import { execFile, execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { basename, delimiter, join } from "node:path";
import { promisify } from "node:util";
import { needs, snapshot, Workspace, writeFiles } from "../../../test/support/index.ts";
import { scratchPath } from "../src/index.ts";
import { findProgram } from "../src/programs.ts";

export const hasBubblewrap = process.platform === "linux" && needs("bwrap", "unshare");

const NOBODY = 65534;
const kinds = [{ name: "the installed bubblewrap" }, { name: "a bubblewrap without overlays", old: true }];
export const SETUPS = [
  ...kinds,
  ...(process.getuid?.() === 0 ? kinds.map((kind) => ({ ...kind, name: `${kind.name}, not root`, uid: NOBODY })) : []),
];

/** Each way to get a copy behind a fence. */
export const COPIES = [
  { name: "no overlay", noOverlay: true },
  ...(needs("socat", "rg") ? [{ name: "the macOS adapter", runtime: true }] : []),
];

/** A temporary machine: home, project and scratch folder, and a way to run commands contained on it. */
export class Host extends Workspace {
  scratch = join(this.tmp, basename(scratchPath()));
  bin = join(this.root, "bin");
  node = process.execPath;
  driver = join(import.meta.dirname, "contain.ts");
  setup;

  constructor(setup = {}, options = {}) {
    super(options);
    this.setup = setup;
    fs.mkdirSync(this.bin);
    this.env.PATH = [this.bin, this.env.PATH].join(delimiter);
    // OLD_BWRAP names a real one, such as Debian 12's 0.8.0. Otherwise the installed one hides its overlay options.
    if (setup.old && process.env.OLD_BWRAP) fs.symlinkSync(process.env.OLD_BWRAP, join(this.bin, "bwrap"));
    else if (setup.old) this.fakeBubblewrap('[ "$1" = --help ] && exit; case "$*" in *--tmp-overlay*) exit 1; esac');
    if (setup.noOverlay) this.fakeBubblewrap('case "$*" in *--overlay-src*) echo "bwrap: No device" >&2; exit 1; esac');
    if (setup.uid) this.#bringProgramsWithinReach();
  }

  /** Puts a `bwrap` on PATH that runs this script, then the real one. */
  fakeBubblewrap(script) {
    fs.writeFileSync(join(this.bin, "bwrap"), `#!/bin/bash\n${script}\nexec ${findProgram("bwrap")} "$@"\n`, {
      mode: 0o755,
    });
  }

  /** Node and the repository may be in root's home. */
  #bringProgramsWithinReach() {
    const copy = join(this.root, "code");
    fs.cpSync(join(import.meta.dirname, "../src"), join(copy, "src"), { recursive: true });
    writeFiles(copy, { "package.json": { type: "module" }, "test/contain.ts": fs.readFileSync(this.driver) });
    this.driver = join(copy, "test/contain.ts");
    this.node = join(this.bin, "node");
    try {
      fs.linkSync(process.execPath, this.node);
    } catch {
      fs.copyFileSync(process.execPath, this.node);
    }
  }

  /** `mounts` is a script that first makes mounts of its own, in a private namespace. */
  async run(command, { mounts, ...options } = {}) {
    const { uid } = this.setup;
    // Node is left out: it may be a hard link to the machine's own.
    const own = [this.root, "-path", this.bin, "-prune", "-o", "-exec", "chown", "-h", `${uid}:${uid}`, "{}", "+"];
    if (uid) execFileSync("find", own);
    const before = mounts ? ["unshare", "-Urm", "sh", "-ec", `${mounts}; exec "$@"`, "sh"] : [];
    const [program, ...args] = [...before, this.node, this.driver];
    const running = promisify(execFile)(program, args, { cwd: this.cwd, env: this.env, uid, gid: uid });
    running.child.stdin.end(JSON.stringify({ command, cwd: this.cwd, scratch: this.scratch, ...options }));
    return JSON.parse((await running).stdout);
  }

  /** Takes the named steps of `contain.ts` in order, and gives each one's result under its name. */
  take(steps, options) {
    return this.run(undefined, { steps, runtime: this.setup.runtime, bare: this.setup.bare, ...options });
  }

  /** Everything but the temporary directory, git's index included. */
  disk() {
    return snapshot(this.root, ["tmp", "bin", "code"]);
  }
}
