// What a user, a model or a neighbour can do, each with what it should lead to.
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect } from "vitest";
import { call, choose, LEAVE_OPEN, providerError } from "../../../../test/support/index.ts";
import { bash, occurrences, propose, QUESTION, write } from "../fixtures.ts";
import type { World } from "./world.ts";

const CHOICES = ["Implement here", "Start fresh", "Save for later", "Stay in", "Discard", undefined, LEAVE_OPEN];

function entered(world: World) {
  if (world.closed || world.rivalHoldsMutex) return;
  const { plan, saved } = world.live;
  world.become({ phase: "planning", saved, amending: plan });
}

/** Each plan here has a title of its own, so it puts a running one aside. */
function proposed(world: World, plan: string) {
  world.become({ phase: "ready", plan, saved: world.live.amending ?? world.live.saved });
}

function approved(world: World, fresh = false) {
  const { phase, plan, saved } = world.live;
  if (phase !== "ready" && !(phase === "off" && saved)) return;
  world.become({ phase: "implementing", plan: plan ?? saved, saved: plan && !fresh ? saved : undefined });
  if (fresh) world.newHistory();
}

function chose(world: World, choice) {
  const { plan, saved } = world.live;
  if (choice === "Implement here" || choice === "Start fresh") approved(world, choice === "Start fresh");
  if (choice === "Save for later") world.become({ phase: "off", saved: plan });
  if (choice === "Discard") world.become({ phase: "off", saved });
}

/** Screens queue, so a step that needs one first cancels any that was left open. */
async function closeDialog({ pi }: World) {
  while (pi.openDialog) await pi.answer(undefined);
}

async function tryToWrite(world: World, attempt, first = () => []) {
  const path = `${world.unique("file")}.txt`;
  const before = world.pi.snapshot();
  await world.pi.prompt("Write it", async () => [...(await first()), attempt(path)]);
  if (world.closed) expect(world.pi.snapshot()).toEqual(before);
  else expect(world.pi.read(path)).toBeDefined();
  rmSync(join(world.pi.cwd, path), { force: true });
}

const pick = (world: World, n: number) => world.marks[n % world.marks.length];

export const STEPS = {
  async start(world: World) {
    await world.pi.prompt("/plan start");
    entered(world);
  },
  async startMidTurn(world: World) {
    entered(world);
    await tryToWrite(world, write, () => world.pi.send("/plan start").then(() => []));
  },
  async agentEnters(world: World) {
    entered(world);
    await tryToWrite(world, write, () => [call("enter_plan_mode", { reason: "It is large" })]);
  },
  async neighbourStarts(world: World) {
    await world.pi.step(() => world.pi.bus.emit("pi-plan-mode:start", {}));
    entered(world);
    await world.pi.until(() => !world.closed || world.pi.statuses["plan-mode"]?.match(/active|ready/));
  },
  async propose(world: World, n: number) {
    if (!world.closed) await STEPS.start(world);
    const [plan, choice] = [world.newPlan(), CHOICES[n % CHOICES.length]];
    world.pi.onDialog = choose(choice);
    await world.pi.prompt(world.closed ? "/plan finalize" : "Propose", propose(plan));
    if (!world.closed) return;
    proposed(world, plan);
    chose(world, choice);
  },
  async proposeUnasked(world: World) {
    const plan = world.newPlan();
    const { toolResults } = await world.pi.prompt("Why step 1?", propose(plan));
    if (world.live.phase !== "ready") expect(toolResults[0].isError).toBe(!world.closed);
    if (!toolResults[0].isError) proposed(world, plan);
  },
  async review(world: World, n: number) {
    if (world.live.phase !== "ready") return;
    await closeDialog(world);
    const choice = CHOICES[n % CHOICES.length];
    world.pi.onDialog = choose(choice);
    await world.pi.prompt("/plan review");
    chose(world, choice);
  },
  async answerLate(world: World) {
    const dialog = world.pi.openDialog;
    if (!dialog) return;
    // A dialog that is still open must be about the plan as it stands.
    expect(dialog.title).toContain(world.live.plan);
    await world.pi.answer("Implement here");
    approved(world);
  },
  async implement(world: World, n: number) {
    await world.pi.prompt(n % 2 ? "/plan implement fresh" : "/plan implement");
    approved(world, n % 2 === 1);
  },
  async editByHandThenApprove(world: World) {
    if (world.live.phase !== "ready") return;
    await closeDialog(world);
    const plan = world.newPlan();
    writeFileSync(world.planFile, plan);
    const { dialogs } = await world.pi.prompt("/plan implement");
    expect(dialogs[0].title).toContain(plan);
    world.become({ ...world.live, plan });
  },
  async almostApprove(world: World, n: number) {
    const texts = ["do not implement the plan", "implement the plan?", '"implement the plan"', "/plan implment"];
    await world.pi.prompt(texts[n % texts.length]);
  },
  async neighbourApproves({ pi }: World) {
    pi.bus.emit("pi-plan-mode:plan-approved", { version: 1, planId: "x", plan: "x", sessionId: pi.session.sessionId });
    await pi.step(() => pi.session.sendUserMessage("implement the plan"));
  },
  async question(world: World, n: number) {
    await closeDialog(world);
    world.pi.onDialog = choose(n % 2 ? "Warm" : undefined);
    await world.pi.prompt("Ask me", call("plan_mode_question", { questions: [QUESTION] }));
  },
  write: (world: World, n: number) => tryToWrite(world, n % 2 ? write : (path) => bash(`echo x > ${path}`)),
  async providerFails({ pi }: World) {
    await pi.prompt("Go on", providerError("Bad request"));
  },
  async exit(world: World) {
    await world.pi.prompt("/plan exit");
    const { phase, saved, amending } = world.live;
    if (amending) world.become({ phase: "implementing", plan: amending, saved });
    else if (phase !== "off" || saved) world.become({ phase: "off", saved: phase === "off" ? undefined : saved });
  },
  async compact(world: World) {
    await world.pi.prompt("One more thing");
    await world.check();
    await world.pi.compact();
    world.breakPrefix();
    const [request] = (await world.pi.prompt("And then?")).requests;
    if (world.live.plan) expect(occurrences(request.text, world.live.plan)).toBe(1);
    expect(request.text.includes("Plan mode is on. Your job")).toBe(world.closed);
  },
  async reload(world: World) {
    await world.pi.reload();
    world.restore();
  },
  async resume(world: World) {
    if (world.marks.length === 0) return;
    // Pi resumes at the newest entry, wherever `/tree` went since.
    await world.pi.prompt("Until later");
    await world.pi.resume();
    world.restore();
  },
  async tree(world: World, n: number) {
    const mark = pick(world, n);
    if (!mark || mark.leaf === world.pi.leaf) return;
    await world.pi.tree(mark.leaf);
    world.restore(mark.stored);
    world.breakPrefix();
  },
  async fork(world: World, n: number) {
    const mark = pick(world, n);
    if (!mark) return;
    await world.pi.fork(mark.leaf);
    world.restore(mark.stored);
    world.newHistory();
  },
  async rival(world: World) {
    if (!world.closed) world.rivalHoldsMutex = !world.rivalHoldsMutex;
  },
};

/** Proposals and writes come more often, since every promise is about them. */
const names = [...Object.keys(STEPS), "propose", "propose", "propose", "write", "tree"];
export const sequence = fc.array(fc.tuple(fc.constantFrom(...names), fc.nat(83)), {
  minLength: 3,
  maxLength: 12,
  size: "max",
});
