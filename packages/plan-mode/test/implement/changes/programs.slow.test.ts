// Undo and commit with the programs and disks that people really have.
import { execSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { describe, expect, it } from "vitest";
import { choose, needs, preparePi, spawnPi, startTui, Workspace } from "../../../../../test/support/index.ts";
import { hasExfat, moveToExfat } from "../../../../sandbox/test/exfat.ts";
import { bash, PLAN_MODE, propose, QUIET, told, write } from "../../fixtures.ts";
import { lines } from "../../workspace/support.ts";
import { edit } from "../support.ts";
import { hook, ready, shIn, THREE, tick } from "./support.ts";

const OPTIONS = { extensions: [PLAN_MODE], agentFiles: { "pi-plan-mode.json": QUIET } };
const STRIP = `for file; do sed 's/ *$//' "$file" > .git/x; cmp -s "$file" .git/x || { cat .git/x > "$file"; fixed=1; }; done`;

/** Two steps that leave spaces at the ends of lines in one file, which the user then edits too. */
async function untidy(files: object) {
  const started = await ready({ files: { list: lines(), staged: "", ...files } });
  const first = [write("list", lines({ 1: "one  " })), tick(1, "feat: add one")];
  const second = [write("list", lines({ 1: "one  ", 5: "five  " })), write("b.txt"), tick(2, "feat: add five")];
  await started.pi.prompt("/plan implement", first, second, "Stopped");
  started.sh("echo mine >> list; echo mine > notes; echo mine > staged; git add staged");
  return started;
}

it.runIf(needs("lint-staged", "pre-commit")).each([
  {
    program: "lint-staged",
    files: { ".lintstagedrc.json": { "*": "sh strip.sh" }, "strip.sh": STRIP },
    install: hook("pre-commit", "lint-staged"),
  },
  {
    program: "pre-commit",
    files: {
      ".pre-commit-config.yaml": {
        repos: [{ repo: "local", hooks: [{ id: "strip", name: "strip", entry: "sh strip.sh", language: "system" }] }],
      },
      "strip.sh": `${STRIP}; test -z "$fixed"`,
    },
    install: "pre-commit install",
  },
])("takes the fixes of $program into each step's commit, and nothing else", async ({ files, install }) => {
  const { pi, sh, ask, status } = await untidy(files);
  sh(install);
  expect(await ask("/plan commit")).toMatch(/^Made 2 commits/);
  const tidy = lines({ 1: "one", 5: "five" });
  expect([sh("git show HEAD~:list"), sh("git show HEAD:list")]).toEqual([lines({ 1: "one" }), tidy]);
  expect([pi.read("list"), status()]).toEqual([`${tidy}mine\n`, " M list\nM  staged\n?? notes\n"]);
  await ask("/plan undo all");
  expect([pi.read("list"), sh("git stash list")]).toEqual([`${lines()}mine\n`, ""]);
});

it.runIf(needs("lint-staged"))("loses nothing when lint-staged fails and resets the files", async () => {
  const { pi, sh, status } = await untidy({ ".lintstagedrc.json": { "*": "false" } });
  sh(hook("pre-commit", "lint-staged"));
  const state = () => [status(), sh("cat list staged notes b.txt; git diff --cached; git stash list; git log")];
  const before = state();
  pi.onDialog = choose("Make 2 commits", "Cancel");
  expect(told(await pi.prompt("/plan commit"))).toMatch(/pre-commit failed/);
  expect(state()).toEqual(before);
});

it.runIf(needs("commitlint"))("words every kind of commit so that commitlint takes it", async () => {
  // By name it is found only if the Node that runs the tests also installed it.
  const program = realpathSync(String(execSync("command -v commitlint")).trim());
  const rules = createRequire(program).resolve("@commitlint/config-conventional");
  const { pi, sh, ask } = await untidy({ ".commitlintrc.json": { extends: [rules] } });
  sh(hook("commit-msg", 'commitlint --edit "$1"'));
  pi.onDialog = choose("One commit for all", "Make 1 commit");
  await pi.prompt("/plan commit");
  await pi.prompt("/plan continue", [write("b.txt", "better\n"), tick(2)], "Stopped");
  await ask("/plan commit");
  await ask("/plan undo 1");
  await ask("/plan commit");
  expect(sh("git log -3 --reverse --format=%s")).toBe(
    'feat: add three parts\nfeat: add five\nRevert "feat: add one"\n',
  );
});

describe.runIf(needs("tmux"))("in the terminal", () => {
  async function approved(pi, ...work) {
    const tui = await startTui(pi, { columns: 80, rows: 24 });
    await tui.submit("/plan add them", propose(THREE));
    await tui.waitForGuarded("Implement here");
    pi.script(...work);
    await tui.keys("h", "Enter");
    return tui;
  }

  it.runIf(needs("gpg", "pinentry-curses"))("pinentry has the keys to itself, and Pi gets them back", async () => {
    const pi = await preparePi(OPTIONS);
    const sh = (command: string) => shIn(pi, command);
    sh(`mkdir -m 700 ~/.gnupg; echo "pinentry-program $(command -v pinentry-curses)" > ~/.gnupg/gpg-agent.conf
      echo s2k-count 65536 >> ~/.gnupg/gpg-agent.conf; git config commit.gpgSign true; git switch -qc work
      gpg --batch --pinentry-mode loopback --passphrase marzipan --quick-gen-key 'Test <test@example.invalid>' ed25519
      gpgconf --kill gpg-agent`);
    try {
      const tui = await approved(pi, [write("a.txt"), tick(1)], [write("b.txt"), tick(2)], "Stopped");
      await tui.waitFor("Not done");
      await tui.submit("/plan commit");
      await tui.waitForGuarded("Make 2 commits");
      await tui.keys("Enter");
      await tui.waitFor("Passphrase");
      await tui.type("marzipan\r");
      expect(await tui.waitFor("Made 2 commits")).not.toMatch(/zip|pan\b/);
      expect(sh("git log -2 --format=%G?")).toBe("G\nG\n");
      await tui.submit("/plan commit");
      await tui.waitFor("Nothing to commit");
    } finally {
      sh("gpgconf --kill gpg-agent");
    }
  });

  it("the user edits the same files and others beside a running plan, and undo takes back the agent's part", async () => {
    const pi = await preparePi({ ...OPTIONS, files: { list: lines() } });
    const sh = (command: string) => shIn(pi, command);
    const thinking = () => {
      sh("echo mine >> list; echo mine >> README.md");
      return [edit("list", "line 5", "five"), bash("touch ../began; until test -e ../go; do sleep 0.1; done")];
    };
    const tui = await approved(pi, [edit("list", "line 1", "one"), write("a.txt")], thinking, tick(1), "Stopped");
    await pi.until(() => pi.read("../began") !== undefined && pi.read("list").includes("five"));
    sh("sleep 1.1; echo too >> list; echo mine > notes; touch ../go");
    await tui.waitFor("Not done");
    await tui.submit("/plan undo");
    const preview = await tui.waitForGuarded("Leave out marked files");
    await tui.keys("Down", "Enter");
    await tui.waitForGuarded("Which of these did you change?");
    await tui.keys("Enter");
    await tui.waitForGuarded("Only files are restored");
    await tui.keys("Enter");
    await tui.waitFor("Undid step 1");
    expect(preview).toMatch(/change +list +! may be yours.*delete +notes +! may be yours/s);
    expect(pi.read("list")).toBe(`${lines()}mine\ntoo\n`);
    expect(sh("git status --porcelain")).toBe(" M README.md\n M list\n?? notes\n");
  });
});

it.runIf(hasExfat)(
  "undoes and commits a change of case, and keeps an executable, on a disk that knows neither",
  async () => {
    const files = { "button.js": "button\n", "parts/one": "one\n", "run.sh": "run\n" };
    const workspace = new Workspace({ files, agentFiles: OPTIONS.agentFiles });
    workspace.git("update-index", "--chmod=+x", "run.sh");
    workspace.git("commit", "-m", "Run");
    const sh = await moveToExfat(workspace);
    const pi = await spawnPi({ workspace, extensions: [PLAN_MODE] });
    await pi.prompt("/plan add them", propose(THREE));
    const rename = "mv button.js x && mv x Button.js && mv parts x && mv x Parts && git mv run.sh go.sh";
    await pi.prompt("/plan implement", [bash(rename), tick(1)], [write("BUTTON.js", "better\n"), tick(2)], "Stopped");
    pi.onDialog = ({ options }) => options[0];
    const names = () => sh("ls | grep -v -e README -e src | sort -f | xargs");
    expect(told(await pi.prompt("/plan undo all"))).toMatch(/^Undid all/);
    expect([names(), sh("cat button.js; git status --short")]).toEqual(["button.js parts run.sh\n", "button\n"]);
    await pi.prompt("/plan redo");
    await pi.prompt("/plan commit");
    expect([names(), sh("git status --short")]).toEqual(["Button.js go.sh Parts\n", ""]);
    expect(sh("git ls-tree -r HEAD | grep -v -e README -e src | sed 's/ .*\t/ /'")).toBe(
      "100644 Button.js\n100644 Parts/one\n100755 go.sh\n",
    );
    await pi.stop();
  },
);
