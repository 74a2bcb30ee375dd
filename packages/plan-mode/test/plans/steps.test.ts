import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { call } from "../../../../test/support/index.ts";
import { bash, footer, occurrences, planFile, propose, startPlanMode, told, write } from "../fixtures.ts";
import { copiesOf, edit, FIVE, nextRequest, startImplementing, startRevisable, tick } from "./support.ts";

const last = (turn) => turn.toolResults.findLast(({ name }) => name === "plan_step_done");

describe("plan_step_done", () => {
  it("ticks a step, hands back the next, reports one out of order, and survives a restart", async () => {
    const pi = await startImplementing();
    const { toolResults } = await pi.prompt("Go on", tick(1), tick(4), tick(4));
    expect(toolResults[0].text).toContain("Next is step 2: Create the new");
    expect(toolResults[1].text).toContain("still open before it: 2, 3.");
    await pi.restart();
    expect(footer(pi)).toBe("plan implementing 2/5");
    expect(told(await pi.prompt("/plan steps")).match(/(claimed|open)(?= · step)/g)).toEqual([
      "claimed",
      "open",
      "open",
      "claimed",
      "open",
    ]);
  });

  it("takes several ticks in one message", async () => {
    const pi = await startImplementing();
    await pi.prompt("Go on", [tick(1), tick(2), tick(3)]);
    expect(footer(pi)).toBe("plan implementing 3/5");
  });

  it("refuses a step that does not exist, and evidence that is blank or endless", async () => {
    const pi = await startImplementing();
    const bad = [tick(0), tick(6), tick(1, " "), tick(1, "x".repeat(5000))];
    const { toolResults } = await pi.prompt("Go on", ...bad);
    expect(toolResults.map(({ isError, text }) => isError && text.length < 400)).toEqual(bad.map(() => true));
    expect(footer(pi)).toBe("plan implementing 0/5");
  });

  it("fails with one line before approval", async () => {
    const pi = await startRevisable();
    expect(last(await pi.prompt("Go on", tick(1)))).toMatchObject({
      isError: true,
      text: expect.stringMatching(/^No approved plan.*$/),
    });
  });
});

describe("a step's check", () => {
  const check = bash("test -f one.txt");
  const script = (code) => bash(`node -e '${code}'`);
  const CHANGE = 'fs.writeFileSync("src/app.js", "changed")';
  const scribble = (api) =>
    api.registerTool({
      name: "scribble",
      label: "Scribble",
      description: "Changes a file",
      parameters: { type: "object", properties: {} },
      async execute(_id, _input, _signal, _update, ctx) {
        // File times come from a coarse clock.
        await new Promise((resolve) => setTimeout(resolve, 30));
        writeFileSync(join(ctx.cwd, "README.md"), "changed");
        return { content: [], details: {} };
      },
    });

  it.each([
    ["verified", "it passed", [check, tick(1)]],
    ["verified", "it passed in the same message", [[check, tick(1)]]],
    ["verified", "it passed at the end of a chain", [bash("echo x > one.txt && test -f one.txt"), tick(1)]],
    ["verified", "only reading followed", [check, bash("git status"), call("read", { path: "one.txt" }), tick(1)]],
    ["verified", "a script that changed nothing followed", [check, script("1"), tick(1)]],
    ["verified", "a commit followed", [check, bash("git add -A && git commit -qm One"), tick(1)]],
    ["verified", "an edit that failed followed", [check, edit("one.txt", "absent", "x"), tick(1)]],
    ["verified", "it is ticked again after passing", [tick(1), check, tick(1)]],
    [
      "verified",
      "codemode ran it",
      [call("codemode", { code: 'await tools.bash({ command: "test -f one.txt" })' }), tick(1)],
    ],
    ["claimed", "it never ran", [tick(1)]],
    ["claimed", "it failed", [bash("rm one.txt"), check, tick(1)]],
    ["claimed", "its failure was hidden", [bash("rm one.txt; test -f one.txt || true"), tick(1)]],
    ["claimed", "an edit followed", [check, edit("src/app.js", "41", "42"), tick(1)]],
    ["claimed", "an edit followed in the tick's message", [check, [edit("src/app.js", "41", "42"), tick(1)]]],
    ["claimed", "a shell write followed", [check, bash("sed -i s/41/42/ src/app.js"), tick(1)]],
    ["claimed", "its own chain went on to write", [bash("test -f one.txt && rm one.txt"), tick(1)]],
    ["claimed", "a script changed a file", [check, script(CHANGE), tick(1)]],
    ["claimed", "a script deleted a file", [check, script('fs.rmSync("src/app.js")'), tick(1)]],
    ["claimed", "another extension's tool changed a file", [check, call("scribble"), tick(1)]],
  ])("is %s when %s", async (status, _when, replies) => {
    const tools = ["read", "bash", "edit", "write", "codemode", "scribble"];
    const ours = ["plan_mode_question", "plan_mode_complete", "plan_step_done"];
    const pi = await startRevisable({ extensions: [scribble], builtins: ["codemode"], tools: [...tools, ...ours] });
    const turn = await pi.prompt("/plan implement", write("one.txt"), ...replies);
    expect(last(turn).text).toContain(`Step 1 is ${status}`);
  });

  it("counts when the user ran it, also after compaction and a restart", async () => {
    const pi = await startImplementing([], { files: { "one.txt": "" } });
    await pi.userBash("test -f one.txt");
    await pi.compact();
    await pi.restart();
    expect(last(await pi.prompt("Go on", tick(1))).text).toContain("verified");
  });

  it("is not confused with another command by a provider that uses a call's id again", async () => {
    const sameId = (api) =>
      api.on("message_end", ({ message }) => {
        for (const part of message.role === "assistant" ? message.content : []) part.id &&= "call_0";
      });
    const pi = await startRevisable({ extensions: [sameId], files: { "one.txt": "" } });
    const turn = await pi.prompt("/plan implement", check, bash("ls"), tick(1));
    expect(pi.entries().filter(({ message }) => message?.toolCallId === "call_0")).toHaveLength(4);
    expect(last(turn).text).toContain("Step 1 is verified");
  });

  it("does not count from before the approval", async () => {
    const pi = await startRevisable({ files: { "one.txt": "" } });
    await pi.prompt("Try it", check);
    expect(last(await pi.prompt("/plan implement", tick(1))).text).toContain("claimed");
  });
});

describe("the closing card", () => {
  it("shows a skipped step, a claim whose check failed, and files that the plan never names", async () => {
    const pi = await startRevisable({ files: { "old.txt": "", ".gitignore": "dist\n" } });
    pi.workspace.write({ "dirty-before.txt": "" });
    const turn = await pi.prompt(
      "/plan implement",
      ...[write("one.txt"), bash("test -f one.txt"), tick(1)],
      ...[bash("grep -q 42 src/app.js"), tick(3), tick(4)],
      ...[write("stray.txt"), bash("echo x > by-shell.txt; rm old.txt; mkdir dist; touch dist/a five.txt")],
      ...[bash("git add stray.txt && git commit -qm Stray"), bash("test -f five.txt"), tick(5)],
    );
    expect(told(turn).split("\n")).toEqual([
      "Plan report · Build the shop · 2 verified, 2 claimed, 1 skipped",
      expect.stringMatching(/verified · step 1: Create/),
      expect.stringMatching(/skipped · step 2: Create/),
      expect.stringMatching(/claimed · step 3: Raise/),
      expect.stringMatching(/claimed · step 4: Describe/),
      expect.stringMatching(/verified · step 5: Create/),
      expect.stringMatching(/not in the plan: by-shell.txt, old.txt, stray.txt$/),
    ]);
    expect(footer(pi)).toBe("plan implementing 4/5");
    expect(told(await pi.prompt("Thanks"))).toBe("");
    expect(told(await pi.prompt("Do step 2", tick(2)))).toContain("0 skipped");
    expect(footer(pi)).toBeUndefined();
  });

  it.each([true, false])("comes when the user ends the plan, after a restart too (in git: %s)", async (git) => {
    const pi = await startImplementing([1], { git, config: { planLocation: "project" } });
    await pi.prompt("Go on", write("stray.txt"));
    await pi.restart();
    expect(told(await pi.prompt("/plan exit"))).toMatch(/1 claimed, 4 skipped[\s\S]*not in the plan: stray.txt$/m);
  });

  it("leaves out Pi's own files when the repository holds the home directory", async () => {
    const pi = await startRevisable({ git: false });
    pi.workspace.git("init", "--quiet", pi.workspace.root);
    await pi.prompt("/plan implement", write("stray.txt"), tick(1));
    expect(told(await pi.prompt("/plan exit"))).toMatch(/not in the plan: stray.txt$/m);
  });

  it("comes in a fresh session", async () => {
    const pi = await startRevisable({}, "# One\n\n1. Edit `README.md`.");
    const turn = await pi.prompt("/plan implement fresh", write("README.md"), tick(1));
    expect(told(turn)).toMatch(/0 verified, 1 claimed, 0 skipped[\s\S]*No file outside the plan changed/);
  });

  it("says that it does not know the files when git fails, which blocks no approval", async () => {
    const pi = await startRevisable({}, "# One\n\n1. Edit `README.md`.");
    pi.workspace.write({ ".git/index": "damaged" });
    expect(told(await pi.prompt("/plan implement", tick(1)))).toMatch(/1 claimed[\s\S]*Changed files are unknown/);
  });
});

describe("beside a todo extension", () => {
  /** Answers an approval as rpiv-todo does, with these statuses for the plan's items. */
  function todoList(...statuses) {
    const list = { set(..._statuses) {} };
    const extension = (api) =>
      api.events.on("pi-plan-mode:plan-approved", ({ planId }) => {
        list.set = (...statuses) =>
          api.appendEntry("rpiv-todo-state", {
            plan: { id: planId },
            tasks: statuses.map((status) => ({ source: "plan", status })),
          });
        list.set(...statuses);
      });
    return { list, extensions: [extension] };
  }

  it.each(["/plan implement", "/plan implement fresh"])("%s leaves the steps to it", async (command) => {
    const pi = await startRevisable(todoList("pending"));
    const { requests } = await pi.prompt(command, () => {
      expect(footer(pi)).toBe("plan implementing");
      return "Working";
    });
    expect(occurrences(requests[0].text, "plan_step_done")).toBe(0);
    expect(told(await pi.prompt("/plan steps"))).toContain("Your todo extension tracks");
  });

  it("the plan is retained until its items are closed", async () => {
    const { list, extensions } = todoList("completed", "pending");
    const pi = await startImplementing([], { extensions });
    await pi.compact();
    expect(copiesOf(FIVE, await nextRequest(pi))).toBe(1);
    list.set("completed", "deferred");
    expect(told(await pi.prompt("Go on", write("stray.txt")))).toMatch(/^Plan report.*\n.*not in the plan: stray.txt$/);
    expect(footer(pi)).toBeUndefined();
  });

  it("we track the steps when it found none", async () => {
    const pi = await startImplementing([1], todoList());
    expect(footer(pi)).toBe("plan implementing 1/5");
  });
});

describe("grounding", () => {
  it("flags a missing path, and nothing that only looks like one", async () => {
    const plan = `# Paths

1. Edit \`src/app.js\`, \`app.js:1\` and \`src/missing.ts\`, and create \`src/fresh.ts\`.
2. Serve \`/api/v1/users\` as \`application/json\` with \`@scope/pkg\` and Node.js 22.1, see https://example.com/a.html.
3. Call \`res.json\` and/or \`config.db.host\` for \`src/**/*.ts\` on \`origin/main\`, e.g. read/write.`;
    const pi = await startPlanMode();
    const turn = await pi.prompt("/plan paths", propose(plan));
    expect(`${told(turn)}\n${turn.dialogs[0].title}`).toMatch(/not called new: src\/missing\.ts$/m);
  });

  it("warns at approval of a named file that changed since the revision, and approves", async () => {
    const pi = await startRevisable();
    pi.workspace.write({ "README.md": "# Changed\n" });
    await pi.prompt("Revise", edit(await planFile(pi), "Describe", "Explain"), call("plan_mode_complete"));
    pi.workspace.write({ "src/app.js": "changed", "other.txt": "" });
    await pi.restart();
    expect(told(await pi.prompt("/plan implement"))).toBe("Changed since the plan was written: src/app.js");
    expect(footer(pi)).toBe("plan implementing 0/5");
  });
});
