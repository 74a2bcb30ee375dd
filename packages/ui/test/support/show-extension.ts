import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { CustomEditor, type ExtensionAPI, type ExtensionContext } from "@earendil-works/pi-coding-agent";
import { createScreens, type ReviewCheck, type Screen } from "../../src/index.ts";

/** Ctrl+Alt+O and `/show` open the screens in screens.json, all at once, and append what happens to log.jsonl. */
export default function showExtension(pi: ExtensionAPI): void {
  const screens = createScreens(() => pi.getSettings());
  let scope = new AbortController();

  async function show(ctx: ExtensionContext) {
    const log = (record: object) => appendFileSync(join(ctx.cwd, "log.jsonl"), `${JSON.stringify(record)}\n`);
    const wanted: (Screen & { abortAfterMs?: number; tried?: ReviewCheck[] })[] = JSON.parse(
      readFileSync(join(ctx.cwd, "screens.json"), "utf8"),
    );
    const shown = wanted.map(async (screen) => {
      const signal = screen.abortAfterMs ? AbortSignal.timeout(screen.abortAfterMs) : scope.signal;
      const answer = await screens.show(screen, ctx, {
        signal,
        onComments: (comments) => log({ comments }),
        onSkipStep: (...skip) => log({ skip }),
        onSkipCheck: (...skip) => log({ skip }),
        watchChecks(update) {
          if (screen.tried) update(screen.tried);
          return () => log({ unwatched: true });
        },
      });
      log({ answer: answer ?? null });
    });
    await Promise.all(shown);
  }

  pi.registerCommand("show", { handler: (_args, ctx) => show(ctx) });
  pi.registerShortcut("ctrl+alt+o", { handler: show });
  pi.registerCommand("abort", {
    async handler() {
      scope.abort();
      scope = new AbortController();
    },
  });
  pi.registerCommand("shouting-editor", {
    async handler(_args, ctx) {
      class ShoutingEditor extends CustomEditor {
        override handleInput(data: string): void {
          super.handleInput(/^[a-z]$/.test(data) ? data.toUpperCase() : data);
        }
      }
      ctx.ui.setEditorComponent((tui, theme, keybindings) => new ShoutingEditor(tui, theme, keybindings));
      ctx.ui.notify("Shouting");
    },
  });
}
