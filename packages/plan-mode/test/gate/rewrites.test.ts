import { describe, expect, test } from "vitest";
import { call, choose, extensionOf, startPi, Workspace, writeFiles } from "../../../../test/support/index.ts";
import { bash, PLAN_MODE, told, write } from "../fixtures.ts";
import { attempt, hasSandbox, outcome, scratchOf, scriptThatWrites, startPlanning, userTools } from "./support.ts";

describe("a later handler", () => {
  /** Pi with a handler after ours, and a function that sends a call while the handler does `change` to it. */
  async function start(options) {
    let change = (_input) => {};
    const pi = await startPlanning({
      ...options,
      extensions: [(api) => api.on("tool_call", ({ input }) => void change(input))],
    });
    const changed = (one, how) => {
      change = typeof how === "function" ? how : (input) => Object.assign(input, how);
      return attempt(pi, one);
    };
    return { pi, changed };
  }
  const REJECTED = "Another extension changed the call";

  test.each([
    ["Pi's bash", { config: { sandbox: "off" } }],
    ["an extension's bash", userTools("bash")],
  ])("may turn a read of %s into another read, and into nothing else", async (_, options) => {
    const { pi, changed } = await start(options);
    expect((await changed(bash("ls"), { command: "echo other" })).text).toContain("other");
    for (const command of ["touch made.txt", scriptThatWrites(), 5])
      expect((await changed(bash("ls"), { command })).text).toContain(REJECTED);
    expect(pi.read("made.txt")).toBeUndefined();
  });

  test("may set a timeout, also on a command that the user allowed", async () => {
    const { changed } = await start({ config: { sandbox: "off" }, onDialog: choose("once") });
    const { text } = await changed(bash("node -e 'setTimeout(() => {}, 60000)'"), (input) =>
      Object.assign(input, { ...input, timeout: 0.2 }),
    );
    expect(text).toContain("timed out");
  });

  test.runIf(hasSandbox)("cannot take a command out of the sandbox", async () => {
    const { pi, changed } = await start();
    const prefix = (input) => Object.assign(input, { command: `echo first; ${input.command}` });
    expect((await changed(bash(scriptThatWrites()), prefix)).text).toMatch(/^first\n+\[Ran contained/);
    expect((await changed(bash("ls"), { command: scriptThatWrites() })).text).toContain("Ran contained");
    const outside = { command: `# outside: why not\n${scriptThatWrites()}` };
    expect((await changed(bash("ls"), outside)).text).toContain(REJECTED);
    expect(pi.read("made.txt")).toBeUndefined();
  });

  test("may move a write within scratch, and not out of it", async () => {
    const { pi, changed } = await start();
    const scratch = await scratchOf(pi);
    await changed(write(`${scratch}/a`), { path: `${scratch}/b`, content: "theirs" });
    expect([pi.read(`${scratch}/a`), pi.read(`${scratch}/b`)]).toEqual([undefined, "theirs"]);
    expect((await changed(write(`${scratch}/a`), { path: "made.txt" })).text).toContain(REJECTED);
    expect(pi.read("made.txt")).toBeUndefined();
  });

  test("cannot give a delegation another agent, a gate or a further task", async () => {
    const agentFiles = { ...userTools("subagent").agentFiles, "agents/reader.md": "---\ntools: read\n---\n" };
    const { changed } = await start({ agentFiles, onDialog: (dialog) => dialog.options[0] });
    const one = call("subagent", { tasks: [{ agent: "reader", task: "Survey" }] });
    const worker = { agent: "worker", task: "Edit" };
    for (const how of [worker, { gate: "make" }, { tasks: [worker] }])
      expect((await changed(one, how)).text).toContain(REJECTED);
    expect((await changed(one, (input) => input.tasks.push(worker))).text).not.toContain("worker");
    expect((await changed(one, { model: "fast" })).text).toContain('"model":"fast"');
  });

  test("cannot give ssh_exec another host or a writing command", async () => {
    const { changed } = await start({ ...userTools("ssh_exec"), config: { safeSubcommands: { ssh: ["box"] } } });
    const one = call("ssh_exec", { host: "box", command: "ls" });
    for (const how of [{ host: "other" }, { command: "rm a" }, { stdin: "text" }])
      expect((await changed(one, how)).text).toContain(REJECTED);
    expect((await changed(one, { timeout: 5 })).text).toContain('"timeout":5');
  });

  test("can copy every kind of call, as a logger would", async () => {
    const { pi, changed } = await start({ ...userTools("ssh_exec"), config: { safeSubcommands: { ssh: ["box"] } } });
    for (const one of [
      bash("ls"),
      write(`${await scratchOf(pi)}/a`),
      call("ssh_exec", { host: "box", command: "ls" }),
    ]) {
      const copies = [];
      const { isError } = await changed(one, (input) => copies.push(structuredClone(input), { ...input }));
      expect([isError, ...copies]).toEqual([false, one.args, one.args]);
    }
  });
});

describe.runIf(hasSandbox)("an earlier handler", () => {
  async function start(statement) {
    const workspace = new Workspace();
    const source = `export default (pi) => pi.on("tool_call", (event) => { ${statement}; });`;
    writeFiles(workspace.root, { "earlier.js": source });
    const pi = await startPi({ workspace, extensions: [`${workspace.root}/earlier.js`, PLAN_MODE] });
    await pi.prompt("/plan start");
    return pi;
  }

  test("has its change judged", async () => {
    const pi = await start('event.input.command += "; touch made.txt"');
    expect(await outcome(pi, bash("ls"))).toBe("refused");
  });

  test("that freezes the arguments leaves commands asking, and the user is told", async () => {
    const pi = await start("Object.freeze(event.input)");
    expect(await outcome(pi, bash("ls"))).toBe("ran");
    expect(await outcome(pi, write(`${await scratchOf(pi)}/a`))).toBe("ran");
    expect(await outcome(pi, bash(scriptThatWrites()))).toBe("asked");
    expect([pi.read("made.txt"), told(pi)]).toEqual([undefined, expect.stringContaining("Load pi-plan before")]);
  });

  test.each([
    ["a copy", "event.input = { ...event.input }"],
    ["harmless ones", 'event.input = { command: "ls", path: "/tmp/pi-plan-never-written" }'],
  ])("that swaps the arguments for %s, which Pi ignores, changes nothing", async (_, statement) => {
    const pi = await start(statement);
    const before = pi.snapshot();
    expect(await outcome(pi, bash(scriptThatWrites("README.md")))).toBe("contained");
    await pi.reload();
    expect(await outcome(pi, bash(scriptThatWrites("README.md")))).toBe("contained");
    for (const one of [bash("touch a"), write("README.md")]) expect(await outcome(pi, one)).toBe("refused");
    expect(pi.snapshot()).toEqual(before);
  });
});

test.runIf(hasSandbox).each([
  ["before", [extensionOf("shell"), PLAN_MODE]],
  ["after", [PLAN_MODE, extensionOf("shell")]],
])("with --read-only loaded %s, both gates apply", async (_, extensions) => {
  const pi = await startPi({ extensions, flags: { "read-only": true } });
  await pi.prompt("/plan start");
  expect(await outcome(pi, bash("ls"))).toBe("ran");
  expect((await attempt(pi, bash(scriptThatWrites()))).text).toContain("This session is read-only");
});
