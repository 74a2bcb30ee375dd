// Random work on an approved plan, beside a plain record of what its user would expect.
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, it } from "vitest";
import { call, choose, providerError } from "../../../../test/support/index.ts";
import { footer, propose, startPlanMode, told, write } from "../fixtures.ts";

const SEQUENCES = Number(process.env.SEQUENCES ?? 60) / 5;
const SEED = Number(process.env.SEED ?? 1);
const BATCH = 12;

const tick = (index: number, outcome?: string) => call("plan_step_done", { index, evidence: "Done", outcome });
const isOpen = ({ state }) => state === "open" || state === "failed";

/** Each step makes one file, and its check is that the file exists. The last step is never done, so the plan runs on. */
class Work {
  steps: { file: string; state: string }[] = [];
  #serial = 0;

  constructor(
    readonly pi,
    public title = "",
  ) {}

  newStep = () => ({ file: `part-${++this.#serial}.txt`, state: "open" });
  textOf = (steps) =>
    `# ${this.title}\n\n## Steps\n${steps.map(({ file }, at) => `${at + 1}. Make ${file}. Check: \`test -f ${file}\``).join("\n")}`;
  exists = ({ file }) => existsSync(join(this.pi.cwd, file));
  pick = (n: number) => (n % (this.steps.length - 1)) + 1;

  async begin() {
    await this.pi.newSession();
    this.title = `Work${++this.#serial}x`;
    this.steps = [this.newStep(), this.newStep(), this.newStep(), this.newStep()];
    this.pi.onDialog = choose("Implement here");
    await this.pi.prompt("/plan make the parts", propose(this.textOf(this.steps)));
  }

  /** A run that we start. It is reminded at most once more than it closes steps. */
  async run(prompt: string, ...replies) {
    const { requests } = await this.pi.prompt(prompt, ...replies);
    const reminders = requests.filter(({ messages }) => messages.at(-1).text.startsWith("This reminder"));
    expect(reminders.length).toBeLessThanOrEqual(prompt.startsWith("/plan") ? 2 : 0);
    this.pi.model.queue.length = 0;
  }

  ticked(index: number) {
    const step = this.steps[index - 1];
    if (step.state !== "left out") step.state = this.exists(step) ? "verified" : "failed";
  }

  async check() {
    const { pi, steps } = this;
    const shown = told(await pi.prompt("/plan steps")).match(/\w+(?= · step)/g);
    expect(shown).toEqual(steps.map(({ state }) => state.replace("left out", "skipped")));
    expect([pi.errors, footer(pi)]).toEqual([[], expect.stringMatching(/^plan implementing/)]);
  }
}

const EVENTS = {
  async finish(work: Work, n: number) {
    const index = work.pick(n);
    await work.run(n % 2 ? "/plan continue" : "Go on", "Thinking", write(work.steps[index - 1].file), tick(index));
    if (n % 2) work.ticked(index);
  },
  async finishAndPause(work: Work, n: number) {
    const index = work.pick(n);
    if (!isOpen(work.steps[index - 1])) return;
    const stray = `${work.newStep().file}`;
    await work.run(`/plan continue ${index}`, write(work.steps[index - 1].file), [tick(index), write(stray)]);
    work.ticked(index);
    expect(work.pi.read(stray)).toBeUndefined();
  },
  async tickWithoutWork(work: Work, n: number) {
    await work.run("Go on", tick(work.pick(n)));
    work.ticked(work.pick(n));
  },
  async giveUp(work: Work, n: number) {
    const step = work.steps[work.pick(n) - 1];
    await work.run("Go on", tick(work.pick(n), "skipped"));
    if (isOpen(step)) step.state = "skipped";
  },
  async skip(work: Work, n: number) {
    const step = work.steps[work.pick(n) - 1];
    await work.pi.prompt(`/plan skip ${work.pick(n)}`);
    if (step.state !== "verified") step.state = "left out";
  },
  async deleteByHand(work: Work, n: number) {
    rmSync(join(work.pi.cwd, work.steps[work.pick(n) - 1].file), { force: true });
  },
  async verify(work: Work) {
    await work.pi.prompt("/plan verify");
    for (const step of work.steps)
      if (step.state === "verified" || step.state === "failed") step.state = work.exists(step) ? "verified" : "failed";
  },
  async amend(work: Work, n: number) {
    const added = work.newStep();
    const amended = [added, ...work.steps.filter((step, at) => at + 1 !== work.pick(n) || !isOpen(step))];
    await work.pi.prompt("/plan change it", propose(work.textOf(amended)));
    await work.pi.prompt("Why?", write(added.file), tick(1));
    expect(work.exists(added)).toBe(false);
    await work.run(n % 3 ? "/plan implement" : "/plan exit");
    if (n % 3) work.steps = amended;
  },
  providerFails: (work: Work) => work.run("/plan continue", providerError("Bad request")),
  resume: ({ pi }: Work) => pi.resume(),
  async compact({ pi }: Work) {
    await pi.prompt("One more thing");
    await pi.compact();
  },
  async reopenElsewhere(work: Work, n: number) {
    await work.pi.newSession();
    work.pi.onDialog = choose(n % 2 ? "Implement here" : "Start fresh");
    await work.run(`/plan open ${work.title}`);
  },
};

const names = [...Object.keys(EVENTS), "finish", "finishAndPause"];
const sequence = fc.array(fc.tuple(fc.constantFrom(...names), fc.nat(83)), { minLength: 3, maxLength: 8, size: "max" });
const seeds = Array.from({ length: Math.ceil(SEQUENCES / BATCH) }, (_, batch) => SEED + batch);

it.each(seeds)(
  "verifies only what passed, and loses no step, through random work, seed %i",
  { timeout: 900_000 },
  async (seed) => {
    const work = new Work(await startPlanMode({ config: { sandbox: "off" }, quietMs: 3 }));
    await fc.assert(
      fc.asyncProperty(sequence, async (events) => {
        await work.begin();
        for (const [name, n] of events) {
          work.pi.onDialog = undefined;
          await EVENTS[name](work, n);
          await work.check();
        }
      }),
      { seed, numRuns: BATCH, endOnFailure: true },
    );
  },
);
