import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { loadClassifier } from "./classify.ts";
import { explain } from "./explain.ts";

export default function shellExtension(pi: ExtensionAPI): void {
  pi.registerCommand("shell-check", {
    description: "Say what a shell command would do, without running it",
    async handler(command, ctx) {
      ctx.ui.notify(explain(command, (await loadClassifier())(command)), "info");
    },
  });
}
