import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const CONTENT = "b\na\n";

/** A temporary folder that holds one file, `in`, and can tell whether a command changed it. */
export function createFolder() {
  const root = mkdtempSync(join(tmpdir(), "shell-differential-"));
  const path = join(root, "work");
  const reset = () => {
    rmSync(path, { recursive: true, force: true });
    mkdirSync(path);
    writeFileSync(join(path, "in"), CONTENT);
  };
  reset();
  return {
    root,
    path,
    /** Also undoes the change. */
    wasChanged() {
      const changed = readdirSync(path).join() !== "in" || readFileSync(join(path, "in"), "utf8") !== CONTENT;
      if (changed) reset();
      return changed;
    },
    remove: () => rmSync(root, { recursive: true, force: true }),
  };
}
