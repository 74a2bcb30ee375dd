// The disk is a small tmpfs that only one Pi sees. Leaving one more page free each time moves the failure to a later write.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { piCommand } from "../../../../test/support/binary.ts";
import { call, choose, needs, preparePi } from "../../../../test/support/index.ts";
import { COMPILE_CACHE, JITI_CACHE } from "../../../../test/support/paths.ts";
import { bash, footer, PLAN_MODE, planFile, propose, QUESTION, told, write } from "../fixtures.ts";
import { FIVE, finish, REWORDED, tick } from "../implement/support.ts";

const PAGE = 4096;
const agentFiles = { "pi-plan-mode.json": { confirmReproposal: false, keepGoing: false } };
const small = (folder) => ["--size", String(256 * PAGE), "--tmpfs", folder];

async function startOnSmallDisk(folderOf, more = () => []) {
  const pi = await preparePi({ extensions: [PLAN_MODE], agentFiles });
  const [disk, launcher] = [folderOf(pi), join(pi.workspace.root, "pi.sh")];
  const words = ["bwrap", "--dev-bind", "/", "/", "--die-with-parent", ...small(disk), ...more(disk), ...piCommand()];
  mkdirSync(disk, { recursive: true });
  writeFileSync(launcher, `#!/bin/sh\nexec ${words.map((word) => `'${word}'`).join(" ")} "$@"\n`, { mode: 0o700 });
  vi.stubEnv("PI_BIN", launcher);
  onTestFinished(() => void vi.unstubAllEnvs());
  await pi.start();
  const shell = async (command) => (await pi.rpc("bash", { command })).output.trimEnd();
  const fill = (pages = 0) => shell(`cat /dev/zero >> ${disk}/filler; truncate -s -${pages * PAGE} ${disk}/filler`);
  return { pi, disk, shell, fill, free: () => shell(`rm ${disk}/filler`) };
}

describe.runIf(process.platform === "linux" && needs("bwrap"))("a full disk", () => {
  it("at each write of the record leaves the last one whole, and the next command catches up", async () => {
    const { pi, disk, shell, fill, free } = await startOnSmallDisk(({ agentDir }) => join(agentDir, "plans"));
    await pi.prompt("/plan build the shop", propose(FIVE));
    const record = (await planFile(pi)).replace(/\.md$/, ".progress.json");
    const ask = call("plan_mode_question", { questions: [QUESTION] });
    const writes = [
      { prompt: ["/plan"], dialogs: ["Add a comment…", "6", "Use capitals", undefined], adds: "Use capitals" },
      { prompt: ["Revise", propose(REWORDED)], adds: "Explain it" },
      { prompt: ["/plan skip 5"], adds: '"skipped"' },
      { prompt: ["/plan implement"], adds: '"author": "start"' },
      { prompt: ["Go on", finish(1, "Made the first")], adds: "Made the first" },
      { prompt: ["Go on", ask], dialogs: [/Warm/], adds: "Warm" },
      { prompt: ["/plan export"], adds: "PLAN.md" },
      { prompt: ["/plan undo 1"], dialogs: [/^(Yes|Undo)/], adds: '"undo"' },
    ];
    for (const { prompt, dialogs = [undefined], adds } of writes) {
      const before = await shell(`cat ${record}`);
      expect(before).not.toContain(adds);
      await fill();
      pi.onDialog = choose(...dialogs);
      expect((await pi.prompt(...prompt)).errors).toEqual([]);
      expect(await shell(`cat ${record}`), adds).toBe(before);
      await free();
      await pi.prompt("/plan steps");
      expect(await shell(`cat ${record}`)).toContain(adds);
    }
    expect(told(pi)).toMatch(/Cannot save progress.*the disk is full.*kept in this session/);
    expect((await shell(`find ${disk} -type f`)).split("\n")).toHaveLength(2);
  });

  it("at each write of a checkpoint stops no step, and leaves a store that works", async () => {
    const { pi, fill, free } = await startOnSmallDisk(({ agentDir }) => join(agentDir, "checkpoints"));
    const numbers = [1, 2, 3, 4, 5, 6, 7, 8];
    const steps = numbers.map((n) => `${n}. Create the new \`part/${n}.txt\`. Check: \`test -f part/${n}.txt\``);
    const step = (n) => [write(`part/${n}.txt`, `${n}\n`), tick(n)];
    await pi.prompt("/plan build the shop", propose(`# Shop\n\n## Steps\n${steps.join("\n")}`));
    await pi.prompt("/plan implement", write("rogue.txt"));
    for (const n of numbers.slice(0, -1)) {
      await fill(n - 1);
      const { toolResults } = await pi.prompt("Go on", step(n));
      expect(toolResults.at(-1).text).toMatch(new RegExp(`^Step ${n} is (verified|passing)`));
      await free();
      await pi.prompt("How is it going?");
    }
    expect(told(pi).match(/Cannot record the project's files.*?The work goes on/gs)).toHaveLength(1);
    await pi.prompt("Go on", step(8));
    await pi.until(() => told(pi).includes("Done · "));
    expect(told(pi)).toMatch(/verified · step 8.*Changed part\/8\.txt\n.*not in the plan: rogue\.txt/s);
    pi.onDialog = choose(/^(Yes|Undo)/);
    await pi.prompt("/plan undo");
    expect([pi.read("part/7.txt"), pi.read("part/8.txt")]).toEqual(["7\n", undefined]);
  });

  it("at each write of the trial changes no file of the project, and the trial works again", async () => {
    // The trial would move to a /var/tmp on a real disk, and Pi's caches would fill the small one.
    const more = (tmp) => [
      ...small("/var/tmp"),
      ...["--symlink", JITI_CACHE, join(tmp, "jiti"), "--symlink", COMPILE_CACHE, join(tmp, "node-compile-cache")],
    ];
    const { pi, fill, free } = await startOnSmallDisk(({ workspace }) => workspace.env.TMPDIR, more);
    const experiment = async () =>
      (await pi.prompt("Try", bash("# new trial: is it 42?\nsed -i s/41/42/ src/app.js && cat src/app.js")))
        .toolResults[0].text;
    await pi.prompt("/plan start");
    const before = pi.snapshot();
    // The sandbox is proven on first use, and this leaves the trial empty.
    await pi.prompt("Try", bash("# trial: does it start?\ntrue"));
    const results = [];
    for (const pages of [0, 1, 2, 3]) {
      await fill(pages);
      results.push(await experiment());
    }
    expect(results[0]).toMatch(/no space left|disk is full/i);
    for (const result of results) expect(result).toMatch(/answer = 42|no space left|disk is full/i);
    await free();
    expect(await experiment()).toMatch(/answer = 42.*Changed there: src\/app\.js\.\]$/s);
    expect([pi.snapshot(), footer(pi), pi.errors]).toEqual([before, "plan active", []]);
  });
});

it.runIf(needs("bwrap"))("the last tick of a plan reaches its record once there is room", async () => {
  const { pi, shell, fill, free } = await startOnSmallDisk(({ agentDir }) => join(agentDir, "plans"));
  await pi.prompt("/plan build the shop", propose(FIVE));
  const record = (await planFile(pi)).replace(/\.md$/, ".progress.json");
  await pi.prompt("/plan implement", finish(1), finish(2), finish(3), finish(4));
  await fill();
  await pi.prompt("Go on", finish(5, "Made the last"));
  await free();
  await pi.prompt("/plan steps");
  await pi.prompt("Thanks");
  expect((await shell(`cat ${record}`)).includes("Made the last")).toBe(true);
});

it.runIf(needs("bwrap"))(
  "a comment that a full disk kept from another session's record stays in this session",
  async () => {
    const { pi, fill, free } = await startOnSmallDisk(({ agentDir }) => join(agentDir, "plans"));
    await pi.prompt("/plan build the shop", propose(FIVE));
    await pi.newSession();
    await fill();
    pi.onDialog = choose("Add a comment…", "6", "Use capitals", undefined);
    expect(told(await pi.prompt("/plan open shop"))).toContain("kept in this session");
    await free();
    pi.onDialog = choose("Implement here");
    expect((await pi.prompt("/plan")).requests[0].text.includes("Use capitals")).toBe(true);
  },
);

it.runIf(needs("bwrap"))(
  "a step whose checkpoint failed is undone only together with the next, and by name",
  async () => {
    const { pi, disk } = await startOnSmallDisk(({ agentDir }) => join(agentDir, "checkpoints"));
    await pi.prompt("/plan build the shop", propose(FIVE));
    await pi.prompt(
      "/plan implement",
      bash(`cat /dev/zero > ${disk}/filler`),
      finish(1),
      bash(`rm ${disk}/filler`),
      finish(2),
    );
    pi.onDialog = choose(/^(Yes|Undo)/);
    expect((await pi.prompt("/plan undo")).dialogs[0].options[0]).toContain("Undo steps 1-2");
    expect([pi.read("one.txt"), pi.read("two.txt")]).toEqual([undefined, undefined]);
  },
);
