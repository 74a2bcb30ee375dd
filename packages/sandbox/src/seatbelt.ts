import type { SandboxRuntimeConfig } from "@anthropic-ai/sandbox-runtime";
import type { Backend, Request } from "./launch.ts";
import { findBash, quote } from "./programs.ts";

/**
 * Given no template, or `-t`, macOS's mktemp prefers the user's own temporary directory, which is read-only here.
 * The flags are no array, since bash 3.2 takes an empty one for an unset variable.
 */
const MKTEMP = `mktemp() {
  local OPTIND=1 option flags= name=tmp
  while getopts :dqut: option; do case $option in
    [dqu]) flags=$flags$option ;; t) name=$OPTARG ;; *) command mktemp "$@"; return ;;
  esac; done
  if [ "$OPTIND" -gt $# ]; then command mktemp \${flags:+"-$flags"} "$TMPDIR/$name.XXXXXXXXXX"; else command mktemp "$@"; fi
}`;

/** For watching files, listing processes and reading preferences. */
const SERVICES = ["FSEvents", "sysmond", "cfprefsd.agent", "cfprefsd.daemon"];

/** For the network's settings and for checking certificates. */
const NETWORK_SERVICES = ["SystemConfiguration.DNSConfiguration", "SystemConfiguration.configd", "networkd", "ocspd"];

async function wrapLauncher({ scratch, network, launcher, disk, temporary = [] }: Request): Promise<string> {
  const { SandboxManager, getDefaultWritePaths } = await import("@anthropic-ai/sandbox-runtime");
  const own = [scratch, ...(disk?.copy ? [disk.copy] : [])];
  SandboxManager.updateConfig({
    filesystem: {
      denyRead: [],
      // It would read these characters as a pattern.
      allowWrite: [...own, ...temporary.filter((path) => !/[*?[\]]/.test(path))],
      // Unasked, it leaves some folders writable, such as ~/.npm/_logs.
      denyWrite: getDefaultWritePaths().filter((path) => !path.startsWith("/dev/")),
    },
    network: {
      deniedDomains: [],
      // Only a missing list of domains leaves the network open, though the type has no such case.
      ...(!network && { allowedDomains: [] }),
      // No loopback: `allowLocalBinding` would also open the user's own servers.
      allowUnixSockets: own,
      allowMachLookup: [...SERVICES, ...(network ? NETWORK_SERVICES : [])].map((name) => `com.apple.${name}`),
    } as SandboxRuntimeConfig["network"],
    // Go programs such as `gh` check certificates through trustd.
    enableWeakerNetworkIsolation: network,
  });
  // The launcher's `-p` keeps it from using the function, but not from passing it on.
  const mktemp = `BASH_FUNC_mktemp%%=${MKTEMP.slice("mktemp".length)}`;
  return SandboxManager.wrapWithSandbox(`exec env ${quote(mktemp, ...launcher)}`, findBash());
}

/**
 * The read-only level, through Seatbelt on macOS. The library is never initialised: that would start proxies and
 * take over signals, and without them a restricted network is simply closed.
 */
export function sandboxRuntime(): Backend {
  // The library has one configuration, so requests take turns.
  let last: Promise<unknown> = Promise.resolve();
  return async (request) => {
    const line = last.then(() => wrapLauncher(request));
    last = line.catch(() => {});
    return { line: `exec ${await line}`, layers: [], ownSockets: process.platform === "darwin" };
  };
}
