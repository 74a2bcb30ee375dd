import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { blankPlan, transition } from "../../src/index.ts";
import { currentPlan, footerText, isPlanning, needsConfirmation, retainedPlan, stateOf } from "../../src/internal.ts";

const ENV = { session: "s", idle: true, confirmReproposal: true };
const round = {
  id: "r",
  scratch: "/scratch",
  origin: "session",
  tools: { chosen: [], deselected: [], onlyChosenBuiltIns: false },
  grants: [],
  declines: 0,
};
const A = "# A\n\n1. One\n2. Two";
const comment = { id: "c", author: "user", from: 1, to: 1, quote: "# A", text: "Why?" };
const tick = (step) => ({ type: "stepTicked", step, evidence: "done", results: new Map() });
const propose = (text) => ({ type: "proposed", text, alternatives: [] });

const EVENTS = {
  entered: { type: "entered", round, plan: blankPlan("p"), amend: false },
  opened: {
    type: "opened",
    round: { ...round, id: "o", origin: "stored" },
    plan: { ...blankPlan("b"), file: "/b.md" },
    text: "B",
    amend: false,
  },
  roundUpdated: { type: "roundUpdated", change: { scratch: "/other" } },
  granted: { type: "granted", grant: { kind: "tools", value: "search" } },
  asked: { type: "asked", decisions: [{ question: "Tone?", answer: "Warm" }] },
  proposed: propose(A),
  edited: { type: "edited", text: "C", by: "user" },
  shown: { type: "shown" },
  commented: { type: "commentAdded", comment },
  followed: { type: "followed" },
  declined: { type: "declined" },
  reproposalAllowed: { type: "reproposalAllowed" },
  revisionRequested: { type: "revisionRequested", feedback: "Shorter" },
  finalizeRequested: { type: "finalizeRequested" },
  finalizeRetried: { type: "finalizeRetried" },
  settled: { type: "settled", completed: true },
  approved: { type: "approved", text: A, approvalId: "a" },
  stepsHandedOver: { type: "stepsHandedOver" },
  stepTicked: tick(1),
  saved: { type: "saved" },
  left: { type: "left" },
};
const { entered, proposed, approved, settled, declined, commented, revisionRequested } = EVENTS;

function after(...events) {
  return events.reduce(
    (state, event) => {
      const outcome = transition(state, event, ENV);
      if (outcome.refused) throw new Error(`${event.type} was refused: ${outcome.refused}`);
      return outcome.state;
    },
    { phase: "off" },
  );
}

const STATES = {
  off: after(),
  saved: after(entered, proposed, EVENTS.saved),
  planning: after(entered),
  ready: after(entered, proposed),
  implementing: after(entered, proposed, approved),
};

/** The next phase and its effects, or `!` and the refusal. */
function summary(state, event, env = ENV) {
  const outcome = transition(state, event, env);
  return outcome.refused
    ? `!${outcome.refused}`
    : [outcome.state.phase, ...outcome.effects.map(({ type }) => type)].join(" ");
}

describe("every phase × event", () => {
  const inRound = ["!notPlanning", "!notPlanning", "planning", "ready", "!notPlanning"];
  const inReview = ["!noPlan", "!noPlan", "!noPlan", "ready", "!noPlan"];
  const revised = ["!notPlanning", "!notPlanning", "ready storeText", "ready storeText", "!notPlanning"];
  const whileWorking = (result) => [...Array(4).fill("!notImplementing"), result];
  // Columns: off, saved, planning, ready, implementing.
  const TABLE = {
    entered: [
      "planning usePlanModel",
      "planning putAside usePlanModel",
      "!alreadyPlanning",
      "!alreadyPlanning",
      "planning putAside usePlanModel",
    ],
    opened: ["ready usePlanModel", "ready usePlanModel", "ready", "ready putAside", "ready putAside usePlanModel"],
    roundUpdated: inRound,
    granted: inRound,
    asked: inRound.with(4, "implementing"),
    proposed: revised,
    edited: revised,
    shown: inReview,
    commented: inReview,
    followed: inReview,
    declined: inReview,
    reproposalAllowed: inReview,
    revisionRequested: inReview.with(3, "ready requestRevision"),
    finalizeRequested: ["!notPlanning", "!notPlanning", "planning requestPlan", "ready requestPlan", "!notPlanning"],
    finalizeRetried: inRound,
    settled: ["off", "off", "planning", "ready openReview", "implementing closingCard"],
    approved: ["!noPlan", "implementing announce", "!noPlan", "implementing announce", "!noPlan"],
    stepsHandedOver: whileWorking("implementing"),
    stepTicked: whileWorking("implementing"),
    saved: inReview.with(3, "off putAside leavePlanModel"),
    left: ["!nothingToLeave", "off", "off leavePlanModel", "off leavePlanModel", "off closingCard"],
  };

  it.each(Object.keys(EVENTS))("%s", (name) => {
    expect(Object.values(STATES).map((state) => summary(state, EVENTS[name]))).toEqual(TABLE[name]);
  });

  it.each(["approved", "saved", "left", "opened"])("%s waits for an idle agent", (name) => {
    expect(summary(STATES.ready, EVENTS[name], { ...ENV, idle: false })).toBe("!busy");
  });

  it("enters mid-turn", () => {
    expect(summary(STATES.off, entered, { ...ENV, idle: false })).toBe("planning usePlanModel");
  });

  it("has a footer for each", () => {
    const footers = [undefined, "plan saved", "plan active", "plan ready", "plan implementing 0/2"];
    expect(Object.values(STATES).map(footerText)).toEqual(footers);
  });
});

describe("approval", () => {
  it.each([
    ["another text", [entered, propose("B")]],
    ["a text found in the file", [entered, { ...EVENTS.edited, text: A }]],
    ["such a text, put aside", [entered, { ...EVENTS.edited, text: A }, EVENTS.saved]],
  ])("does not cover %s", (_name, events) => {
    expect(summary(after(...events), approved)).toBe("!planChanged");
  });

  it("carries the answers and the comments", () => {
    const { plan } = after(entered, EVENTS.asked, proposed, commented, approved);
    expect(plan).toMatchObject({ text: A, decisions: EVENTS.asked.decisions, notes: [comment] });
  });
});

describe("revisions", () => {
  it("compares with the last different text", () => {
    expect(after(entered, proposed, propose("B"), proposed, proposed).plan).toMatchObject({
      revision: 3,
      previous: "B",
    });
  });

  it("opens the review once for each proposal, and not after a failed run", () => {
    expect(summary(after(entered, proposed, settled), settled)).toBe("ready");
    expect(summary(after(entered, proposed, settled, propose("B")), settled)).toBe("ready openReview");
    expect(summary(STATES.ready, { ...settled, completed: false })).toBe("ready");
  });

  it("files sent comments under the last revision, and moves unsent ones with their passage", () => {
    const sent = after(entered, proposed, commented, revisionRequested, propose(`Z\n${A}`));
    expect(sent).toMatchObject({ plan: { notes: [] }, review: { answered: [comment] } });
    const unsent = after(entered, proposed, commented, propose(`Z\n${A}`));
    expect(unsent).toMatchObject({ plan: { notes: [{ ...comment, from: 2, to: 2 }] }, review: { answered: [] } });
  });
});

describe("the decline gate", () => {
  const refusing = [entered, proposed, declined];

  it("counts a decline once for each proposal, and keeps the plan approvable", () => {
    const state = after(...refusing, declined);
    expect(state.round.declines).toBe(1);
    expect([summary(state, propose("B")), summary(state, approved)]).toEqual([
      "!needsConfirmation",
      "implementing announce",
    ]);
  });

  it.each(["reproposalAllowed", "revisionRequested", "finalizeRequested"])("%s lifts it for one proposal", (name) => {
    expect(needsConfirmation(after(...refusing, EVENTS[name]), true)).toBe(false);
    expect(needsConfirmation(after(...refusing, EVENTS[name], propose("B"), declined), true)).toBe(true);
  });

  it("can be turned off", () => {
    expect(summary(after(...refusing), propose("B"), { ...ENV, confirmReproposal: false })).toBe("ready storeText");
  });
});

describe("implementing", () => {
  const working = (approval, ...events) =>
    after(entered, propose(approval.text ?? A), { ...approved, ...approval }, ...events);

  it.each([
    ["every step is done", {}, [tick(1), tick(2)], "off closingCard"],
    ["the last step is done and another skipped", {}, [tick(2)], "implementing closingCard"],
    ["that was reported", {}, [tick(2), settled], "implementing"],
    ["the plan has no steps", { text: "Prose" }, [], "off"],
    ["steps are open under clear-on-start", { retention: "clear-on-start" }, [], "off closingCard"],
    ["steps are open after the first run", { retention: "clear-after-first-run" }, [tick(1)], "off closingCard"],
    ["the plan is kept", { retention: "keep" }, [tick(1), tick(2)], "implementing closingCard"],
  ])("settles when %s", (_name, approval, events, expected) => {
    expect(summary(working(approval, ...events), settled)).toBe(expected);
  });

  it.each([
    [undefined, [true, true, false]],
    ["keep", [true, true, true]],
    ["clear-after-first-run", [true, false, false]],
    ["clear-on-start", [false, false, false]],
  ])("with retention %s retains the plan in the first run, later, and when done: %j", (retention, expected) => {
    const stages = [[], [settled], [tick(1), tick(2), settled]];
    expect(stages.map((events) => !!retainedPlan(working({ retention }, ...events)))).toEqual(expected);
  });

  it.each([0, 3, 1.5])("has no step %s", (index) => {
    expect(summary(STATES.implementing, tick(index))).toBe("!noSuchStep");
  });

  it("puts the plan aside with its progress on entering", () => {
    expect(working({}, tick(1), entered).saved.steps.map((step) => stateOf(step).state)).toEqual(["claimed", "open"]);
  });
});

it("opens the gate only for the user, drops a plan only when told to, and alters no argument", async () => {
  const event = fc.constantFrom(...Object.values(EVENTS), propose("B"), tick(2));
  await fc.assert(
    fc.property(fc.array(fc.tuple(event, fc.boolean()), { maxLength: 40, size: "max" }), (steps) => {
      let state = STATES.off;
      for (const [event, idle] of steps) {
        const frozen = structuredClone(state);
        const next = transition(state, event, { ...ENV, idle }).state ?? state;
        expect(state).toEqual(frozen);
        if (isPlanning(state) && !isPlanning(next)) expect(["approved", "saved", "left"]).toContain(event.type);
        if (currentPlan(state) && !currentPlan(next)) expect(["left", "settled"]).toContain(event.type);
        state = next;
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});
