import { repositoryRoot } from "@pi-plan/sandbox/internal";
import { realPath } from "./files.ts";

/** The real path of the repository around `cwd`, or else of `cwd`. The sandbox protects the same folder. */
export const projectRoot = (cwd: string): string => repositoryRoot(realPath(cwd));
