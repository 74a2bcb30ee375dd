import type { AgentSessionEvent, SessionEntry } from "@earendil-works/pi-coding-agent";
import {
  type Choice,
  type Dialog,
  type DialogAnswer,
  type DialogRequest,
  LEAVE_OPEN,
  type OnDialog,
  resolveChoice,
} from "./dialogs.ts";
import { type ModelRequest, type Reply, Script, textOf } from "./script.ts";
import { TIMEOUT_MS, until } from "./until.ts";
import { Workspace, type WorkspaceOptions } from "./workspace.ts";

export interface ClientOptions extends WorkspaceOptions {
  /** Shares another Pi's directories, in place of the options that describe new ones. */
  workspace?: Workspace;
  /** Extension flags, such as `{ plan: true }`. */
  flags?: Record<string, true | string>;
  /** Pi's `--tools`. */
  tools?: string[];
  /** Without it every dialog is cancelled. */
  onDialog?: OnDialog;
  /** How long Pi must do nothing to count as settled. */
  quietMs?: number;
  timeoutMs?: number;
}

export interface ToolResult {
  name: string;
  isError: boolean;
  text: string;
  details: unknown;
}

/** What happened during one step. */
export interface Activity {
  requests: ModelRequest[];
  toolResults: ToolResult[];
  notifications: { type: string; message: string }[];
  dialogs: Dialog[];
  /** Errors that extensions threw. */
  errors: { extensionPath: string; event: string; error: string }[];
  events: AgentSessionEvent[];
  busEvents: { channel: string; data: unknown }[];
}

const LOGS = ["requests", "toolResults", "notifications", "dialogs", "errors", "events", "busEvents"] as const;

/** The user's side of Pi, whether Pi runs in this process or in its own. */
export abstract class Client implements Activity {
  readonly model = new Script();
  readonly requests = this.model.requests;
  readonly toolResults: Activity["toolResults"] = [];
  readonly notifications: Activity["notifications"] = [];
  readonly dialogs: Activity["dialogs"] = [];
  readonly errors: Activity["errors"] = [];
  readonly events: Activity["events"] = [];
  readonly busEvents: Activity["busEvents"] = [];
  /** What is showing now, by key. */
  statuses: Record<string, string> = {};
  widgets: Record<string, string[]> = {};
  /** The last text that an extension put in the editor. */
  editorText = "";
  onDialog: OnDialog | undefined;
  readonly workspace: Workspace;
  readonly cwd: string;
  readonly agentDir: string;
  readonly timeoutMs: number;
  protected lastActivity = 0;
  readonly #ownsWorkspace: boolean;
  readonly #unanswered = new Map<Dialog, (answer: DialogAnswer) => void>();

  constructor(options: ClientOptions) {
    this.workspace = options.workspace ?? new Workspace(options);
    this.#ownsWorkspace = !options.workspace;
    this.cwd = this.workspace.cwd;
    this.agentDir = this.workspace.agentDir;
    this.onDialog = options.onDialog;
    this.timeoutMs = options.timeoutMs ?? TIMEOUT_MS;
  }

  /** Submits a prompt or command without waiting for the run. Mid-turn, a prompt is queued as `streamingBehavior`. */
  abstract send(text: string, streamingBehavior?: "steer" | "followUp"): Promise<void>;
  /** Waits until Pi has nothing left to do, or is held up by a dialog that was left open. */
  abstract settle(): Promise<void>;
  abstract stop(): Promise<void>;
  abstract entries(): SessionEntry[] | Promise<SessionEntry[]>;
  protected abstract runCompaction(): Promise<unknown>;
  protected dialogLeftOpen(_dialog: Dialog): void {}

  read(path: string): string | undefined {
    return this.workspace.read(path);
  }

  snapshot(): Record<string, string> {
    return this.workspace.snapshot();
  }

  get openDialog(): Dialog | undefined {
    return this.dialogs.findLast((dialog) => dialog.state === "open");
  }

  script(...replies: Reply[]): this {
    this.model.queue.push(...replies);
    return this;
  }

  /** Queues the model's replies, submits a prompt or command, and waits until Pi has settled. */
  prompt(text: string, ...replies: Reply[]): Promise<Activity> {
    return this.step(() => this.script(...replies).send(text));
  }

  /** Answers the dialog that was left open. */
  answer(choice: Exclude<Choice, typeof LEAVE_OPEN>, ...replies: Reply[]): Promise<Activity> {
    return this.step(() => {
      const dialog = this.openDialog;
      if (!dialog) throw new Error("No dialog is open");
      this.script(...replies).#decide(dialog, resolveChoice(dialog, choice));
    });
  }

  compact(summary = "A summary of the earlier work."): Promise<Activity> {
    return this.step(async () => {
      // Pi asks twice when the cut falls inside a turn.
      this.model.override = summary;
      await this.runCompaction().finally(() => {
        this.model.override = undefined;
      });
    });
  }

  /** Starts `action`, waits until Pi has settled, and returns what was added meanwhile. */
  async step(action: () => unknown): Promise<Activity> {
    const marks = LOGS.map((log) => this[log].length);
    this.touch();
    // Not awaited: a command that shows a dialog returns only once that is answered.
    Promise.resolve(action()).catch((error) => this.model.failures.push(error));
    await this.settle();
    return Object.fromEntries(LOGS.map((log, at) => [log, this[log].slice(marks[at])])) as unknown as Activity;
  }

  until<T>(condition: () => T | Promise<T>, describe = () => String(condition)): Promise<NonNullable<T>> {
    const checked = async () => {
      const value = await condition();
      if (this.model.failures.length > 0) throw this.model.failures.shift();
      return value;
    };
    return until(checked, describe, this.timeoutMs);
  }

  async dispose(): Promise<void> {
    await this.stop();
    if (this.#ownsWorkspace) this.workspace.dispose();
  }

  protected touch(): void {
    this.lastActivity = Date.now();
  }

  protected get isAnswering(): boolean {
    return this.dialogs.some((dialog) => dialog.state === "asked");
  }

  protected record(event: AgentSessionEvent): void {
    this.touch();
    if (event.type !== "message_update") this.events.push(event);
    if (event.type !== "tool_execution_end") return;
    const { toolName: name, isError, result } = event;
    this.toolResults.push({ name, isError, text: textOf(result?.content), details: result?.details });
  }

  protected show<T>(shown: Record<string, T>, key: string, value: T | undefined): void {
    this.touch();
    if (value === undefined) delete shown[key];
    else shown[key] = value;
  }

  protected notify(message: string, type = "info"): void {
    this.touch();
    this.notifications.push({ type, message });
  }

  protected ask(request: DialogRequest, signal?: AbortSignal): Promise<DialogAnswer> {
    const { promise, resolve } = Promise.withResolvers<DialogAnswer>();
    if (signal?.aborted) return Promise.resolve(undefined);
    const dialog: Dialog = { ...request, state: "asked" };
    this.dialogs.push(dialog);
    this.#unanswered.set(dialog, resolve);
    signal?.addEventListener("abort", () => this.#close(dialog, "withdrawn"), { once: true });
    // A real client never answers within the tick that asked.
    setImmediate(async () => {
      try {
        this.#decide(dialog, await this.onDialog?.(dialog));
      } catch (error) {
        this.model.failures.push(error);
        this.#close(dialog, "withdrawn");
      }
    });
    return promise;
  }

  /** Forgets the dialogs of a Pi that has ended, without answering them. */
  protected dropDialogs(): void {
    for (const dialog of this.#unanswered.keys()) dialog.state = "withdrawn";
    this.#unanswered.clear();
  }

  #decide(dialog: Dialog, decision: DialogAnswer | typeof LEAVE_OPEN): void {
    if (decision !== LEAVE_OPEN) this.#close(dialog, "answered", decision);
    else if (dialog.state === "asked") {
      dialog.state = "open";
      this.dialogLeftOpen(dialog);
    }
  }

  #close(dialog: Dialog, state: Dialog["state"], answer?: DialogAnswer): void {
    const resolve = this.#unanswered.get(dialog);
    if (!resolve) return;
    this.#unanswered.delete(dialog);
    Object.assign(dialog, { state, answer });
    this.touch();
    resolve(answer);
  }
}
