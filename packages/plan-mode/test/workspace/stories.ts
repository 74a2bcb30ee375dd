// Random stories of a plan on real git, in which the agent, the user and a colleague all change the same files.
// Each write is a word that nobody else uses, so that it can be followed.

import assert from "node:assert/strict";
import { execFile, execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { withText } from "@pi-plan/core/internal";
import * as fc from "fast-check";
import { fileChanges } from "../../src/workspace/history.ts";
import { blobsIn } from "../../src/workspace/trees.ts";
import { storyOf } from "./story.ts";

const [TRACKED, OTHERS] = [
  ["a", "b", "dir/c"],
  ["notes", ".env", "../lib"],
];
const NAMES = [...TRACKED, ...OTHERS];
const textOf = (name: string) =>
  `theirs:\n\n\n\nof ${name}\nuser0:\nagent0:\nuser1: <u${NAMES.indexOf(name)}x>\nagent1:\n`;
/** The colleague's commits, each with the file that it changes. `side` is a branch, and the others are upstream. */
const THEIRS = { up1: "a", up2: "b", side: "dir/c" };

const COMMANDS = {
  append: "echo '$WORD' >> $FILE",
  move: "mv $FILE $NEW",
  gitMove: "git mv $FILE $NEW",
  remove: "rm $FILE",
  removeFolder: "rm -r dir",
  chmod: "chmod 750 $FILE",
  add: "git add -A",
  discard: "git checkout -q -- $FILE",
  stash: "git stash -q",
  pop: "git stash pop -q",
  pull: "git pull -q --rebase --autostash . up$NUMBER",
  switch: "git switch -q side",
  switchBack: "git switch -q main",
  gitCommit: "git commit -qam Agent",
};
/** After these, another's change to the same file may rightly stop an undo. */
const DISRUPTING = ["write", "move", "gitMove", "remove", "removeFolder", "discard", "stash"];
const KINDS = {
  ...Object.fromEntries(Object.keys(COMMANDS).map((kind) => [kind, 1])),
  ...{ edit: 5, write: 2, append: 2, pull: 2, tick: 4, amend: 1, undo: 2, redo: 1, commit: 3 },
  ...{ userEdit: 4, userAppend: 2, userCreate: 1, userChmod: 1 },
};

const move = fc.record({
  kind: fc.constantFrom(...Object.entries(KINDS).flatMap(([kind, weight]) => Array(weight).fill(kind))),
  file: fc.constantFrom("a", "a", ...NAMES),
  number: fc.constantFrom(0, 1),
  isKilled: fc.constantFrom(...Array(9).fill(false), true),
});
export const stories = fc.array(move, { minLength: 5, maxLength: 12, size: "max" });

/** The project that every story starts from. */
export function makeTemplate(base: string): string {
  const cwd = join(base, "template/shop");
  for (const name of NAMES) {
    fs.mkdirSync(dirname(join(cwd, name)), { recursive: true });
    fs.writeFileSync(join(cwd, name), textOf(name), { mode: name === ".env" ? 0o600 : 0o644 });
  }
  const theirs = (name: string) => `sed -i.x 's/theirs:/& <c${name}>/' ${THEIRS[name]}; rm ${THEIRS[name]}.x`;
  const commit = (name: string) => `git switch -qc ${name}; ${theirs(name)}; git commit -qam ${name}`;
  const script = `git init -q --template= -b main; git config user.name Ada; git config user.email ada@example.test
    git config maintenance.auto false; echo .env > .gitignore; git add .gitignore ${TRACKED.join(" ")}; git commit -qm Start
    ${commit("up1")}; ${commit("up2")}; git switch -q main; ${commit("side")}; git switch -q main; git gc -q`;
  execFileSync("sh", ["-ec", script], { cwd });
  return dirname(cwd);
}

type Files = Record<string, { text: string; mode: number }>;

function filesIn(cwd: string, folder = ""): Files {
  const files: Files = {};
  for (const name of [...fs.readdirSync(join(cwd, folder)), ...(folder ? [] : ["../lib"])]) {
    const stats = name === ".git" ? undefined : fs.statSync(join(cwd, folder, name), { throwIfNoEntry: false });
    if (stats?.isDirectory()) Object.assign(files, filesIn(cwd, `${folder}${name}/`));
    else if (stats) files[folder + name] = { text: fs.readFileSync(join(cwd, folder, name), "utf8"), mode: stats.mode };
  }
  return files;
}

const wordsIn = (files: Files, authors = "uc"): string[] =>
  Object.values(files).flatMap(({ text }) => text.match(new RegExp(`<[${authors}]\\w+>`, "g")) ?? []);

/** Plays a story, and throws at the first broken promise. Says how it ended, and what happened on the way. */
export async function play(template: string, moves): Promise<string[]> {
  const base = fs.mkdtempSync(`${template}-`);
  fs.cpSync(template, base, { recursive: true });
  const cwd = join(base, "shop");
  const story = storyOf({ cwd, agentDir: join(base, "agent") });
  const sh = (command: string) => spawnSync("sh", ["-c", command], { cwd, encoding: "utf8" }).stdout;
  /** The project as it would be without the agent. */
  const expected = filesIn(cwd);
  const foreign = new Set(wordsIn(expected));
  const seen = new Set<string>();
  let step = 0;
  const stashLog = join(cwd, ".git/logs/refs/stash");
  const stashes = () => (fs.existsSync(stashLog) && fs.readFileSync(stashLog, "utf8").match(/(?<= )\w{40}/g)) || [];
  const undoneStashes: string[] = [];

  function byUser(kind: string, file: string, number: number, word: string): void {
    const name = kind === "userCreate" ? `new${word.slice(1, -1)}` : file;
    const path = join(cwd, name);
    if (kind === "userCreate") fs.writeFileSync(path, `${word}\n`);
    if (!fs.existsSync(path)) return;
    expected[name] ??= { text: `${word}\n`, mode: fs.statSync(path).mode };
    if (kind === "userChmod") {
      const bit = fs.statSync(path).mode & 0o002 ? 0 : 0o002;
      fs.chmodSync(path, fs.statSync(path).mode | bit);
      expected[name].mode |= bit;
      return;
    }
    const key = `user${number}:`;
    const edit = (text: string) => (kind === "userAppend" ? `${text}${word}\n` : text.replace(key, `${key} ${word}`));
    const text = fs.readFileSync(path, "utf8");
    if (kind !== "userCreate" && edit(text) === text) return;
    fs.writeFileSync(path, edit(text));
    expected[name].text = edit(expected[name].text);
    foreign.add(word);
  }

  async function byAgent({ kind, file, number, isKilled }, word: string): Promise<void> {
    const path = join(cwd, file);
    if (kind === "edit" && !fs.existsSync(path)) return;
    const values = { WORD: word, FILE: file, NEW: `moved${word.slice(1, -1)}`, NUMBER: number + 1 };
    const command = COMMANDS[kind]?.replace(/\$([A-Z]+)/g, (_, name) => values[name]);
    const targets = ["append", "move", "remove", "chmod"].includes(kind) ? [path] : [];
    await story.recorder.begin(command ? { command, targets } : { file: path });
    if (command) await new Promise((done) => execFile("sh", ["-c", command], { cwd }, done));
    else {
      fs.mkdirSync(dirname(path), { recursive: true });
      const key = `agent${number}:`;
      fs.writeFileSync(path, kind === "write" ? `${word}\n` : fs.readFileSync(path, "utf8").replace(key, key + word));
    }
    if (!isKilled) return story.recorder.end();
    await sleep(60);
    story.restart();
    await story.take();
    seen.add("killed");
  }

  async function takeBack(cause: string, work: () => Promise<{ isDone: boolean }>): Promise<boolean> {
    const before = filesIn(cwd);
    const { isDone } = await work();
    const after = filesIn(cwd);
    if (!isDone) assert.deepEqual(after, before, `a refused ${cause} changes nothing`);
    const lost = wordsIn(before).filter((word) => !wordsIn(after).includes(word));
    if (cause === "undo") assert.deepEqual(lost, [], "an undo takes out no word of another's");
    if (isDone && cause === "undo") undoneStashes.push(...stashes());
    if (isDone) seen.add(cause);
    return isDone;
  }

  async function undoAndRedo(): Promise<void> {
    const before = filesIn(cwd);
    const wasUndone = await takeBack("undo", () => story.undo("all"));
    await takeBack("redo", story.redo);
    if (wasUndone) assert.deepEqual(filesIn(cwd), before, "a redo brings back just what the undo took");
  }

  async function commit(): Promise<void> {
    const [before, head] = [filesIn(cwd), sh("git rev-parse HEAD").trim()];
    const made = await story.commit().catch((error) => assert.match(error.message, /unresolved|in progress/));
    assert.deepEqual(filesIn(cwd), before, "a commit changes no file");
    if (!made?.commits.length) return;
    seen.add("committed");
    const known = sh(`git log -p ${head}`);
    const added = sh(`git log -p ${head}..`).match(/<[uc]\w+>/g) ?? [];
    assert.deepEqual(
      added.filter((word) => !known.includes(word)),
      [],
      "a commit publishes no word of another's",
    );
  }

  async function assertNothingIsGone(): Promise<void> {
    const present = wordsIn(filesIn(cwd));
    const missing = [...foreign].filter((word) => !present.includes(word));
    if (missing.length === 0) return;
    const store = await story.store();
    const kept = blobsIn(fileChanges(store, story.plan)).flatMap((id) => (store.has(id) ? String(store.read(id)) : []));
    assert.deepEqual(
      missing.filter((word) => !kept.join().includes(word)),
      [],
      "no word of another's is gone for good",
    );
  }

  try {
    await story.take();
    for (const [at, each] of moves.entries()) {
      const { kind, file, number } = each;
      if (kind.startsWith("user")) byUser(kind, file, number, `<u${at}>`);
      else if (kind === "tick") story.tick(story.plan.steps[step++ % story.plan.steps.length].id);
      else if (kind === "amend")
        story.plan = withText(story.plan, story.plan.text.replace(/^\d\. Do (.*)\n/m, number ? "1. Make $1\n" : ""));
      else if (kind === "undo") await takeBack(kind, () => story.undo(Math.max(1, step - number)));
      else if (kind === "redo") await undoAndRedo();
      else if (kind === "commit") await commit();
      else await byAgent(each, `<a${at}>`);
      if (DISRUPTING.includes(kind)) seen.add("disrupted");
      if (/pull|pop/.test(kind) && sh("git ls-files -u")) seen.add("git conflict");
      await assertNothingIsGone();
    }

    await story.take();
    const hasWork = story.plan.checkpoints.some(({ author, undoneBy }) => author === "agent" && !undoneBy);
    const isDone = await takeBack("undo", () => story.undo("all"));
    await assertNothingIsGone();
    const has = (...kinds: string[]) => moves.some(({ kind }) => kinds.includes(kind));
    // Git's conflict markers, and work that left or came back with a branch or a stash, are nobody's to predict.
    const isCarried = (has("gitCommit") || seen.has("committed")) && has("switch");
    if (seen.has("git conflict") || isCarried || undoneStashes.some((id) => !stashes().includes(id)))
      return ["unpredictable", ...seen];
    if (hasWork && !isDone) {
      assert.ok(seen.has("disrupted"), "undo all is refused only where changes collide");
      return ["refused", ...seen];
    }
    for (const name of sh("git log --format=%s")
      .split("\n")
      .filter((name) => name in THEIRS))
      expected[THEIRS[name]].text = expected[THEIRS[name]].text.replace("theirs:", `theirs: <c${name}>`);
    // Git gives a file that it writes the default permissions.
    const view = (files: Files) =>
      has("pull", "switch", "stash", "pop")
        ? Object.entries(files)
            .sort()
            .map(([name, { text }]) => [name, text])
        : files;
    assert.deepEqual(
      view(filesIn(cwd)),
      view(expected),
      "after undo all, the project is its start and the others' changes",
    );
    if (!has("gitCommit", "commit", "pull", "switch", "stash")) assert.equal(sh("git diff --cached --name-only"), "");
    return ["exact", ...seen];
  } finally {
    story.recorder.stop();
    fs.rmSync(base, { recursive: true, force: true });
  }
}

/** Plays seeded stories, and counts what happened in them. A failure names its story, made as short as it can be. */
export async function playAll(base: string, numRuns: number, seed: number): Promise<Record<string, number>> {
  const [template, counts] = [makeTemplate(base), {}];
  const property = fc.asyncProperty(stories, async (moves) => {
    for (const name of await play(template, moves)) counts[name] = (counts[name] ?? 0) + 1;
  });
  await fc.assert(property, { numRuns, seed, interruptAfterTimeLimit: 30_000 + numRuns * 10_000 });
  return counts;
}
