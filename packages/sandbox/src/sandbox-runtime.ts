import { findBash, quote } from "./programs.ts";
import type { Backend } from "./types.ts";

/**
 * The read-only level, through Seatbelt on macOS. The library is never initialised: that would start proxies and
 * take over signals, and without them a restricted network is simply closed.
 */
export const sandboxRuntime: Backend = async ({ scratch, network, launcher }) => {
  const { SandboxManager, getDefaultWritePaths } = await import("@anthropic-ai/sandbox-runtime");
  // Unasked, it leaves some folders writable, such as ~/.npm/_logs.
  const denyWrite = getDefaultWritePaths().filter((path) => !path.startsWith("/dev/"));
  const line = await SandboxManager.wrapWithSandbox(`exec ${quote(...launcher)}`, findBash(), {
    filesystem: { denyRead: [], allowWrite: [scratch], denyWrite },
    ...(network ? {} : { network: { allowedDomains: [], deniedDomains: [] } }),
  });
  return `exec ${line}`;
};
