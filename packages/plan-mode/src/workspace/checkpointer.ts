// A session's checkpoints: which of Pi's tool calls can change files, and what the rest of plan mode asks about them.

import { rmSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import type { ToolCallEvent } from "@earendil-works/pi-coding-agent";
import { FILE_TOOLS, KNOWN_READERS, type Plan, READERS, recordedPlan, tracksSteps } from "@pi-plan/core/internal";
import { resolveToolPath, statIfAny } from "../base/disk.ts";
import { entriesOf } from "../base/files.ts";
import { listed } from "../base/labels.ts";
import { createQueue, field, messageOf } from "../base/values.ts";
import { isOwnTool } from "../pi/names.ts";
import { notify } from "../pi/output.ts";
import { despiteFailure, type Runtime } from "../session/runtime.ts";
import { type Call, Recorder } from "./attribution.ts";
import { finishCommit, followHead } from "./commit.ts";
import { changedPaths, isWorkOf, type Steps, warningFor } from "./history.ts";
import { type GitPath, shownPath } from "./paths.ts";
import { hasArrived, keepCopies, notesOf, putBack } from "./restore.ts";
import { type Place, pruneStores, Store } from "./store.ts";
import { reversed } from "./trees.ts";
import { filesFor, type Wanted } from "./undo.ts";

/** Work goes on without checkpoints, and the user is told of each trouble once. */
export class Checkpointer {
  /** Why the last checkpoint could not be taken, if it could not. */
  trouble: string | undefined;
  readonly #rt: Runtime;
  readonly #told = new Set<string>();
  readonly #queue = createQueue();
  /** The calls that may be changing files, by id; an `edit` or `write` with its file. */
  readonly #running = new Map<string | symbol, GitPath | undefined>();
  #last: { plan: Plan; recorder: Recorder } | undefined;

  constructor(rt: Runtime) {
    this.#rt = rt;
  }

  /** Runs `work` while no checkpoint is being taken. */
  inTurn<T>(plan: Plan, work: (recorder: Recorder) => Promise<T>): Promise<T> {
    return this.#queue(() => work(this.#recorderOf(plan)));
  }

  /** The project's files now, or undefined if they cannot be recorded. An approved plan's record gets what has changed. */
  take(plan: Plan | undefined = recordedPlan(this.#rt.state)): Promise<string | undefined> {
    if (!plan) return Promise.resolve(undefined);
    return this.#attempt(plan, async (recorder) =>
      this.#recorded(plan) ? recorder.take() : (await recorder.look()).tree,
    );
  }

  /** What changes while `work` runs is no step's, and never in the way of an undo. Gives the files afterwards. */
  async during(author: "check", plan: Plan, work: () => Promise<unknown>): Promise<string | undefined> {
    const id = Symbol(author);
    this.#running.set(id, undefined);
    await this.#attempt(plan, (recorder) => recorder.begin({ command: "" }, { author }));
    await work().finally(() => this.afterCall(id));
    return this.#running.size > 0 || this.trouble ? this.take(plan) : this.#recorded(plan)?.checkpoints.at(-1)?.tree;
  }

  async beforeCall(event: ToolCallEvent): Promise<undefined> {
    const { state } = this.#rt;
    // A nested call of one of our own tools is a check.
    if (state.phase !== "implementing" || (event.parentToolCallId && !this.#running.has(event.parentToolCallId)))
      return;
    const call = await callOf(this.#rt, event);
    if (!call || ("file" in call && call.file === state.plan.file)) return;
    this.#running.set(event.toolCallId, undefined);
    const isChat = state.work.run.kind === "free" && tracksSteps(state);
    const named = await this.#attempt(state.plan, (recorder) => recorder.begin(call, { isChat }));
    if ("file" in call && this.#running.has(event.toolCallId)) this.#running.set(event.toolCallId, named?.[0]);
  }

  async afterCall(id: string | symbol): Promise<void> {
    const file = this.#running.get(id);
    if (!this.#running.delete(id) || !this.#last) return;
    if (this.#running.size === 0) await this.#attempt(this.#last.plan, (recorder) => recorder.end());
    else if (file) await this.#attempt(this.#last.plan, (recorder) => recorder.wrote(file));
  }

  async runEnded(): Promise<void> {
    const rt = this.#rt;
    for (const id of this.#running.keys()) if (typeof id === "string") await this.afterCall(id);
    if (rt.state.phase === "implementing") await this.take();
    if (recordedPlan(rt.state)?.checkpoints.some(({ aside }) => aside))
      despiteFailure(rt, () => rt.dispatch({ type: "chatEnded" }));
  }

  close(): void {
    this.#last?.recorder.stop();
  }

  /** Failing to make room is no reason to stop: a store that is full says so at the next checkpoint. */
  prune(): void {
    pruneStores(this.#rt.place).catch(() => {});
  }

  store(plan: Plan): Promise<Store> {
    return this.inTurn(plan, (recorder) => recorder.store());
  }

  /** What the agent's work changed. Throws, with the reason, if that is unknown. */
  async changedPaths(plan: Plan, steps: Steps) {
    if (steps === "all" && plan.checkpoints[0]?.author !== "start")
      throw new Error("the project was not recorded at approval.");
    return changedPaths(await this.store(plan), plan, steps);
  }

  /** From the working directory. Undefined for a step whose work is not recorded, or is undone. */
  async filesOfStep(plan: Plan, id: number): Promise<string[] | undefined> {
    if (!plan.checkpoints.some(isWorkOf(plan, [id]))) return undefined;
    return (await this.changedPaths(plan, [id]).catch(() => undefined))?.map(({ shown }) => shown);
  }

  /** The files to lay over the user's folder for a proof, or the reason why there are none. */
  async filesFor(plan: Plan, wanted: Wanted) {
    const tree = await this.take(plan);
    const { checkpoints } = this.#recorded(plan) ?? plan;
    if (!tree || checkpoints.at(-1)?.tree !== tree) return "the project's files could not be recorded";
    return filesFor(await this.store(plan), { ...plan, checkpoints }, wanted).catch(messageOf);
  }

  /** The `warningFor` the files as they are now, if they can be recorded. */
  async warning(plan: Plan): ReturnType<typeof warningFor> {
    if (plan.checkpoints.length < 2 || !(await this.take(plan))) return undefined;
    return warningFor(await this.store(plan), this.#recorded(plan) ?? plan).catch(() => undefined);
  }

  /** Completes or takes back an undo or a commit that a killed Pi left half done. */
  async recover(): Promise<void> {
    const told = await this.#queue(() => recover(this.#rt.place));
    if (told.length > 0) this.#warn(told.join("\n"));
  }

  /** The plan as it is now, if its changes are being recorded. */
  #recorded({ id }: Plan): Plan | undefined {
    return [recordedPlan(this.#rt.state)].find((plan) => plan?.id === id);
  }

  #recorderOf(plan: Plan): Recorder {
    const rt = this.#rt;
    if (this.#last?.plan.id === plan.id) return Object.assign(this.#last, { plan }).recorder;
    this.close();
    const recorder: Recorder = new Recorder(rt.place, {
      plan: () => this.#recorded(plan) ?? last.plan,
      record: (checkpoints, branch) =>
        this.#recorded(plan) && despiteFailure(rt, () => rt.dispatch({ type: "checkpointed", checkpoints, branch })),
    });
    const last = { plan, recorder };
    this.#last = last;
    return recorder;
  }

  #attempt<T>(plan: Plan, work: (recorder: Recorder) => Promise<T>): Promise<T | undefined> {
    const isNews = (key: string) => !this.#told.has(key) && !!this.#told.add(key);
    return this.inTurn(plan, async (recorder) => {
      const result = await work(recorder);
      this.trouble = undefined;
      const { project } = await recorder.store();
      const news = recordedPlan(this.#rt.state) ? recorder.leftOut.filter((path) => isNews(`file ${path}`)) : [];
      const names = listed(news.map((path) => shownPath(project, path)).sort());
      if (news.length > 0) this.#warn(`Too large or unreadable, so left out of the checkpoints: ${names}`);
      return result;
    }).catch((error) => {
      this.trouble = `Cannot record the project's files: ${messageOf(error)}`;
      if (isNews(`plan ${plan.id}`))
        this.#warn(`${this.trouble} The work goes on, but its changes cannot be listed or undone.`);
      return undefined;
    });
  }

  #warn(message: string): void {
    if (!this.#rt.closed) notify(this.#rt.ctx, message, "warning");
  }
}

/** Undefined for a call that changes no file. */
async function callOf({ pi, ctx: { cwd } }: Runtime, { toolName, input }: ToolCallEvent): Promise<Call | undefined> {
  if (isOwnTool(toolName) || READERS.includes(toolName) || KNOWN_READERS.includes(toolName)) return undefined;
  const [path, command] = [field(input, "path"), field(input, "command")];
  const file = FILE_TOOLS.includes(toolName) && typeof path === "string" && fileOf(path, cwd, toolName === "edit");
  if (file) return { file };
  if ((toolName === "bash" || toolName === "powershell") && typeof command === "string") {
    const { classify } = await import("@pi-plan/shell");
    const { findings, queries } = await classify(command, { shell: toolName, variables: { HOME: homedir() } });
    if (!queries && findings.every(({ effect }) => effect === "network")) return undefined;
    return { command, targets: findings.flatMap(({ targets = [] }) => targets).map((target) => resolve(cwd, target)) };
  }
  if (pi.getAllTools().find(({ name }) => name === toolName)?.annotations?.readOnlyHint) return undefined;
  // Any text of another tool's may name a file, as a patch does.
  const texts = Object.values(input).filter((value) => typeof value === "string");
  return { command: texts.join("\n") };
}

/** For a missing file, Pi's `edit` tries other spellings of quotes, spaces and accents. */
function fileOf(path: string, cwd: string, mustExist: boolean): string | undefined {
  const plain = (name: string) => name.normalize().replaceAll("’", "'").replace(/\s/g, " ");
  try {
    const file = resolveToolPath(path, cwd);
    if (!mustExist || statIfAny(file)) return file;
    const alike = entriesOf(dirname(file)).filter(({ name }) => plain(name) === plain(basename(file)));
    return alike.length === 1 ? join(dirname(file), alike[0]?.name ?? "") : undefined;
  } catch {
    return undefined;
  }
}

/** Says what it did. */
export async function recover(place: Place): Promise<string[]> {
  const told: string[] = [];
  for (const { file, note, isRunning } of notesOf(place.agentDir, place.cwd)) {
    if (isRunning) continue;
    const store = await Store.open(place, note.planId);
    const { root, repository } = store.project;
    if (store.exists && note.root !== root) continue;
    if (repository && note.kind === "restore" && note.head && (await hasArrived(store, note.head))) {
      store.create();
      await followHead(store, repository, note.head);
      told.push(
        `Pi was stopped during /plan ${note.cause}, after it had changed the files and the branch. Both stand.`,
      );
    } else if (store.exists && note.kind === "restore") {
      const changes = note.changes.map(({ path, before, after }) => ({ path, before, after }));
      const edited = await putBack(store, changes);
      const copies = keepCopies(store, "stopped", edited.map(reversed));
      told.push(`Pi was stopped during /plan ${note.cause}. The files are back as they were before it.`);
      if (edited.length > 0) told.push(`Those edited since stay, and their earlier versions are in ${copies}.`);
    } else if (store.exists && repository && note.kind === "commit") {
      // The killed Pi's git may still be running a hook, so the note stays until the branch has moved.
      if (!(await finishCommit(store, repository, note))) continue;
      told.push("Pi was stopped during /plan commit. The commits made so far stand; run it again for the rest.");
    }
    rmSync(file, { force: true });
  }
  return told;
}
