import type { ChildProcess } from "node:child_process";
import { subscribe } from "node:diagnostics_channel";
import { basename, join } from "node:path";
import { InMemoryCredentialStore, InMemoryModelsStore } from "@earendil-works/pi-ai";
import * as sdk from "@earendil-works/pi-coding-agent";
import { afterTest } from "./cleanup.ts";
import { type Activity, Client, type ClientOptions } from "./client.ts";
import type { Dialog, DialogRequest } from "./dialogs.ts";
import { fauxModel } from "./faux-model.ts";
import { PROVIDER } from "./script.ts";

export interface PiOptions extends ClientOptions {
  /** Paths load first, as with `-e`; then the agent directory's and the project's; then factories, in order. */
  extensions?: (string | sdk.InlineExtension)[];
  /** `print` and `json` have no UI. */
  mode?: "rpc" | "print" | "json";
  builtins?: ("codemode" | "mcp" | "tool-search")[];
  /** Channels of `pi.events` to record in `busEvents`. */
  listen?: string[];
  projectTrusted?: boolean;
  /** Starts on this session file, as `pi --session` does. */
  sessionFile?: string;
}

const BUILTINS = {
  codemode: sdk.createCodemodeExtension,
  mcp: sdk.createMcpExtension,
  "tool-search": sdk.createToolSearchExtension,
};

/** Checkpoints and hints ask git in the background, and a Pi that waits for its answer is not at rest. */
const runningGits = new Set<ChildProcess>();
subscribe("child_process", (message) => {
  const child = (message as { process: ChildProcess }).process;
  child.once("spawn", () => basename(child.spawnfile) === "git" && runningGits.add(child));
  child.once("close", () => runningGits.delete(child));
});

/** Starts a real Pi in this process, on a scripted model. */
export async function startPi(options: PiOptions = {}): Promise<InProcessPi> {
  const pi = new InProcessPi(options);
  afterTest(() => pi.dispose());
  await pi.start(options.sessionFile);
  return pi;
}

export class InProcessPi extends Client {
  /** The bus that extensions see as `pi.events`. */
  readonly bus = sdk.createEventBus();
  readonly #options: PiOptions;
  readonly #provider = fauxModel(this.model);
  /** Calls into Pi that have not returned, each with the open dialog that may be holding it up. */
  readonly #work = new Map<Promise<unknown>, Dialog | undefined>();
  #runtime: sdk.AgentSessionRuntime | undefined;
  #restoreEnv = () => {};

  constructor(options: PiOptions) {
    super(options);
    this.#options = options;
    for (const channel of options.listen ?? []) this.bus.on(channel, (data) => this.busEvents.push({ channel, data }));
  }

  get runtime(): sdk.AgentSessionRuntime {
    if (!this.#runtime) throw new Error("Pi is not running");
    return this.#runtime;
  }

  get session(): sdk.AgentSession {
    return this.runtime.session;
  }

  get sessionFile(): string {
    return this.session.sessionFile as string;
  }

  /** The current branch, oldest first; with `customType`, only those custom entries and messages. */
  entries(customType?: string): sdk.SessionEntry[] {
    const branch = this.session.sessionManager.getBranch();
    return customType ? branch.filter((entry) => "customType" in entry && entry.customType === customType) : branch;
  }

  /** The id of the newest entry, to come back to with `tree` or `fork`. */
  get leaf(): string {
    return this.session.sessionManager.getLeafId() as string;
  }

  start(sessionFile?: string): Promise<Activity> {
    this.#restoreEnv = replaceEnv(this.workspace.env);
    this.statuses = {};
    this.widgets = {};
    sdk.initTheme("dark");
    return this.#act(async () => {
      const { cwd, agentDir } = this;
      const sessionManager = sessionFile ? sdk.SessionManager.open(sessionFile) : sdk.SessionManager.create(cwd);
      this.#runtime = await sdk.createAgentSessionRuntime(this.#createRuntime, { cwd, agentDir, sessionManager });
      this.#runtime.setRebindSession(() => this.#bind());
      await this.#bind();
    });
  }

  async stop(): Promise<void> {
    const runtime = this.#runtime;
    this.#runtime = undefined;
    this.#work.clear();
    this.dropDialogs();
    // Pi waits for the run to end, and a tool may be waiting for a dialog that ignores the abort.
    const patience = new Promise((resolve) => setTimeout(resolve, 5000).unref());
    await Promise.race([runtime?.dispose(), patience]);
    this.#restoreEnv();
    this.#restoreEnv = () => {};
  }

  /** Quits, then starts again on the same session file. */
  async restart(): Promise<Activity> {
    const { sessionFile } = this;
    await this.stop();
    return this.start(sessionFile);
  }

  /** `/resume` */
  resume(sessionFile = this.sessionFile): Promise<Activity> {
    return this.#act(() => this.runtime.switchSession(sessionFile));
  }

  /** `/new` */
  newSession(): Promise<Activity> {
    return this.#act(() => this.runtime.newSession());
  }

  /** `/reload` */
  reload(): Promise<Activity> {
    return this.#act(() => this.session.reload());
  }

  /** A new session that holds the branch up to and including the entry. */
  fork(entryId = this.leaf): Promise<Activity> {
    return this.#act(() => this.runtime.fork(entryId, { position: "at" }));
  }

  /** `/tree` */
  tree(entryId: string): Promise<Activity> {
    return this.#act(() => this.session.navigateTree(entryId));
  }

  /** Escape during a run. */
  abort(): Promise<Activity> {
    return this.#act(() => this.session.abort());
  }

  /** `/model` */
  setModel(id: string): Promise<Activity> {
    const model = this.session.modelRuntime.getModel(PROVIDER, id);
    if (!model) throw new Error(`No scripted model is called ${id}`);
    return this.#act(() => this.session.setModel(model));
  }

  /** The user's own `!command`. */
  async userBash(command: string) {
    const { session, cwd } = this;
    const event = { type: "user_bash", command, excludeFromContext: false, cwd } as const;
    const handled = await session.extensionRunner.emitUserBash(event);
    if (!handled?.result) return session.executeBash(command, undefined, { operations: handled?.operations });
    session.recordBashResult(command, handled.result);
    return handled.result;
  }

  send(text: string, streamingBehavior?: "steer" | "followUp"): Promise<void> {
    const source = (this.#options.mode ?? "rpc") === "rpc" ? "rpc" : "interactive";
    return new Promise((resolve, reject) => {
      this.session.prompt(text, { source, streamingBehavior, preflightResult: () => resolve() }).then(resolve, reject);
    });
  }

  async settle(): Promise<void> {
    // Polls are counted as well as time, so that a starved process does not look like a quiet one.
    let quietPolls = 0;
    await this.until(
      () => {
        if (this.#isBusy()) this.touch();
        quietPolls = Date.now() - this.lastActivity < (this.#options.quietMs ?? 10) ? 0 : quietPolls + 1;
        return quietPolls > 2;
      },
      () =>
        `Pi to settle. Last event: ${this.events.at(-1)?.type}. Last dialog: ${JSON.stringify(this.dialogs.at(-1))}`,
    );
  }

  protected runCompaction(): Promise<unknown> {
    return this.#track(this.session.compact());
  }

  protected override dialogLeftOpen(dialog: Dialog): void {
    for (const [work, holder] of this.#work) if (holder?.state !== "open") this.#work.set(work, dialog);
  }

  #isBusy(): boolean {
    if (this.isAnswering || [...this.#work.values()].some((holder) => holder?.state !== "open")) return true;
    if (process.getActiveResourcesInfo().some((resource) => resource.startsWith("FSReq"))) return true;
    if (runningGits.size > 0) return true;
    return !this.openDialog && this.#runtime?.session.isIdle === false;
  }

  #act(action: () => Promise<unknown>): Promise<Activity> {
    return this.step(() => this.#track(action()));
  }

  #track<T>(work: Promise<T>): Promise<T> {
    this.#work.set(work, undefined);
    const done = () => {
      this.#work.delete(work);
      this.touch();
    };
    work.then(done, done);
    return work;
  }

  readonly #createRuntime: sdk.CreateAgentSessionRuntimeFactory = async ({ cwd, agentDir, ...target }) => {
    const { extensions = [], builtins = [], flags = {}, tools, projectTrusted = true } = this.#options;
    const modelRuntime = await sdk.ModelRuntime.create({
      modelsPath: join(agentDir, "models.json"),
      // Pi goes through these for each of its providers at each refresh, and it refreshes again below.
      credentials: new InMemoryCredentialStore(),
      modelsStore: new InMemoryModelsStore(),
      refreshOnCreate: false,
    });
    // Registering starts a refresh that nobody awaits. If it overtook the one below, the session would get no model.
    const { refresh } = modelRuntime;
    modelRuntime.refresh = async () => ({ aborted: false, errors: new Map() });
    modelRuntime.registerNativeProvider(this.#provider);
    modelRuntime.refresh = refresh;
    const services = await sdk.createAgentSessionServices({
      cwd,
      agentDir,
      modelRuntime,
      settingsManager: sdk.SettingsManager.create(cwd, agentDir, { projectTrusted }),
      extensionFlagValues: new Map(Object.entries(flags)),
      resourceLoaderOptions: {
        eventBus: this.bus,
        additionalExtensionPaths: extensions.filter((extension) => typeof extension === "string"),
        extensionFactories: [
          ...builtins.map((name) => ({ name, factory: BUILTINS[name](), builtin: true, replaceable: true })),
          ...extensions.filter((extension) => typeof extension !== "string"),
        ],
      },
    });
    const fatal = [
      ...services.resourceLoader.getExtensions().errors.map(({ path, error }) => `${path}: ${error}`),
      ...services.diagnostics.filter(({ type }) => type === "error").map(({ message }) => message),
    ];
    if (fatal.length > 0) throw new Error(`Pi would not start:\n${fatal.join("\n")}`);
    const created = await sdk.createAgentSessionFromServices({ ...target, services, tools });
    return { ...created, services, diagnostics: services.diagnostics };
  };

  async #bind(): Promise<void> {
    const { session, runtime } = this;
    const { mode = "rpc" } = this.#options;
    // What extensions send goes through these two, and Pi gives nobody a promise to wait on.
    const prompt = session.prompt.bind(session);
    const sendCustomMessage = session.sendCustomMessage.bind(session);
    session.prompt = (...args) => this.#track(prompt(...args));
    session.sendCustomMessage = (...args) => this.#track(sendCustomMessage(...args));
    session.subscribe((event) => this.record(event));
    await session.bindExtensions({
      mode,
      uiContext: mode === "rpc" ? this.#ui(session.extensionRunner.getUIContext()) : undefined,
      commandContextActions: {
        waitForIdle: () => session.waitForIdle(),
        newSession: (options) => this.#track(runtime.newSession(options)),
        fork: (entryId, options) => this.#track(runtime.fork(entryId, options)),
        navigateTree: (entryId, options) => this.#track(session.navigateTree(entryId, options)),
        switchSession: (path, options) => this.#track(runtime.switchSession(path, options)),
        reload: () => this.#track(session.reload()),
      },
      onError: ({ extensionPath, event, error }) => this.errors.push({ extensionPath, event, error }),
    });
  }

  /** What RPC mode offers; the rest stays as in Pi's context without a UI. */
  #ui(headless: sdk.ExtensionUIContext): sdk.ExtensionUIContext {
    const ask = (request: DialogRequest, { signal, timeout }: sdk.ExtensionUIDialogOptions = {}) => {
      const limits = [signal, timeout ? AbortSignal.timeout(timeout) : undefined];
      return this.ask(request, AbortSignal.any(limits.filter((limit) => limit !== undefined)));
    };
    const text = (answer: unknown) => (typeof answer === "string" ? answer : undefined);
    const setEditorText = (value: string) => {
      this.editorText = value;
    };
    return {
      ...headless,
      select: (title, options, limits) => ask({ method: "select", title, options }, limits).then(text),
      confirm: async (title, message, limits) => (await ask({ method: "confirm", title, message }, limits)) === true,
      input: (title, placeholder, limits) => ask({ method: "input", title, placeholder }, limits).then(text),
      editor: (title, prefill) => ask({ method: "editor", title, prefill }).then(text),
      notify: (message, type) => this.notify(message, type),
      setStatus: (key, status) => this.show(this.statuses, key, status),
      setWidget: (key, lines) => typeof lines !== "function" && this.show(this.widgets, key, lines),
      setEditorText,
      pasteToEditor: setEditorText,
    };
  }
}

/** What the tests themselves read while a Pi runs. */
const RUNNER_VARIABLE = /^(CI|PI_BIN|OLD_BWRAP|VITEST.*)$/;

/** Pi and its commands must not see the runner's API keys or npm settings. Returns the function that undoes it. */
function replaceEnv(values: Record<string, string | undefined>): () => void {
  const before = { ...process.env };
  for (const name of Object.keys(before)) if (!RUNNER_VARIABLE.test(name)) delete process.env[name];
  Object.assign(process.env, values);
  return () => void replaceEnv(before);
}
