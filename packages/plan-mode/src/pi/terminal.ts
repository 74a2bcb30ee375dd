import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { Container, type TUI } from "@earendil-works/pi-tui";
import { sanitize } from "@pi-plan/ui";

/** Pi lets go of its terminal meanwhile, or it would take half the keys of a passphrase. `say` prints a line there. */
export async function withTerminal(
  ctx: ExtensionContext,
  work: (say?: (line: string) => void) => Promise<void>,
): Promise<void> {
  if (ctx.mode !== "tui") return work();
  // Pi hands out its TUI only to a component's factory.
  const tui = await ctx.ui.custom<TUI>(
    (instance, _theme, _keybindings, done) => {
      done(instance);
      return new Container();
    },
    { overlay: true },
  );
  // Ctrl+C is then meant for git, and must not end Pi.
  const ignore = () => {};
  process.on("SIGINT", ignore);
  tui.stop();
  try {
    await work((line) => process.stdout.write(`${sanitize(line)}\n`));
  } finally {
    process.off("SIGINT", ignore);
    tui.start();
    tui.requestRender(true);
  }
}
