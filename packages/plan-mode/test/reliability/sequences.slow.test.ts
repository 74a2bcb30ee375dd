import * as fc from "fast-check";
import { it } from "vitest";
import { STEPS, sequence } from "./steps.ts";
import { World } from "./world.ts";

const SEQUENCES = Number(process.env.SEQUENCES ?? 60);
const SEED = Number(process.env.SEED ?? 1);
/** One Pi serves a batch, in a new session for each sequence; its records would grow without end otherwise. */
const BATCH = 60;

const seeds = Array.from({ length: Math.ceil(SEQUENCES / BATCH) }, (_, batch) => SEED + batch);

async function play(world, steps) {
  await world.reset();
  // The last two steps show that the user can always leave, and that writing works again then.
  for (const [name, n] of [...steps, ["exit", 0], ["write", 1]]) {
    world.pi.onDialog = undefined;
    await STEPS[name](world, n);
    await world.check();
  }
}

it.each(seeds)("keeps the three promises through random sequences, seed %i", { timeout: 900_000 }, async (seed) => {
  const world = await new World().start();
  await fc.assert(
    fc.asyncProperty(sequence, (steps) => play(world, steps)),
    { seed, numRuns: BATCH },
  );
});

it("takes no other branch's plan for a hand edit after /tree beside another workflow", async () => {
  const names = ["agentEnters", "propose", "rival", "tree", "rival", "compact", "resume"];
  const steps = names.map((name) => [name, 0]);
  await play(await new World().start(), steps);
});
