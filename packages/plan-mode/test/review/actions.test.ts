import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { call, choose, LEAVE_OPEN, providerError } from "../../../../test/support/index.ts";
import {
  canWrite,
  footer,
  PLAN,
  planFile,
  planFileText,
  propose,
  startPlanMode,
  startReady,
  told,
  write,
} from "../fixtures.ts";
import { editByHand, lastPrompt, REVISED } from "./steps.ts";

describe("the review", () => {
  it("opens by itself once for each revision, with every action and the model that will work", async () => {
    const pi = await startPlanMode();
    const [dialog, ...others] = (await pi.prompt("/plan add a greeting", propose())).dialogs;
    expect(others).toEqual([]);
    expect(dialog.options?.slice(0, 9)).toEqual([
      "Implement here",
      "Start fresh and implement",
      "Change model…",
      "Revise",
      "Edit",
      "Export plan…",
      "Save for later",
      "Stay in Plan mode",
      "Discard plan and exit",
    ]);
    expect(dialog.title).toMatch(
      /Implement here: With scripted\/main.*\nStart fresh and implement: With scripted\/main/,
    );
    expect((await pi.prompt("Why?", "Because")).dialogs).toEqual([]);
    expect((await pi.prompt("/plan finalize", propose(REVISED))).dialogs).toHaveLength(1);
  });

  it("waits for a run that goes on after the proposal, and stays shut if that fails", async () => {
    const pi = await startPlanMode();
    const failed = await pi.prompt("/plan add", [propose(), call("read", { path: "README.md" })], providerError("No"));
    expect([failed.dialogs, footer(pi)]).toEqual([[], "plan ready"]);
    expect((await pi.prompt("/plan")).dialogs[0].title).toContain(PLAN);
  });

  it("flags a path that neither exists nor is called new, and approves all the same", async () => {
    const pi = await startReady({ onDialog: choose("Implement here") }, `${PLAN}\n3. Fix \`src/gone.ts\`.`);
    const { dialogs } = await pi.prompt("/plan review");
    expect(dialogs[0].title).toMatch(/^Hint: .*src\/gone\.ts$/m);
    expect(footer(pi)).toBe("plan implementing 0/3");
  });

  it("shows hidden orders, and no control character", async () => {
    const hostile = "# T\u001b]0;x\u0007\n<!-- a hidden order -->\na\rb \u202Ec\n<script>alert(1)</script>";
    const pi = await startReady({}, hostile);
    expect(pi.dialogs[0].title).toContain("<!-- a hidden order -->");
    await pi.prompt("/plan show");
    await pi.prompt("/plan export page.html");
    expect(pi.read("page.html")).toMatch(/&(lt|#60);script&(gt|#62);alert\(1\)/);
    expect(pi.read("page.html")).not.toContain("<script");
    await pi.prompt("/plan save");
    await pi.prompt("/plan");
    const shown = [...pi.dialogs.map(({ title }) => title), told(pi), ...Object.values(pi.widgets).flat()].join("");
    expect(shown.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202E]/u);
  });
});

describe("Change model…", () => {
  it.each(["Implement here", "Start fresh"])("applies to %s, for this once", async (approval) => {
    const pi = await startPlanMode();
    await pi.prompt("/plan add a greeting", propose());
    pi.onDialog = choose("Change model", "scripted/third", "low", approval);
    const { dialogs, requests } = await pi.prompt("/plan");
    expect(dialogs.at(-1)?.title).toContain("Implement here: With scripted/third (low)");
    expect(requests[0]).toMatchObject({ model: "third", thinking: "low" });
    expect(pi.read(join(pi.agentDir, "pi-plan-mode.json"))).toBeUndefined();
  });

  it("is forgotten when the review closes", async () => {
    const pi = await startReady({ onDialog: choose("Change model", "scripted/third", "low", "Stay") });
    await pi.prompt("/plan");
    expect((await pi.prompt("/plan implement")).requests[0].model).toBe("main");
  });
});

it.each(["Change model", "Edit", "Export plan"])("backing out of %s returns to the review", async (action) => {
  const pi = await startReady({ onDialog: choose(action, undefined, LEAVE_OPEN) });
  const before = pi.snapshot();
  const { requests } = await pi.prompt("/plan");
  expect(pi.openDialog?.options).toContain("Implement here");
  expect([requests, pi.snapshot()]).toEqual([[], before]);
});

describe("Revise without comments", () => {
  it("sends what the user types", async () => {
    const pi = await startReady({ onDialog: choose("Revise", "Say it in French") });
    const { requests } = await pi.prompt("/plan", propose(REVISED));
    expect(lastPrompt(requests[0], /^Revise the plan/)).toContain("Say it in French");
    expect(await planFileText(pi)).toBe(REVISED);
  });

  it("returns to the chat on an empty answer, where the model may propose at once", async () => {
    const pi = await startReady({ onDialog: choose("Revise", "") });
    expect((await pi.prompt("/plan")).requests).toEqual([]);
    await pi.prompt("In French", propose(REVISED));
    expect(await planFileText(pi)).toBe(REVISED);
  });
});

describe("Save for later", () => {
  it("opens the gate, and the plan can be approved later with no model call before", async () => {
    const pi = await startReady({ onDialog: choose("Save for later", "Implement here") });
    await pi.prompt("/plan");
    expect([footer(pi), await canWrite(pi)]).toEqual(["plan saved", true]);
    const { requests } = await pi.prompt("/plan");
    expect([requests.length, footer(pi)]).toEqual([1, "plan implementing 0/2"]);
  });

  it("does not approve what was written to the file since", async () => {
    const pi = await startReady();
    await pi.prompt("/plan save");
    await editByHand(pi, () => REVISED);
    const { requests, dialogs } = await pi.prompt("/plan implement");
    expect(requests).toEqual([]);
    expect(dialogs[0].title).toContain(REVISED);
    expect(dialogs[0].title).toContain("Not approved yet");
  });
});

it("Discard plan and exit opens the gate, withdraws the plan and keeps its file", async () => {
  const pi = await startReady({ onDialog: choose("Discard") });
  const file = await planFile(pi);
  expect(told(await pi.prompt("/plan"))).toContain(file);
  expect([footer(pi), pi.widgets, readFileSync(file, "utf8").trim()]).toEqual([undefined, {}, PLAN]);
  expect((await pi.prompt("Hello", write())).requests[0].text).toContain("discarded the plan");
  expect(pi.read("hello.txt")).toBe("hello\n");
});

describe("export", () => {
  it.each([
    ["Export", "plan ready", false],
    ["Export and leave planning", "plan saved", true],
  ])("from the review by %s", async (choice, after, writable) => {
    const pi = await startReady({ onDialog: choose("Export plan", choice, "") });
    const { dialogs, requests } = await pi.prompt("/plan");
    expect(dialogs[2].title).toContain(join(pi.cwd, "PLAN.md"));
    expect([pi.read("PLAN.md"), requests]).toEqual([`${PLAN}\n`, []]);
    expect([footer(pi), await canWrite(pi)]).toEqual([after, writable]);
  });

  it("asks again after a failure, with the path kept, and does not leave unless it wrote", async () => {
    const pi = await startReady({ onDialog: choose("Export plan", "Export and leave", "README.md") });
    const before = pi.snapshot();
    const turn = await pi.prompt("/plan");
    expect(told(turn)).toContain("already exists");
    expect(turn.dialogs[3].prefill).toBe("README.md");
    expect([pi.snapshot(), footer(pi)]).toEqual([before, "plan ready"]);
  });

  it.each([
    ["", "notes/default.md"],
    ["docs/a.md", "docs/a.md"],
    ['"my plan.md"', "my plan.md"],
    ["./my plan.md", "my plan.md"],
  ])("by /plan export %s keeps the gate closed", async (argument, path) => {
    const pi = await startReady({ config: { defaultPlanExportPath: "notes/default.md" } });
    expect(told(await pi.prompt(`/plan export ${argument}`))).toContain(join(pi.cwd, path));
    expect([pi.read(path), await canWrite(pi)]).toEqual([`${PLAN}\n`, false]);
  });

  it("puts the word html beside the plan, and expands ~", async () => {
    const pi = await startReady();
    await pi.prompt("/plan export html");
    await pi.prompt("/plan export ~/out.md");
    expect(pi.read((await planFile(pi)).replace(/md$/, "html"))).toContain("Add a greeting");
    expect(pi.read(join(pi.workspace.env.HOME, "out.md"))).toBe(`${PLAN}\n`);
  });

  it.each([
    ["/plan save", "plan saved"],
    ["/plan implement", "plan implementing 0/2"],
  ])("from the menu after %s leaves the phase alone", async (command, phase) => {
    const pi = await startReady({ onDialog: choose("Export plan", "out.md") });
    await pi.prompt(command);
    await pi.prompt("/plan");
    expect([pi.read("out.md"), footer(pi)]).toEqual([`${PLAN}\n`, phase]);
  });
});

describe("alternatives", () => {
  const FILE = { title: "A file", summary: "Plain text", recommended: true };
  const FLAG = { title: "A flag", summary: "Add --greet" };
  const offer = (alternatives: object[]) => call("plan_mode_complete", { plan: PLAN, alternatives });

  it("choosing one that the plan does not follow asks for a revision", async () => {
    const pi = await startPlanMode({ onDialog: choose("Alternatives", "A flag") });
    const { dialogs, requests } = await pi.prompt("/plan add", offer([FILE, FLAG]), propose(REVISED));
    expect(dialogs[1].options).toEqual(["A file (recommended)", "A flag"]);
    expect(lastPrompt(requests[1], /^Revise the plan/)).toMatch(/A flag.*Add --greet/);
    expect(dialogs[2].title).toContain(REVISED);
    expect(dialogs[2].options).not.toContain("Alternatives…");
  });

  it("choosing the recommended one approves nothing", async () => {
    const pi = await startPlanMode({ onDialog: choose("Alternatives", "A file") });
    const { requests } = await pi.prompt("/plan add", offer([FILE, FLAG]));
    expect([requests.length, footer(pi)]).toEqual([1, "plan ready"]);
  });

  it("outlast a hand edit and a restart", async () => {
    const pi = await startPlanMode();
    await pi.prompt("/plan add", offer([FILE, FLAG]));
    await editByHand(pi, () => REVISED);
    await pi.restart();
    expect((await pi.prompt("/plan")).dialogs[0].options).toContain("Alternatives…");
  });

  it.each([
    [[FILE, FLAG, FLAG, FLAG], /at most 3/],
    [[FILE, FILE], /only one/],
    [[{ ...FLAG, title: " " }], /needs a title/],
    [[{ ...FLAG, summary: "x".repeat(9_000) }], /summary of/],
  ])("that are malformed are refused (%#)", async (alternatives, cause) => {
    const pi = await startPlanMode();
    const { toolResults } = await pi.prompt("/plan add", offer(alternatives));
    expect(toolResults).toMatchObject([{ isError: true, text: expect.stringMatching(cause) }]);
    expect(footer(pi)).toBe("plan active");
  });
});
