import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { projectRoot, realDirectory, textOf } from "./files.ts";
import type { Area } from "./mounts.ts";
import { findBash, quote, requireProgram } from "./programs.ts";
import { ensureScratch } from "./scratch.ts";

export type SandboxLevel = "overlay" | "read-only" | "none";

export interface ContainOptions {
  /** Where the command runs. The project is the repository around it, or this directory if there is none. */
  cwd: string;
  /** From `scratchPath`, created if missing. Writes there are real, and commands have it as `TMPDIR`. */
  scratch: string;
  /** Allows the network. Writes are contained as before. */
  network?: boolean;
  /** The shell that runs the command (Pi's `shellPath` setting). The default is bash. */
  shell?: string;
}

/** Gives shell text that runs the command contained, or fails without running it. Run it at once. Never throws. */
export type Wrap = (command: string) => string;

export type Sandbox =
  | {
      level: "none";
      /** Why there is no sandbox, and how to get one. */
      advice: string;
    }
  | {
      level: "overlay" | "read-only";
      /** What falls short of the best level, and how to get it. */
      advice?: string;
      /** Reads the project's and the machine's layout. Rejects if `cwd`, `scratch` or `shell` is unusable. */
      prepare(options: ContainOptions): Promise<Wrap>;
    };

/** An overlay whose writes go to disk. */
export interface Layer {
  /** The directory that it covers. */
  path: string;
  area: Area;
  /** Takes the writes. A removed file is a character device there. */
  upper: string;
  /** The kernel's own, on the file system of `upper`. */
  work: string;
  /** Earlier writes, which are seen and stay as they are. */
  below?: string;
  /** No overlay could be mounted: `upper` stands in for the directory, and hides what is in it. */
  isBare?: boolean;
}

/** `ContainOptions` after checking, with real paths. */
export interface Request {
  cwd: string;
  scratch: string;
  network: boolean;
  /** The program to contain. It reads the command from standard input. */
  launcher: readonly string[];
  /** Without this, overlays keep their writes in memory. */
  disk?: {
    /** The folder that holds the layers. The command does not see it. */
    store: string;
    /** Gets the id of the sandbox's first process, as JSON. */
    infoFile: string;
    /** Must hold `Launch.filter` by the time that the command starts. */
    filterFile: string;
    emptyFolder: string;
    /** The folders in /tmp that earlier commands made. */
    kept?: readonly string[];
    /** A folder in the store that holds a copy of the project, and stays writable. */
    copy?: string;
    layerOf(path: string, area: Area): Layer | undefined;
  };
  /** Its own Unix sockets stay open with the network, though the host's abstract ones come with that. */
  isApproved?: boolean;
  /** Entries of /tmp to leave writable, where /tmp has no overlay and the system can allow a name that is still free. */
  temporary?: readonly string[];
}

export interface Launch {
  /** The bash text that replaces the shell with the contained launcher. */
  line: string;
  /** The system call filter, if there is one. */
  filter?: Buffer;
  /** Their folders must exist by then. */
  layers: Layer[];
  /** Whether the command can use Unix sockets of its own. */
  ownSockets: boolean;
}

/** One way to contain a program. */
export type Backend = (request: Request) => Promise<Launch>;

/** With no network, package managers would otherwise try again for a minute or more before they say so. */
const NO_RETRIES = [
  "npm_config_fetch_retries",
  "pnpm_config_fetch_retries",
  "YARN_HTTP_RETRY",
  "PIP_RETRIES",
  "UV_HTTP_RETRIES",
  "CARGO_NET_RETRY",
];

/** pnpm takes an overlay for another disk, so it would start an empty store there and empty `node_modules` to match. */
function pnpmStore(cwd: string): string | undefined {
  for (const directory of [cwd, projectRoot(cwd)]) {
    const manifest = textOf(join(directory, "node_modules/.modules.yaml")) ?? "";
    const versioned = /^\s*"?storeDir"?: "?(\/[^"\n]+)/m.exec(manifest)?.[1];
    if (versioned) return dirname(versioned);
  }
  return undefined;
}

/** The `NAME=value` words that make package managers behave in the sandbox as they do outside. */
function environmentFor(cwd: string, network: boolean): string[] {
  const store = pnpmStore(cwd);
  return [
    ...(network ? [] : NO_RETRIES.map((name) => `${name}=0`)),
    ...(store ? [`pnpm_config_store_dir=${store}`] : []),
  ];
}

/** Linux takes 128 KiB in one argument. The rest is left for Pi's `shellCommandPrefix`. */
const MAX_TEXT_BYTES = 124 * 1024;

/**
 * The first program inside the sandbox. Its arguments are the scratch folder, the shell and `find`; its input is the
 * command.
 *
 * Inherited descriptors are closed, since an open host file stays writable whatever is mounted.
 * A hard link that an uncontained program left in scratch would be a writable name for a host file, so each is
 * replaced by a copy. That is done in here, where a symlink swapped in meanwhile leads nowhere writable.
 */
const LAUNCHER = `IFS= read -r -d "" _command
exec </dev/null
for _fd in /dev/fd/*; do case \${_fd##*/} in [012] | *[!0-9]*) ;; *) eval "exec \${_fd##*/}>&-" ;; esac; done
export TMPDIR="$1"
shopt -s nullglob dotglob; _entries=("$1"/*)
[ \${#_entries[@]} = 0 ] ||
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
  options: ContainOptions & Pick<Request, "disk" | "temporary" | "isApproved">,
): Promise<Prepared> {
  const { scratch, network = false, disk, temporary, isApproved } = options;
  // Pi's settings hold the path as it was typed.
  const shell = options.shell?.replace(/^~(?=\/)/, () => homedir());
  const cwd = realDirectory(options.cwd);
  if (!cwd) throw new Error(`The working directory ${JSON.stringify(options.cwd)} does not exist.`);
  if (shell && !existsSync(shell)) throw new Error(`The shell ${JSON.stringify(shell)} does not exist.`);
  ensureScratch(scratch);
  const bash = findBash();
  // -p keeps $BASH_ENV and exported functions out of our own scripts. The command's shell still gets them.
  const launcher = [bash, "-pc", LAUNCHER, "sandbox", scratch, shell ? resolve(shell) : bash, requireProgram("find")];
  const { line, ...launch } = await backend({ cwd, scratch, network, launcher, disk, temporary, isApproved });
  const environment = environmentFor(cwd, network);
  const exports = environment.length > 0 ? `export ${quote(...environment)}\n` : "";
  // Another shell may lack the bash syntax that back ends use.
  const start = exports + (shell ? `exec ${quote(bash, "-pc", line)}` : line);
  return { ...launch, wrap: (command, prelude = "") => attach(prelude + start, command) };
}

/** Passes the command in a here-document, which needs no escapes. It ends at the command's hash, so never early. */
function attach(start: string, command: string): string {
  const end = `END_${createHash("sha256").update(command).digest("hex")}`;
  const text = `${start} <<'${end}'\n${command}\n${end}\n`;
  if (command.includes("\0"))
    return refusal("it holds a NUL character. Write that as an escape, such as printf '\\0'.");
  const excess = Buffer.byteLength(text) - MAX_TEXT_BYTES;
  return excess > 0 ? refusal(`it is ${excess} bytes too long. Put long text in a file in the scratch folder.`) : text;
}

const refusal = (reason: string) => `printf '%s\\n' ${quote(`sandbox: not run, because ${reason}`)} >&2; exit 126`;
