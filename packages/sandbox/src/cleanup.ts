import { join } from "node:path";
import { ifPossible, list, removeTree, removeTreeSync, statOf } from "./files.ts";
import { hasOwnFolder, hasScratch, parents, SPARE_COPY, SPARE_PARENT, STORE_SUFFIX, storeOf } from "./scratch.ts";
import { removeTemporaryFiles } from "./temporary.ts";

const ABANDONED_AFTER_MS = 14 * 24 * 60 * 60 * 1000;

/**
 * Removes the folder with all that is in it, following no link, and its trial and its files in /tmp. Refuses the
 * paths that `ensureScratch` refuses.
 */
export function removeScratch(path: string): void {
  if (hasScratch(path)) removeTreeSync(path);
  const store = storeOf(path);
  if (!hasOwnFolder(store)) return;
  removeTemporaryFiles(store);
  removeTreeSync(store);
}

/** Whether removing the scratch folder would lose nothing. */
export const isScratchUnused = (path: string): boolean =>
  list(path).length === 0 && list(storeOf(path)).every(({ name }) => name.startsWith("run-") || name === SPARE_COPY);

function hasEnded(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH";
  }
}

/** Removes this user's scratch folders that nothing has used for two weeks, and the layers that a crash left behind. */
export async function removeAbandoned(now = Date.now(), directories = [...parents(), SPARE_PARENT]): Promise<void> {
  const rounds = new Map<string, { path: string; used: number }[]>();
  for (const directory of new Set(directories)) {
    for (const { name } of list(directory)) {
      const [path, id] = [join(directory, name), /^pi-plan-scratch-([0-9a-f]{24})(-|$)/.exec(name)?.[1]];
      if (!id) continue;
      const stats = statOf(path);
      if (!stats || !ifPossible(() => hasOwnFolder(path))) continue;
      rounds.set(id, [...(rounds.get(id) ?? []), { path, used: stats.ctimeMs }]);
    }
  }
  for (const folders of rounds.values()) {
    const abandoned = folders.every(({ used }) => now - used > ABANDONED_AFTER_MS);
    for (const { path } of folders) {
      const isStore = path.endsWith(STORE_SUFFIX);
      if (abandoned && isStore) removeTemporaryFiles(path);
      if (abandoned) await removeTree(path);
      for (const { name } of isStore ? list(path) : []) {
        const pid = /^run-(\d+)-/.exec(name)?.[1];
        if (pid && hasEnded(Number(pid))) await removeTree(join(path, name));
      }
    }
  }
}
