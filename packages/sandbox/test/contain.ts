// Probes and runs one command, in a process of its own so that tests can choose its user, mounts and environment.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { probeSandbox, probeSandboxRuntime } from "../src/probe.ts";

const { command, runtime, ...options } = JSON.parse(readFileSync(0, "utf8"));
const sandbox = await (runtime ? probeSandboxRuntime : probeSandbox)(options.cwd);
const { level, advice } = sandbox;
if (sandbox.level === "none") {
  console.log(JSON.stringify({ level, advice }));
} else {
  const text = (await sandbox.prepare(options))(command);
  const { status, stdout, stderr } = spawnSync(options.shell ?? "/bin/bash", ["-c", text], { encoding: "utf8" });
  console.log(JSON.stringify({ level, advice, status, stdout, stderr }));
}
