import { rmSync, writeFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { call, choose, type InProcessPi, LEAVE_OPEN } from "../../../../test/support/index.ts";
import { footer, PLAN, planFile, planFileText, propose, startPlanMode, startReady, told } from "../fixtures.ts";
import { editByHand, REVISED } from "./steps.ts";

const [A, B, C] = ["# Plan\nalpha", "# Plan\nbeta", "# Plan\ngamma"];
const revise = (pi: InProcessPi, plan: string) => pi.prompt("/plan finalize", propose(plan));

async function changes(pi: InProcessPi) {
  const turn = await pi.prompt("/plan diff");
  return turn.dialogs[0]?.prefill?.match(/^[+-].*/gm)?.join(" ") ?? told(turn);
}

describe("/plan diff", () => {
  it.each([
    [[], /nothing to compare/],
    [[A], /nothing to compare/],
    [[B], /^-alpha \+beta$/],
    [[B, B], /^-alpha \+beta$/],
    [[B, A], /^-beta \+alpha$/],
    [[B, C], /^-beta \+gamma$/],
  ])("compares with the round's last different plan (%#)", async (later, expected) => {
    const pi = await startReady({}, A);
    for (const plan of later) await revise(pi, plan);
    await pi.restart();
    expect(await changes(pi)).toMatch(expected);
  });

  it("never crosses a round", async () => {
    const pi = await startReady({}, A);
    await pi.prompt("/plan exit");
    await pi.prompt("/plan again", propose(B));
    expect(await changes(pi)).toContain("nothing to compare");
  });

  it("never uses another branch", async () => {
    const pi = await startReady({}, A);
    const first = pi.leaf;
    await revise(pi, B);
    await pi.tree(first);
    await revise(pi, C);
    expect(await changes(pi)).toBe("-alpha +gamma");
  });

  it("changes nothing, whatever the client sends back", async () => {
    const pi = await startReady({}, A);
    await revise(pi, B);
    expect(pi.widgets["plan-mode-plan"][0]).toContain("+1 −1");
    const entries = pi.entries();
    pi.onDialog = () => "# Something else";
    expect((await pi.prompt("/plan diff")).requests).toEqual([]);
    expect([pi.entries(), await planFileText(pi)]).toEqual([entries, B]);
  });
});

describe("editing", () => {
  it("calls no model and makes no revision when the editor is only closed", async () => {
    const pi = await startReady({ onDialog: ({ prefill }) => `${prefill?.replaceAll("\n", "\r\n")}\r\n` });
    const { requests, dialogs } = await pi.prompt("/plan edit");
    expect([requests, dialogs.map(({ prefill }) => prefill)]).toEqual([[], [PLAN]]);
    expect(await changes(pi)).toContain("nothing to compare");
  });

  it.each([
    ["/plan edit", [REVISED, "Implement here"]],
    ["/plan edit", [REVISED, "Start fresh"]],
    ["/plan", ["Edit", REVISED, "Implement here"]],
  ])("through %s implements the edited text (%#)", async (command, answers) => {
    const pi = await startReady({ onDialog: choose(...answers) });
    const { requests, dialogs } = await pi.prompt(command);
    expect(dialogs.at(-1)?.title).toContain("+1 −1");
    expect(requests).toHaveLength(1);
    expect(requests[0].text).toContain(`<plan>\n${REVISED}\n</plan>`);
    expect(await planFileText(pi)).toBe(REVISED);
  });

  it("refuses an emptied plan", async () => {
    const pi = await startReady({ onDialog: choose("Edit", " \n") });
    expect(told(await pi.prompt("/plan"))).toMatch(/empty.*unchanged/);
    expect(await planFileText(pi)).toBe(PLAN);
  });

  it("hands too long a text back to be shortened", async () => {
    const long = "x".repeat(300_000);
    const pi = await startReady({ onDialog: choose(long, REVISED) });
    const turn = await pi.prompt("/plan edit");
    expect(told(turn)).toContain("200 KiB");
    expect(turn.dialogs[1].prefill).toHaveLength(long.length);
    expect(await planFileText(pi)).toBe(REVISED);
  });

  it("of the file redraws an open review", async () => {
    const pi = await startReady({ onDialog: () => LEAVE_OPEN });
    await pi.prompt("/plan");
    await editByHand(pi, () => `\uFEFF${REVISED.replaceAll("\n", "\r\n")}`);
    await pi.until(() => pi.openDialog?.title.includes(REVISED));
    expect(pi.openDialog?.title).toContain("+1 −1");
    expect((await pi.answer("Implement here")).requests[0].text).toContain(REVISED);
  });

  it("of the file is not overwritten by a proposal that the model was writing meanwhile", async () => {
    for (const proposal of [propose(B), `<proposed_plan>\n${B}\n</proposed_plan>`]) {
      const pi = await startReady({}, A);
      const file = await planFile(pi);
      await pi.prompt("/plan finalize", () => {
        writeFileSync(file, C);
        return proposal;
      });
      expect(await planFileText(pi)).toBe(C);
      await pi.dispose();
    }
  });

  it("approves the plan that was shown when its file is deleted", async () => {
    const pi = await startReady();
    rmSync(await planFile(pi));
    await pi.prompt("/plan implement");
    expect([footer(pi), await planFileText(pi)]).toEqual(["plan implementing 0/2", PLAN]);
  });
});

describe("plan_mode_complete", () => {
  it("without a plan proposes the file, and says so when that is empty", async () => {
    const pi = await startPlanMode();
    const empty = await pi.prompt("/plan add a greeting", call("plan_mode_complete"));
    expect(empty.toolResults).toMatchObject([{ isError: true, text: expect.stringContaining("empty") }]);
    const written = call("write", { path: await planFile(pi), content: PLAN });
    const { dialogs, requests } = await pi.prompt("Go on", written, call("plan_mode_complete"));
    expect([dialogs.length, requests.length]).toEqual([1, 2]);
    expect(dialogs[0].title).toContain(PLAN);
  });

  it("fails with one line outside planning", async () => {
    const pi = await startPlanMode();
    const { toolResults } = await pi.prompt("Hello", propose());
    expect(toolResults).toMatchObject([{ isError: true, text: expect.stringMatching(/^Plan mode is off.*$/) }]);
  });
});

describe("<proposed_plan>", () => {
  const block = (plan: string) => `<proposed_plan>\n${plan}\n</proposed_plan>`;

  it("counts as a proposal", async () => {
    const pi = await startPlanMode();
    const { dialogs } = await pi.prompt("/plan add a greeting", `Here it is.\n${block(PLAN)}\nThoughts?`);
    expect([dialogs.length, await planFileText(pi)]).toEqual([1, PLAN]);
  });

  it.each([
    [block(" "), /empty/],
    [`<proposed_plan>\n${PLAN}`, /not closed/],
    [`${block(A)}\n${block(B)}`, /several/],
    [`\`\`\`\n${block(A)}\n\`\`\``, /^$/],
  ])("is no proposal when malformed or quoted (%#)", async (reply, warning) => {
    const pi = await startPlanMode();
    const turn = await pi.prompt("/plan add a greeting", reply);
    expect(told(turn)).toMatch(warning);
    expect([turn.dialogs, footer(pi)]).toEqual([[], "plan active"]);
  });

  it("is ignored with a warning after a decline", async () => {
    const pi = await startReady({}, A);
    expect(told(await pi.prompt("Why?", block(B)))).toContain("ignored");
    expect(await planFileText(pi)).toBe(A);
  });
});
