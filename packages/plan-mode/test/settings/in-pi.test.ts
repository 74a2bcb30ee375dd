import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { call, choose, extensionOf, startPi, writeFiles } from "../../../../test/support/index.ts";
import { LEGACY, MAIN, profile } from "./folder.ts";

const start = (agentFiles = {}) => startPi({ extensions: [extensionOf("plan-mode")], agentFiles });
const saved = (pi) => JSON.parse(pi.read(join(pi.agentDir, MAIN)));
const messages = (activity, type) =>
  activity.notifications.filter((one) => one.type === type).map((one) => one.message);

const refused = (turn) => Object.fromEntries(turn.toolResults.map(({ name, isError }) => [name, isError]));

async function edit(pi, ...choices) {
  pi.onDialog = choose(...choices, "Done");
  const turn = await pi.prompt("/plan settings");
  expect(turn.requests).toEqual([]);
  return turn;
}

describe("/plan settings", () => {
  test("saves every setting, and shows its new value", async () => {
    const pi = await start();
    const steps = [
      ["Planning model: scripted/other", "scripted/other"],
      ["Planning thinking: high", "high"],
      ["Build model: scripted/third", "scripted/third"],
      ["Fresh model: scripted/main", "scripted/main"],
      ["Fresh thinking: low", "low"],
      ["Plan tools: read, grep, find, ls", "Choose tools…", "bash", "powershell", "Save"],
      ["Extra tools: grep", "grep", "Save"],
      ["Sandbox: off", "off"],
      ["Your ! commands: block", "block"],
      ["Planner: isolated", "isolated"],
      ["Plan location: git", "git"],
      ["Plan reinjection: until manually cleared", "until manually cleared"],
      ["Export destination: docs/next.md", " docs/next.md\n"],
      ["Shortcut: none", "none"],
      ["Confirm before re-proposing: off", "off"],
      ["Model may start planning: off", "off"],
    ];
    const turn = await edit(pi, ...steps.flatMap(([row, ...answers]) => [`${row.split(":")[0]}:`, ...answers]));
    expect(messages(turn, "error")).toEqual([]);
    expect(turn.dialogs.at(-1).options).toEqual(expect.arrayContaining(steps.map(([row]) => row)));
    expect(turn.dialogs.flatMap(({ options }) => options)).not.toContain("write");
    expect(saved(pi)).toMatchObject({
      implementationPlanRetention: "keep",
      toggleShortcut: false,
      agentCanStart: false,
    });
  });

  test("puts settings back to their defaults", async () => {
    const file = { provider: "a", model: "b", defaultPlanTools: [], defaultPlanExportPath: "x.md", theirs: 1 };
    const pi = await start({ [MAIN]: file });
    await edit(
      pi,
      "Planning model:",
      "same as the session",
      "Plan tools:",
      "Use the default",
      "Export destination:",
      "",
    );
    expect(saved(pi)).toEqual({ version: 1, theirs: 1 });
  });

  test("backing out, or a bad value, saves nothing", async () => {
    const pi = await start();
    const turn = await edit(pi, "Sandbox:", undefined, "Fresh model:", undefined, "Shortcut:", "hyper+p");
    expect(messages(turn, "error")).toEqual([expect.stringContaining("toggleShortcut is invalid")]);
    expect(pi.read(join(pi.agentDir, MAIN))).toBeUndefined();
  });

  test("selects a profile and removes a grant", async () => {
    const pi = await start({
      [MAIN]: { alwaysAllow: { commands: ["make a", "make b"] } },
      [LEGACY]: { profiles: { one: profile("one"), two: profile("two") } },
    });
    await edit(pi, "Profile: one", "two", "Always allowed: 2", "make a", "Remove ticked entries");
    expect(saved(pi)).toEqual({ version: 1, selectedProfile: "two", alwaysAllow: { commands: ["make b"] } });
  });

  test("is read-only, with the cause, while the file cannot be parsed", async () => {
    const pi = await start({ [MAIN]: "{oops" });
    const { dialogs } = await edit(pi);
    expect(dialogs).toMatchObject([
      { options: ["Done"], title: expect.stringMatching(/not valid JSON.*Sandbox: auto/s) },
    ]);
    expect(pi.read(join(pi.agentDir, MAIN))).toBe("{oops");
  });
});

test("a file that is null does not stop planning", async () => {
  const pi = await start({ [MAIN]: "null" });
  const turn = await pi.prompt("/plan Look around", [
    call("bash", { command: "ls" }),
    call("write", { path: "a", content: "" }),
  ]);
  expect(messages(pi, "warning")).toEqual([expect.stringContaining("does not hold a JSON object")]);
  expect(refused(turn)).toEqual({ bash: false, write: true });
});

test("a symlinked file with a BOM, CRLF and one bad value is picked up while Pi runs", async () => {
  const pi = await start();
  await pi.prompt("/plan status");
  const text = '\uFEFF{\r\n"provider": "scripted",\r\n"model": "other",\r\n"planLocation": "here"\r\n}\r\n';
  writeFiles(pi.workspace.home, { "dotfiles/plan.json": text });
  symlinkSync(join(pi.workspace.home, "dotfiles/plan.json"), join(pi.agentDir, MAIN));
  await pi.until(() => messages(pi, "warning").length > 0);
  expect(messages(pi, "warning")).toEqual([expect.stringContaining("planLocation is invalid")]);
  expect((await pi.prompt("/plan Look around", "Looked")).requests[0].model).toBe("other");
});

test("a file that breaks while Pi runs leaves the gate as narrow as it was", async () => {
  const pi = await start({ [MAIN]: { defaultPlanTools: ["read"] } });
  await pi.prompt("/plan status");
  writeFiles(pi.agentDir, { [MAIN]: "{" });
  await pi.until(() => messages(pi, "warning").length > 0);
  const turn = await pi.prompt("/plan Look around", [
    call("read", { path: "README.md" }),
    call("bash", { command: "ls" }),
  ]);
  expect(refused(turn)).toEqual({ bash: true, read: false });
});

test("a mistake is named at each start, also one made after a start that found none", async () => {
  const pi = await start({ [MAIN]: { planLocation: "git" } });
  await pi.restart();
  expect(messages(pi, "warning")).toEqual([]);
  writeFiles(pi.agentDir, { [MAIN]: { planLocation: "gti" } });
  for (const started of [await pi.restart(), await pi.restart()])
    expect(messages(started, "warning")).toEqual([expect.stringContaining("planLocation is invalid")]);
  expect(messages(await pi.prompt("/plan start"), "warning")).toEqual([]);
});
