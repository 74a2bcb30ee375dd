// What proof and a work tree cost, in real Pi. Run: node bench/after-approval.ts
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { call, extensionOf, startPi } from "../test/support/index.ts";

const ROUNDS = 5;
const CHECK_SECONDS = 2;
const [TRACKED, IGNORED] = [2000, 18_000];

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

async function ready(plan: string, settings: object, files: Record<string, string> = {}) {
  const agentFiles = { "pi-plan-mode.json": { keepGoing: false, tryChecks: false, ...settings } };
  const pi = await startPi({ extensions: [extensionOf("plan-mode")], agentFiles, files, timeoutMs: 300_000 });
  await pi.prompt("/plan change it", call("plan_mode_complete", { plan }));
  return pi;
}

async function report(label: string, target: number, round: () => Promise<[ours: number, baseline: number]>) {
  const rounds: [number, number][] = [];
  while (rounds.length < ROUNDS) rounds.push(await round());
  const ratio = median(rounds.map(([ours, baseline]) => ours / baseline));
  console.log(
    `  ${label}: ${ratio.toFixed(2)}× (${median(rounds.map(([ours]) => ours)).toFixed(0)} ms; target: ${target}×)`,
  );
  if (ratio > target) process.exitCode = 1;
}

/** The time of a tick whose step changes code, and adds or edits a test. */
async function tickTime(test: string, settings: object): Promise<number> {
  const check = `sleep ${CHECK_SECONDS} && sh test/all.sh`;
  const files = { "code.txt": "old", "test/all.sh": "for each in test/*.test.sh; do sh $each || exit; done" };
  const plan = `# Change\n\n## Steps\n1. Change \`code.txt\`. Check: \`${check}\`\n2. More.`;
  const pi = await ready(plan, settings, { ...files, "test/a.test.sh": "test -s code.txt" });
  const work = [
    call("write", { path: "code.txt", content: "new" }),
    call("write", { path: test, content: "grep -q new code.txt" }),
  ];
  let [from, to] = [0, 0];
  const tick = () => {
    from = performance.now();
    return call("plan_step_done", { index: 1, evidence: "Done" });
  };
  await pi.prompt("/plan implement", work, tick, () => {
    to = performance.now();
    return "Done";
  });
  await pi.dispose();
  return to - from;
}

console.log(`What proof adds to a tick, to the tick without it, for a check of ${CHECK_SECONDS} s`);
for (const [label, test, sandbox] of [
  ["a new test", "test/b.test.sh", "auto"],
  ["a new test, in a copy", "test/b.test.sh", "off"],
  ["an edited test, which takes a third run", "test/a.test.sh", "auto"],
] as const)
  await report(label, 3, async () => {
    const without = await tickTime(test, { proveChecks: false });
    return [(await tickTime(test, { sandbox })) - without, without];
  });

console.log(`From approval to the first request in a work tree, with ${TRACKED} tracked and ${IGNORED} ignored files`);
await report("to git worktree add and cp", 1.5, async () => {
  const pi = await ready("# Change\n\n## Steps\n1. Change it.", {}, { ".gitignore": "node_modules\n" });
  for (let at = 0; at < TRACKED + IGNORED; at++) {
    const folder = join(pi.cwd, at < TRACKED ? "src" : "node_modules", `part-${Math.floor(at / 20)}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `file-${at}.js`), `export const value = ${at};\n`.repeat(200));
  }
  const shell = (script: string) => execFileSync("sh", ["-ec", script], { cwd: pi.cwd, env: pi.workspace.env });
  shell("git add -A; git -c gc.auto=0 commit -qm Files; sync");
  const start = performance.now();
  shell("git worktree add -q ../plain; cp -a node_modules ../plain");
  const baseline = performance.now() - start;
  shell("sync");
  const approval = performance.now();
  let request = 0;
  await pi.prompt("/plan implement worktree", () => {
    request = performance.now();
    return "Later";
  });
  await pi.dispose();
  return [request - approval, baseline];
});
