import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import type { Backend, Launch, Request } from "./backend.ts";
import { environmentFor } from "./environment.ts";
import { findBash, quote, requireProgram } from "./programs.ts";
import { realDirectory } from "./project.ts";
import { ensureScratch, isFreeOfHardLinks } from "./scratch.ts";
import type { ContainOptions } from "./types.ts";

/** Linux takes 128 KiB in one argument. The rest is left for Pi's `shellCommandPrefix`. */
const MAX_TEXT_BYTES = 124 * 1024;

/**
 * The first program inside the sandbox. Its arguments are the scratch folder, the shell and `find`; its input is a
 * line that says whether to search scratch, then the command.
 *
 * Inherited descriptors are closed, since an open host file stays writable whatever is mounted.
 * A hard link that an uncontained program left in scratch would be a writable name for a host file, so each is
 * replaced by a copy. That is done in here, where a symlink swapped in meanwhile leads nowhere writable.
 */
const LAUNCHER = `read -r _scratch; IFS= read -r -d "" _command
exec </dev/null
for _fd in /dev/fd/*; do case \${_fd##*/} in [012] | *[!0-9]*) ;; *) eval "exec \${_fd##*/}>&-" ;; esac; done
export TMPDIR="$1"
[ "$_scratch" = clean ] ||
  "$3" "$1" -type d ! -perm -700 -exec chmod u+rwx {} ";" -o -type f -links +1 -print0 2>/dev/null |
  while IFS= read -r -d "" _file; do
    _copy=$(mktemp "$1/.XXXXXXXX") && cp -p "$_file" "$_copy" && mv -f "$_copy" "$_file" || [ ! -e "$_file" ] || exit 1
  done || { echo "sandbox: not run, because a hard link in $1 could not be replaced by a copy" >&2; exit 126; }
exec "$2" -c "\${_command%?}"`;

export interface Prepared extends Omit<Launch, "line"> {
  /** As `Wrap`. `prelude` is POSIX shell text that runs first, outside the sandbox. */
  wrap(command: string, prelude?: string): string;
}

export async function prepare(
  backend: Backend,
  options: ContainOptions & Pick<Request, "disk" | "temporary">,
): Promise<Prepared> {
  const { scratch, network = false, disk, temporary } = options;
  // Pi's settings hold the path as it was typed.
  const shell = options.shell?.replace(/^~(?=\/)/, () => homedir());
  const cwd = realDirectory(options.cwd);
  if (!cwd) throw new Error(`The working directory ${JSON.stringify(options.cwd)} does not exist.`);
  if (shell && !existsSync(shell)) throw new Error(`The shell ${JSON.stringify(shell)} does not exist.`);
  ensureScratch(scratch);
  const bash = findBash();
  // -p keeps $BASH_ENV and exported functions out of our own scripts. The command's shell still gets them.
  const launcher = [bash, "-pc", LAUNCHER, "sandbox", scratch, shell ? resolve(shell) : bash, requireProgram("find")];
  const { line, ...launch } = await backend({ cwd, scratch, network, launcher, disk, temporary });
  const environment = environmentFor(cwd, network);
  const exports = environment.length > 0 ? `export ${quote(...environment)}\n` : "";
  // Another shell may lack the bash syntax that back ends use.
  const start = exports + (shell ? `exec ${quote(bash, "-pc", line)}` : line);
  return {
    ...launch,
    wrap: (command, prelude = "") => attach(prelude + start, isFreeOfHardLinks(scratch) ? "clean" : "search", command),
  };
}

/** Passes the command in a here-document, which needs no escapes. It ends at the command's hash, so never early. */
function attach(start: string, scratch: "clean" | "search", command: string): string {
  const end = `END_${createHash("sha256").update(command).digest("hex")}`;
  const text = `${start} <<'${end}'\n${scratch}\n${command}\n${end}\n`;
  if (command.includes("\0"))
    return refusal("it holds a NUL character. Write that as an escape, such as printf '\\0'.");
  const excess = Buffer.byteLength(text) - MAX_TEXT_BYTES;
  return excess > 0 ? refusal(`it is ${excess} bytes too long. Put long text in a file in the scratch folder.`) : text;
}

const refusal = (reason: string) => `printf '%s\\n' ${quote(`sandbox: not run, because ${reason}`)} >&2; exit 126`;
