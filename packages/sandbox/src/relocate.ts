// Makes what names a folder's full path lead into its copy: a text, the environment, an editable install.

import { mkdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { statOf } from "./files.ts";

/** A folder and its copy, by their real paths. */
export interface Move {
  from: string;
  to: string;
}

/** As a POSIX shell reads the path. On Windows that is Git Bash. */
export const shellPathOf = (path: string): string =>
  process.platform === "win32"
    ? path.replace(/^(\w):/, (_, drive: string) => `/${drive.toLowerCase()}`).replaceAll("\\", "/")
    : path;

/** Windows has several for one path: its own, with slashes, as JSON holds it, and Git Bash's. */
const SPELLINGS = ["\\", "/", "\\\\"]
  .map((slash) => (path: string) => path.replaceAll("\\", slash))
  .concat(shellPathOf);

/** Replaces only whole paths: for `/app`, neither `/apple` nor `src/app`. */
export function relocate(text: string, moves: readonly Move[]): string {
  let moved = text;
  const flags = process.platform === "linux" ? "gu" : "giu";
  for (const { from, to } of moves) {
    for (const spell of process.platform === "win32" ? SPELLINGS : [shellPathOf]) {
      const literal = spell(from).replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");
      const whole = new RegExp(`(?<=^|[\\s'"\`=:!(,;<>|&[{]|file://|-[IL])${literal}(?![\\p{L}\\p{N}_.-])`, flags);
      moved = moved.replace(whole, () => spell(to));
    }
  }
  return moved;
}

/** Python runs this at start-up. It leads an editable install into the copy, wherever its environment lies. */
const siteCustomize = ({ from, to }: Move) => `import os, sys
old, new = ${JSON.stringify(from)}, ${JSON.stringify(to)}
move = lambda path: new + path[len(old):] if (path + os.sep).startswith(old + os.sep) else path
sys.path[:] = [move(path) for path in sys.path if path != os.path.dirname(__file__)]
for mapping in [getattr(sys.modules[name], "MAPPING", {}) for name in list(sys.modules) if name.startswith("__editable__")]:
    mapping.update({name: move(path) for name, path in mapping.items()})
this = sys.modules.pop(__name__)
try: import sitecustomize
except ImportError: sys.modules[__name__] = this
`;

/** `folder` is to go on PYTHONPATH. */
export function leadPython(move: Move, folder: string): void {
  const script = join(folder, "sitecustomize.py");
  mkdirSync(folder, { recursive: true });
  if (!statOf(script)) writeFileSync(script, siteCustomize(move), { flag: "wx" });
}

/** The variables that a command in the copy needs set. The first move is the project's. */
export function variablesFor(moves: readonly Move[], pythonFolder: string): Record<string, string> {
  const variables: Record<string, string> = {};
  for (const [name, value = ""] of Object.entries(process.env)) {
    const moved = relocate(value, moves);
    if (moved !== value && /^(?!(OLD)?PWD$|TMPDIR$)\w+$/.test(name)) variables[name] = moved;
  }
  variables.PYTHONPATH = [pythonFolder, variables.PYTHONPATH ?? process.env.PYTHONPATH].filter(Boolean).join(delimiter);
  // Cargo goes by file times, so it would take what one state of the files built for another's.
  if (process.env.CARGO_TARGET_DIR && moves[0]) variables.CARGO_TARGET_DIR ??= join(moves[0].to, "target");
  return variables;
}

/** The same for a copy that `copyFiles` has filled. It keeps a script in `folder`, which must serve this move alone. */
export function movedVariables(move: Move, folder: string): Record<string, string> {
  leadPython(move, folder);
  return variablesFor([move], folder);
}
