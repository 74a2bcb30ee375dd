import { join } from "node:path";
import { expect, test } from "vitest";
import { call, choose, extensionOf, REPOSITORY, spawnPi } from "../../../../../test/support/index.ts";

const TASK = "Survey the project";

/** The real pi-subagents beside plan mode, with a child that tries to write however it can. */
async function start() {
  const pi = await spawnPi({ extensions: [extensionOf("plan-mode"), join(REPOSITORY, "node_modules/pi-subagents")] });
  const parentCalls = [];
  const childResults = [];
  pi.model.override = ({ tools, messages, text }) => {
    // A forked child declares the parent's tools, to share its prompt cache.
    const isChild = !tools.includes("subagent") || text.includes("<subagent_instructions>");
    if (!isChild) return parentCalls.shift() ?? "Done";
    if (messages.at(-1).role === "toolResult") {
      childResults.push(messages.slice(-3).map((message) => message.text));
      return "Surveyed";
    }
    return [
      call("write", { path: "written.txt", content: "text" }),
      call("bash", { command: "touch touched.txt" }),
      call("read", { path: "README.md" }),
    ];
  };
  const delegate = (input, ...answers) => {
    parentCalls.push(call("subagent", input));
    pi.onDialog = choose(...answers);
    return pi.prompt("Go on");
  };
  await pi.prompt("/plan start");
  return { pi, delegate, childResults };
}

test("an allowed child can read but not write, and the next call is judged anew", async () => {
  const { pi, delegate, childResults } = await start();
  const before = pi.snapshot();
  const scout = { agent: "scout", task: TASK, async: false };

  for (const input of [scout, { ...scout, options: { context: "fork" } }]) {
    const { dialogs, toolResults } = await delegate(input, /once/i);
    expect(dialogs).toHaveLength(1);
    expect(dialogs[0].title).toContain(TASK);
    expect(dialogs[0].options.join()).not.toMatch(/always|round/i);
    expect(toolResults[0].text).toContain("Surveyed");
    expect(childResults.pop()).toContain("# Sample\n");
  }

  const declined = await delegate(scout, undefined);
  expect([declined.dialogs.length, declined.toolResults[0].isError]).toEqual([1, true]);
  for (const [input, cause] of [
    [{ ...scout, agent: "worker" }, "made for editing"],
    [{ ...scout, options: { gate: "touch gated.txt" } }, "runs a shell command"],
  ]) {
    const turn = await delegate(input);
    expect([turn.dialogs, turn.toolResults[0].text]).toEqual([[], expect.stringContaining(cause)]);
  }
  const listed = await delegate({ action: "list" });
  expect([listed.dialogs, listed.toolResults[0].isError]).toEqual([[], false]);
  expect(childResults).toEqual([]);
  expect(pi.snapshot()).toEqual(before);

  // The same child writes once planning is over, so it was the ceiling that held it.
  await pi.prompt("/plan exit");
  await delegate(scout);
  expect([pi.read("written.txt"), pi.read("touched.txt")]).toEqual(["text", ""]);
});

test("a child in the background is held too", async () => {
  const { pi, delegate, childResults } = await start();
  const before = pi.snapshot();
  await delegate({ agent: "scout", task: TASK, async: true }, /once/i);
  await pi.until(() => pi.requests.some(({ text }) => text.includes("Background task completed")));
  expect(childResults).toEqual([expect.arrayContaining(["# Sample\n"])]);
  expect(pi.snapshot()).toEqual(before);
});
