import { describe, expect, it } from "vitest";
import { call, choose, providerError } from "../../../../test/support/index.ts";
import { FINALIZE_AGAIN } from "../../src/planning/requests.ts";
import { footer, PLAN, planFileText, propose, QUESTION, startPlanMode, startReady, told } from "../fixtures.ts";
import { confirm, REVISED } from "./steps.ts";

const ONE_DECLINE = "say what has changed and what is still open";
const SEVERAL = "list every point raised since the last proposal";

describe("the decline gate", () => {
  it.each(["Rename the helper too", "/plan rename the helper too"])(
    "closes on %j, also across a restart",
    async (reply) => {
      const pi = await startReady();
      await pi.prompt(reply, "Shall do");
      await pi.restart();
      const { toolResults, dialogs } = await pi.prompt("Go on", propose(REVISED));
      expect(toolResults).toMatchObject([{ isError: true, text: expect.stringContaining("Re-propose now") }]);
      expect([dialogs, await planFileText(pi)]).toEqual([[], PLAN]);
    },
  );

  it.each([
    ["Stay in Plan mode", true],
    [undefined, false],
  ])("after %s in the review is closed: %s", async (answer, closed) => {
    const pi = await startReady({
      extensions: [(api) => api.registerCommand("nudge", { handler: async () => api.sendUserMessage("Go on") })],
      onDialog: choose(answer),
    });
    await pi.prompt("/plan");
    expect((await pi.prompt("/nudge", propose(REVISED))).toolResults[0].isError).toBe(closed);
  });

  it("opens on Re-propose now, for one proposal", async () => {
    const pi = await startReady({ onDialog: choose("Re-propose now") });
    const { dialogs } = await pi.prompt("Describe it", confirm, propose(REVISED));
    expect(dialogs[0].options?.slice(0, 2)).toEqual(["Re-propose now", "Not yet"]);
    expect(dialogs[1].title).toContain(REVISED);
    expect((await pi.prompt("And more", propose())).toolResults[0].isError).toBe(true);
  });

  const lookalike = { ...QUESTION, options: [{ label: "Re-propose now", description: "Yes" }, QUESTION.options[0]] };
  const reworded = call("plan_mode_question", { mode: "reproposal_confirmation", questions: [QUESTION] });
  it.each([
    ["Not yet", confirm, ["Not yet"]],
    ["a cancelled confirmation", confirm, []],
    ["typed text", confirm, ["Other", "Re-propose now"]],
    ["the same label in an ordinary question", call("plan_mode_question", { questions: [lookalike] }), ["Re-propose"]],
    ["Not yet, whatever options the model gave", reworded, ["Warm", "Not yet"]],
  ])("stays closed on %s", async (_name, question, answers) => {
    const pi = await startReady({ onDialog: choose(...answers) });
    const { toolResults } = await pi.prompt("Describe it", question, propose(REVISED));
    expect(toolResults.map(({ isError }) => isError)).toEqual([false, true]);
  });

  it.each([
    ["/plan finalize", []],
    ["/plan", ["Revise", "Describe it"]],
  ])("opens at once on %s %j, and a needless confirmation asks nobody", async (command, answers) => {
    const pi = await startReady({ onDialog: choose(...answers) });
    await pi.prompt("Why?", "Because");
    const { dialogs } = await pi.prompt(command, confirm, propose(REVISED));
    expect(dialogs.flatMap(({ options }) => options)).not.toContain("Not yet");
    expect(await planFileText(pi)).toBe(REVISED);
  });

  it("gives one contract for one decline and another for several, counting once for each proposal", async () => {
    const pi = await startReady({ onDialog: choose("Stay", "Re-propose now") });
    await pi.prompt("/plan");
    await pi.prompt("Why?", "Because");
    const first = (await pi.prompt("Describe it", confirm, propose(REVISED))).requests[0].text;
    expect([first.includes(ONE_DECLINE), first.includes(SEVERAL)]).toEqual([true, false]);
    expect((await pi.prompt("Still no")).requests[0].text).toContain(SEVERAL);
  });

  it("starts counting again in a new round", async () => {
    const pi = await startReady();
    await pi.prompt("Why?");
    await pi.prompt("/plan exit");
    await pi.prompt("/plan again", propose());
    expect((await pi.prompt("Why?")).requests[0].text).not.toContain(SEVERAL);
  });

  it("is off with confirmReproposal: false", async () => {
    const pi = await startReady({ config: { confirmReproposal: false } });
    const { requests } = await pi.prompt("Describe it", propose(REVISED));
    expect(requests[0].text).not.toContain(ONE_DECLINE);
    expect(await planFileText(pi)).toBe(REVISED);
  });
});

describe("/plan finalize", () => {
  async function startPlanning(options = {}) {
    const pi = await startPlanMode(options);
    await pi.prompt("/plan add a greeting", "Looking");
    return pi;
  }

  it("tries once more after prose", async () => {
    const pi = await startPlanning();
    const turn = await pi.prompt("/plan finalize", "I will present the plan", propose());
    expect(turn.requests[1].messages.at(-1)?.text).toBe(FINALIZE_AGAIN);
    expect([turn.requests.length, turn.dialogs.length, told(turn)]).toEqual([2, 1, ""]);
  });

  it("warns after prose twice, and retries no later turn", async () => {
    const pi = await startPlanning();
    const turn = await pi.prompt("/plan finalize", "Prose", "More prose");
    expect(told(turn)).toContain("/plan finalize again");
    expect([turn.requests.length, footer(pi)]).toEqual([2, "plan active"]);
    expect((await pi.prompt("Why?", "Prose")).requests).toHaveLength(1);
  });

  it.each([
    ["a proposal", [propose()]],
    ["a <proposed_plan> block", [`<proposed_plan>\n${PLAN}\n</proposed_plan>`]],
    ["a question", [call("plan_mode_question", { questions: [QUESTION] }), "Thanks"]],
    ["a provider error", [providerError("No")]],
  ])("does not retry after %s", async (_name, replies) => {
    const pi = await startPlanning();
    const turn = await pi.prompt("/plan finalize", ...replies);
    expect([turn.requests.length, told(turn)]).toEqual([replies.length, ""]);
    expect((await pi.prompt("Why?", "Prose")).requests).toHaveLength(1);
  });

  it("keeps its retry for its own turn when it is queued behind another", async () => {
    const pi = await startPlanning();
    const queue = async () => {
      await pi.send("/plan finalize");
      return "Still looking";
    };
    const turn = await pi.prompt("Look further", queue, "Prose", propose());
    expect([turn.requests.length, footer(pi)]).toEqual([3, "plan ready"]);
  });

  it("keeps the last revision when no new one comes", async () => {
    const pi = await startReady();
    await pi.prompt("/plan finalize", "Prose", "More prose");
    expect([footer(pi), await planFileText(pi)]).toEqual(["plan ready", PLAN]);
  });
});
