import * as fs from "node:fs";
import { describe, expect, test } from "vitest";
import { choose, LEAVE_OPEN, preparePi } from "../../../../test/support/index.ts";
import { triedOf } from "../../src/checks/tried-checks.ts";
import { bash, PLAN_MODE, planFile, propose, startPlanMode, told } from "../fixtures.ts";
import { hasSandbox, scratchOf } from "../gate/support.ts";

const planWith = (...checks) =>
  `# Answer\n\n## Steps\n${checks.map((check, at) => `${at + 1}. Do part ${at + 1}. Check: \`${check}\``).join("\n")}`;
const FIXED = "grep -q 42 src/app.js";
const TRY_FIX = bash(
  "# trial: is it the constant?\nsed -i s/41/42/ src/app.js; printf '\\0' > 'é b.bin'; mv README.md READ.md",
);
const files = {
  "count.sh": "echo >> $TMPDIR/runs; touch made.txt",
  "hang.sh": "echo >> $TMPDIR/runs; while :; do echo >> $TMPDIR/alive; sleep 0.02; done",
};

const steps = async (pi) => told(await pi.prompt("/plan steps"));
const stepsOnce = (pi, text) => pi.until(async () => (await steps(pi)).includes(text));

test.each([
  [0, "", { outcome: "passes" }],
  [1, "1 failed", { outcome: "fails" }],
  [1, "Could not resolve host: example.invalid", { outcome: "fails", why: "it seems to need the network" }],
  [2, "/bin/bash: -c: line 1: syntax error near unexpected token", { outcome: "cannot run", why: "bad syntax" }],
  [2, "a.sh: line 1: syntax error", { outcome: "fails" }],
  [1, "mkdir: Read-only file system", { outcome: "cannot run", why: expect.stringContaining("read-only") }],
  [undefined, "", { outcome: "cannot run", why: "No room" }],
])("exit code %s with %j", (exitCode, output, expected) => {
  expect(triedOf({ expect: "pass" }, { exitCode, output, problem: "could not run: No room" })).toEqual(expected);
});

describe.runIf(hasSandbox)("before approval", () => {
  test("each check is marked, changes nothing, goes along with Revise, and runs again only on other files", async () => {
    const pi = await startPlanMode({ files });
    const before = pi.snapshot();
    const plan = planWith(FIXED, "sh count.sh", "./no-such-script.sh", "ls absent", "test -f README.md");
    await pi.prompt("/plan fix the answer", TRY_FIX, propose(plan));
    const runs = async () => pi.read(`${await scratchOf(pi)}/runs`);
    await stepsOnce(pi, "passes already (fails in the trial)");
    const lines = [
      `\`${FIXED}\`: fails now, passes in the trial`,
      "`sh count.sh`: passes already",
      "`./no-such-script.sh`: cannot run (no such program)",
      "`ls absent`: fails now",
      "`test -f README.md`: passes already (fails in the trial)",
    ];
    for (const line of lines) expect(await steps(pi)).toContain(line);
    expect([pi.snapshot(), await runs()]).toEqual([before, "\n\n"]);

    pi.onDialog = (dialog) => (dialog.options ? choose("Revise")(dialog) : "Better checks");
    pi.script(() => {
      pi.onDialog = undefined;
      return propose(planWith("sh count.sh", "test -d lib"));
    });
    const { requests } = await pi.prompt("/plan review");
    for (const line of lines)
      expect(requests[0].messages.map((message) => JSON.stringify(message)).join()).toContain(line);
    await stepsOnce(pi, "`test -d lib`: fails now");
    expect(await runs()).toBe("\n\n");
    pi.workspace.write({ "lib/a": "" });
    await stepsOnce(pi, "`test -d lib`: passes already");
    expect(await runs()).toBe("\n\n\n\n");
  });

  test("a check that does not end cannot run", async () => {
    const pi = await startPlanMode({ config: { checkTimeout: 1 } });
    await pi.prompt("/plan fix the answer", propose(planWith("sleep 30")));
    await stepsOnce(pi, "cannot run");
    expect(await steps(pi)).toContain("`sleep 30`: cannot run (did not end within 1 s (checkTimeout))");
  });

  test("a check that is still running ends when the model goes to work, and at approval", async () => {
    const pi = await startPlanMode({ files, config: { keepGoing: false } });
    await pi.prompt("/plan fix the answer", propose(planWith("sh hang.sh")));
    const scratch = await scratchOf(pi);
    await pi.until(() => pi.read(`${scratch}/alive`));
    const { toolResults } = await pi.prompt("Why?", bash("rm $TMPDIR/alive; sleep 0.2; ls $TMPDIR"));
    expect(toolResults[0].text).toMatch(/^runs\n/);
    pi.onDialog = () => LEAVE_OPEN;
    await pi.prompt("/plan review");
    await pi.until(() => pi.read(`${scratch}/alive`));
    const isRunning = (pid) => /^\d+$/.test(pid) && fs.readFileSync(`/proc/${pid}/cmdline`, "utf8").includes(scratch);
    const anyRunning = () =>
      fs.readdirSync("/proc").some((pid) => {
        try {
          return isRunning(pid);
        } catch {
          return false;
        }
      });
    expect(anyRunning()).toBe(true);
    await pi.answer("Implement here");
    await pi.until(() => !anyRunning());
    expect(fs.existsSync(scratch)).toBe(false);
  });

  test.each([{ tryChecks: false }, { sandbox: "off" }, { defaultPlanTools: ["read"] }])(
    "no check runs with %j",
    async (config) => {
      const pi = await startPlanMode({ files, config, mode: "print" });
      await pi.prompt("/plan fix the answer", propose(planWith("sh count.sh")));
      const counted = fs
        .readdirSync(pi.workspace.tmp, { recursive: true })
        .filter((name) => /^pi-plan.*runs$/.test(name));
      expect([counted, pi.read("made.txt")]).toEqual([[], undefined]);
    },
  );

  test("a script waits for the marks, and gets them and the trial's patch on stderr", async () => {
    const idle = await preparePi({ extensions: [PLAN_MODE] });
    const { code, stdout, stderr } = await idle.script(TRY_FIX, propose(planWith(FIXED))).print("/plan fix the answer");
    expect([code, stdout]).toEqual([0, `${planWith(FIXED)}\n`]);
    expect(stderr).toMatch(
      /changes: \S+\.trial\.patch\nCheck `grep -q 42 src\/app.js`: fails now, passes in the trial\nPlan file/,
    );
  });
});

describe.runIf(hasSandbox)("the trial's patch", () => {
  const config = { tryChecks: false, keepGoing: false };

  test.each([
    ["/plan implement", false],
    ["/plan implement fresh", true],
  ])("stays unapplied after %s, and is named only to an implementer who did not see it", async (approve, isNamed) => {
    const pi = await startPlanMode({ config });
    await pi.prompt("/plan fix the answer", TRY_FIX, propose(planWith(FIXED)));
    const patch = (await planFile(pi)).replace(/\.md$/, ".trial.patch");
    await pi.prompt("/plan save");
    await pi.restart();
    const { requests } = await pi.prompt(approve);
    expect(requests[0].text.includes(`An experiment made while planning is in ${patch}`)).toBe(isNamed);
    expect(pi.read("src/app.js")).toContain("41");
    pi.workspace.git("apply", patch);
    expect([pi.read("src/app.js"), pi.read("é b.bin")]).toEqual(["export const answer = 42;\n", "\0"]);
  });

  test("can be read from the review, follows the trial, and is no longer trusted once someone changes it", async () => {
    const pi = await startPlanMode({ config, onDialog: () => LEAVE_OPEN });
    await pi.prompt("/plan fix the answer", TRY_FIX, propose(planWith(FIXED)));
    await pi.answer("View the trial's changes");
    const read = await pi.answer("Read the changes");
    const shown = JSON.stringify([read.dialogs, read.notifications]);
    for (const part of ["+export const answer = 42;", "é b.bin", "binary", "READ.md"]) expect(shown).toContain(part);
    pi.onDialog = undefined;
    await pi.restart();

    const patch = (await planFile(pi)).replace(/\.md$/, ".trial.patch");
    const isOffered = async () =>
      (await pi.prompt("/plan review")).dialogs[0].options.some((label) => label.includes("trial"));
    await pi.prompt("Start over", bash("# new trial: nothing\ntrue"));
    expect([pi.read(patch), await isOffered()]).toEqual([undefined, false]);
    await pi.prompt("Try again", TRY_FIX);
    expect(await isOffered()).toBe(true);
    fs.appendFileSync(patch, "theirs\n");
    expect((await pi.prompt("/plan implement")).requests[0].text).not.toContain(patch);
  });
});
