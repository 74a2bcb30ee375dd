import { describe, expect, it } from "vitest";
import { call, choose, providerError } from "../../../../test/support/index.ts";
import { candidate, profile, providerWithKey, used } from "../agents/support.ts";
import {
  bash,
  canWrite,
  footer,
  occurrences,
  PLAN,
  propose,
  QUESTION,
  startPlanMode,
  startReady,
  told,
  write,
} from "../fixtures.ts";

const APPROVED = "pi-plan-mode:plan-approved";
const LENGTH = {
  ...QUESTION,
  id: "length",
  header: "Length",
  question: "How long?",
  options: [
    { label: "One word", description: "Short" },
    { label: "A verse", description: "Long" },
  ],
};

describe("a fresh session", () => {
  it("has the plan, the answers and the model, and neither --plan nor the exploration", async () => {
    const onDialog = choose("Formal", "A verse", "Start fresh");
    const pi = await startPlanMode({ flags: { plan: true }, onDialog, listen: [APPROVED] });
    await pi.setModel("other");
    pi.session.setThinkingLevel("low");
    const source = pi.sessionFile;
    const ask = call("plan_mode_question", { questions: [QUESTION, LENGTH] });
    const { requests } = await pi.prompt("Add a greeting", bash("echo exploration"), ask, propose(), "Starting");

    const [first] = requests.slice(3);
    expect(used({ requests: [first] })).toEqual(["other:low"]);
    expect(occurrences(first.text, PLAN)).toBe(1);
    expect(first.text).toMatch(/Which tone should it have\? Formal\n- How long\? A verse/);
    expect(first.text).not.toMatch(/exploration|Plan mode is on/);
    expect([first.system, first.tools]).toEqual([requests[0].system, requests[0].tools]);
    expect(pi.session.sessionManager.getHeader().parentSession).toBe(source);
    expect(pi.busEvents).toMatchObject([{ data: { plan: PLAN, sessionId: pi.session.sessionId } }]);
    expect(await canWrite(pi)).toBe(true);

    await pi.setModel("third");
    await pi.restart();
    expect([footer(pi), pi.session.model.id]).toEqual(["plan implementing 0/2", "third"]);
    await pi.newSession();
    expect(footer(pi)).toBe("plan active");
  });

  it("can be started again from the source, and from a plan that was put aside", async () => {
    const pi = await startReady({ listen: [APPROVED] });
    await pi.prompt("/plan save");
    const source = pi.sessionFile;
    for (const _attempt of [1, 2]) {
      expect((await pi.prompt("/plan implement fresh")).requests[0].text).toContain(PLAN);
      await pi.resume(source);
      expect(footer(pi)).toBe("plan saved");
    }
    expect(new Set(pi.busEvents.map(({ data }) => data.planId)).size).toBe(2);
  });

  it("is not linked to a session that Pi never stored", async () => {
    const pi = await startReady();
    await pi.newSession();
    pi.onDialog = choose("Start fresh");
    expect((await pi.prompt("/plan open greeting")).requests[0].text).toContain(PLAN);
    expect(pi.session.sessionManager.getHeader().parentSession).toBeUndefined();
  });
});

describe("following through", () => {
  const tick = (index: number) => call("plan_step_done", { index, evidence: "Done" });

  it.each(["/plan implement", "/plan implement fresh"])(
    "reports an open step, a failed check and an unplanned file after %s",
    async (approve) => {
      const pi = await startReady({}, `${PLAN}\n3. Create the new \`bye.txt\`. Check: \`test -f bye.txt\``);
      const first = [write(), bash("test -f hello.txt"), tick(1)];
      const last = [write("stray.txt"), bash("test -f bye.txt"), tick(3)];
      await pi.prompt(approve, ...first, ...last, "Done");
      await pi.until(() => told(pi).includes("Plan report"));
      expect(told(pi)).toMatch(/verified · step 1.*open · step 2.*failed · step 3.*not in the plan: stray\.txt$/ms);
    },
  );

  it("only appends to the request, also where the model changes", async () => {
    const config = { keepGoing: false, profiles: { work: profile("other:high", "third:low") } };
    const pi = await startPlanMode({ config, onDialog: choose("Implement here") });
    await pi.prompt("Hello", "Hi");
    await pi.prompt("/plan add a greeting", bash("ls"), propose(), write(), "Done");
    expect(pi.requests.map(({ model }) => model)).toEqual(["main", "other", "other", "third", "third"]);
    for (const [at, { raw }] of pi.requests.slice(1).entries()) {
      const earlier = pi.requests[at].raw.messages;
      expect(raw.messages.slice(0, earlier.length)).toEqual(earlier);
    }
    // Pi itself names the model in the system prompt.
    const prefixes = pi.requests.map(({ model, system, tools }) => system.replace(`the model ${model} `, "") + tools);
    expect(new Set(prefixes).size).toBe(1);
  });

  it("frees the mutex before it announces, and announces before the first request", async () => {
    const heard: unknown[] = [];
    const listener = (api) => {
      let session: unknown;
      api.on("session_start", (_event, ctx) => {
        session = ctx.sessionManager;
      });
      api.events.on(APPROVED, () => {
        const probe = { session, group: "agent-workflow", busy: false };
        api.events.emit("workflow:mutex:v1", probe);
        heard.push({ busy: probe.busy, requests: pi.requests.length });
      });
    };
    const pi = await startReady({ extensions: [listener] });
    await pi.prompt("/plan implement");
    expect(heard).toEqual([{ busy: false, requests: 1 }]);
  });
});

describe("a handoff that fails", () => {
  it("replaces nothing when the model's credentials do not work", async () => {
    const pi = await startReady({ agentFiles: providerWithKey("exit 1"), listen: [APPROVED] });
    await pi.session.setModel(pi.session.modelRuntime.getModel("vault", "locked"));
    const source = pi.sessionFile;
    expect(told(await pi.prompt("/plan implement fresh"))).toMatch(/Authentication with vault failed.*plan is kept/);
    expect([pi.sessionFile, footer(pi), pi.busEvents]).toEqual([source, "plan ready", []]);
  });

  it("keeps the plan in both sessions when the first request fails", async () => {
    const pi = await startReady();
    const source = pi.sessionFile;
    await pi.prompt("/plan implement fresh", providerError("The provider is down"));
    expect((await pi.prompt("Go on")).requests[0].text).toContain(PLAN);
    await pi.resume(source);
    expect([footer(pi), await canWrite(pi)]).toEqual(["plan ready", false]);
  });

  it("gives the plan to the next prompt when another extension swallows the first", async () => {
    const swallow = ({ source }) => (source === "extension" && armed ? { action: "handled" } : undefined);
    let armed = false;
    const pi = await startReady({ extensions: [(api) => api.on("input", swallow)] });
    armed = true;
    expect((await pi.prompt("/plan implement fresh")).requests).toEqual([]);
    expect((await pi.prompt("Go on")).requests[0].text).toContain(PLAN);
  });

  it("goes on with the default model, and says so, when the chosen one is gone from the new session", async () => {
    const agentFiles = providerWithKey("echo key");
    const config = { autoSwitchModel: true, normalModel: candidate("locked", undefined, "vault") };
    const forget = () => pi.workspace.write({ [`${pi.agentDir}/models.json`]: { providers: {} } });
    const pi = await startReady({ config, agentFiles, extensions: [(api) => api.on("session_before_switch", forget)] });
    const building = await pi.prompt("/plan implement fresh");
    expect(told(building)).toContain("Cannot switch to vault/locked (unknown)");
    expect(used(building)).toEqual(["main:medium"]);
  });
});
