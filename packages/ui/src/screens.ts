import { addAbortListener } from "node:events";
import { setImmediate } from "node:timers/promises";
import type { ExtensionContext, SessionEntry } from "@earendil-works/pi-coding-agent";
import { askQuestions, choose, type Dialogs, edit, input, pick, read } from "./dialogs/ask.ts";
import { changesDialogs, reviewDialogs } from "./dialogs/review.ts";
import { diffSummary, unifiedDiff } from "./diff.ts";
import type { Answer, EditorScreen, OptionsFor, Screen, Shown, ShowOptions } from "./screen.ts";
import { paragraphs } from "./text.ts";
import { editExternally } from "./tui/external-editor.ts";
import { formView } from "./tui/form.ts";
import { inputView, menuView, pickerView } from "./tui/menu.ts";
import { type Host, mount, opensUnasked, type PiSettings, type View } from "./tui/mount.ts";
import { codeSubject } from "./tui/review/code.ts";
import { diffSubject, planSubject } from "./tui/review/plan.ts";
import { reviewView } from "./tui/review/view.ts";

type Context = Pick<ExtensionContext, "ui" | "mode" | "hasUI"> & Partial<Pick<ExtensionContext, "sessionManager">>;

export interface Screens {
  show<S extends Screen>(screen: S, ctx: Context, options?: OptionsFor<S>): Promise<Shown<S>>;
  /** Resolves when no screen is open or waiting, and the last one's answer has been taken. */
  closed(): Promise<void>;
}

/** Settles with `undefined` as soon as the signal aborts: Pi's editor dialog takes no signal. */
async function untilAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T | undefined> {
  const aborted = Promise.withResolvers<undefined>();
  const listener = addAbortListener(signal, () => aborted.resolve(undefined));
  try {
    const result = await Promise.race([work, aborted.promise]);
    return signal.aborted ? undefined : result;
  } finally {
    listener[Symbol.dispose]();
  }
}

/** Make one for each extension instance: it shows concurrent screens one after another. Pass `pi.getSettings`. */
export function createScreens(settings?: () => PiSettings): Screens {
  let queue: Promise<unknown> = Promise.resolve();
  let lastAnswered = 0;
  return {
    async show<S extends Screen>(screen: S, { ui, mode, hasUI, sessionManager }: Context, options: OptionsFor<S> = {}) {
      if (!hasUI || (mode !== "tui" && mode !== "rpc")) return "unavailable";
      // A screen hands back comments of the kind that it takes.
      const { signal = new AbortController().signal, ...listeners } = options as ShowOptions;
      const inTerminal = () => {
        const command = settings?.().externalEditor;
        if (screen.kind === "editor")
          return editExternally({ ...screen, command: screen.command ?? command }, ui, signal);
        return mount<Answer<Screen>>(screen, ui, { signal, settings: settings?.() }, (host, done) => {
          // Pi reports the wait as program status, which many terminals ignore and tmux does not pass on.
          if (opensUnasked(screen) && followsLongRun(sessionManager?.getBranch() ?? [], lastAnswered, Date.now()))
            host.tui.terminal.write(BELL);
          return viewOf(screen, host, done, listeners);
        });
      };
      const turn = queue.then(() => {
        if (signal.aborted) return undefined;
        if (mode === "rpc") return untilAborted(showDialogs(screen, { ui, signal }, listeners), signal);
        return inTerminal().finally(() => {
          lastAnswered = Date.now();
        });
      });
      queue = turn.catch(() => {});
      return (await untilAborted(turn, signal)) as Shown<S>;
    },
    async closed() {
      for (let last: unknown; last !== queue; await setImmediate()) {
        last = queue;
        await last;
      }
    },
  };
}

const BELL = "\x07";
/** After this long the user may have turned to something else. */
const LONG_RUN_MS = 30_000;
/** A screen that opens later than this after the model's last word was asked for. */
const JUST_ENDED_MS = 5_000;

const roleOf = (entry: SessionEntry) => (entry.type === "message" ? entry.message.role : undefined);

/** Whether the model has just stopped, after working for long with no word from the user. */
export function followsLongRun(branch: readonly SessionEntry[], lastAnswered: number, now: number): boolean {
  const end = branch.findLastIndex((entry) => roleOf(entry) === "assistant" || roleOf(entry) === "toolResult");
  // An extension's message can start a run too.
  const start = branch.findLast(
    (entry, index) => index < end && (roleOf(entry) === "user" || entry.type === "custom_message"),
  );
  const age = (entry: SessionEntry | undefined) => now - Date.parse(entry?.timestamp ?? "");
  return age(branch[end]) < JUST_ENDED_MS && Math.min(age(start), now - lastAnswered) >= LONG_RUN_MS;
}

export type DrawnScreen = Exclude<Screen, EditorScreen>;

export function viewOf(
  screen: DrawnScreen,
  host: Host,
  done: (answer?: Answer<Screen>) => void,
  listeners: ShowOptions = {},
): View {
  switch (screen.kind) {
    case "menu":
      return menuView(screen, host, done);
    case "picker":
      return pickerView(screen, host, done);
    case "input":
      return inputView(screen, host, done);
    case "questions":
      return formView(screen, host, done);
    case "review":
      return reviewView(screen, (controls) => planSubject(screen, controls, listeners), host, done, listeners);
    case "changes":
      return reviewView(screen, (controls) => codeSubject(screen, controls), host, done, listeners);
    case "diff":
      return reviewView(
        { ...screen, actions: [] },
        (controls) => diffSubject(screen, controls),
        host,
        () => done(),
        {},
      );
    default:
      return screen satisfies never;
  }
}

const textAnswer = (text: string | undefined) => (text === undefined ? undefined : { text });

async function showDialogs(
  screen: Screen,
  dialogs: Dialogs,
  listeners: ShowOptions,
): Promise<Answer<Screen> | undefined> {
  switch (screen.kind) {
    case "menu": {
      const { title, body, choices, more = [] } = screen;
      const choice = await choose(dialogs, paragraphs(title, body), [...choices, ...more]);
      return choice && { id: choice.id };
    }
    case "picker":
      return pick(screen, dialogs);
    case "input":
      return textAnswer(await input(screen, dialogs));
    case "editor":
      return textAnswer(await edit(dialogs, screen.title, screen.text));
    case "questions":
      return askQuestions(screen.questions, dialogs);
    case "review":
      return reviewDialogs(screen, dialogs, listeners);
    case "changes":
      return changesDialogs(screen, dialogs, listeners);
    case "diff": {
      const { title, before, after } = screen;
      return read(dialogs, `${title} · ${diffSummary(before, after)}`, unifiedDiff(before, after));
    }
    default:
      return screen satisfies never;
  }
}
