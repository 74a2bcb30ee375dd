import { chmodSync, lstatSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import * as fc from "fast-check";
import { expect, it } from "vitest";
import { checkpointed, contentsOf, lines } from "./support.ts";

const RUNS = Number(process.env.STORIES ?? 4);
const SEED = Number(process.env.SEED ?? 1);

const NAMES = ["text", "dos", "binary", "folder", "folder/inner", "-rf *", 'é "q"\n:(x)', "deep/er/file"];
const START = { text: lines(), dos: lines({}, "\r\n"), binary: "\0\x01", "folder/inner": lines() };

const name = fc.oneof(fc.constantFrom("text", "dos"), fc.constantFrom(...NAMES));
const edit = fc.record({
  kind: fc.constantFrom("line", "line", "line", "line", "write", "binary", "remove", "rename", "mode", "link"),
  name,
  other: name,
  line: fc.constantFrom(0, 4, 8),
});
const turn = fc.record({
  byUser: fc.array(edit, { maxLength: 1 }),
  byAgent: fc.array(edit, { minLength: 1, maxLength: 3 }),
  agentCommits: fc.constantFrom(false, false, false, true),
  undo: fc.option(fc.record({ back: fc.nat(2), redo: fc.boolean() }), { freq: 3 }),
  commit: fc.constantFrom(false, false, true),
});

/** Makes one edit, whose text is `word`. */
function apply(cwd: string, { kind, name, other, line }, word: string): void {
  const statOf = (path: string) => {
    const isBehindLink =
      path.includes("/") && !lstatSync(join(cwd, path.split("/")[0]), { throwIfNoEntry: false })?.isDirectory();
    return isBehindLink ? undefined : lstatSync(join(cwd, path), { throwIfNoEntry: false });
  };
  const cleared = (path: string) => {
    const top = path.split("/")[0];
    if (top === path || !statOf(top)?.isDirectory()) rmSync(join(cwd, top), { recursive: true, force: true });
    rmSync(join(cwd, path), { force: true });
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    return join(cwd, path);
  };
  const [file, isFile] = [join(cwd, name), statOf(name)?.isFile()];
  if (kind === "line" && isFile) {
    const parts = readFileSync(file, "latin1").split("\n");
    parts[line] = word + (parts[line]?.endsWith("\r") ? "\r" : "");
    writeFileSync(file, parts.join("\n"), "latin1");
  } else if (kind === "mode" && isFile) chmodSync(file, lstatSync(file).mode ^ 0o111);
  else if (kind === "rename" && isFile && !other.startsWith(name) && !name.startsWith(other))
    renameSync(file, cleared(other));
  else if (kind === "remove") cleared(name);
  else if (kind === "link") symlinkSync(word, cleared(name));
  else writeFileSync(cleared(name), kind === "binary" ? `\0${word}` : lines({ 1: word }));
}

/** The words of one author that the files or links now hold. */
const wordsIn = (cwd: string, author: string) =>
  Object.entries(contentsOf(cwd))
    .flatMap(
      ([path, held]) => (held.startsWith("->") ? held : readFileSync(join(cwd, path), "latin1")).match(/<\w+>/g) ?? [],
    )
    .filter((word) => word.startsWith(`<${author}`));

it("keeps its promises through random steps, edits, undos and commits", {
  timeout: 60_000 + RUNS * 20_000,
}, async () => {
  const seen = { undone: 0, refused: 0, commits: 0, whole: 0 };
  const property = fc.asyncProperty(
    fc.array(turn, { minLength: 2, maxLength: 4 }),
    fc.record({ hasUser: fc.boolean(), autocrlf: fc.boolean() }),
    async (turns, { hasUser, autocrlf }) => {
      const project = checkpointed(START);
      const { cwd } = project;
      project.git("config", "core.autocrlf", String(autocrlf));
      const undone = new Set<number>();
      const commit = async () => {
        const files = contentsOf(cwd);
        const head = project.git("rev-parse", "HEAD").trim();
        const { commits, stop } = await project.commit();
        seen.commits += commits.length;
        expect(contentsOf(cwd)).toEqual(files);
        // A file that the agent renamed takes the user's lines along, and that is the agent's work.
        const isRenamed = turns.some(({ byAgent }) => byAgent.some(({ kind }) => kind === "rename"));
        const added = project.git("log", "-p", "--text", "--grep=^Step", `${head}..`);
        if (!isRenamed) expect(added).not.toMatch(/^\+.*<user/m);
        expect(project.git("diff", "--cached", "--name-only")).toBe("");
        if (hasUser) return;
        expect(stop).toBeUndefined();
        project.git("add", "-A");
        expect(project.git("status", "--porcelain")).toBe("");
        seen.whole++;
      };

      for (const [at, turn] of turns.entries()) {
        const step = at + 1;
        if (hasUser) for (const each of turn.byUser) apply(cwd, each, `<user${step}>`);
        await project.step(step, () => {
          for (const [count, each] of turn.byAgent.entries()) apply(cwd, each, `<step${step}_${count}>`);
          if (!turn.agentCommits) return;
          project.git("add", "-A");
          project.git("commit", "--allow-empty", "-m", "By the agent");
        });
        const target = Math.max(1, step - (turn.undo?.back ?? 0));
        if (turn.undo && !undone.has(target)) {
          const [files, exact, users] = [contentsOf(cwd), contentsOf(cwd, { times: true }), wordsIn(cwd, "user")];
          const { isDone } = await project.undo(target);
          seen[isDone ? "undone" : "refused"]++;
          if (!isDone) expect(contentsOf(cwd, { times: true })).toEqual(exact);
          else {
            expect(wordsIn(cwd, "user")).toEqual(expect.arrayContaining(users));
            if (target === step) expect(wordsIn(cwd, `step${step}`)).toEqual([]);
            if (turn.undo.redo) {
              await project.redo();
              expect(contentsOf(cwd)).toEqual(files);
            } else undone.add(target);
          }
        }
        if (turn.commit || step === turns.length) await commit();
      }
    },
  );
  await fc.assert(property, { numRuns: RUNS, seed: SEED, endOnFailure: true });
  expect(Math.min(seen.undone, seen.commits, seen.whole), JSON.stringify(seen)).toBeGreaterThan(0);
});
