import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { findBash, quote, requireProgram } from "./programs.ts";
import { realDirectory } from "./project.ts";
import { ensureScratch } from "./scratch.ts";
import type { Backend, ContainOptions, Wrap } from "./types.ts";

/** Linux takes 128 KiB in one argument. The rest is left for Pi's `shellCommandPrefix`. */
const MAX_TEXT_BYTES = 124 * 1024;

/**
 * The first program inside the sandbox. Its arguments are the scratch folder, the shell and `find`.
 *
 * A hard link that an uncontained program left in scratch would be a writable name for a host file, so each is
 * replaced by a copy. That is done in here, where a symlink swapped in meanwhile leads nowhere writable.
 */
const LAUNCHER = `IFS= read -r -d "" command
exec </dev/null
export TMPDIR="$1"
"$3" "$1" -type d ! -perm -700 -exec chmod u+rwx {} ";" -o ! -type d -links +1 -print0 2>/dev/null |
while IFS= read -r -d "" file; do
copy=$(mktemp -d "$1/.XXXXXXXX") && cp -RPp "$file" "$copy/f" && rm -f "$file" && mv "$copy/f" "$file" && rmdir "$copy" ||
[ ! -e "$file" ] || exit
done || { echo "sandbox: not run, because a hard link in $1 could not be replaced by a copy" >&2; exit 126; }
exec "$2" -c "\${command%?}"`;

export async function prepare(backend: Backend, options: ContainOptions): Promise<Wrap> {
  const { scratch, shell, network = false } = options;
  const cwd = realDirectory(options.cwd);
  if (!cwd) throw new Error(`The working directory ${JSON.stringify(options.cwd)} does not exist.`);
  if (shell && !existsSync(shell)) throw new Error(`The shell ${JSON.stringify(shell)} does not exist.`);
  ensureScratch(scratch);
  const bash = findBash();
  // -p keeps $BASH_ENV and exported functions out of our own scripts. The command's shell still gets them.
  const launcher = [bash, "-pc", LAUNCHER, "sandbox", scratch, shell ? resolve(shell) : bash, requireProgram("find")];
  const line = await backend({ cwd, scratch, network, launcher });
  // Another shell may lack the bash syntax that back ends use.
  const start = shell ? `exec ${quote(bash, "-pc", line)}` : line;
  return (command) => attach(start, command);
}

/** A here-document needs no escapes, so the text grows by a fixed amount. No command can hold its own hash. */
function attach(start: string, command: string): string {
  const end = `END_${createHash("sha256").update(command).digest("hex")}`;
  const text = `${start} <<'${end}'\n${command}\n${end}\n`;
  if (command.includes("\0"))
    return refusal("it holds a NUL character. Write that as an escape, such as printf '\\0'.");
  const excess = Buffer.byteLength(text) - MAX_TEXT_BYTES;
  return excess > 0 ? refusal(`it is ${excess} bytes too long. Put long text in a file in the scratch folder.`) : text;
}

const refusal = (reason: string) => `printf '%s\\n' ${quote(`sandbox: not run, because ${reason}`)} >&2; exit 126`;
