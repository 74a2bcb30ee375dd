import type { Checkpoint } from "@pi-plan/core/internal";

/** The changes between two checkpoints in a row. */
export interface Stretch {
  at: number;
  from: string;
  to: string;
  /** `agent` is work that no tick has followed. */
  cause: Exclude<Checkpoint["cause"], "approved">;
  /** The id of the step that it belongs to. */
  step: number | undefined;
  /** It also holds the work of an earlier step. */
  mixed?: true;
  /** Where it was undone and redone, in turn. */
  toggledAt: number[];
}

export const isUndone = ({ toggledAt }: Stretch, at = Number.POSITIVE_INFINITY): boolean =>
  toggledAt.filter((toggle) => toggle <= at).length % 2 === 1;

export const isAgents = ({ cause }: Stretch): boolean => cause === "agent" || cause === "step" || cause === "fix";

/** The work that stands for a step, oldest first. */
export const workOf = (stretches: readonly Stretch[], step: number): Stretch[] =>
  stretches.filter((stretch) => isAgents(stretch) && stretch.step === step && !isUndone(stretch));

export function stretchesOf(checkpoints: readonly Checkpoint[]): Stretch[] {
  const stretches: Stretch[] = [];
  for (const [at, { tree, cause, step, was, mixed }] of checkpoints.slice(1).entries()) {
    // Work that is not ticked goes to the next step that is, or to an unfinished one that the user undoes.
    if (cause === "step" || was?.state === "open" || was?.state === "ticked") {
      for (const earlier of stretches) if (earlier.cause === "agent") Object.assign(earlier, { cause: "step", step });
    }
    if (cause === "undo" && step !== undefined) {
      for (const earlier of workOf(stretches, step)) earlier.toggledAt.push(at);
    } else if (cause === "redo") {
      const undo = stretches.findLast((earlier) => earlier.cause === "undo" && earlier.step === step);
      for (const earlier of stretches) if (undo && earlier.toggledAt.at(-1) === undo.at) earlier.toggledAt.push(at);
    }
    const from = checkpoints[at]?.tree ?? tree;
    stretches.push({ at, from, to: tree, cause: cause === "approved" ? "user" : cause, step, mixed, toggledAt: [] });
  }
  return stretches;
}

/** The last undo whose step has been neither restored nor worked on since. */
export const undoToRedo = (stretches: readonly Stretch[]): Stretch | undefined =>
  stretches.findLast(
    ({ cause, step, at }) => cause === "undo" && !stretches.some((later) => later.at > at && later.step === step),
  );

/**
 * Gathers the pieces that have one key into the first of them, as far as that leaves each file's changes in their
 * order. A piece that builds on another key's work in between starts a group of its own. No key means no group.
 */
export function gather<T extends { key: string | undefined; paths: readonly string[] }>(pieces: readonly T[]): T[][] {
  const groups: T[][] = [];
  const lastTouched = new Map<string, number>();
  for (const piece of pieces) {
    let at = piece.key === undefined ? -1 : groups.findLastIndex(([first]) => first?.key === piece.key);
    if (at === -1 || piece.paths.some((path) => (lastTouched.get(path) ?? -1) > at)) at = groups.push([]) - 1;
    groups[at]?.push(piece);
    for (const path of piece.paths) lastTouched.set(path, at);
  }
  return groups;
}
