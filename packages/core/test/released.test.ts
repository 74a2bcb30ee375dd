// released/ is the machine as it was first released. Never change it: programs were written against its results.
import * as fc from "fast-check";
import { expect, it } from "vitest";
import { transition } from "../src/index.ts";
import { transition as released } from "./released/transition.ts";

const text = fc.constantFrom("# A\n\n1. One\n2. Two", "# A\n\n1. Zero\n2. Two\n1. One", "# B\n\nProse", "- [x] Done");
const maybe = (value) => fc.option(value, { nil: undefined });
const file = maybe(fc.constantFrom("/a.md", "/b.md"));
const decisions = fc.subarray([{ question: "Tone?", answer: "Warm" }]);
const step = fc.record({
  index: fc.integer({ min: 0, max: 3 }),
  evidence: fc.constant("Did it"),
  verified: fc.boolean(),
});
const round = fc.record({
  id: fc.constantFrom("r1", "r 2"),
  scratch: fc.constant("/scratch"),
  origin: fc.constantFrom("session", "isolated", "stored"),
  tools: fc.constant({ chosen: [], deselected: [], onlyChosenBuiltIns: false }),
  grants: fc.constant([]),
  decisions,
  declines: fc.constant(0),
  file,
  written: maybe(fc.constant("digest")),
});
const of = (type, fields = {}) => fc.record({ type: fc.constant(type), ...fields });
const plain = "shown followed declined reproposalAllowed finalizeRequested finalizeRetried stepsHandedOver saved left";
const proposed = of("proposed", { text, alternatives: fc.subarray([{ title: "Other", summary: "Way" }]) });
const approved = of("approved", {
  planId: fc.constant("p"),
  steps: fc.nat(3),
  done: fc.array(step, { maxLength: 1 }),
  retention: maybe(fc.constantFrom("keep", "clear-on-start", "clear-after-first-run")),
});
const event = fc.oneof(
  ...plain.split(" ").map((type) => of(type)),
  ...[proposed, proposed, approved, approved],
  of("entered", { round }),
  of("opened", { round, text }),
  of("roundUpdated", {
    change: fc.record({ file, draft: fc.boolean(), models: fc.constant({ before: {}, applied: {} }) }),
  }),
  of("granted", { grant: fc.constant({ kind: "tools", value: "x" }) }),
  of("asked", { decisions }),
  of("fileChanged", { text, by: fc.constantFrom("user", "model") }),
  of("commented", { comments: fc.subarray([{ from: 3, to: 3, quote: "1. One", text: "Why?" }]) }),
  of("revisionRequested", { feedback: fc.constant("Shorter") }),
  of("settled", { completed: fc.boolean(), todos: maybe(fc.constantFrom("open", "closed")) }),
  of("stepDone", { step }),
);
const env = fc.record({ idle: fc.constantFrom(true, true, true, false), confirmReproposal: fc.boolean() });

it("gives the released results for any sequence of released events", () => {
  const phases = new Set();
  fc.assert(
    fc.property(fc.array(fc.tuple(event, env), { minLength: 40, maxLength: 40 }), (sequence) => {
      let state = { phase: "off" };
      for (const [drawn, env] of sequence) {
        const event = drawn.type === "approved" ? { ...drawn, text: state.revision?.text ?? state.saved?.text } : drawn;
        const expected = released(state, event, env);
        expect(transition(state, event, env)).toEqual(expected);
        state = expected.state ?? state;
        phases.add(state.phase);
      }
    }),
    { seed: 11, numRuns: Number(process.env.PI_PLAN_RUNS ?? 200) },
  );
  expect(phases.size).toBe(4);
});
