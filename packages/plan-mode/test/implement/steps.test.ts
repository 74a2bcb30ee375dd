import { describe, expect, it } from "vitest";
import { call } from "../../../../test/support/index.ts";
import { bash, footer, occurrences, planFile, propose, startPlanMode, told, write } from "../fixtures.ts";
import { copiesOf, edit, FIVE, finish, nextRequest, startImplementing, startRevisable, tick } from "./support.ts";

const last = (turn) => turn.toolResults.findLast(({ name }) => name === "plan_step_done");

describe("plan_step_done", () => {
  it("ticks a step, hands back the next, reports one out of order, and survives a restart", async () => {
    const pi = await startImplementing();
    const { toolResults } = await pi.prompt("Go on", write("one.txt"), tick(1), tick(4), tick(4));
    expect(toolResults.at(-3).text).toContain("Next is step 2: Create the new");
    expect(toolResults.at(-2).text).toContain("still open before it: 2, 3.");
    await pi.restart();
    expect(footer(pi)).toBe("plan implementing 2/5");
    expect(told(await pi.prompt("/plan steps")).match(/\w+(?= · step)/g)).toEqual([
      "verified",
      "open",
      "open",
      "claimed",
      "open",
    ]);
  });

  it("takes several ticks in one message", async () => {
    const pi = await startImplementing();
    await pi.prompt(
      "Go on",
      [1, 2, 3].flatMap((index) => finish(index)),
    );
    expect(footer(pi)).toBe("plan implementing 3/5");
  });

  it("refuses a step that does not exist, a skip without its reason, and endless evidence", async () => {
    const pi = await startImplementing();
    const bad = [tick(0), tick(6), call("plan_step_done", { index: 1, outcome: "skipped" }), tick(1, "x".repeat(5000))];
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

describe("the closing card", () => {
  it("shows each step's state, evidence and files, and the files that the plan never names", async () => {
    const pi = await startRevisable({ files: { "old.txt": "", ".gitignore": "dist\n" } });
    pi.workspace.write({ "dirty-before.txt": "" });
    const turn = await pi.prompt(
      "/plan implement",
      ...[finish(1), tick(3), tick(4)],
      ...[write("stray.txt"), bash("echo x > by-shell.txt; rm old.txt; mkdir dist; touch dist/a five.txt")],
      ...[bash("git add stray.txt && git commit -qm Stray"), tick(5)],
    );
    expect(told(turn).split("\n")).toEqual([
      "Plan report · Build the shop",
      expect.stringMatching(/verified · step 1: Create/),
      ...["  Did step 1", "  `test -f one.txt` passed, and fails without the code", "  Changed one.txt"],
      expect.stringMatching(/open · step 2: Create/),
      expect.stringMatching(/failed · step 3: Raise/),
      ...["  `grep -q 42 src/app.js` failed with exit code 1", "  Changed one.txt"],
      expect.stringMatching(/claimed · step 4: Describe/),
      ...["  Did step 4", "  It has no check", "  Changed one.txt"],
      expect.stringMatching(/verified · step 5: Create/),
      ...["  Did step 5", expect.stringContaining("passed"), "  Changed by-shell.txt, five.txt, old.txt, stray.txt"],
      "Changed, but not in the plan: by-shell.txt, old.txt, stray.txt",
      expect.stringMatching(/^Not done: 2 steps are open · 2 verified, 1 claimed, 1 failed, 1 open/),
    ]);
    expect(footer(pi)).toBe("plan implementing 3/5");
    expect(told(await pi.prompt("Thanks"))).toBe("");
    expect(told(await pi.prompt("Do the rest", finish(2), finish(3)))).toContain("4 verified, 1 claimed");
    expect(footer(pi)).toBeUndefined();
  });

  it.each([true, false])("comes when the user ends the plan, after a restart too (in git: %s)", async (git) => {
    const pi = await startImplementing([1], { git, config: { planLocation: "project" } });
    await pi.prompt("Go on", write("stray.txt"));
    await pi.restart();
    expect(told(await pi.prompt("/plan exit"))).toMatch(/not in the plan: stray.txt\n.*1 verified, 4 open/);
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
    expect(told(turn)).toMatch(/Changed README.md\nDone · 1 claimed/);
  });

  it("says that it does not know the files when git fails, which blocks no approval", async () => {
    const pi = await startRevisable({}, "# One\n\n1. Edit `README.md`.");
    pi.workspace.write({ ".git/index": "damaged" });
    expect(told(await pi.prompt("/plan implement", tick(1)))).toMatch(/Changed files are unknown[\s\S]*1 claimed/);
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
    expect(told(await pi.prompt("Go on", write("stray.txt")))).toMatch(
      /^Plan report.*\n.*not in the plan: stray.txt$/m,
    );
    expect(footer(pi)).toBeUndefined();
  });

  it("a plan whose items are closed is done, and can be merged", async () => {
    const pi = await startRevisable(
      todoList("completed"),
      "# One\n\n## Steps\n1. Create the new `one.txt`. Check: `test -f one.txt`",
    );
    await pi.prompt("/plan implement worktree", write("one.txt"));
    expect(told(await pi.prompt("/plan merge"))).toContain("Merged “One”");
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
    expect((await pi.prompt("/plan implement")).notifications[0].message).toBe(
      "Changed since the plan was written: src/app.js",
    );
    expect(footer(pi)).toBe("plan implementing 0/5");
  });
});
