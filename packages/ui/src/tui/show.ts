import type { ExtensionUIContext } from "@earendil-works/pi-coding-agent";
import type { Answer, EditorScreen, Screen, ShowOptions } from "../screen.ts";
import { editExternally } from "./external-editor.ts";
import { formView } from "./form.ts";
import { inputView, menuView, pickerView } from "./menu.ts";
import { type Host, mount, type PiSettings, type View } from "./mount.ts";
import { codeSubject } from "./review/code-subject.ts";
import { diffView } from "./review/diff-view.ts";
import { planSubject } from "./review/plan-subject.ts";
import { ReviewView } from "./review/view.ts";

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
      return new ReviewView(screen, (controls) => planSubject(screen, controls, listeners), {
        host,
        done,
        ...listeners,
      });
    case "changes":
      return new ReviewView(screen, (controls) => codeSubject(screen, controls), { host, done, ...listeners });
    case "diff":
      return diffView(screen, host, done);
    default:
      return screen satisfies never;
  }
}

interface Terminal {
  ui: ExtensionUIContext;
  signal: AbortSignal;
  settings?: PiSettings;
  afterLongRun(): boolean;
}

const BELL = "\x07";

export function showInTerminal(
  screen: Screen,
  { ui, signal, settings, afterLongRun }: Terminal,
  listeners: ShowOptions,
): Promise<Answer<Screen> | undefined> {
  if (screen.kind === "editor")
    return editExternally({ ...screen, command: screen.command ?? settings?.externalEditor }, ui, signal);
  const options = {
    signal,
    settings,
    title: screen.kind === "questions" ? (screen.questions[0]?.question ?? "") : screen.title,
    fullScreen: ["review", "changes", "diff"].includes(screen.kind),
    guarded: screen.kind === "menu" ? screen.guarded : ["review", "changes", "questions"].includes(screen.kind),
  };
  return mount<Answer<Screen>>(ui, options, (host, done) => {
    // Pi reports the wait as program status, which many terminals ignore and tmux does not pass on.
    if (options.guarded && afterLongRun()) host.tui.terminal.write(BELL);
    return viewOf(screen, host, done, listeners);
  });
}
