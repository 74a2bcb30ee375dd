import { describe, expect, it } from "vitest";
import { blankPlan, revised, stateOf, stateSchema, transition, withStatus } from "../../src/internal.ts";

const ENV = { session: "s", idle: true, confirmReproposal: true };
const TICKED = { state: "ticked", by: "model", evidence: "It passed" };
const planOf = (text, statuses = {}) => withStatus(revised(blankPlan("p"), text), (_, number) => statuses[number]);
const summary = ({ steps }) => steps.map((step) => `${step.id} ${stateOf(step).state}`);

describe("a revision", () => {
  it.each([
    ["moves a step", "1. a\n2. b", "1. first\n2. **a**\n3. b, differently", ["3 open", "1 claimed", "4 open"]],
    ["drops one of two like steps", "1. Test\n2. Fix\n3. Test", "1. Test\n2. Test", ["1 claimed", "3 open"]],
    ["changes a check", "1. a. Check: `make x`", "1. a. Check: `make y`", ["1 claimed"]],
    ["asks for more under a step", "1. a\n   - one\n2. b", "1. a\n   - one\n   - two\n2. b", ["1 open", "2 open"]],
    ["only respaces a step", "1. a\n   - one\n2. b", "1. a\n\n    - one\n\n2. b", ["1 claimed", "2 open"]],
    ["ticks a box", "- [ ] a\n- [ ] b", "- [x] a\n- [x] b", ["1 claimed", "2 claimed"]],
  ])("that %s keeps ids, and states where they still hold", (_name, before, after, expected) => {
    expect(summary(revised(planOf(before, { 1: TICKED }), after))).toEqual(expected);
  });

  it("that rewords a step with code opens it under the same id, and gives another step a new one", () => {
    const plan = planOf("1. Raise the answer in app.js\n2. Describe it in the manual", { 1: TICKED, 2: TICKED });
    const checkpoints = [1, 2].map((step) => ({ tree: "0".repeat(40), author: "agent", steps: [step] }));
    const next = revised({ ...plan, checkpoints }, "1. Lift the answer in app.js\n2. Ship a release");
    expect([summary(next), next.retired.map(({ id }) => id)]).toEqual([["1 open", "3 open"], [2]]);
  });

  it("that unticks a box reopens its step", () => {
    expect(summary(revised(planOf("- [x] a\n- [ ] b"), "- [ ] a\n- [ ] b"))).toEqual(["1 open", "2 open"]);
  });

  it("that brings a finished step back finds it as it was, and no id is used twice", () => {
    const without = revised(planOf("1. a\n2. b", { 1: TICKED }), "1. c");
    expect(summary(revised(without, "1. a\n2. b\n3. c"))).toEqual(["1 claimed", "4 open", "3 open"]);
  });
});

describe("what a plan's file holds", () => {
  const round = {
    id: "r",
    scratch: "/s",
    origin: "session",
    tools: { chosen: [], deselected: [], onlyChosenBuiltIns: false },
    grants: [],
    declines: 0,
  };
  const after = (state, ...events) => events.reduce((now, event) => transition(now, event, ENV).state, state);
  const holds = (text, more = {}) => ({ type: "fileRead", slot: "plan", holds: { text, digest: `#${text}` }, ...more });
  const entered = { type: "entered", round, plan: { ...blankPlan("p"), file: "/p.md" }, amend: true };
  const ready = after({ phase: "off" }, entered, { type: "proposed", text: "A" }, holds("A"));
  const drafted = after(ready, { type: "fileWritten", slot: "plan", digest: "#B", by: "model" });
  const STATES = {
    ready,
    drafted,
    overwritten: after(ready, { type: "fileWritten", slot: "plan", digest: "#B", by: "us" }),
    "drafted and declined": after(drafted, { type: "declined" }),
    unwritten: after(ready, { type: "proposed", text: "C" }),
    saved: after(ready, { type: "saved" }),
    implementing: after(ready, { type: "approved", text: "A", approvalId: "a", pace: "throughout" }),
  };

  it.each([
    ["ready", holds("A"), "A", []],
    ["ready", holds("B"), "B", ["storeText"]],
    ["overwritten", holds("B"), "A", ["storeText"]],
    ["ready", { ...holds(""), holds: "nothing" }, "A", ["storeText"]],
    ["ready", { ...holds(""), holds: "unreadable" }, "A", ["storeText"]],
    ["drafted", holds("B"), "A", []],
    ["drafted and declined", holds("B"), "A", []],
    ["drafted and declined", holds("D"), "D", ["storeText"]],
    ["unwritten", holds("A"), "C", ["storeText"]],
    ["saved", holds("B", { slot: "saved" }), "B", ["storeText"]],
    ["implementing", holds("B"), "A", ["editedAfterApproval"]],
  ])("when %s, %j leaves the text %s", (name, event, text, effects) => {
    const outcome = transition(STATES[name], event, ENV);
    expect([outcome.state[event.slot].text, outcome.effects.map(({ type }) => type)]).toEqual([text, effects]);
    // Parsing drops what the schema lacks, so this finds a field that would be lost on a resume.
    expect(stateSchema.parse(outcome.state)).toEqual(outcome.state);
    const approval = { type: "approved", text, approvalId: "b", pace: "throughout" };
    if (text !== "A" && text !== "C")
      expect(transition(outcome.state, approval, ENV)).toEqual({ refused: "planChanged" });
  });
});
