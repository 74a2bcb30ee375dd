import { expect, it } from "vitest";
import { choose, preparePi } from "../../../../../test/support/index.ts";
import { PLAN_MODE, propose, QUIET, told, write } from "../../fixtures.ts";
import { hook, ready, shIn, THREE, tick } from "./support.ts";

const WORK = ["a", "b", "c"].map((name, at) => [write(`${name}.txt`), tick(at + 1, `feat: add ${name}`)]);
const LOG = "git log --reverse --format=%s --name-only main@{1}.. | grep .";

/** Answers each dialog in turn: with the choice that has the text, or with the text. */
const answering =
  (...answers: string[]) =>
  ({ options }) => {
    const answer = answers.shift();
    return options && answer ? options.find((option) => option.includes(answer)) : answer;
  };

it("shows the model the repository's subjects, and commits its own on a new branch, one of them edited", async () => {
  const { pi, sh, status } = await ready();
  sh("git commit -q --allow-empty -m 'feat(shop): open the doors'");
  const { requests } = await pi.prompt("/plan implement", ...WORK, "Done");
  expect(requests[0].text).toContain("feat(shop): open the doors");
  pi.onDialog = answering("Edit a message", "add b", "fix: mend b\n\n# Why", "on a new branch", "parts");
  const turn = await pi.prompt("/plan commit");
  expect(turn.dialogs.at(-1)).toMatchObject({ title: "Name the new branch", prefill: "plan/add-three-parts" });
  expect([told(turn), status()]).toEqual([expect.stringMatching(/^Made 3 commits on parts:/), ""]);
  expect(sh("git log --reverse --format=%B main..parts | grep .")).toBe(
    "feat: add a\nfix: mend b\n# Why\nfeat: add c\n",
  );
});

it("joins the steps in one commit, and comes back for a message that a hook refuses", async () => {
  const { pi, sh } = await ready();
  await pi.prompt("/plan implement", ...WORK, "Done");
  sh(hook("commit-msg", 'grep -q ^SHOP- "$1" || { echo Name a ticket; exit 1; }'));
  pi.onDialog = answering("One commit for all", "Make 1 commit", "Edit a message", "SHOP-1 Add parts", "Make 1 commit");
  const { dialogs } = await pi.prompt("/plan commit");
  expect(dialogs[2].title).toMatch(/! git commit failed: Name a ticket.*• feat: add three parts/s);
  expect(dialogs[3].prefill).toBe("feat: add three parts\n\n- feat: add a\n- feat: add b\n- feat: add c");
  expect(sh(LOG)).toBe("SHOP-1 Add parts\na.txt\nb.txt\nc.txt\n");
});

it("makes one commit with the message that a script gives", async () => {
  const pi = await preparePi({ extensions: [PLAN_MODE], agentFiles: { "pi-plan-mode.json": QUIET } });
  const prompts = ["/plan add them", "/plan implement", `/plan commit -m "feat: it's $HOME"`];
  const { code } = await pi.script(propose(THREE), ...WORK, "Done").print(...prompts);
  expect([shIn(pi, LOG), code]).toEqual(["feat: it's $HOME\na.txt\nb.txt\nc.txt\n", 0]);
});

it("takes a conventional subject after /plan commit for the message, and not for a task", async () => {
  const { pi, sh, ask } = await ready();
  await pi.prompt("/plan implement", ...WORK, "Done");
  await ask("/plan commit feat: add parts");
  expect(sh("git log -1 --format=%s")).toBe("feat: add parts\n");
});

it("leaves out a file that the user deleted, and offers to include a line that they rewrote", async () => {
  const { pi, sh, status } = await ready();
  await pi.prompt("/plan implement", write("debug.txt", "token"), write("src/app.js", "token\n"), ...WORK, "Done");
  sh("rm debug.txt; echo mine > src/app.js");
  pi.onDialog = choose("Include my edits to src/app.js", "Make 3 commits");
  const { dialogs } = await pi.prompt("/plan commit");
  expect(dialogs[0].title).toContain("Stops before step 1: in src/app.js");
  expect([sh("git log -p").includes("token"), status()]).toEqual([false, ""]);
});

it("says that a commit may not build alone where a later one mends it", async () => {
  const { pi } = await ready();
  const again = [write("a.txt", "1\n2\n3\n"), tick(1)];
  await pi.prompt(
    "/plan implement",
    [write("a.txt", "1\n"), tick(1)],
    [write("a.txt", "1\n2\n"), tick(2)],
    again,
    "Stopped",
  );
  expect((await pi.prompt("/plan commit")).dialogs[0].title).toMatch(/! "Create the new a.txt" may not build alone/);
});
