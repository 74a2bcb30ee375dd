import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, renameSync, rmSync, statfsSync, statSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ifPossible, removeTree, textOf, walk } from "./files.ts";
import type { Launch, Layer } from "./launch.ts";
import type { Area } from "./mounts.ts";
import { quote } from "./programs.ts";
import { ensureOwnFolder } from "./scratch.ts";

const [FIRST_MEASURE_MS, MEASURE_EVERY_MS] = [250, 1000];
const TEARDOWN_LIMIT_MS = 120_000;

/** From the kernel's `sched.h`. */
const PF_EXITING = 4;

/**
 * Whether a sandbox can no longer write, by its first process (proc_pid_stat(5)). On exit that process unmounts the
 * overlays, which flushes the disk and can take seconds. We wait for that only if overlayfs has `index` on, since its
 * layers then cannot be mounted again any sooner.
 */
function hasEnded(pid: string): boolean {
  const [state = "X", ...fields] = textOf(`/proc/${pid}/stat`)?.split(") ").at(-1)?.split(" ") ?? [];
  if (state === "X" || state === "Z") return true;
  return (
    (Number(fields[5]) & PF_EXITING) !== 0 &&
    textOf(`/proc/${pid}/task/${pid}/children`) === "" &&
    textOf("/sys/module/overlay/parameters/index") === "N\n"
  );
}

/** One command's folder in the store: its layers, and the files by which we hold it back and stop it. */
export class RunFolder {
  readonly path: string;
  /** For `Request.disk`. */
  readonly paths: Record<"store" | "infoFile" | "filterFile" | "emptyFolder", string>;
  #layers = 0;

  /** Creates nothing. */
  constructor(store: string) {
    this.path = join(store, `run-${process.pid}-${randomBytes(6).toString("hex")}`);
    const [infoFile, filterFile] = [join(this.path, "info"), join(this.path, "filter")];
    this.paths = { store, infoFile, filterFile, emptyFolder: join(this.path, "empty") };
  }

  newLayer(path: string, area: Area): Layer {
    const upper = join(this.path, `${this.#layers++}`);
    return { path, area, upper, work: `${upper}.work` };
  }

  /** With `held`, the command waits for `release`. Gives the shell text that must come before it. */
  create(held: boolean): string {
    ensureOwnFolder(this.paths.store);
    mkdirSync(this.path);
    const [hold, refusal, pid] = ["hold", "refusal", "pid"].map((name) => quote(join(this.path, name)));
    const start = `echo $$ >${pid} || exit 126\n`;
    if (!held) return start;
    writeFileSync(join(this.path, "hold"), "");
    return `while [ -e ${hold} ]; do kill -0 $PPID || exit; sleep 0.02; done
[ ! -e ${refusal} ] || { grep '' ${refusal} >&2 || echo 'sandbox: not run, because the disk is full.' >&2; exit 126; }\n${start}`;
  }

  /** Makes what the launch needs on disk. */
  provide({ layers, filter }: Pick<Launch, "layers" | "filter">): void {
    if (filter) writeFileSync(this.paths.filterFile, filter);
    mkdirSync(this.paths.emptyFolder);
    for (const { path, upper, work } of layers) {
      // The overlay's root takes its mode from here.
      if (!existsSync(upper)) mkdirSync(upper, { mode: statSync(path).mode | 0o700 });
      mkdirSync(work);
    }
  }

  /** With a reason, the command says that and fails instead of running. */
  release(refusal?: string): void {
    if (!existsSync(this.path)) return;
    const hold = join(this.path, "hold");
    if (!refusal) {
      rmSync(hold, { force: true });
      return;
    }
    try {
      writeFileSync(hold, `sandbox: not run, because ${refusal}.\n`);
    } finally {
      // A rename needs no room, so a full disk cannot leave the command waiting.
      renameSync(hold, join(this.path, "refusal"));
    }
  }

  /**
   * Ends the command once this folder, and what was written to `place` after `since`, pass `limit` bytes or half of the room.
   * Resolves to the limit that it passed, or to nothing once `ended` is aborted.
   */
  async enforce(
    limit: number,
    place: string | undefined,
    since: number,
    ended: AbortSignal,
  ): Promise<number | undefined> {
    for (let pause = FIRST_MEASURE_MS; ; ) {
      await sleep(pause, undefined, { signal: ended, ref: false }).catch(() => {});
      if (ended.aborted) return undefined;
      const start = performance.now();
      let used = 0;
      await walk(this.path, (_, { blocks }) => (used += blocks * 512));
      if (place) await walk(place, (_, { blocks, ctimeMs }) => (used += ctimeMs > since ? blocks * 512 : 0));
      if (ended.aborted) return undefined;
      const { bavail, bsize } = statfsSync(this.path);
      const allowed = Math.min(limit, (used + bavail * bsize) / 2);
      if (used > allowed && this.#kill()) return allowed;
      // Measuring many files takes long, and must not take the machine from the command.
      pause = Math.max(MEASURE_EVERY_MS, 10 * (performance.now() - start));
    }
  }

  #kill(): boolean {
    const pid = Number(textOf(join(this.path, "pid")));
    // Pi makes the shell the leader of a process group. Another caller may not.
    return pid > 1 && [-pid, pid].some((target) => ifPossible(() => process.kill(target, "SIGKILL")));
  }

  /** bubblewrap returns while the kernel is still ending the command's other processes. */
  async tornDown(): Promise<void> {
    const pid = /"child-pid": *(\d+)/.exec(textOf(this.paths.infoFile) ?? "")?.[1];
    const deadline = Date.now() + TEARDOWN_LIMIT_MS;
    while (pid && !hasEnded(pid)) {
      if (Date.now() > deadline) throw new Error("the sandbox did not shut down");
      await sleep(1);
    }
  }

  /** Node's `rm` saves a process. It may go on after it has failed, which is safe here: the name is never reused. */
  async remove(): Promise<void> {
    await this.tornDown();
    await rm(this.path, { recursive: true, force: true }).catch(() => removeTree(this.path));
  }
}
