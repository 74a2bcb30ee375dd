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

it("leads from the review to a branch, from the user's folder back to it, and there offers the merge", async () => {
  const pi = await startReady({ onDialog: choose("Implement on a branch") });
  const home = pi.sessionFile;
  await pi.prompt("/plan", greet(1), greet(2), "Done");
  expect(pi.read("hello.txt")).toBeUndefined();

  await pi.resume(home);
  await pi.newSession();
  pi.onDialog = choose(/^Go to/);
  const [{ options }] = (await pi.prompt("/plan")).dialogs;
  expect(options?.slice(0, 2)).toEqual(["Go to “Add a greeting”", "Start Plan mode"]);

  pi.onDialog = choose("Merge");
  expect((await pi.prompt("/plan")).dialogs[0].options?.[2]).toBe("Merge into your folder");
  expect(pi.read("hello.txt")).toBe("hello\n");
});
