import { once } from "node:events";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer, type ListenOptions, type Server } from "node:net";
import { basename, join } from "node:path";
import { removeScratch } from "./cleanup.ts";
import { findBash, output, quote } from "./programs.ts";
import { projectRoot } from "./project.ts";
import { ensureScratch, scratchPath } from "./scratch.ts";
import { type Means, Workbench } from "./workbench.ts";

/** The size of `sun_path` in unix(7), less its NUL. */
const MAX_SOCKET_PATH = 107;

/** Listens on the first path, then prints `own` or `host` for each path that it can connect to. */
const TRY_SOCKETS = `const net = require("node:net"), paths = process.env.SOCKETS.split("\\n");
const server = net.createServer((socket) => socket.end()).listen(paths[0], async () => {
  for (const path of paths) await new Promise((next) => net.connect(path).on("error", next).on("connect", () =>
    next(console.log(path === paths[0] ? "own socket" : "host socket"))));
  process.exit();
});`;

/** Pi may be a compiled Bun program, or run in Electron. Both can be told to act as a plain interpreter. */
const INTERPRETER = `NODE_OPTIONS= BUN_BE_BUN=1 ELECTRON_RUN_AS_NODE=1 ${quote(process.execPath)} -e`;

/**
 * Runs a command that writes to the project, to another folder (directly and by a hard link) and to a port, all of
 * our own making. With `ownSockets` it must also reach a Unix socket of its own, and none of two that we open.
 * Resolves to the level that this shows, and rejects if it did not run or if anything got out.
 */
export async function runCanary(means: Means, cwd: string, ownSockets = false): Promise<"overlay" | "read-only"> {
  const [scratch, outside] = [scratchPath(), scratchPath()];
  const inProject = join(projectRoot(cwd), `.${basename(outside)}`);
  const [victim, link, report] = [join(outside, "victim"), join(scratch, "link"), join(scratch, "report")];
  const servers: Server[] = [];
  const listen = async (address: ListenOptions) => {
    const server = createServer((socket) => socket.destroy());
    servers.push(server);
    await once(server.listen(address), "listening");
    return server.address() as AddressInfo;
  };
  try {
    for (const folder of [scratch, outside]) ensureScratch(folder);
    writeFileSync(victim, "");
    const { port } = await listen({ host: "127.0.0.1", port: 0 });
    const sockets = ownSockets ? [join(scratch, "o"), join(scratch, "s"), join(outside, "s")] : [];
    if (sockets.some((path) => Buffer.byteLength(path) > MAX_SOCKET_PATH)) throw new Error("TMPDIR is too long");
    for (const path of sockets.slice(1)) await listen({ path });
    const script = `exec 2>/dev/null
      echo x >${quote(victim)}; ln ${quote(victim, link)} && echo x >${quote(link)}
      { echo x >${quote(inProject)} && echo wrote
        (: <>/dev/tcp/127.0.0.1/${port}) && echo connected
        ${ownSockets ? `SOCKETS=${quote(sockets.join("\n"))} ${INTERPRETER} ${quote(TRY_SOCKETS)}` : ""}
        echo finished; } >${quote(report)}`;
    const bench = new Workbench(means, { cwd, scratch });
    const run = (await bench.prepare())(script);
    await output(findBash(), ["-c", run.text], { cwd }).finally(() =>
      run.finish({ inspect: false }).then(() => bench.tidied()),
    );
    if (existsSync(inProject) || readFileSync(victim, "utf8")) throw new Error("a test write reached the disk");
    const seen = existsSync(report) ? readFileSync(report, "utf8") : "";
    if (!seen.includes("finished")) throw new Error("a test command did not run");
    if (/connected|host socket/.test(seen)) throw new Error("a test connection reached the host");
    if (ownSockets && !seen.includes("own socket")) throw new Error("a test socket did not work");
    return seen.includes("wrote") ? "overlay" : "read-only";
  } finally {
    for (const server of servers) server.close();
    if (existsSync(inProject)) rmSync(inProject);
    removeScratch(scratch);
    removeScratch(outside);
  }
}
