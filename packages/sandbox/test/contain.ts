// Probes and runs commands, in a process of its own so that tests can choose its user, mounts and environment.
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { probeSandboxRuntime, prove, sandboxOf } from "../src/probe.ts";
import { LIMITS, ThrowawayPlace, Workbench } from "../src/workbench.ts";

const { command, steps, runtime, bare, limits, ...options } = JSON.parse(readFileSync(0, "utf8"));
const proof = bare ? {} : await (runtime ? probeSandboxRuntime : prove)(options.cwd, { inMemory: !steps });
const { level, advice } = proof;

const shell = (text) =>
  new Promise((resolve) => {
    execFile(options.shell ?? "/bin/bash", ["-c", text], (error, stdout, stderr) =>
      resolve({ status: error?.code ?? error?.signal ?? 0, stdout, stderr }),
    ).stdin.end();
  });

const open = () => proof.fence && new Workbench(proof.fence, options, { ...LIMITS, ...limits });
let bench = open();
const place = new ThrowawayPlace(proof.fence, options, { ...LIMITS, ...limits });

/** A list is started all at once, as the calls of one message are. */
async function take(step) {
  if (Array.isArray(step)) return Promise.all(step.map(take));
  if (step.user) return shell(step.user);
  if (step.restart) bench = open();
  if (step.patch) return `${await bench.trialPatch()}`;
  if (step.open) {
    const files = step.open.map(([path, text, mode = "file"]) => ({ path, mode, content: text && Buffer.from(text) }));
    return place.open(files).catch((error) => error.message);
  }
  const run = step.approved ? await place.start(step.approved) : (await bench.prepare(step))(step.command);
  const { status, stdout, stderr } = await shell(run.text);
  return { status, stdout: run.show(stdout), stderr: run.show(stderr), ...(await run.finish()) };
}

if (level === "none") {
  console.log(JSON.stringify({ level, advice }));
} else if (steps) {
  const results = {};
  for (const [name, step] of Object.entries(steps)) results[name] = await take(step);
  await Promise.all([bench?.tidied(), place.tidied()]);
  console.log(JSON.stringify({ level, advice, ...results }));
} else {
  const wrap = await sandboxOf(proof).prepare(options);
  console.log(JSON.stringify({ level, advice, ...(await shell(wrap(command))) }));
}
