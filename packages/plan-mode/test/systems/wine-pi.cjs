#!/usr/bin/env node
// A PI_BIN that runs Pi on Node for Windows, under Wine. Its environment names them: WINDOWS_NODE and WINDOWS_PI.
// Node for Windows cannot use Unix pipes as its standard streams. So this file also runs inside Wine, where it starts
// Pi on Windows pipes and joins them to a loopback socket of the outer process.
const { spawn } = require("node:child_process");
const { existsSync, openSync } = require("node:fs");
const net = require("node:net");

const host = "127.0.0.1";
const onWindows = (word) => (word.startsWith("/") && existsSync(word) ? `Z:${word.replaceAll("/", "\\")}` : word);

function outside() {
  const server = net.createServer({ allowHalfOpen: true }, (socket) => {
    process.stdin.pipe(socket.on("error", () => {})).pipe(process.stdout);
  });
  server.listen(0, host, () => {
    const { WINDOWS_NODE, WINDOWS_PI, HOME, PI_CODING_AGENT_DIR } = process.env;
    const log = openSync(`${HOME}/wine.log`, "a");
    const args = [__filename, `${server.address().port}`, WINDOWS_PI, ...process.argv.slice(2)].map(onWindows);
    const env = { ...process.env, PI_CODING_AGENT_DIR: onWindows(PI_CODING_AGENT_DIR) };
    spawn("wine", [WINDOWS_NODE, ...args], { stdio: ["ignore", log, log], env }).on("exit", process.exit);
  });
}

function inside([port, ...args]) {
  const socket = net.connect({ host, port: Number(port), allowHalfOpen: true }, () => {
    const pi = spawn(process.execPath, ["--require", __filename, ...args]);
    socket.pipe(pi.stdin);
    pi.stdout.pipe(socket);
    pi.stderr.pipe(process.stderr);
    pi.on("close", (code) => socket.end(() => process.exit(code)));
  });
}

/** Wine 8 has no socket options for keep-alive, and a request that sets them fails. */
function withoutKeepAlive() {
  const { prototype } = net.Socket;
  const { connect } = prototype;
  const flag = Object.getOwnPropertySymbols(new net.Socket()).find((key) => key.description === "kSetKeepAlive");
  prototype.connect = function (...args) {
    this[flag] = false;
    return connect.apply(this, args);
  };
  prototype.setKeepAlive = function () {
    return this;
  };
}

if (process.platform !== "win32") outside();
else if (require.main === module) inside(process.argv.slice(2));
else withoutKeepAlive();
