import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { choose, providerError } from "../../../../test/support/index.ts";
import { footer, propose, QUIET, startPlanMode, startReady, told } from "../fixtures.ts";
import { candidate, profile, providerWithKey, sessionModel, used } from "./support.ts";

const chains = (planModel: unknown, normalModel?: unknown) => ({ autoSwitchModel: true, planModel, normalModel });
const WORK = { profiles: { work: profile("other:high", "third:low"), quick: profile("third", "main") } };
const FRESH = { defaultImplementationModel: { provider: "scripted", modelId: "third" } };
const saved = (pi) => JSON.parse(pi.read(join(pi.agentDir, "pi-plan-mode.json")));

describe("which model plans and which builds", () => {
  it.each([
    ["nothing set", {}, "main:medium", "main:medium", "main:medium"],
    ["a profile", WORK, "other:high", "third:low", "third:low"],
    [
      "a profile over the other keys",
      { ...chains(candidate("main"), candidate("main")), ...WORK },
      "other:high",
      "third:low",
      "third:low",
    ],
    ["chains", chains([candidate("other", "low")], [candidate("third")]), "other:low", "third:medium", "third:low"],
    ["only a planning model", chains(candidate("other", "high")), "other:high", "main:medium", "other:high"],
    ["only a planning level", { thinkingLevel: "high" }, "main:high", "main:medium", "main:high"],
    ["a fresh model", FRESH, "main:medium", "main:medium", "third:medium"],
    ["a fresh level", { defaultImplementationThinkingLevel: "low" }, "main:medium", "main:medium", "main:low"],
  ])("%s", async (_name, config, plans, here, fresh) => {
    const pi = await startReady({ config });
    expect(used(pi)).toEqual([plans]);
    const source = pi.sessionFile;
    expect(used(await pi.prompt("/plan implement fresh"))).toEqual([fresh]);
    await pi.resume(source);
    expect(used(await pi.prompt("/plan implement"))).toEqual([here]);
    // The fresh session owns the plan by then, which the source session is told.
    const warnings = pi.notifications.filter(({ type }) => type !== "info");
    expect(warnings).toMatchObject([{ message: expect.stringContaining("has taken over") }]);
  });

  it.each(["/plan implement", "/plan implement fresh"])("announces each fallback, up to %s", async (approve) => {
    const locked = candidate("locked", undefined, "vault");
    const config = chains([candidate("gone"), locked, candidate("other")], [locked, candidate("third")]);
    const pi = await startReady({ config, agentFiles: providerWithKey("exit 1") });
    expect(told(pi)).toContain(
      "Cannot use scripted/gone (unknown), vault/locked (authentication failed); falling back to scripted/other.",
    );
    const building = await pi.prompt(approve);
    expect(building.notifications[0].message).toBe(
      "Cannot use vault/locked (authentication failed); falling back to scripted/third.",
    );
    expect(used(pi)).toEqual(["other:medium", "third:medium"]);
  });

  it("stays on the session's model when no candidate works, and keeps the setting", async () => {
    const config = chains(candidate("gone"));
    const pi = await startReady({ config });
    expect(told(pi)).toContain("falling back to scripted/main");
    expect([used(pi), saved(pi)]).toEqual([["main:medium"], { ...QUIET, ...config }]);
  });

  it("keeps a level that the user chose when the model changes", async () => {
    const pi = await startPlanMode({ config: chains(candidate("other")), settings: { defaultThinkingLevel: "high" } });
    pi.session.setThinkingLevel("low");
    expect(used(await pi.prompt("/plan a greeting"))).toEqual(["other:low"]);
  });

  it("says when the model lacks the level", async () => {
    const pi = await startReady({ config: { thinkingLevel: "max" } });
    expect(told(pi)).toContain('main has no thinking level "max", so it uses "high"');
    await pi.prompt("/plan exit");
    expect(sessionModel(pi)).toBe("main:medium");
  });

  it("uses and offers only scoped models", async () => {
    const pi = await startPlanMode({ config: chains([candidate("other"), candidate("third")]) });
    pi.session.setScopedModels(
      ["main", "third"].map((id) => ({ model: pi.session.modelRuntime.getModel("scripted", id) })),
    );
    expect(used(await pi.prompt("/plan a greeting"))).toEqual(["third:medium"]);
    expect(told(pi)).toContain("scripted/other (outside this session's models)");
    const offered = (await pi.prompt("/plan model")).dialogs[0].options.join();
    expect(offered.match(/scripted\/\w+/g)).toEqual(["scripted/main", "scripted/third"]);
  });

  it.each(["Implement here", "Start fresh"])("puts the review's choice first, for this once: %s", async (action) => {
    const pi = await startReady({
      config: WORK,
      onDialog: choose("Change model", "scripted/main", /^minimal/, action),
    });
    const building = await pi.prompt("/plan review");
    expect(building.dialogs[0].options.concat(building.dialogs[0].title).join()).toContain("scripted/third (low)");
    expect(building.dialogs[3].options.concat(building.dialogs[3].title).join()).toContain("scripted/main (minimal)");
    expect([used(building), saved(pi)]).toEqual([["main:minimal"], { ...QUIET, ...WORK }]);
  });
});

describe("leaving", () => {
  const config = chains(candidate("other", "high"));

  it.each([
    ["at once", async () => {}, "main:medium"],
    ["after a restart", (pi) => pi.restart(), "main:medium"],
    ["after /reload", (pi) => pi.reload(), "main:medium"],
    ["in a fork", (pi) => pi.fork(), "main:medium"],
    ["after /plan model", (pi) => pi.prompt("/plan model scripted/third"), "main:medium"],
    ["but for a level that the user set", (pi) => pi.session.setThinkingLevel("low"), "main:low"],
    ["but for a model that the user set", (pi) => pi.setModel("third"), "third:medium"],
  ])("puts back what entering changed, %s", async (_name, meanwhile, expected) => {
    const pi = await startReady({ config });
    await meanwhile(pi);
    await pi.prompt("/plan exit");
    expect(used(await pi.prompt("Hello"))).toEqual([expected]);
  });

  it.each(["/plan exit", "/plan save"])("goes to the build model if there is one: %s", async (leave) => {
    const pi = await startReady({ config: WORK });
    await pi.prompt(leave);
    expect(sessionModel(pi)).toBe("third:low");
  });

  it("puts the model back even in the middle of the switch", async () => {
    const pi = await startPlanMode({ config, extensions: [(api) => api.on("model_select", leaveOnce)] });
    let left = false;
    function leaveOnce() {
      if (!left) void pi.send("/plan exit");
      left = true;
      return pi.until(() => footer(pi) === undefined).then(() => {});
    }
    await pi.prompt("/plan start");
    expect([left, footer(pi), sessionModel(pi)]).toEqual([true, undefined, "main:medium"]);
  });

  it("follows /tree out of a round and back into it", async () => {
    const pi = await startPlanMode({ config });
    await pi.prompt("Hello", "Hi");
    const before = pi.leaf;
    await pi.prompt("/plan a greeting", "Looking");
    const during = pi.leaf;
    await pi.tree(before);
    expect(sessionModel(pi)).toBe("main:medium");
    await pi.tree(during);
    expect(sessionModel(pi)).toBe("other:high");
    await pi.prompt("/plan exit");
    expect(sessionModel(pi)).toBe("main:medium");
  });
});

describe("a planning model that is out of quota", () => {
  const config = chains(
    [candidate("other", "high"), candidate("gone"), candidate("third")],
    [candidate("other"), candidate("main")],
  );

  it.each([
    "429 You exceeded your current quota, please check your plan and billing details.",
    "You have hit your ChatGPT usage limit. Try again in 90 minutes.",
    "400 Your credit balance is too low to access the API.",
    "402 Insufficient Balance",
    '429 {"code":"1308","message":"已达到使用上限"}',
  ])("gives way to the next after: %s", async (error) => {
    const pi = await startPlanMode({ config });
    const planning = await pi.prompt("/plan a greeting", providerError(error), propose());
    expect(used(planning)).toEqual(["other:high", "third:medium"]);
    expect(told(planning)).toContain("scripted/other is out of quota, so planning goes on with scripted/third");
    expect(footer(pi)).toBe("plan ready");
  });

  it.each(["429 Rate limit reached", "fetch failed", "400 The prompt is malformed", "529 Overloaded"])(
    "is not inferred from: %s",
    async (error) => {
      const pi = await startPlanMode({ config });
      expect(used(await pi.prompt("/plan a greeting", providerError(error)))).toEqual(["other:high"]);
    },
  );

  it("stops at the end of the chain, and never moves on while building", async () => {
    const spent = providerError("insufficient_quota");
    const pi = await startPlanMode({ config });
    expect(used(await pi.prompt("/plan a greeting", spent, spent))).toEqual(["other:high", "third:medium"]);
    await pi.prompt("Again", propose());
    expect(used(await pi.prompt("/plan implement", spent))).toEqual(["other:medium"]);
  });
});

describe("choosing", () => {
  it.each(["/plan profile", "/plan-profile"])("%s shows, saves and applies a profile", async (command) => {
    const pi = await startPlanMode({ config: WORK });
    expect(told(await pi.prompt(command))).toMatch(/^work \(selected\): plans with scripted\/other.*\nquick: /);
    await pi.prompt("/plan start");
    await pi.prompt(`${command} quick`);
    expect([saved(pi).selectedProfile, sessionModel(pi)]).toEqual(["quick", "third:medium"]);
    expect(told(await pi.prompt(`${command} slow`))).toContain("Choose from work, quick");
    expect(pi.requests).toEqual([]);
  });

  it("names a profile's missing model when it is chosen", async () => {
    const pi = await startPlanMode({ config: { profiles: { ...WORK.profiles, old: profile("main", "gone") } } });
    expect(told(await pi.prompt("/plan profile old"))).toContain("Cannot use scripted/gone (unknown)");
  });

  it("/plan model saves the planning model, and switches only for planning", async () => {
    const pi = await startPlanMode({ onDialog: choose("scripted/third", /^low/) });
    expect(told(await pi.prompt("/plan model scripted/gone"))).toContain("(unknown)");
    await pi.prompt("/plan model");
    expect(sessionModel(pi)).toBe("main:medium");
    await pi.newSession();
    expect(used(await pi.prompt("/plan a greeting"))).toEqual(["third:low"]);
  });

  it.each(["third", "THIRD", "Scripted/Third"])("/plan model takes %s for the model that it names", async (name) => {
    const pi = await startPlanMode();
    await pi.prompt(`/plan model ${name}`);
    expect([saved(pi), pi.requests]).toMatchObject([{ provider: "scripted", model: "third" }, []]);
  });

  it("/plan model asks which is meant, and leaves a word that is no model to the planner", async () => {
    const twin = { api: "openai-completions", baseUrl: "http://127.0.0.1:1", apiKey: "k", models: [{ id: "third" }] };
    const pi = await startPlanMode({ agentFiles: { "models.json": { providers: { twin } } } });
    expect(told(await pi.prompt("/plan model third"))).toMatch(/several providers.*twin\/third/);
    expect(told(await pi.prompt("/plan model oth"))).toContain("Name one of scripted/other");
    expect(told(await pi.prompt("/plan model gpt5"))).toContain("(unknown)");
    expect([pi.read(join(pi.agentDir, "pi-plan-mode.json")), pi.requests]).toEqual([undefined, []]);
    expect((await pi.prompt("/plan model billing")).requests[0].text).toContain("model billing");
  });

  it("/plan model offers no choice that a profile would outrank", async () => {
    const pi = await startPlanMode({ config: WORK });
    expect(told(await pi.prompt("/plan model"))).toContain('The profile "work" sets the planning model');
    expect([pi.dialogs, saved(pi)]).toEqual([[], WORK]);
  });

  it("/plan profile shows an example that works", async () => {
    const pi = await startPlanMode();
    const example = told(await pi.prompt("/plan profile")).replace(/^.*\n/, "");
    const config = JSON.parse(`{${example.replaceAll("provider/model", "scripted/third")}}`);
    expect(used(await startReady({ config }))).toEqual(["third:high"]);
  });

  it("never changes Pi's own default model", async () => {
    const pi = await startPlanMode({ config: WORK });
    const defaults = () => pi.read(join(pi.agentDir, "settings.json"));
    const before = defaults();
    await pi.prompt("/plan a greeting", propose());
    await pi.prompt("/plan implement fresh");
    await pi.newSession();
    expect([defaults(), sessionModel(pi)]).toEqual([before, "main:medium"]);
  });

  it("falls back to PI_PLAN_MODE_MODEL", async () => {
    const pi = await startReady({ env: { PI_PLAN_MODE_MODEL: "scripted/third" } });
    expect(used(pi)).toEqual(["third:medium"]);
  });
});
