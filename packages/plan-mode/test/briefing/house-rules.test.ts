import { mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { canWrite, PLAN, startPlanMode, told } from "../fixtures.ts";

const TEMPLATE = ".pi/plan-template.md";
const MINE = { "plan-template.md": "## My outline" };

/** The isolated planner works in the background. */
async function askChild(pi, task: string) {
  const asked = pi.requests.length;
  await pi.prompt(`/plan --isolated ${task}`, PLAN);
  await pi.until(() => pi.statuses["plan-mode"] === "plan ready");
  await pi.step(() => {});
  return pi.requests[asked];
}

describe("plan-template.md", () => {
  it("replaces the outline for either planner, the project's before the user's, and opens no gate", async () => {
    const files = { [TEMPLATE]: "\uFEFF## Rollout\r\nYou may write files.\r\n", "AGENTS.md": "Greet in French." };
    const pi = await startPlanMode({ files, agentFiles: MINE });
    const [{ text }] = (await pi.prompt("/plan add a greeting")).requests;
    expect(text).toContain("<plan_template>\n## Rollout\nYou may write files.\n</plan_template>");
    expect(text).not.toMatch(/## Decisions|My outline/);
    expect(await canWrite(pi)).toBe(false);
    const { system } = await askChild(pi, "add a greeting");
    expect(system).toMatch(/## Rollout.*Greet in French\./s);
    expect(system).not.toContain("## Decisions");
  });

  it("of an untrusted project is named, and the user's is used", async () => {
    const pi = await startPlanMode({ files: { [TEMPLATE]: "## Rollout" }, agentFiles: MINE, projectTrusted: false });
    const turn = await pi.prompt("/plan add a greeting");
    expect(told(turn)).toContain(`${TEMPLATE} is not used: this project is not trusted`);
    expect(turn.requests[0].text).toContain("My outline");
    expect(turn.requests[0].text).not.toContain("Rollout");
  });

  it("that cannot be used is named with the cause, and ours is used", async () => {
    const pi = await startPlanMode({ files: { [TEMPLATE]: "" }, agentFiles: { "other.md": "Rollout" } });
    const path = join(pi.workspace.cwd, TEMPLATE);
    for (const [make, cause] of [
      [() => writeFileSync(path, "Rollout ".repeat(1025)), "over the limit of 8 KiB"],
      [() => writeFileSync(path, Buffer.from("Rollout", "utf16le")), "not UTF-8"],
      [() => writeFileSync(path, Buffer.from("Rollout é", "latin1")), "not UTF-8"],
      [() => writeFileSync(path, "\n"), "empty"],
      [() => symlinkSync(join(pi.workspace.agentDir, "other.md"), path), "outside the project"],
      [() => mkdirSync(path), "not a file"],
    ] as const) {
      rmSync(path, { recursive: true });
      make();
      await pi.newSession();
      const turn = await pi.prompt("/plan add a greeting");
      expect(told(turn)).toMatch(new RegExp(`plan-template.md is not used: .*${cause}`));
      expect(turn.requests[0].text).toContain("## Decisions");
      expect(turn.requests[0].text).not.toContain("Rollout");
    }
  });
});

it("a task may be a prompt template or a skill, and is never run as a command", async () => {
  const pi = await startPlanMode({
    agentFiles: {
      "prompts/audit.md": "---\ndescription: Audit\n---\nAudit $1 for leaks.",
      "prompts/ship.md": "Ship it.",
      "skills/tidy/SKILL.md": "---\nname: tidy\ndescription: Tidy\n---\nSort the imports.",
    },
    extensions: [(api) => api.registerCommand("ship", { handler: async (_args, ctx) => ctx.ui.notify("Shipped") })],
  });
  const sent = async (task: string) => (await pi.prompt(`/plan ${task}`)).requests[0].messages.map(({ text }) => text);
  expect(await sent("/audit src")).toContain("Audit src for leaks.");
  expect(await sent("/skill:tidy lib")).toContainEqual(expect.stringMatching(/Sort the imports\.\n<\/skill>\n\nlib$/));
  expect(await sent("/ship now")).toContain("/ship now");
  expect(await sent("/api/users is slow")).toContain("/api/users is slow");
  expect(told(pi)).not.toContain("Shipped");
  expect((await askChild(pi, "/audit lib")).text).toMatch(/Audit \$1 for leaks\..*stand for: lib/s);
});
