// Questions that only the sandbox can answer, because they are about the project as a command left it.

/** Runs a bash script contained, in a view's root, and gives the NUL-separated words that it prints for these. */
export type Look = (script: string, words: readonly string[]) => Promise<string[]>;

const PRINT_GONE = `while IFS= read -r -d "" path && [ -n "$path" ]; do
  [ -e "$path" ] || [ -L "$path" ] || printf '%s\\0' "$path"
done`;

/** With the index, git would stop at the first path in a submodule. Outside a repository nothing is ignored. */
const PRINT_IGNORED = "git check-ignore --no-index --stdin -z 2>/dev/null; true";

const PRINT_TRACKED = "xargs -0 git --literal-pathspecs -c core.fsmonitor=false ls-files -z -- 2>/dev/null; true";

export const findGone = async (look: Look, paths: readonly string[]): Promise<Set<string>> =>
  new Set(await look(PRINT_GONE, paths));

/** Which of `present` the view lacks, and which of `named` match an ignore rule. One call, as each starts a sandbox. */
export async function examine(look: Look, present: readonly string[], named: readonly string[]) {
  // Git would read a leading colon as the start of a pattern.
  const words = [...present, "", ...named.map((path) => `./${path}`)];
  const answer = await look(`${PRINT_GONE}; printf '\\0'; ${PRINT_IGNORED}`, words);
  const divider = answer.indexOf("");
  return {
    gone: new Set(answer.slice(0, divider)),
    ignored: new Set(answer.slice(divider + 1).map((path) => path.slice("./".length))),
  };
}

/** The files at or below these paths that git tracks. No ignore rule applies to them. */
export const findTracked = async (look: Look, paths: readonly string[]): Promise<string[]> =>
  paths.length > 0 ? look(PRINT_TRACKED, paths) : [];
