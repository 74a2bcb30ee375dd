import { describe, expect, test } from "vitest";
import { call, choose, LEAVE_OPEN, needs, preparePi, providerError, spawnPi, startPi, startTui } from "./index.ts";

/** After a reply of "ready", asks from a command of its own, and may hand over to a new session. */
const files = {
  "extensions/handoff.js": `export default (pi) => {
    let last;
    pi.on("message_end", ({ message }) => { last = message.content?.[0]?.text; });
    pi.on("session_start", (event, ctx) => ctx.ui.setStatus("started", event.reason));
    pi.on("tool_call", ({ toolName }) => toolName === "write" ? { block: true, reason: "No writing" } : undefined);
    pi.on("agent_settled", () => { if (last === "ready") pi.sendUserMessage("/ask", { expandPromptTemplates: true }); });
    pi.registerCommand("ask", { async handler(_args, ctx) {
      if (await ctx.ui.select("Where?", ["Here", "Fresh session"]) !== "Fresh session") return ctx.ui.notify("Stayed");
      await ctx.newSession({ withSession: (fresh) => fresh.sendUserMessage("Carry on") });
    } });
  };`,
};

describe.each([
  ["in process", startPi],
  ["the binary", spawnPi],
])("%s", (_name, start) => {
  test("records requests, blocked calls and changes to the project", async () => {
    const pi = await start({ agentFiles: files });
    const before = pi.snapshot();
    const blocked = await pi.prompt("Go", ["Trying", call("write", { path: "a", content: "" })], "Done");
    expect(blocked.toolResults).toMatchObject([{ name: "write", isError: true, text: "No writing" }]);
    expect(blocked.requests[1]).toMatchObject({ model: "main", thinking: "medium" });
    expect(blocked.requests[1].messages.map(({ role }) => role)).toEqual(["user", "assistant", "toolResult"]);
    expect(blocked.requests[1].tools).toContain("bash");
    expect(blocked.requests[1].system).toContain(pi.cwd);
    expect(pi.snapshot()).toEqual(before);
    await pi.prompt("Again", call("bash", { command: "chmod +x README.md" }), providerError("Out of quota"));
    expect(pi.snapshot()).not.toEqual(before);
    expect(JSON.stringify(await pi.entries())).toContain("Out of quota");

    await pi.compact("The story so far");
    await pi.restart();
    expect((await pi.prompt("More")).requests[0].text).toContain("The story so far");
  });

  test("waits through a dialog and a new session that an extension starts by itself", async () => {
    const pi = await start({ agentFiles: files, onDialog: choose("Fresh", LEAVE_OPEN) });
    const handoff = await pi.prompt("Plan", "ready", "Carried on");
    expect(handoff.requests.map(({ text }) => text)).toEqual(["Plan", "Carry on"]);
    expect(pi.statuses).toEqual({ started: "new" });

    await pi.prompt("Plan", "ready");
    expect(pi.openDialog).toMatchObject({ title: "Where?" });
    expect((await pi.answer("Here")).notifications).toEqual([{ type: "info", message: "Stayed" }]);
  });
});

test("in process, sessions branch, fork, reload and resume", async () => {
  const pi = await startPi({ agentFiles: files });
  await pi.prompt("One");
  const { leaf, sessionFile } = pi;
  await pi.prompt("Two");
  await pi.tree(leaf);
  await pi.fork();
  expect(pi.sessionFile).not.toBe(sessionFile);
  await pi.setModel("other");
  expect((await pi.prompt("Three")).requests).toMatchObject([{ model: "other", text: "One\nok\nThree" }]);
  await pi.reload();
  expect(pi.statuses.started).toBe("reload");
  await pi.resume(sessionFile);
  expect(pi.statuses.started).toBe("resume");
});

test("in process, a stalled reply can be aborted and a throwing one fails the test", async () => {
  const pi = await startPi();
  await pi.script(() => new Promise(() => {})).send("Go");
  await pi.until(() => pi.requests.length);
  expect((await pi.abort()).events).toContainEqual({ type: "agent_settled", aborted: true });
  await expect(pi.prompt("Go", () => Promise.reject(new Error("Wrong request")))).rejects.toThrow("Wrong request");
});

test("in process, codemode's nested calls reach extensions", async () => {
  const pi = await startPi({ agentFiles: files, builtins: ["codemode"], tools: ["write", "codemode"] });
  const turn = await pi.prompt("Go", call("codemode", { code: 'await tools.write({ path: "a", content: "" })' }));
  expect(turn.toolResults.at(-1).text).toContain("No writing");
});

test.runIf(process.platform === "linux")("the binary is waited for while it works in silence", async () => {
  const slow = `export default (pi) => pi.registerCommand("slow", { handler(_args, ctx) {
    const end = Date.now() + 1000;
    const work = () => (Date.now() < end ? setImmediate(work) : ctx.ui.notify("Done"));
    work();
  } });`;
  const pi = await spawnPi({ agentFiles: { "extensions/slow.js": slow } });
  expect((await pi.prompt("/slow")).notifications).toEqual([{ type: "info", message: "Done" }]);
});

test("the binary prints", async () => {
  const pi = await preparePi();
  expect(await pi.script("Hello").print("Hi")).toMatchObject({ code: 0, stdout: "Hello\n" });
});

test.runIf(needs("tmux"))("the terminal takes prompts and keys", async () => {
  const tui = await startTui(await preparePi({ agentFiles: files }), { columns: 60, rows: 24 });
  await tui.submit("Plan", "ready", "Carried on");
  await tui.waitFor("Where?");
  await tui.keys("Down", "Enter");
  await tui.waitFor("Carried on");
  await tui.resize(40, 20);
  await tui.waitFor(/^─{40}$/m);
});
