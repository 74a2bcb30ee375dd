import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { REPOSITORY } from "./paths.ts";
import type { Workspace } from "./workspace.ts";

const REGISTRY_SETTING = /^(npm_config_(registry|cafile)|NODE_EXTRA_CA_CERTS|SSL_CERT_\w+|(https?|no)_proxy)$/i;

/** Lets npm, in a temporary home, reach the developer's registry and cache. */
export const NPM_ENV: Record<string, string> = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => REGISTRY_SETTING.test(name))),
  npm_config_userconfig: process.env.npm_config_userconfig ?? join(homedir(), ".npmrc"),
  npm_config_cache: process.env.npm_config_cache ?? join(homedir(), ".npm"),
  npm_config_prefer_offline: "true",
  npm_config_audit: "false",
  npm_config_update_notifier: "false",
};

/** Builds and packs a package as a release does, into a new folder under `directory`. Returns the tarball's path. */
export function pack(name: string, directory: string): string {
  const destination = join(directory, name);
  const cwd = join(REPOSITORY, "packages", name);
  execFileSync("pnpm", ["pack", "--pack-destination", destination], { cwd, encoding: "utf8", stdio: "pipe" });
  return join(destination, readdirSync(destination)[0] as string);
}

/** Commits the checkout, as it stands, to a repository that git in this workspace clones by URL. Returns Pi's source. */
export function publishToGit(workspace: Workspace): string {
  const remote = join(workspace.root, "remotes/test/pi-plan");
  const list = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
  for (const file of execFileSync("git", list, { cwd: REPOSITORY, encoding: "utf8" }).split("\0")) {
    if (file && existsSync(join(REPOSITORY, file))) cpSync(join(REPOSITORY, file), join(remote, file));
  }
  workspace.git("-C", remote, "init", "--quiet", "--initial-branch=main");
  workspace.git("-C", remote, "add", "--all");
  workspace.git("-C", remote, "commit", "--quiet", "--message=Release");
  // Pi does not take a file: URL as a git source, so git is told to read this host from the disk.
  const remotes = pathToFileURL(join(workspace.root, "remotes/"));
  workspace.git("config", "--global", `url.${remotes}.insteadOf`, "https://localhost/");
  return "git:localhost/test/pi-plan@main";
}
