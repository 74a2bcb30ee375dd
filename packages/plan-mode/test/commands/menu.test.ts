import { expect, it } from "vitest";
import { choose } from "../../../../test/support/index.ts";
import { greet, startReady } from "../fixtures.ts";
import { FIVE, finish } from "../implement/support.ts";

it("after the work, leads with that work", async () => {
  const pi = await startReady();
  await pi.prompt("/plan implement", greet(1), greet(2), "Done");
  const [{ options }] = (await pi.prompt("/plan")).dialogs;
  expect(options?.slice(0, 5).join("\n")).toMatch(
    /^Review the changes\nCommit.*\n.*description\nSecond opinion…\nStart/,
  );
});

it("at a pause, repeats the whole of the agent's question", async () => {
  const pi = await startReady({ onDialog: choose("Implement step by step") }, FIVE);
  const question = "One thing first.\nShould the file be in French?\nOr in German?";
  const { dialogs } = await pi.prompt("/plan", finish(1), question);
  expect(dialogs.at(-1)?.title).toContain(question);
  expect(dialogs.at(-1)?.options?.slice(0, 3).join()).toMatch(/^Continue.*,Review the changes,Undo step 1/);
});
