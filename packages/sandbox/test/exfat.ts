import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { vi } from "vitest";
import { piCommand } from "../../../test/support/binary.ts";
import { afterTest, needs, type Workspace } from "../../../test/support/index.ts";
import { quote } from "../src/programs.ts";

/** Only root can attach an image. */
export const hasExfat =
  process.getuid?.() === 0 &&
  ["/dev/fuse", "/dev/loop-control"].every(existsSync) &&
  needs("mkfs.exfat", "mount.exfat-fuse", "nsenter");

const MOUNT = `mv project first; mkdir project; truncate -s 32M image; mkfs.exfat image >/dev/null
mount -o loop -t exfat-fuse image project >/dev/null; trap 'umount --lazy project' EXIT
cp -r first/. project; [ ! -d project/.git ] || (cd project; git config core.ignorecase true; git config core.filemode false)
echo mounted; cat >/dev/null`;

/**
 * Moves the project to a disk that ignores case, has no modes or links, and keeps times in whole seconds. A mount below
 * /tmp would change the sandbox of other tests, so only a Pi from `spawnPi` sees it, and the shell that this returns.
 */
export async function moveToExfat({ root, cwd, env }: Workspace): Promise<(script: string) => string> {
  const holder = spawn("unshare", ["--mount", "sh", "-ec", MOUNT], { cwd: root, env });
  const ended = once(holder, "close");
  afterTest(async () => {
    vi.unstubAllEnvs();
    holder.stdin.end();
    await ended;
  });
  const [said] = await Promise.race([once(holder.stdout, "data"), ended]);
  if (`${said}` !== "mounted\n") throw new Error(`exFAT was not mounted: ${holder.stderr.read()}`);
  const enter = [`--mount=/proc/${holder.pid}/ns/mnt`, "env", "-C", cwd];
  const script = `#!/bin/sh\nexec nsenter ${quote(...enter, ...piCommand())} "$@"\n`;
  writeFileSync(join(root, "pi"), script, { mode: 0o755 });
  vi.stubEnv("PI_BIN", join(root, "pi"));
  return (script) => execFileSync("nsenter", [...enter, "sh", "-ec", script], { env, encoding: "utf8" });
}
