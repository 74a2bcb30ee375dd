import * as named from "@pi-plan/core/internal/named-files";
import { realPath, walk } from "../project/files.ts";
import { gitHint, splitNul } from "../project/git.ts";
import { projectRoot } from "../project/root.ts";

export const locateNamedFiles = (text: string, cwd: string) => named.locateNamedFiles(text, projectAround(cwd));

export const missingPaths = (text: string, cwd: string) => named.missingPaths(text, projectAround(cwd));

function projectAround(cwd: string): named.Project {
  const root = projectRoot(cwd);
  const list = () => {
    const listed = gitHint(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard");
    return listed ? { files: splitNul(listed), complete: true } : walk(root);
  };
  return { root, cwd: realPath(cwd), list };
}
