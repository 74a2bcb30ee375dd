// Works out the commits for a plan's work. Each file starts as HEAD has it and takes on the agent's changes in turn, so
// the user's lines never get in. It goes by content, so anyone's commits, a reset and a rebase are all understood.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { groupOf, isWork, type Plan } from "@pi-plan/core/internal";
import { attempt, replaceFile } from "../base/disk.ts";
import { digest } from "../base/values.ts";
import { type FileChange, fileChanges, gather } from "./history.ts";
import { carryOver, hunksOf, linesOf, withHunks, writeLines } from "./merge.ts";
import { foldersOf, type GitPath, isFile, isOutside, pathsOf, statAt } from "./paths.ts";
import type { Repository } from "./repository.ts";
import {
  checkedOut,
  commitNamed,
  diffCommits,
  GITLINK,
  ignoredAmong,
  stagedSince,
  untrustedModes,
} from "./repository.ts";
import type { Store } from "./store.ts";
import type { Change, Version } from "./trees.ts";
import { blobsIn, blobsOf, entryAt, gitModeOf, isLeftOut, netOf, reversed, sameEntry } from "./trees.ts";

/** A change to one file of a commit. Its versions are as they would be on disk. */
interface Piece extends FileChange {
  /** It takes back work that was committed and then undone. */
  isRevert?: boolean;
  /** It cannot be parted from changes that are not to be committed. */
  isEntangled?: boolean;
  /** It lacks some of the work, which someone has since removed. */
  hasRemovals?: boolean;
}

export interface PlannedCommit {
  kind: "work" | "fix" | "revert" | "all";
  /** Their ids. */
  steps: number[];
  changes: Change[];
  pieces: Piece[];
  /** Those that the disk cannot show. */
  modes: Map<GitPath, string>;
}

export interface CommitPlan {
  head: string | undefined;
  commits: PlannedCommit[];
  /** The first work that cannot be committed. */
  stop?: { steps: number[]; paths: GitPath[] };
  leftOut: Record<"nested" | "unrecorded" | "removed", GitPath[]>;
}

interface Choices {
  isFinished(change: FileChange): boolean;
  /** Files to commit as they are now, whoever changed them. */
  whole?: ReadonlySet<GitPath>;
}

/** It changes nothing. */
export async function planCommits(
  store: Store,
  repository: Repository,
  plan: Plan,
  choices: Choices,
): Promise<CommitPlan> {
  const head = await commitNamed(repository, "HEAD");
  const [listing, isUntrusted] = await Promise.all([
    diffCommits(repository, undefined, head),
    untrustedModes(repository),
  ]);
  const committed = new Map(listing.map(({ path, after }) => [path, after]));
  const plain = (entry: Version): Version =>
    entry && { id: entry.id, mode: isUntrusted(entry.mode) ? "100644" : gitModeOf(entry) };
  const all = fileChanges(store, plan)
    .filter(isFile)
    .map((change) => ({ ...change, before: plain(change.before), after: plain(change.after) }));
  const { histories, leftOut } = await committable(store, all, committed);
  const unfamiliar = listing.filter(
    ({ path, after }) => histories.has(path) && !blobsIn(histories.get(path) ?? []).includes(after?.id ?? ""),
  );
  const onDisk = await checkedOut(store, repository, unfamiliar);

  // A file that was moved or copied takes along the lines that the user had not committed.
  const usersVersions = new Set(
    all
      .filter(({ author, path, before, after }) => author === "user" && before && after?.id !== committed.get(path)?.id)
      .flatMap(({ after }) => after?.id ?? []),
  );
  const pieces: Piece[] = [];
  for (const [path, history] of histories) {
    const noted = notedCommit(store, plan, path, committed.get(path));
    const inHead = plain(onDisk.get(path) ?? committed.get(path));
    const start = inHead && noted ? { ...inHead, id: noted.id } : inHead;
    const present = plain(entryAt(store, plan.checkpoints.at(-1)?.tree ?? "", path));
    if (sameEntry(inHead, present)) continue;
    const own = await piecesOf(store, history, { start, through: noted?.through ?? 0, present }, choices);
    if (own[0] && !start && usersVersions.has(own[0].after?.id ?? "") && !choices.whole?.has(path))
      own[0].isEntangled = true;
    pieces.push(...own.map((piece, at) => ({ ...piece, before: at === 0 ? start : own[at - 1]?.after })));
    if (own.some(({ hasRemovals }) => hasRemovals)) leftOut.removed.push(path);
  }

  // Where the disk cannot tell an executable or a link, git's word stands: the index's, or that on the file that moved.
  const modes = new Map<GitPath, string>();
  for (const { path, after } of [...listing, ...(await stagedSince(repository, head))])
    if (after && histories.has(path) && isUntrusted(after.mode)) modes.set(path, after.mode);
  const removed = new Map(
    pieces.filter(({ after }) => !after).map(({ path, before }) => [before?.id, modes.get(path)]),
  );
  for (const { path, after } of pieces) {
    const mode = after && (modes.get(path) ?? removed.get(after.id));
    if (mode) modes.set(path, mode);
  }

  const stepsOf = ({ steps = [] }: Piece) => (steps[0] ? groupOf(plan, steps[0]) : []);
  const keyOf = (piece: Piece) => `${piece.isRevert} ${piece.steps ? stepsOf(piece) : piece.author}`;
  const commits: PlannedCommit[] = [];
  for (const group of gather(pieces, keyOf)) {
    const [first, changes] = [group[0] as Piece, netOf(group)];
    const paths = [...new Set(pathsOf(group.filter(({ isEntangled }) => isEntangled)))];
    if (paths.length > 0) return { head, commits, leftOut, stop: { steps: stepsOf(first), paths } };
    const isLater = commits.some(({ pieces }) => keyOf(pieces[0] as Piece) === keyOf(first));
    const kind = first.isRevert ? "revert" : isLater || first.author === "fix" ? "fix" : "work";
    if (changes.length > 0) commits.push({ kind, steps: stepsOf(first), changes, pieces: group, modes });
  }
  return { head, commits, leftOut };
}

const isOurs = ({ author }: FileChange) => author === "agent" || author === "fix" || author === "hook";

/** The history of each file that the agent changed and that this repository can take. */
async function committable(store: Store, all: readonly FileChange[], committed: ReadonlyMap<GitPath, Version>) {
  const { root } = store.project;
  const histories = new Map([...Map.groupBy(all, ({ path }) => path)].filter(([, history]) => history.some(isOurs)));
  const untracked = [...histories.keys()].filter((path) => !committed.has(path));
  const unrecorded = await ignoredAmong(store, untracked);
  // What the user never committed stays out under a new name too, and so does what a check made.
  const uncommitted = new Set<string | undefined>();
  for (const path of untracked) {
    const history = histories.get(path) ?? [];
    const [first] = history.filter((change) => isOurs(change) || change.after);
    if (first?.author === "check" && !first.before) unrecorded.add(path);
    else if (first && (first.before || !isOurs(first)))
      for (const { before, after } of history) if (!after) uncommitted.add(before?.id);
  }
  for (const change of all.filter(isOurs))
    if (isLeftOut(change) || (!change.before && uncommitted.has(change.after?.id))) unrecorded.add(change.path);
  const isRepository = (folder: GitPath) =>
    committed.get(folder.slice(0, -1))?.mode === GITLINK || (!isOutside(folder) && statAt(root, `${folder}.git`));
  const nested = [...histories.keys()].filter((path) => foldersOf(path).some(isRepository));
  for (const path of [...nested, ...unrecorded]) histories.delete(path);
  const leftOut: CommitPlan["leftOut"] = {
    nested,
    unrecorded: [...unrecorded].filter((path) => statAt(root, path)),
    removed: [],
  };
  return { histories, leftOut };
}

interface File {
  /** As HEAD has it. */
  start: Version;
  /** The last checkpoint that we know to be in that version. */
  through: number;
  present: Version;
}

/** The versions that one file goes through, from commit to commit. */
async function piecesOf(store: Store, history: readonly FileChange[], file: File, { isFinished, whole }: Choices) {
  const { start, through, present } = file;
  const done = history.filter((change) => isOurs(change) && isWork(change) && isFinished(change));
  // An earlier version of it could hold what the user has written over.
  if (whole?.has(history[0]?.path ?? "")) return done.slice(-1).map((last): Piece => ({ ...last, after: present }));
  const undone = history.filter((change) => isOurs(change) && (change.undoneBy ?? 0) > through).toReversed();
  const reverts = undone.map((change): Piece => ({ ...reversed(change), at: change.undoneBy ?? 0, isRevert: true }));
  const due = [...done, ...reverts].sort((a, b) => a.at - b.at);
  const lastMatch = (changes: readonly FileChange[]) =>
    changes.findLast(({ after }) => sameEntry(after, start))?.at ?? 0;
  // After a redo, HEAD may lack a change that is older than those it has.
  const first = history.some(({ author }) => author === "undo") ? 0 : Math.max(through, lastMatch(done));
  let pieces: Piece[] = [];
  for (const from of [first, ...[through, lastMatch(history)].filter((at) => at > first)]) {
    const rest = due.filter(({ at }) => at > from);
    pieces = await replay(store, rest, start);
    if (!pieces.at(-1)?.isEntangled) break;
  }
  for (const piece of pieces.filter(({ isEntangled }) => !isEntangled)) {
    const later = history.filter(({ at }) => at > piece.at);
    const after = await lessRemoved(store, file, piece.after, later);
    Object.assign(
      piece,
      after === "rewritten" ? { isEntangled: true } : { after, hasRemovals: !sameEntry(after, piece.after) },
    );
  }
  return pieces;
}

/** Makes each change in turn, up to the first that builds on lines that are not there. Those it has already drop out. */
async function replay(store: Store, due: readonly Piece[], start: Version): Promise<Piece[]> {
  const pieces: Piece[] = [];
  let version = start;
  for (const piece of due) {
    const after = await carryOver(store, piece.before, piece.after, version);
    if (after === "conflict" && !piece.isRevert && piece.author !== "hook")
      return [...pieces, { ...piece, isEntangled: true }];
    if (after === "conflict" || sameEntry(after, version)) continue;
    version = after;
    // A hook's fix is no commit of its own.
    const owner = piece.author === "hook" && !piece.isRevert ? pieces.pop() : piece;
    if (owner) pieces.push({ ...owner, after });
  }
  return pieces;
}

/** A version without the agent's lines that someone else has since removed, and with those that they put back. */
async function lessRemoved(store: Store, { start, present }: File, version: Version, later: readonly FileChange[]) {
  const agents = later.filter(({ author }) => !["user", "git", "chat", "found"].includes(author));
  if (agents.length === later.length || sameEntry(version, present)) return version;
  if (!version) return present && !agents.some(({ before }) => !before) ? start : version;
  if (!present && !agents.some(({ after }) => !after)) return start;
  const ids = [...blobsOf([start, version, present]), ...blobsIn(agents)];
  await store.fetch(ids);
  if (!ids.every((id) => store.has(id))) return "rewritten";

  const [old, lines, now] = [linesOf(store, start), linesOf(store, version), linesOf(store, present)];
  const [removedByAgent, familiar] = [new Set<string>(), new Set(old)];
  for (const { before, after } of agents) {
    const from = linesOf(store, before);
    for (const hunk of hunksOf(from, linesOf(store, after))) {
      for (const line of from.slice(hunk.from, hunk.to)) removedByAgent.add(line);
      for (const line of hunk.lines) familiar.add(line);
    }
  }
  /** By line of `version`: whether someone wrote something else in its place. */
  const gone = new Map<number, boolean>();
  for (const hunk of hunksOf(lines, now)) {
    const isRewritten = hunk.lines.some((line) => !familiar.has(line));
    for (const [at, line] of lines.slice(hunk.from, hunk.to).entries())
      if (!removedByAgent.has(line) && !hunk.lines.includes(`${line}\n`)) gone.set(hunk.from + at, isRewritten);
  }
  const [changedNow, hunks] = [hunksOf(old, now), hunksOf(old, lines)];
  for (const hunk of hunks) {
    const { from, to, at } = hunk;
    const isPutBack = from < to && !changedNow.some((other) => other.from < to && other.to > from);
    if (!isPutBack && hunk.lines.some((_, line) => gone.get(at + line))) return "rewritten";
    hunk.lines = hunk.lines.filter((_, line) => !gone.has(at + line));
    if (isPutBack && hunk.lines.length === 0) hunk.to = from;
  }
  return { mode: version.mode, id: writeLines(store, withHunks(old, hunks)) };
}

// A committed file may be like no checkpoint: it lacks the user's lines, or a hook has changed it. So each is noted.

const noteFile = ({ folder }: Store, path: GitPath, blob: string) =>
  join(folder, `committed-${digest(`${blob} ${path}`)}.json`);

/** `changes` are what the repository got for the pieces. */
export function noteCommit(store: Store, plan: Plan, pieces: readonly Piece[], changes: readonly Change[]): void {
  const last = new Map(pieces.map((piece) => [piece.path, piece]));
  for (const { path, after } of changes) {
    const { at = 0, after: version } = last.get(path) ?? {};
    const tree = plan.checkpoints[at]?.tree ?? "";
    if (!after || !version || after.id === entryAt(store, tree, path)?.id) continue;
    const note = JSON.stringify({ version: 1, id: version.id, through: at, tree });
    attempt(`write to ${store.folder}`, () => replaceFile(noteFile(store, path, after.id), note, 0o600));
  }
}

function notedCommit(store: Store, plan: Plan, path: GitPath, committed: Version) {
  const file = noteFile(store, path, committed?.id ?? "");
  const { version, id, through, tree } = existsSync(file) && JSON.parse(readFileSync(file, "utf8"));
  const isValid = version === 1 && plan.checkpoints[through]?.tree === tree && store.has(id);
  return isValid ? { id: String(id), through: Number(through) } : undefined;
}
