// Git's configuration can name programs that even a reading command starts.

import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";

/** Settings by key, with the section and the variable in lower case, as `git config --list` prints them. */
export type GitSettings = ReadonlyMap<string, string>;

const COMPARES = /^(diff\S*|show|blame|annotate|range-diff|format-patch|whatchanged|log|reflog|stash|status) /;
const NO_PATCH = /^(log|reflog|status|stash list) | --(name-only|name-status|(num|short)?stat|no-patch)\b/;
/** An option that is not among those that only choose and list commits or files. */
const OTHER_OPTION =
  / -(?!(\d+|n\d*|[bisz]+|u(all|no)) |-(one|name-|stat|numstat|short|summary|all|graph|format|pretty|decorate|since|until|author|grep|date|follow|reverse|first-|max-count|cached|staged|porcelain|branch|no-|color[= ]))/;

const comparesContents = (line: string) =>
  (COMPARES.test(line) && (!NO_PATCH.test(line) || OTHER_OPTION.test(line))) || line.includes(" --textc");

const readsIndex = (line: string) =>
  comparesContents(line) ||
  !/^(log|show|shortlog|reflog|stash list|rev-list|rev-parse|merge-base|branch|tag|remote|config|ls-tree|ls-remote|\S+-ref) /.test(
    line,
  );

/** Each kind of program, and the commands that can start it. Those that Git for Windows and Git LFS set up only read. */
const PROGRAMS: readonly [setting: RegExp, isStartedBy: (line: string) => boolean][] = [
  [/^diff\..+\.textconv=(?!astextplain$)./, (line) => comparesContents(line) && !line.includes(" --no-textconv ")],
  [
    /^diff\.(external|.+\.command)=./,
    (line) => /^(diff|stash) /.test(line) && comparesContents(line) && !line.includes(" --no-ext-diff "),
  ],
  [/^filter\..+\.(clean|smudge|process)=(?!git-lfs [\w%. -]+$)./, (line) => readsIndex(line) && !/^show /.test(line)],
  [/^core\.fsmonitor=(?!(true|false|yes|no|on|off|[01]|)$)|^hook\..+=post-index-change$/i, readsIndex],
  [/^merge\..+\.driver=./, (line) => /^merge-tree |remerge|diff-merges/.test(line)],
  [/^gpg\.(.+\.)?program=./, (line) => /^verify-|signature|%G/.test(line)],
  [/^log\.showsignature=(true|yes|on|1|)$/i, (line) => /^(log|show|whatchanged|reflog|stash) /.test(line)],
  [/^(tar|trailer)\..+\.(command|cmd)=./, (line) => /^(archive|interpret-trailers) /.test(line)],
];

/** The keys of the settings whose programs git can start for this subcommand and its arguments. */
export function programsStartedBy(words: readonly string[], settings: () => GitSettings): string[] {
  const beforePaths = words.includes("--") ? words.slice(0, words.indexOf("--")) : words;
  const line = beforePaths.map((word) => `${word.replaceAll(" ", "_")} `).join("");
  const patterns = PROGRAMS.filter(([, isStartedBy]) => isStartedBy(line));
  if (patterns.length === 0) return [];
  return [...settings()].flatMap(([key, value]) => (patterns.some(([is]) => is.test(`${key}=${value}`)) ? key : []));
}

function askGit(directory: string, ...args: string[]): string | undefined {
  // Windows looks for a program in the working directory first, so that is never the project.
  const options = { cwd: dirname(process.execPath), encoding: "utf8", timeout: 10_000, windowsHide: true } as const;
  const { status, stdout, signal } = spawnSync("git", ["-C", directory, ...args], options);
  if (signal) throw new Error("git did not list its configuration");
  return status === 0 ? stdout : undefined;
}

/** For the `gitSettings` option, where commands start in `cwd`. Make one for each command: it asks git only once. */
export function gitSettingsFrom(cwd: string): (directory: string) => GitSettings {
  const known = new Map<string, GitSettings>();
  return (directory) => {
    // After a `cd` that fails, git runs where the command started.
    const path = existsSync(resolve(cwd, directory)) ? resolve(cwd, directory) : cwd;
    const settings = known.get(path) ?? readSettings(path);
    known.set(path, settings);
    return settings;
  };
}

function readSettings(directory: string): GitSettings {
  const entries = askGit(directory, "config", "--list", "-z")?.split("\0") ?? [];
  const settings = new Map(entries.map((entry) => [entry.replace(/\n.*/s, ""), entry.replace(/^[^\n]*\n?/, "")]));
  const hook = askGit(directory, "rev-parse", "--git-path", "hooks/post-index-change")?.trim();
  if (hook && existsSync(resolve(directory, hook))) settings.set("hook.post-index-change", "post-index-change");
  if (process.env.GIT_EXTERNAL_DIFF) settings.set("diff.external", process.env.GIT_EXTERNAL_DIFF);
  return settings;
}
