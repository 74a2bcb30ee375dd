import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import type * as sdk from "@earendil-works/pi-coding-agent";
import { isAtWork } from "./at-work.ts";
import { afterTest } from "./cleanup.ts";
import { type Activity, Client, type ClientOptions } from "./client.ts";
import { type ModelServer, serveModel } from "./model-server.ts";
import { COMPILE_CACHE, PI_PACKAGE } from "./paths.ts";
import { writeFiles } from "./workspace.ts";

export interface BinaryOptions extends ClientOptions {
  /** Paths, passed with `-e`. */
  extensions?: string[];
  /** More arguments for every run. */
  args?: string[];
  /** The scripted models' `compat` in models.json. */
  compat?: object;
}

export interface Exit {
  code: number | null;
  stdout: string;
  stderr: string;
}

type RpcRecord =
  | sdk.RpcResponse
  | sdk.RpcExtensionUIRequest
  | sdk.AgentSessionEvent
  | ({ type: "extension_error" } & Activity["errors"][number]);

/** The program and first arguments that start Pi: $PI_BIN, or the pinned Pi on this Node. */
export function piCommand(): [string, ...string[]] {
  if (process.env.PI_BIN) return [process.env.PI_BIN];
  const { bin } = JSON.parse(readFileSync(join(PI_PACKAGE, "package.json"), "utf8"));
  return [process.execPath, join(PI_PACKAGE, bin.pi)];
}

/** A workspace and a model server for the `pi` binary. Nothing runs until `start`, `print`, `cli` or `startTui`. */
export async function preparePi(options: BinaryOptions = {}): Promise<BinaryPi> {
  const pi = new BinaryPi(options);
  afterTest(() => pi.dispose());
  await pi.serve();
  return pi;
}

/** Starts `pi --mode rpc` on a scripted model. */
export async function spawnPi(options: BinaryOptions = {}): Promise<BinaryPi> {
  const pi = await preparePi(options);
  await pi.start();
  return pi;
}

export class BinaryPi extends Client {
  stderr = "";
  /** As of the last time that Pi settled. */
  sessionFile = "";
  readonly #options: BinaryOptions;
  /** Unanswered commands. */
  readonly #waiting = new Map<string, (response: sdk.RpcResponse | Error) => void>();
  #server: ModelServer | undefined;
  #child: ChildProcessWithoutNullStreams | undefined;

  constructor(options: BinaryOptions) {
    super(options);
    this.#options = options;
    this.workspace.shareCache("node-compile-cache", COMPILE_CACHE);
  }

  get pid(): number | undefined {
    return this.#child?.pid;
  }

  async serve(): Promise<void> {
    this.#server = await serveModel(this.model, this.#options.compat);
    writeFiles(this.agentDir, { "models.json": this.#server.modelsJson });
  }

  /** The arguments that the options ask for, then `extra`. */
  args(...extra: string[]): string[] {
    const { extensions = [], flags = {}, tools, args = [] } = this.#options;
    return [
      ...extensions.flatMap((path) => ["-e", path]),
      // With "=", since a bare extension flag takes the next word as its value.
      ...Object.entries(flags).map(([name, value]) => `--${name}=${value}`),
      ...(tools ? ["--tools", tools.join(",")] : []),
      ...args,
      ...extra,
    ];
  }

  /** Runs `pi` with exactly these arguments to its end, as in `cli("install", source)`. */
  async cli(...args: string[]): Promise<Exit> {
    const child = this.#spawn(args, this.timeoutMs);
    child.stdin.end();
    const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
    return { code, stdout, stderr };
  }

  /** `pi -p`; add `"--mode", "json"` for JSON. */
  print(...args: string[]): Promise<Exit> {
    return this.cli(...this.args("-p", ...args));
  }

  /** Starts RPC mode. */
  start(...extra: string[]): Promise<Activity> {
    this.statuses = {};
    this.widgets = {};
    const child = this.#spawn(this.args("--mode", "rpc", ...extra));
    this.#child = child;
    let partial = "";
    // Not readline, which also breaks lines at U+2028.
    child.stdout.setEncoding("utf8").on("data", (chunk) => {
      const lines = (partial + chunk).split("\n");
      partial = lines.pop() ?? "";
      for (const line of lines) this.#receive(JSON.parse(line));
    });
    child.stderr.setEncoding("utf8").on("data", (chunk) => {
      this.stderr += chunk;
    });
    child.on("close", (code, signal) => {
      this.#child = undefined;
      this.dropDialogs();
      for (const done of this.#waiting.values()) done(new Error(`Pi ended (${signal ?? code}): ${this.stderr}`));
    });
    return this.step(() => {});
  }

  /** Sends any RPC command and returns its `data`. */
  rpc<Data = unknown>(type: sdk.RpcCommand["type"], fields: object = {}): Promise<Data> {
    return new Promise((resolve, reject) => {
      if (!this.#child) throw new Error(`Pi is not running. ${this.stderr}`);
      const id = randomUUID();
      const done = (response: sdk.RpcResponse | Error) => {
        this.#waiting.delete(id);
        if (response instanceof Error) reject(response);
        else if (response.success) resolve(("data" in response ? response.data : undefined) as Data);
        else reject(new Error(`${type}: ${response.error}`));
      };
      this.#waiting.set(id, done);
      this.#write({ ...fields, id, type });
    });
  }

  async send(message: string, streamingBehavior?: "steer" | "followUp"): Promise<void> {
    const child = this.#child;
    await this.rpc("prompt", { message, streamingBehavior }).catch((error) => {
      // A command that still waits for its dialog when the test ends Pi has not failed.
      if (!child?.killed && !child?.stdin.writableEnded) throw error;
    });
  }

  async settle(): Promise<void> {
    const { quietMs = 200 } = this.#options;
    await this.until(
      async () => {
        if (isAtWork(this.pid)) this.touch();
        const seen = this.lastActivity;
        if (this.isAnswering || Date.now() - seen < quietMs) return false;
        // The round trip tells a starved Pi from a quiet one.
        const state = await this.rpc<sdk.RpcSessionState>("get_state");
        this.sessionFile = state.sessionFile ?? "";
        const busy = !this.openDialog && (state.isStreaming || state.isCompacting || this.#waiting.size > 0);
        if (busy) this.touch();
        return !busy && !this.isAnswering && seen === this.lastActivity;
      },
      () => `Pi to settle. Last event: ${this.events.at(-1)?.type}. ${this.stderr}`,
    );
  }

  /** Every entry of the session, on all branches. */
  async entries(): Promise<sdk.SessionEntry[]> {
    return (await this.rpc<{ entries: sdk.SessionEntry[] }>("get_entries")).entries;
  }

  /** Names of commands, prompt templates and skills (`skill:name`). */
  async commands(): Promise<string[]> {
    return (await this.rpc<{ commands: { name: string }[] }>("get_commands")).commands.map(({ name }) => name);
  }

  newSession(): Promise<Activity> {
    return this.step(() => this.rpc("new_session"));
  }

  resume(sessionPath = this.sessionFile): Promise<Activity> {
    return this.step(() => this.rpc("switch_session", { sessionPath }));
  }

  abort(): Promise<Activity> {
    return this.step(() => this.rpc("abort"));
  }

  /** `kill -9` */
  async kill(): Promise<void> {
    if (this.#child?.kill("SIGKILL")) await once(this.#child, "close");
  }

  async stop(): Promise<void> {
    const child = this.#child;
    if (!child) return;
    const impatience = setTimeout(() => child.kill("SIGKILL"), 5000);
    child.stdin.end();
    await once(child, "close");
    clearTimeout(impatience);
  }

  /** Quits if Pi still runs, then starts again on the same session file. */
  async restart(...extra: string[]): Promise<Activity> {
    await this.stop();
    return this.start("--session", this.sessionFile, ...extra);
  }

  override async dispose(): Promise<void> {
    await super.dispose();
    this.#server?.close();
  }

  protected runCompaction(): Promise<unknown> {
    return this.rpc("compact");
  }

  #spawn(args: string[], timeout?: number): ChildProcessWithoutNullStreams {
    const [program, ...first] = piCommand();
    const { cwd, env } = this.workspace;
    const child = spawn(program, [...first, ...args], { cwd, env, timeout, killSignal: "SIGKILL" });
    // Writing to a Pi that has ended is reported by its exit.
    child.stdin.on("error", () => {});
    return child;
  }

  #write(record: object): void {
    this.#child?.stdin.write(`${JSON.stringify(record)}\n`);
  }

  #receive(record: RpcRecord): void {
    if (record.type === "response") {
      if (record.command !== "get_state") this.touch();
      this.#waiting.get(record.id ?? "")?.(record);
    } else if (record.type === "extension_error") {
      const { extensionPath, event, error } = record;
      this.errors.push({ extensionPath, event, error });
    } else if (record.type === "extension_ui_request") void this.#serveUi(record);
    else this.record(record);
  }

  async #serveUi(request: sdk.RpcExtensionUIRequest): Promise<void> {
    switch (request.method) {
      case "notify":
        return this.notify(request.message, request.notifyType);
      case "setStatus":
        return this.show(this.statuses, request.statusKey, request.statusText);
      case "setWidget":
        return this.show(this.widgets, request.widgetKey, request.widgetLines);
      case "set_editor_text":
        this.editorText = request.text;
        return;
      case "setTitle":
        return;
      default: {
        const { id, type: _type, ...dialog } = request;
        const answer = await this.ask(dialog);
        const field = typeof answer === "boolean" ? "confirmed" : "value";
        this.#write({
          type: "extension_ui_response",
          id,
          ...(answer === undefined ? { cancelled: true } : { [field]: answer }),
        });
      }
    }
  }
}
