import { describe, expect, it } from "vitest";
import { call, choose, providerError } from "../../../../test/support/index.ts";
import { footer, occurrences, planFile, propose, QUESTION, startPlanMode, told } from "../fixtures.ts";
import {
  copiesOf,
  edit,
  FIVE,
  finish,
  nextRequest,
  proposeFile,
  REWORDED,
  startImplementing,
  startRevisable,
} from "../implement/support.ts";

const OVERFLOW = providerError("prompt is too long: 1000001 tokens > 1000000 maximum");
const OVERLOADED = providerError("529 overloaded", 529);
const BULK = "Some long thoughts. ".repeat(6000);
const look = call("read", { path: "README.md" });

/** Automatic compaction starts at 20,000 tokens, and its summary omits the plan. */
const forgetful = (retention?: string) => ({
  config: { implementationPlanRetention: retention },
  settings: {
    compaction: { keepRecentTokens: 1, reserveTokens: 980_000 },
    retry: { enabled: true, maxRetries: 2, baseDelayMs: 1 },
  },
  extensions: [
    (api) =>
      api.on("session_before_compact", ({ preparation: { firstKeptEntryId, tokensBefore } }) => ({
        compaction: { summary: "Work went on.", firstKeptEntryId, tokensBefore },
      })),
  ],
});

const compactions = (pi) => pi.entries().filter(({ type }) => type === "compaction").length;
const copies = (turn, plan = FIVE) => turn.requests.map((request) => copiesOf(plan, request));

describe.each([
  { retention: undefined, firstRun: 1, later: 1, finished: 0 },
  { retention: "keep", firstRun: 1, later: 1, finished: 1 },
  { retention: "clear-after-first-run", firstRun: 1, later: 0, finished: 0 },
  { retention: "clear-on-start", firstRun: 0, later: 0, finished: 0 },
])("with retention $retention", ({ retention, firstRun, later, finished }) => {
  it.each(["/plan implement", "/plan implement fresh"])("the run of %s overflows, and is retried", async (command) => {
    const pi = await startRevisable(forgetful(retention));
    const turn = await pi.prompt(command, finish(1), OVERFLOW, OVERLOADED, look, "Paused");
    expect([compactions(pi), copies(turn)]).toEqual([1, [1, 1, firstRun, firstRun, firstRun]]);
    expect(turn.requests.at(-1).text).toMatch(/^1\. \[done\] .*\n2\. Create/m);
  });

  it("the first run grows past the threshold between two requests", async () => {
    const pi = await startRevisable(forgetful(retention));
    const turn = await pi.prompt("/plan implement", [BULK, look], look, look, "Paused");
    expect(compactions(pi)).toBeGreaterThan(0);
    expect(copies(turn).slice(1)).toEqual([firstRun, firstRun, firstRun]);
  });

  it("a later run follows manual compaction, a restart and automatic compaction", async () => {
    const pi = await startImplementing([1], forgetful(retention));
    expect(copiesOf(FIVE, await nextRequest(pi))).toBe(1);
    await pi.compact();
    await pi.restart();
    expect(copies(await pi.prompt("Go on", look, "Paused"))).toEqual([later, later]);
    await pi.restart();
    expect(copies(await pi.prompt("Go on", BULK))).toEqual([later]);
    expect(copiesOf(FIVE, await nextRequest(pi))).toBe(later);
    expect(compactions(pi)).toBeGreaterThan(1);
    expect(footer(pi)).toBe(later ? "plan implementing 1/5" : undefined);
  });

  it("every step is done, and then the user clears the plan", async () => {
    const pi = await startImplementing([1, 2, 3, 4, 5], forgetful(retention));
    await pi.compact();
    expect(copiesOf(FIVE, await nextRequest(pi))).toBe(finished);
    await pi.prompt("/plan exit");
    await pi.compact();
    expect([copiesOf(FIVE, await nextRequest(pi)), footer(pi)]).toEqual([0, undefined]);
  });

  it("a plan has no steps", async () => {
    const prose = "# Tidy\n\nMake the marzipan tidy.";
    const pi = await startRevisable(forgetful(retention), prose);
    expect(copies(await pi.prompt("/plan implement", look, OVERFLOW, "Done"), prose)).toEqual([1, 1, firstRun]);
    await pi.compact();
    expect(copiesOf(prose, await nextRequest(pi))).toBe(finished);
  });
});

it.each(["clear-on-start", "clear-after-first-run"])("%s ends the plan with its first run", async (retention) => {
  const pi = await startRevisable(forgetful(retention));
  expect(told(await pi.prompt("/plan implement", finish(1), "Paused"))).toContain("1 verified, 4 open");
  expect(footer(pi)).toBeUndefined();
  pi.onDialog = choose("Implement here");
  expect(told(await pi.prompt("/plan open shop", finish(2), "Paused"))).toContain("2 verified, 3 open");
});

it("keeps the policy that held at approval", async () => {
  const pi = await startImplementing([1], forgetful("keep"));
  pi.workspace.write({ [`${pi.agentDir}/pi-plan-mode.json`]: { implementationPlanRetention: "clear-on-start" } });
  await pi.restart();
  await pi.compact();
  expect(copiesOf(FIVE, await nextRequest(pi))).toBe(1);
});

it("does not count a run that failed as the first run", async () => {
  const pi = await startRevisable(forgetful("clear-after-first-run"));
  await pi.prompt("/plan implement", look, providerError("bad request"));
  await pi.compact();
  expect(copiesOf(FIVE, await nextRequest(pi))).toBe(1);
});

it("gives the user's answers and notes again with the plan", async () => {
  const pi = await startPlanMode({ onDialog: choose("Warm", "Add a comment…", "6", "Use capitals", "Implement here") });
  await pi.prompt(
    "/plan build the shop",
    call("plan_mode_question", { questions: [QUESTION] }),
    propose(FIVE),
    finish(1),
    "Paused",
  );
  expect(footer(pi)).toBe("plan implementing 1/5");
  await pi.compact();
  const { text } = await nextRequest(pi);
  expect([occurrences(text, "Warm"), occurrences(text, "Use capitals")]).toEqual([1, 1]);
});

it("gives the plan to a request for which the user's own message is queued", async () => {
  const pi = await startRevisable(forgetful());
  const steering = async () => {
    await pi.send("Mind the tests", "steer");
    return OVERFLOW;
  };
  const turn = await pi.prompt("/plan implement", look, steering, look, look, "Paused");
  expect([compactions(pi), copies(turn)]).toEqual([1, [1, 1, 1, 1, 1]]);
});

describe("a plan under revision", () => {
  it("is given once after compaction, with the mode and its file", async () => {
    const pi = await startRevisable(forgetful("clear-on-start"));
    const file = await planFile(pi);
    await pi.prompt("Revise", edit(file, "Describe", "Explain"), proposeFile);
    await pi.prompt("Why?", "Because");
    await pi.compact();
    const turn = await pi.prompt("Revise", look, "Thinking");
    expect([copies(turn, REWORDED), copies(turn)]).toEqual([
      [1, 1],
      [0, 0],
    ]);
    const { text } = turn.requests[1];
    expect([occurrences(text, "Plan mode is on"), occurrences(text, `The plan file is ${file}`)]).toEqual([1, 1]);
  });

  it("is given once when compaction comes straight after the proposal", async () => {
    const pi = await startRevisable(forgetful());
    await pi.compact();
    expect(copiesOf(FIVE, await nextRequest(pi))).toBe(1);
  });

  it("is given again when the revising run overflows", async () => {
    const pi = await startRevisable(forgetful());
    expect(copies(await pi.prompt("Revise", look, OVERFLOW, look, "Thinking"))).toEqual([1, 1, 1, 1]);
    expect(compactions(pi)).toBe(1);
  });

  it("is approved with its exact text after compaction", async () => {
    const pi = await startRevisable(forgetful());
    await pi.prompt("Why?", "Because");
    await pi.compact();
    expect(copies(await pi.prompt("/plan implement", look, "Paused"))).toEqual([1, 1]);
  });
});
