import { programsStartedBy } from "../git-settings.ts";
import { locate } from "../paths.ts";
import { brief } from "../site.ts";
import { is } from "../value.ts";
import { type Call, originOf } from "./call.ts";
import { GIT_COMMANDS } from "./git-commands.ts";
import { judgeSubcommand } from "./judge.ts";
import { type Program, type Programs, reads } from "./spec.ts";

/** Settings for `-c` that name no program and no file. */
const HARMLESS_SETTING =
  /^((color|advice|column|i18n|grep|blame|status)\.[\w.]+=|core\.(quotepath|abbrev|ignorecase|autocrlf|filemode)=|diff\.(renames|renamelimit|algorithm|context|noprefix|mnemonicprefix|colormoved)=|log\.(date|decorate|follow|mailmap)=|user\.(name|email)=|(versionsort\.suffix|(tag|branch)\.sort)=)/i;
const DISABLING_SETTING = /^((core\.pager|pager\.\w+)=(cat)?|(pager\.\w+|core\.fsmonitor|log\.showsignature)=false)$/i;

function judgeGit(call: Call): void {
  const setting = call
    .values("-c")
    .find(({ exact, text }) => !HARMLESS_SETTING.test(text) && !(exact && DISABLING_SETTING.test(text)));
  if (setting) call.report("run", "-c can name a program for git to run", setting.span);

  const { site, span } = call;
  const directory = call.values("-C").reduce(locate, site.directory);
  const elsewhere = call.values("--git-dir --work-tree").map((path) => locate(directory, path));
  // A clone reads no configuration from the repository that it is started in.
  if (site.host === undefined && !is(call.operands[0], "clone")) {
    for (const path of call.has("--git-dir") ? elsewhere : [directory, ...elsewhere]) {
      site.reportGit({ path, span });
      if (path !== undefined) judgeSettings(call, path);
    }
  }
  judgeSubcommand(git, call, { ...site, directory });
}

function judgeSettings({ site, span, words, operands }: Call, directory: string): void {
  const { gitSettings } = site.options;
  const texts = operands.map(({ text }) => text);
  for (const key of gitSettings ? programsStartedBy(texts, () => gitSettings(directory)) : []) {
    const instead = /^diff\./.test(key) ? ", unless it is given --no-textconv --no-ext-diff" : "";
    const reason = `git can start a program for its setting ${brief(key)}${instead}`;
    site.report({
      effect: "run",
      span,
      reason,
      ...originOf(site, words),
      part: { text: `git with ${key}`, directory },
    });
  }
}

const git: Program = {
  ...reads(
    `-P --no-pager --no-optional-locks --no-replace-objects --no-lazy-fetch --no-advice --literal-pathspecs
     --glob-pathspecs --icase-pathspecs --bare`,
    "-C -c --git-dir --work-tree",
    { "--config-env --exec-path": "run" },
  ),
  alone: "--help -h --version -v --exec-path",
  shortHelp: true,
  subcommands: GIT_COMMANDS,
  judge: judgeGit,
  examples: {
    "git -C src -c color.ui=never log --oneline -5": "read",
    'git log -S"$x" --grep="$y" -- "$f"': "run",
    'git log --grep="$y" -- "$f"': "read",
    "git diff $(git merge-base HEAD main)..HEAD": "read",
    "git branch --list 'x*'": "read",
    "git config user.name": "read",
    "git stash show -p": "read",
    "git commit -h": "read",
    "git clean -nd": "read",
    "git ls-remote origin": "network",
    "git -c core.pager=./x log": "run",
    "git grep -O./x foo": "run",
    "git diff --out=x": "write",
    "git branch -v new": "write",
    "git config a.b --get": "write",
    "git stash": "write",
    "git commit -m x": "write",
  },
};

export const GIT: Programs = { git };
