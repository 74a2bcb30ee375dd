import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";

const PACKAGE = join(import.meta.dirname, "..");

/** A copy of the package whose bash grammar is damaged. Returns its `src` folder. */
export function damagedInstall(): string {
  const root = mkdtempSync(join(tmpdir(), "shell-damaged-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  cpSync(join(PACKAGE, "src"), join(root, "src"), { recursive: true });
  writeFileSync(join(root, "package.json"), '{ "type": "module" }');
  mkdirSync(join(root, "node_modules/tree-sitter-bash"), { recursive: true });
  writeFileSync(join(root, "node_modules/tree-sitter-bash/tree-sitter-bash.wasm"), "cut short");
  symlinkSync(realpathSync(join(PACKAGE, "node_modules/web-tree-sitter")), join(root, "node_modules/web-tree-sitter"));
  return join(root, "src");
}
