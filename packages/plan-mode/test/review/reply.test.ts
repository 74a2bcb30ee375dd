import { expect, it } from "vitest";
import { choose, startPi } from "../../../../test/support/index.ts";
import { PLAN, PLAN_MODE, propose } from "../fixtures.ts";
import { comment, REVISED } from "./steps.ts";

it("the review has the model's reply to a comment, and no other talk", async () => {
  const pi = await startPi({ extensions: [PLAN_MODE], onDialog: choose(...comment("5", "Why?"), "Revise") });
  const review = () => pi.dialogs.at(-1).title;
  await pi.prompt("/plan add a greeting", ["I looked around.", propose()], ["For the reader.", propose(REVISED)]);
  expect(pi.dialogs[0].title).not.toContain("reply");
  expect(review()).toContain("The model's reply: For the reader.\n\n# ");

  await pi.restart();
  await pi.prompt("/plan");
  expect(review()).toContain("The model's reply: For the reader.");

  await pi.prompt("Why step 1?", "It comes first.");
  await pi.prompt("/plan");
  expect(review()).not.toContain("reply");

  await pi.prompt("/plan finalize", `Back to the first.\n<proposed_plan>\n${PLAN}\n</proposed_plan>\nIs that right?`);
  expect(review()).toMatch(/The model's reply: Back to the first\.\s+Is that right\?\n\n# /);

  await pi.prompt("/plan exit");
  await pi.prompt("/plan another task", ["Something else.", propose("# Other\n\n1. Do it")]);
  expect(review()).toMatch(/^Other/);
  expect(review()).not.toContain("reply");
});
