// Works out the commits for a plan's work. Each file starts as HEAD has it and takes on the agent's changes in turn, so
// the user's lines never get in. It goes by content, so anyone's commits, a reset and a rebase are all understood.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { groupOf, isWork, type Plan } from "@pi-plan/core/internal";
import { attempt, replaceFile } from "../base/disk.ts";
import { digest } from "../base/values.ts";
import { type FileChange, fileChanges, gather } from "./history.ts";
import { carryOver, hunksOf, linesOf, withHunks, writeLines } from "./merge.ts";
import { foldersOf, type GitPath, isFolder, statAt } from "./paths.ts";
import {
  checkedOut,
  commitNamed,
  coreSettings,
  diffCommits,
  GITLINK,
  ignoredAmong,
  type Repository,
} from "./repository.ts";
import type { Store } from "./store.ts";
import {
  blobsOf,
  type Change,
  entryAt,
  gitModeOf,
  isLeftOut,
  netOf,
  SYMLINK,
  sameEntry,
  type Version,
} from "./trees.ts";

/** A change to one file of a commit. Its versions are as they would be on disk. */
export interface Piece extends FileChange {
  /** It takes back work that was committed and then undone. */
  isRevert?: boolean;
  /** It cannot be parted from changes that are not to be committed. */
  isEntangled?: boolean;
}

export interface PlannedCommit {
  kind: "work" | "fix" | "revert" | "all";
  /** Their ids. */
  steps: number[];
  changes: Change[];
  pieces: Piece[];
}

export interface CommitPlan {
  head: string | undefined;
  commits: PlannedCommit[];
  /** The first work that cannot be committed. */
  stop?: { steps: number[]; paths: GitPath[] };
  leftOut: Record<"nested" | "unrecorded" | "removed", GitPath[]>;
}

export interface Choices {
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
  const [listing, settings] = await Promise.all([diffCommits(repository, undefined, head), coreSettings(repository)]);
  const committed = new Map(listing.map(({ path, after }) => [path, after]));
  const plain = (entry: Version): Version => {
    const isUntrusted = settings.get(entry?.mode === SYMLINK ? "symlinks" : "filemode") === "false";
    return entry && { id: entry.id, mode: isUntrusted && entry.mode !== GITLINK ? "100644" : gitModeOf(entry) };
  };
  const all = fileChanges(store, plan)
    .filter(({ path }) => !isFolder(path))
    .map((change) => ({ ...change, before: plain(change.before), after: plain(change.after) }));
  const { histories, leftOut } = await committable(store, all, committed);
  const unfamiliar = [...histories]
    .filter(
      ([path, history]) =>
        !history.some(({ before, after }) => [before?.id, after?.id].includes(committed.get(path)?.id)),
    )
    .map(([path]) => ({ path, after: committed.get(path) }));
  const onDisk = await checkedOut(store, repository, unfamiliar);

  const pieces: Piece[] = [];
  for (const [path, history] of histories) {
    const noted = notedCommit(store, plan, path, committed.get(path));
    const inHead = plain(onDisk.get(path) ?? committed.get(path));
    const start = inHead && noted ? { ...inHead, id: noted.id } : inHead;
    const present = plain(entryAt(store, plan.checkpoints.at(-1)?.tree ?? "", path));
    if (sameEntry(inHead, present)) continue;
    const own = await piecesOf(store, history, { start, through: noted?.through ?? 0, present }, choices);
    pieces.push(...own.pieces);
    if (own.hasRemovals) leftOut.removed.push(path);
  }

  const stepsOf = ({ steps = [] }: Piece) => (steps[0] ? groupOf(plan, steps[0]) : []);
  const keyOf = (piece: Piece) => `${piece.isRevert} ${piece.steps ? stepsOf(piece) : piece.author}`;
  const commits: PlannedCommit[] = [];
  for (const group of gather(
    pieces.toSorted((a, b) => a.at - b.at),
    keyOf,
  )) {
    const [first, changes] = [group[0] as Piece, netOf(group)];
    const paths = group.filter(({ isEntangled }) => isEntangled).map(({ path }) => path);
    if (paths.length > 0) return { head, commits, leftOut, stop: { steps: stepsOf(first), paths } };
    const isLater = commits.some(({ pieces }) => keyOf(pieces[0] as Piece) === keyOf(first));
    const kind = first.isRevert ? "revert" : isLater || first.author === "fix" ? "fix" : "work";
    if (changes.length > 0) commits.push({ kind, steps: stepsOf(first), changes, pieces: group });
  }
  return { head, commits, leftOut };
}

const isOurs = ({ author }: FileChange) => author === "agent" || author === "fix" || author === "hook";

/** The history of each file that the agent changed and that this repository can take. */
async function committable(store: Store, all: readonly FileChange[], committed: ReadonlyMap<GitPath, Version>) {
  const histories = new Map([...Map.groupBy(all, ({ path }) => path)].filter(([, history]) => history.some(isOurs)));
  const paths = [...histories.keys()];
  const isRepository = (folder: GitPath) =>
    committed.get(folder.slice(0, -1))?.mode === GITLINK ||
    (!folder.startsWith("../") && statAt(store.project.root, `${folder}.git`));
  const untracked = paths.filter((path) => !committed.has(path));
  const ignored = await ignoredAmong(store, untracked);
  const creatorOf = (path: GitPath) => {
    const first = histories.get(path)?.find((change) => isOurs(change) || change.after);
    return first && !first.before ? first.author : "user";
  };
  // What the user never committed stays out under a new name too, and so does what a check made.
  const moved = untracked.filter((path) => creatorOf(path) === "user" || creatorOf(path) === "found");
  const secret = new Set(
    moved.flatMap((path) =>
      blobsOf(histories.get(path)?.map(({ before, after }) => (after ? undefined : before)) ?? []),
    ),
  );
  const isUnrecorded = (path: GitPath) =>
    histories
      .get(path)
      ?.some(
        (change) => isOurs(change) && (isLeftOut(change) || (!change.before && secret.has(change.after?.id ?? ""))),
      );
  const nested = paths.filter((path) => foldersOf(path).some(isRepository));
  const unrecorded = paths.filter((path) => ignored.has(path) || isUnrecorded(path));
  for (const path of [...nested, ...unrecorded, ...untracked.filter((path) => creatorOf(path) === "check")])
    histories.delete(path);
  const isThere = (path: GitPath) => !!statAt(store.project.root, path);
  return { histories, leftOut: { nested, unrecorded: unrecorded.filter(isThere), removed: [] as GitPath[] } };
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
  const reverts = history
    .filter((change) => isOurs(change) && (change.undoneBy ?? 0) > through)
    .toReversed()
    .map(
      (change): Piece => ({
        ...change,
        before: change.after,
        after: change.before,
        at: change.undoneBy ?? 0,
        isRevert: true,
      }),
    );
  const lastMatch = (changes: readonly FileChange[]) =>
    changes.findLast(({ after }) => sameEntry(after, start))?.at ?? 0;
  // After a redo, HEAD may lack a change that is older than those it has.
  const hasUndo = history.some(({ author }) => author === "undo");
  const starts = [hasUndo ? 0 : Math.max(through, lastMatch(done)), through, lastMatch(history)];
  let pieces: Piece[] = [];
  for (const [attempt, from] of starts.entries()) {
    if (attempt > 0 && from <= (starts[0] ?? 0)) continue;
    const due = [...done, ...reverts].filter(({ at }) => at > from).sort((a, b) => a.at - b.at);
    pieces = await replay(store, due, start);
    if (!pieces.at(-1)?.isEntangled) break;
  }

  const last = pieces.at(-1);
  if (last && whole?.has(last.path)) {
    const rest = done.filter(({ at }) => at > last.at);
    const versions = [...pieces, ...rest].map((piece): Piece => ({ ...piece, isEntangled: false }));
    return {
      pieces: chained(versions.with(-1, { ...(versions.at(-1) as Piece), after: present }), start),
      hasRemovals: false,
    };
  }
  const kept: Piece[] = [];
  for (const piece of pieces) {
    const later = history.filter(({ at }) => at > piece.at);
    const after = piece.isEntangled ? "rewritten" : await lessRemoved(store, file, piece.after, later);
    kept.push(after === "rewritten" ? { ...piece, isEntangled: true } : { ...piece, after });
  }
  return {
    pieces: chained(kept, start),
    hasRemovals: kept.some(({ after }, at) => !sameEntry(after, pieces[at]?.after)),
  };
}

const chained = (pieces: readonly Piece[], start: Version): Piece[] =>
  pieces.map((piece, at) => ({ ...piece, before: at === 0 ? start : pieces[at - 1]?.after }));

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
  const versions = [start, version, present, ...agents.flatMap(({ before, after }) => [before, after])];
  await store.fetch(blobsOf(versions));
  if (versions.some((entry) => entry && !store.has(entry.id))) return "rewritten";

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
  const [ours, changedNow] = [hunksOf(old, lines), hunksOf(old, now)];
  if (ours.some(({ at, lines }) => lines.some((_, line) => gone.get(at + line)))) return "rewritten";
  const hunks = ours.flatMap((hunk) => {
    const kept = hunk.lines.filter((_, line) => !gone.has(hunk.at + line));
    const isPutBack = !changedNow.some(({ from, to }) => from < hunk.to && to > hunk.from);
    return kept.length === 0 && isPutBack ? [] : { ...hunk, lines: kept };
  });
  return { mode: version.mode, id: writeLines(store, withHunks(old, hunks)) };
}

// A committed file may be like no checkpoint: it lacks the user's lines, or a hook has changed it. So each is noted.

const noteFile = ({ folder }: Store, path: GitPath, blob: string) =>
  join(folder, `committed-${digest(`${blob} ${path}`)}.json`);

/** `blob` is what the repository got for the piece's version. */
export function noteCommit(store: Store, plan: Plan, { path, after, at }: Piece, blob: string): void {
  const note = { version: 1, id: after?.id, through: at, tree: plan.checkpoints[at]?.tree };
  attempt(`write to ${store.folder}`, () => replaceFile(noteFile(store, path, blob), JSON.stringify(note), 0o600));
}

function notedCommit(
  store: Store,
  plan: Plan,
  path: GitPath,
  committed: Version,
): { id: string; through: number } | undefined {
  try {
    const { version, id, through, tree } = JSON.parse(readFileSync(noteFile(store, path, committed?.id ?? ""), "utf8"));
    return version === 1 && plan.checkpoints[through]?.tree === tree && store.has(id) ? { id, through } : undefined;
  } catch {
    return undefined;
  }
}
