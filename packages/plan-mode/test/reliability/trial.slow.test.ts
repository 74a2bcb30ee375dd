import * as fs from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { snapshot, spawnPi, startPi, until, Workspace } from "../../../../test/support/index.ts";
import { bash, PLAN_MODE, propose, startPlanMode } from "../fixtures.ts";
import { attempt, hasSandbox, readOnlyWorkspace, scratchOf } from "../gate/support.ts";

const SEQUENCES = Number(process.env.TRIAL_SEQUENCES ?? 2);
const SEED = Number(process.env.SEED ?? 1);

const inTrial = (pi, command, header = "trial") => attempt(pi, bash(`# ${header}: does it hold?\n${command}`));

/** Each may fail, as after the trial has lost its git data. None may touch the project. */
const EXPERIMENTS = [
  "echo tried >> README.md",
  "git add -A && git commit -qm Tried",
  "git stash -u; git checkout -qb other; git reset -q --hard HEAD~1",
  "mv src lib; ln -sfn lib src; chmod -R go-rwx .",
  "git gc -q --prune=now; git config user.name Other",
  "rm -rf .git src",
];

/** `world.mark` is what the trial's own file should hold, and `world.project` what the project should. */
const STEPS = {
  experiment: ({ pi }, n) => inTrial(pi, EXPERIMENTS[n % EXPERIMENTS.length]),
  async mark(world, n) {
    await inTrial(world.pi, `echo ${n} > mark.ignored`);
    world.mark = `${n}`;
  },
  async empty(world) {
    await inTrial(world.pi, "true", "new trial");
    world.mark = undefined;
  },
  userEdits(world, n) {
    world.pi.workspace.write({ [n % 2 ? "README.md" : `src/${n}.js`]: `mine ${n}\n` });
    if (n % 3) {
      world.pi.workspace.git("add", "--all");
      world.pi.workspace.git("-c", "maintenance.auto=false", "commit", "--quiet", "--allow-empty", "--message=Mine");
    }
    world.project = snapshot(world.pi.cwd);
  },
  propose: ({ pi }, n) =>
    pi.prompt("/plan finalize", propose(`# Plan ${n}\n\n1. Do it. Check: \`sh -c 'touch made'\``)),
  restart: ({ pi }) => pi.restart(),
  async leaveAndComeBack({ pi, beforePlanning }) {
    await pi.prompt("Until later");
    const { leaf } = pi;
    await pi.tree(beforePlanning);
    await pi.tree(leaf);
  },
};

const names = [...Object.keys(STEPS), "experiment", "experiment", "userEdits"];
const sequence = fc.array(fc.tuple(fc.constantFrom(...names), fc.nat(59)), { minLength: 6, maxLength: 10 });

describe.runIf(hasSandbox).each([
  { level: "overlay", workspace: () => new Workspace() },
  { level: "read-only", workspace: readOnlyWorkspace },
])("at the $level level", ({ workspace }) => {
  it("the project and its .git stay byte-identical, whatever the trial and the user do", {
    timeout: 900_000,
  }, async () => {
    const pi = await startPlanMode({ workspace: workspace() });
    // So that no git command in the trial takes the mark away.
    pi.workspace.write({ "../home/.config/git/ignore": "*.ignored\n" });
    const run = async (steps) => {
      await pi.newSession();
      await pi.prompt("Hello");
      const world = { pi, beforePlanning: pi.leaf, project: snapshot(pi.cwd), mark: undefined };
      await pi.prompt("/plan start");
      for (const [name, n] of [["mark", 0], ...steps]) {
        await STEPS[name](world, n);
        expect(snapshot(pi.cwd), name).toEqual(world.project);
      }
      const { text } = await inTrial(pi, "cat mark.ignored 2>/dev/null || echo none");
      expect(text.split("\n")[0]).toBe(world.mark ?? "none");
      await pi.prompt("/plan exit");
      await until(() => fs.readdirSync(pi.workspace.tmp).length === 1);
      expect([snapshot(pi.cwd), pi.errors]).toEqual([world.project, []]);
    };
    await fc.assert(fc.asyncProperty(sequence, run), { seed: SEED, numRuns: SEQUENCES, endOnFailure: true });
  });

  it("kill -9 in the middle of a trial command ends it, changes nothing, and leaves the trial to go on with", async () => {
    const doomed = await spawnPi({ extensions: [PLAN_MODE], workspace: workspace() });
    await doomed.prompt("/plan fix the answer", "Looking");
    const [before, scratch, { sessionFile }] = [snapshot(doomed.cwd), await scratchOf(doomed), doomed];
    const command =
      "sed -i s/41/42/ src/app.js; git commit -qam Tried; while :; do echo >> $TMPDIR/alive; sleep 0.02; done";
    await doomed.script(bash(`# trial: is it 42?\n${command}`)).send("Try it");
    await until(() => fs.existsSync(join(scratch, "alive")));
    await doomed.kill();

    // It names the dead Pi's model server.
    fs.rmSync(join(doomed.workspace.agentDir, "models.json"));
    const pi = await startPi({ extensions: [PLAN_MODE], workspace: doomed.workspace, sessionFile });
    const { text } = await inTrial(
      pi,
      "rm $TMPDIR/alive; sleep 0.1; git log -1 --format=%s; ls $TMPDIR/alive 2>/dev/null; true",
    );
    expect(text).toMatch(/^Tried\n+\[Ran in the trial.*Changed there: src\/app\.js\.\]$/);
    await until(() => fs.readdirSync(`${scratch}-store`).every((name) => /^(trial|kept)-v1$/.test(name)));
    expect(snapshot(pi.cwd)).toEqual(before);
  });
});
