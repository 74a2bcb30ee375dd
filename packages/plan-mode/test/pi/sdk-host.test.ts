// Programs that embed Pi, written as its SDK examples are: most never call `bindExtensions`.
import { join } from "node:path";
import * as sdk from "@earendil-works/pi-coding-agent";
import { expect, it, onTestFinished, vi } from "vitest";
import { fauxModel } from "../../../../test/support/faux-model.ts";
import { listPlans } from "../../src/store/library.ts";
import { PLAN, PLAN_MODE, propose, startPlanMode, startReady, write } from "../fixtures.ts";

/** A bare SDK session in the workspace of `pi`, on its scripted model. */
async function embed(pi, options: { agentDir: string; sessionManager?: sdk.SessionManager }) {
  const provider = fauxModel(pi.model);
  const { cwd } = pi;
  const resourceLoader = new sdk.DefaultResourceLoader({
    cwd,
    agentDir: options.agentDir,
    additionalExtensionPaths: [PLAN_MODE],
    extensionFactories: [(api) => api.registerProvider(provider)],
  });
  await resourceLoader.reload();
  const { session } = await sdk.createAgentSession({ cwd, resourceLoader, model: pi.session.model, ...options });
  onTestFinished(() => session.dispose());
  // Pi learns in the background that a new provider can be used.
  await session.modelRuntime.refresh({ allowNetwork: false });
  return session;
}

it.each([
  ["a prompt", (session) => session.prompt("Write it")],
  [
    "a custom message",
    (session) =>
      session.sendCustomMessage({ customType: "host", content: "Write it", display: false }, { triggerTurn: true }),
  ],
])("an unapproved plan keeps the gate closed for %s, with no session_start", async (_name, send) => {
  const pi = await startReady();
  const session = await embed(pi, { agentDir: pi.agentDir, sessionManager: sdk.SessionManager.open(pi.sessionFile) });
  pi.script(write());
  await send(session);
  expect(pi.requests.at(-1).text).toContain("Plan mode refused this");
  expect(pi.read("hello.txt")).toBeUndefined();
});

it("uses the host's own agent directory, and leaves its stdout and exit code alone", async () => {
  const pi = await startPlanMode();
  const agentDir = join(pi.workspace.root, "host");
  pi.workspace.write({ [join(agentDir, "pi-plan-mode.json")]: { defaultPlanExportPath: "HOST.md" } });
  const stderr = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  onTestFinished(() => stderr.mockRestore());
  const session = await embed(pi, { agentDir });
  pi.script(propose());
  for (const prompt of ["/plan add a greeting", "/plan export", "/plan open nothing"]) await session.prompt(prompt);
  expect([listPlans({ cwd: pi.cwd, agentDir }).length, listPlans(pi).length, pi.read("HOST.md")]).toEqual([
    1,
    0,
    `${PLAN}\n`,
  ]);
  expect([process.exitCode, stderr.mock.calls.join()]).toEqual([undefined, expect.stringContaining(PLAN)]);
});
