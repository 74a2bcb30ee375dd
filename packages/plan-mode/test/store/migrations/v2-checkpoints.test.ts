// v2/checkpoints/ holds a session, a plan and a checkpoint store as the second release wrote them. Never change them.
// Steps 1 to 3 were ticked, the user edited the last line of list.txt before step 3, and step 2 was undone.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { startPlanMode, told } from "../../fixtures.ts";
import { shIn } from "../../implement/changes/support.ts";
import { states } from "../../implement/support.ts";
import { lines } from "../../workspace/support.ts";

const fixture = (name: string) => readFileSync(join(import.meta.dirname, "v2/checkpoints", name), "utf8");

it.each(["its session", "its progress file"])(
  "checkpoints of format 2 are shown, redone, committed and undone from %s",
  async (from) => {
    const store = Object.entries(JSON.parse(fixture("store.json"))).map(([name, bytes]) => [
      name,
      Buffer.from(bytes, "base64"),
    ]);
    const agentFiles = { ...Object.fromEntries(store), "plan-mode/seal-key": "0".repeat(64) };
    const pi = await startPlanMode({ files: { "list.txt": lines() }, agentFiles, config: { keepGoing: false } });
    const session = fixture("session.jsonl").replaceAll("/workspace", pi.workspace.root);
    const plan = /"file":"([^"]+)\.md"/.exec(session)?.[1];
    pi.workspace.write({
      "list.txt": lines({ 1: "one", 5: "five", 9: "mine" }),
      "../session.jsonl": session,
      [`${plan}.md`]: fixture("plan.md"),
      ...(from === "its progress file" && { [`${plan}.progress.json`]: fixture("plan.progress.json") }),
    });
    pi.onDialog = ({ options }) =>
      options.find((option) => /^(?:Implement here|Undo|Redo|Make|Close)/.test(option) && !option.endsWith("…"));
    if (from === "its session") expect(told(await pi.resume(join(pi.workspace.root, "session.jsonl")))).toBe("");
    else await pi.prompt(`/plan open ${plan}.md`, "Stopped");
    expect(await states(pi)).toEqual(["passing", "open", "claimed", "open"]);
    const [{ title }] = (await pi.prompt("/plan changes")).dialogs;
    expect(title).toMatch(/Step 1.*list\.txt.*Your edits.*list\.txt.*Step 3.*list\.txt/s);

    await pi.prompt("/plan redo");
    expect([pi.read("two.txt"), (await states(pi))[1]]).toEqual(["two\n", "claimed"]);
    await pi.prompt("/plan commit");
    expect(shIn(pi, "git rev-list --count HEAD; git show HEAD:list.txt")).toBe(`4\n${lines({ 1: "one", 5: "five" })}`);
    await pi.prompt("/plan undo all");
    expect([pi.read("list.txt"), pi.read("two.txt")]).toEqual([lines({ 9: "mine" }), undefined]);
  },
);
