import type { ExtensionUIContext } from "@earendil-works/pi-coding-agent";
import type { Answer, Screen, ShowOptions } from "../screen.ts";
import { editExternally } from "./external-editor.ts";
import { formView } from "./form.ts";
import { inputView, menuView, pickerView } from "./menu.ts";
import { mount } from "./mount.ts";
import { diffView } from "./review/diff-view.ts";
import { ReviewView } from "./review/view.ts";

type AnyAnswer = Answer<Screen>;

export function showInTerminal(
  screen: Screen,
  { ui, signal }: { ui: ExtensionUIContext; signal: AbortSignal },
  onComments: ShowOptions["onComments"],
): Promise<AnyAnswer | undefined> {
  const title = screen.kind === "questions" ? (screen.questions[0]?.question ?? "") : screen.title;
  const plain = { title, signal };
  switch (screen.kind) {
    case "menu":
      return mount<AnyAnswer>(ui, { ...plain, guarded: screen.guarded }, (host, done) => menuView(screen, host, done));
    case "picker":
      return mount<AnyAnswer>(ui, plain, (host, done) => pickerView(screen, host, done));
    case "input":
      return mount<AnyAnswer>(ui, plain, (host, done) => inputView(screen, host, done));
    case "editor":
      return editExternally(screen, ui, signal);
    case "questions":
      return mount<AnyAnswer>(ui, { ...plain, guarded: true }, (host, done) => formView(screen, host, done));
    case "review": {
      const options = { ...plain, guarded: true, fullScreen: true };
      return mount<AnyAnswer>(ui, options, (host, done) => new ReviewView(screen, host, done, onComments));
    }
    case "diff":
      return mount<AnyAnswer>(ui, { ...plain, fullScreen: true }, (host, done) => diffView(screen, host, done));
    default:
      return screen satisfies never;
  }
}
