import { addAbortListener } from "node:events";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { showDialogs } from "./dialogs/show.ts";
import type { OptionsFor, Screen, Shown, ShowOptions } from "./screen.ts";
import type { PiSettings } from "./tui/mount.ts";
import { showInTerminal } from "./tui/show.ts";
import { followsLongRun } from "./waiting.ts";

type Context = Pick<ExtensionContext, "ui" | "mode" | "hasUI"> & Partial<Pick<ExtensionContext, "sessionManager">>;

export interface Screens {
  show<S extends Screen>(screen: S, ctx: Context, options?: OptionsFor<S>): Promise<Shown<S>>;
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
      const turn = queue.then(() => {
        if (signal.aborted) return undefined;
        if (mode === "rpc") return untilAborted(showDialogs(screen, { ui, signal }, listeners), signal);
        const afterLongRun = () => followsLongRun(sessionManager?.getBranch() ?? [], lastAnswered, Date.now());
        return showInTerminal(screen, { ui, signal, settings: settings?.(), afterLongRun }, listeners).finally(() => {
          lastAnswered = Date.now();
        });
      });
      queue = turn.catch(() => {});
      return (await untilAborted(turn, signal)) as Shown<S>;
    },
  };
}
