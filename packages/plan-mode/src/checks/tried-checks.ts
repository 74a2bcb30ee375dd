import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { judgeTool } from "@pi-plan/core";
import type { Check, In, Plan } from "@pi-plan/core/internal";
import { failureOf, isOpen, quote } from "@pi-plan/core/internal";
import type { ReviewCheck } from "@pi-plan/ui";
import type { Runtime } from "../session/runtime.ts";
import { digestOfPatch } from "../store/trial-patch.ts";
import type { Containment } from "../workspace/containment.ts";
import { isReadOnlyFailure, needsNetwork } from "../workspace/notes.ts";
import { checksFolder, type Run, runCheck, throwAwayPlace } from "./runner.ts";

/** For one check, and for all that a script waits for. */
const LIMIT_SECONDS = 120;

/** Lets the review draw first, and spares the work where a client answers it at once. */
const HEAD_START_MS = 250;

const PATIENCE_MS = 1500;

type Marks = Pick<ReviewCheck, "marks" | "note">;

/** The project's files as one word, which changes when they do. */
type Fingerprint = (plan: Plan) => Promise<string>;

type Tried = { outcome: "passes" } | { outcome: "fails" | "cannot run"; why?: string };

const BASH = { name: "bash", source: "built-in", readOnlyHint: false, delegates: false } as const;

const checksOf = ({ steps, checks }: Plan): Check[] => [
  ...steps.filter(isOpen).flatMap((step) => step.checks),
  ...checks,
];

/**
 * Tries the ready plan's checks in the sandbox, on the untouched project and in the trial. They are the model's
 * commands, so they stop when it is at work again: its `write` must never race with contained code.
 */
export class TriedChecks {
  readonly #rt: Runtime;
  readonly #containment: Containment;
  readonly #fingerprint: Fingerprint;
  /** By command and by the files that it ran on. */
  readonly #results = new Map<string, Tried>();
  readonly #watchers = new Set<() => void>();
  /** The files that the marks are about. */
  #files: { round: string; project: string; trial?: string } | undefined;
  #hasNoSandbox = false;
  #stop = new AbortController();
  /** The signal of a run that has not begun. */
  #waiting: AbortSignal | undefined;
  #working: Promise<void> = Promise.resolve();

  constructor(rt: Runtime, containment: Containment, fingerprint: Fingerprint) {
    this.#rt = rt;
    this.#containment = containment;
    this.#fingerprint = fingerprint;
  }

  stop(): Promise<void> {
    this.#stop.abort();
    this.#stop = new AbortController();
    return this.#working;
  }

  /** Tries what has not been tried on the present files. Resolves when that is done or given up, and never rejects. */
  start(): Promise<void> {
    const rt = this.#rt;
    const { state, ctx } = rt;
    if (state.phase !== "ready" || !this.#isWanted(state)) return Promise.resolve();
    const work = (scope: AbortSignal) => {
      // One that has yet to look at the files will see all that this one would.
      if (this.#waiting?.aborted === false) return this.#working;
      const limit = ctx.hasUI ? [] : [AbortSignal.timeout(LIMIT_SECONDS * 1000)];
      const signal = AbortSignal.any([scope, this.#stop.signal, ...limit]);
      this.#waiting = signal;
      this.#working = this.#working
        .then(async () => {
          await sleep(ctx.hasUI ? HEAD_START_MS : 0, undefined, { signal });
          this.#waiting = undefined;
          if (rt.state.phase === "ready") await this.#tryAll(rt.state, signal);
        })
        // Marks are hints: where they cannot be had, the review goes without.
        .catch(() => {});
      return this.#working;
    };
    return rt.task(work, () => {});
  }

  /** For what shows the marks only once: a script waits for all of them, and a person for a moment. */
  async refresh(): Promise<void> {
    const trying = this.start();
    await Promise.race([trying, this.#rt.ctx.hasUI ? sleep(PATIENCE_MS, undefined, { ref: false }) : trying]);
  }

  /** Calls `onChange` whenever a mark may have changed. Gives the way to stop that. */
  watch(onChange: () => void): () => void {
    this.#watchers.add(onChange);
    return () => this.#watchers.delete(onChange);
  }

  marksOf(command: string): Marks {
    const { state, settings } = this.#rt;
    const files = this.#files;
    if (this.#hasNoSandbox) return { note: "not tried: no sandbox" };
    if (state.phase !== "ready" || files?.round !== state.round.id || !settings.current.tryChecks) return {};
    const now = this.#results.get(keyOf(command, files.project));
    const there = files.trial ? this.#results.get(keyOf(command, files.project, files.trial)) : undefined;
    if (!now) return {};
    const mark = ({ passes: "passes already", fails: "fails now", "cannot run": "cannot run" } as const)[now.outcome];
    const isNews = there && there.outcome !== "passes" && there.outcome !== now.outcome;
    const inTrial = isNews && `${there.outcome} in the trial`;
    const note = ["why" in now && now.why, inTrial].filter(Boolean).join("; ");
    const isFixed = there?.outcome === "passes" && now.outcome !== "passes";
    return { marks: isFixed ? [mark, "passes in the trial"] : [mark], ...(note && { note }) };
  }

  /** Undefined for a check that has not been tried. */
  lineOf({ command }: Check): string | undefined {
    const { marks, note } = this.marksOf(command);
    if (!marks) return undefined;
    return `${quote(command)}: ${marks.join(", ")}${note ? ` (${note})` : ""}`;
  }

  /** A line for each check that has been tried. With `all`, also for those that the time did not allow. */
  lines(all = false): string[] {
    const { state } = this.#rt;
    if (state.phase !== "ready" || this.#files?.round !== state.round.id) return [];
    const late = ({ command }: Check) => (all ? [`${quote(command)}: not tried within ${LIMIT_SECONDS} s`] : []);
    return [...new Set(checksOf(state.plan).flatMap((check) => this.lineOf(check) ?? late(check)))];
  }

  #isWanted({ plan, round }: In<"ready">): boolean {
    const { settings, ctx } = this.#rt;
    const hasShell = judgeTool(BASH, round.tools, []).kind === "shell";
    return settings.current.tryChecks && hasShell && ctx.isIdle() && checksOf(plan).length > 0;
  }

  async #tryAll({ plan, round }: In<"ready">, signal: AbortSignal): Promise<void> {
    const { ctx, settings } = this.#rt;
    const { cwd } = ctx;
    const bench = await unlessAborted(this.#containment.workbench(round), signal);
    this.#hasNoSandbox = !bench;
    if (!bench) return this.#changed();
    const folder = checksFolder(plan, cwd);
    // Without a fingerprint the files count as unchanged until the next revision.
    const tree = await unlessAborted(
      this.#fingerprint(plan).catch(() => `${round.id}:${plan.revision}`),
      signal,
    );
    const patch = await bench.trialPatch();
    const [project, trial] = [`${tree}:${folder}`, patch.length > 0 ? digestOfPatch(patch) : undefined];
    signal.throwIfAborted();
    this.#files = { round: round.id, project, trial };
    this.#changed();

    const timeout = Math.min(settings.current.checkTimeout, LIMIT_SECONDS);
    for (const check of checksOf(plan)) {
      for (const place of trial ? [undefined, trial] : [undefined]) {
        const key = keyOf(check.command, project, place);
        if (this.#results.has(key)) continue;
        const start = await this.#containment.prepare(round, place ? { trial: "peek" } : {});
        signal.throwIfAborted();
        if (!start) return;
        const run = await runCheck(check, throwAwayPlace(this.#rt, start), { plan, cwd, timeout, signal });
        this.#results.set(key, triedOf(check, run));
        this.#changed();
      }
    }
  }

  #changed(): void {
    for (const onChange of this.#watchers) onChange();
  }
}

/** For work that cannot be stopped, and that the model's next run must not wait for. */
async function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  signal.throwIfAborted();
  await Promise.race([work, once(signal, "abort")]);
  signal.throwIfAborted();
  return work;
}

const keyOf = (command: string, project: string, trial = "") => JSON.stringify([command, project, trial]);

export function triedOf(check: Check, run: Omit<Run, "seconds">): Tried {
  const { exitCode, problem = "", output } = run;
  const cannotRun = (why: string): Tried => ({ outcome: "cannot run", why });
  if (!failureOf(check, run)) return { outcome: "passes" };
  if (exitCode === undefined) return cannotRun(problem.replace("could not run: ", ""));
  // By these the shell says that it started nothing.
  if (exitCode === 127) return cannotRun("no such program");
  if (exitCode === 126) return cannotRun("not executable");
  if (/^\S*sh: (?:-c: line \d+: |\d+: )(?:syntax error|unexpected EOF)/im.test(output)) return cannotRun("bad syntax");
  if (isReadOnlyFailure(output)) return cannotRun("it writes where the sandbox is read-only");
  return { outcome: "fails", ...(needsNetwork(output) && { why: "it seems to need the network" }) };
}
