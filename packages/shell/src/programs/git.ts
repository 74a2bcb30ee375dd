import { programsStartedBy } from "../git-settings.ts";
import { brief, locate, unproven } from "../site.ts";
import { type Arg, exactly, is, type Value } from "../value.ts";
import { type Call, originOf } from "./call.ts";
import { judgeSubcommand } from "./judge.ts";
import { alters, creates, fetches, lists, type Program, type Programs, reads, runs, writes } from "./spec.ts";

/** Git's own parser accepts abbreviations and clusters, so of its many options the dangerous ones are listed. */
const open = (options: Program["options"]): Program => ({ options, otherOptions: "flag" });

/** Everything that takes git's revision and diff options. */
const HISTORY = open({
  [`-p -s -u -w -z -r -0 -1 -2 -3 -4 -5 -6 -7 -8 -9 --all --oneline --graph --patch --no-patch --name-only --name-status
    --numstat --shortstat --summary --cached --staged --follow --reverse --merges --no-merges --first-parent --check
    --count --quiet --exit-code --no-color --no-ext-diff --no-index --porcelain --line-porcelain --raw
    --abbrev-commit --full-history --left-right --no-renames --no-prefix --ignore-all-space --ignore-space-change
    --minimal --patience --histogram --compact-summary --no-commit-id --merge-base --no-decorate --topo-order`]: "flag",
  "--stat --decorate --pretty --format --color --word-diff --unified --color-words --color-moved --find-renames --relative --dirstat -U -M":
    "optional",
  "--grep --author --since --until --after --before --max-count --skip --date --diff-filter": "text",
  "--output": "write",
  "--ext-diff": "run",
});
// Only some of these know -L; the others read on, and have opened an --output before they fail.
const withPickaxe: Program = open({ ...HISTORY.options, "-S -G -n": "text", "-L": "optional" });

const FILTERS = "--contains --no-contains --merged --no-merged --points-at";

/** `branch` and `tag` create what they are given unless an option puts them in list mode. */
const listsOrCreates = (what: string, program: Program): Program => ({
  ...program,
  judge(call) {
    const [name] = call.operands;
    if (name && !call.options.some(({ role }) => role === "change") && !call.has(`-l --list -n ${FILTERS}`)) {
      call.report("write", `creates a ${what} when given a name`, name.span);
    }
  },
});

const CONFIG_OPTIONS = reads(
  `-z --null --global --system --local --worktree --show-origin --show-scope --name-only --includes --no-includes
   --bool --int --path --all --regexp`,
  "-f --file --blob --type --default",
  {
    "-l --list --get --get-all --get-regexp --get-urlmatch --get-color --get-colorbool": "query",
    "-e --edit --add --unset --unset-all --replace-all --rename-section --remove-section": "change",
  },
);

function judgeConfig(call: Call): void {
  const [first, second] = call.operands;
  if (!first || call.options.some(({ role }) => role === "query" || role === "change")) return;
  // These have no dot, so a git from before they were subcommands rejects them as keys.
  if (first.exact && (first.text === "get" || first.text === "list")) return;
  if (second || first.many || !first.text.includes(".")) call.report("write", "changes the configuration");
}

const dryRun = (does: string, flags: string, values = "") =>
  writes(does, reads(flags, values, { "-n --dry-run": "query" }));

const REMOTE_URL = /^(?!(https?|ssh|git|file):\/\/)[\w+.-]+:(:|\/\/)/;

function judgeRemoteName(call: Call): void {
  const [remote] = call.operands;
  if (remote && (REMOTE_URL.test(remote.text) || !(remote.exact || remote.text.includes("/")))) {
    call.report("run", "may run a remote helper for this address", remote.span);
  }
}

/** A subcommand that can run a command at each commit. That is a call of its own, which trust in git does not cover. */
const visitsCommits = (does: string, commandOf: (call: Call) => Arg | undefined): Program => ({
  ...writes(does),
  judge(call) {
    const command = commandOf(call);
    if (command) unproven(call.site, command.span, `${call.name} runs this at each commit`);
  },
});

/** The folder that a clone is given, or else the one that git names after the repository. */
export function cloneFolder({ operands: [source, folder] }: Call): Value[] {
  if (folder) return [folder];
  const name = source?.exact ? /([^/:]+?)(\/?\.git)?\/*$/.exec(source.text)?.[1] : undefined;
  return name ? [exactly(name)] : [];
}

export const GIT_COMMANDS: Programs = {
  "log show diff whatchanged rev-list diff-tree diff-index diff-files": withPickaxe,
  "shortlog range-diff": HISTORY,
  "blame annotate": open({ ...HISTORY.options, "-L": "text" }),
  [`status ls-files ls-tree rev-parse merge-base describe name-rev show-ref show-branch for-each-ref count-objects cherry
    check-ignore check-attr check-mailmap check-ref-format var version patch-id stripspace verify-pack verify-commit
    verify-tag`]: lists,
  "cat-file": open({ "-e -p -s -t": "flag", "--filters --textconv": "run" }),
  grep: open({
    "-c -E -F -h -H -I -i -l -L -n -o -P -q -v -w --cached --untracked": "flag",
    "-A -B -C -e -f -m": "text",
    "-O --open-files-in-pager": "run",
  }),
  branch: listsOrCreates(
    "branch",
    reads(
      `-a -i -l -q -r -v --all --ignore-case --list --quiet --remotes --verbose --show-current --no-color --no-column
       --no-abbrev --omit-empty ${FILTERS}`,
      "--sort --format",
      {
        "--color --column --abbrev": "optional",
        "-c -C -d -D -f -m -M -u --copy --delete --force --move --set-upstream-to --unset-upstream --edit-description":
          "change",
      },
    ),
  ),
  tag: listsOrCreates(
    "tag",
    reads(`-i -l --ignore-case --list --no-column ${FILTERS}`, "--sort --format", {
      "-n --color --column": "optional",
      "-a -d -f -F -m -s -u --annotate --delete --force --file --message --sign": "change",
    }),
  ),
  config: { ...CONFIG_OPTIONS, syntax: { optionsFirst: true }, judge: judgeConfig },
  remote: {
    ...reads("-v --verbose"),
    shortHelp: true,
    subcommands: {
      "get-url": lists,
      show: {
        ...reads("-n"),
        judge(call) {
          if (call.operands.length > 0 && !call.has("-n")) call.report("network", "asks the remote repository");
          judgeRemoteName(call);
        },
      },
      "add remove rm rename set-url set-head set-branches prune update": writes("changes remotes"),
    },
  },
  "ls-remote": {
    ...fetches(
      "asks a remote repository",
      reads("-b -h -q -t --branches --heads --tags --refs --quiet --symref --exit-code --get-url", "--sort"),
    ),
    judge: judgeRemoteName,
  },
  reflog: {
    ...withPickaxe,
    judge(call) {
      const [first] = call.operands;
      if (first && !first.exact && !/[/@^~.]/.test(first.text)) call.report("run", "is given an unknown subcommand");
      const verb = call.operands.find(({ text }) => /^(expire|delete|drop|write)$/.test(text));
      if (verb) call.report("write", `${verb.text} changes the reflog`, verb.span);
    },
  },
  stash: writes("changes the working tree and the stash", {
    subcommands: {
      "list show": withPickaxe,
      "push save pop apply drop clear branch store": writes("changes the working tree or the stash"),
      // It takes even --help for its message.
      create: { ...writes("stores a commit"), ownSyntax: true },
    },
    options: { "-a -k -m -p -q -u --all --keep-index --message --patch --staged --include-untracked": "change" },
  }),
  worktree: {
    shortHelp: true,
    subcommands: { list: lists, "add remove move prune lock unlock repair": writes("changes worktrees") },
  },
  submodule: {
    ...reads("-q --quiet"),
    subcommands: {
      "status summary": reads("--cached --recursive"),
      "add update init deinit sync set-url set-branch absorbgitdirs": writes("changes submodules"),
    },
  },
  notes: {
    ...reads("", "--ref"),
    subcommands: { "list show": lists, "add append copy edit merge prune remove": writes("changes notes") },
  },
  "sparse-checkout": { subcommands: { list: lists, "set add init disable reapply": writes("changes the checkout") } },
  rerere: writes("records or reuses resolutions", { subcommands: { "status diff remaining": {} } }),
  // Even its queries create folders in the git directory.
  lfs: {
    effect: "run",
    subcommands: {
      "install track untrack pull fetch checkout prune": writes("changes a repository"),
      push: alters("remote", "changes a remote repository"),
    },
  },
  bisect: {
    subcommands: {
      log: lists,
      "start good bad new old skip reset": writes("moves HEAD"),
      run: visitsCommits("moves HEAD", (call) => call.operands[0]),
    },
  },
  bundle: { subcommands: { "verify list-heads": lists, "create unbundle": writes("writes a bundle or objects") } },
  "interpret-trailers": reads("--parse --only-trailers --only-input --unfold", "", { "--in-place": "change" }),
  "symbolic-ref": {
    ...reads("-q --quiet --short", "", { "-d --delete -m": "change" }),
    judge(call) {
      if (call.operands.length > 1 || call.operands[0]?.many) call.report("write", "points a ref elsewhere");
    },
  },
  "hash-object": reads("--stdin --stdin-paths --no-filters", "-t", { "-w": "change" }),
  fsck: reads(
    "--full --strict --dangling --no-dangling --unreachable --no-reflogs --connectivity-only --no-progress --name-objects",
    "",
    { "--lost-found": "change" },
  ),
  // It looks for --output first, even where that is another option's value.
  archive: reads("-l -v --list", "", {
    "--format --prefix": "optional",
    "-o --output": "write",
    "--remote --exec": "run",
  }),
  "format-patch": writes(
    "writes patch files",
    reads("-1 -2 -3 -4 -5 -6 -7 -8 -9 --no-stat", "", { "--stdout": "query" }),
  ),
  apply: writes(
    "changes files",
    reads("-R -v --reverse --verbose --cached --index", "-p", { "--check --stat --numstat --summary": "query" }),
  ),
  // With two commits it stores the merged tree; the form with three only prints.
  "merge-tree": {
    ...reads("", "", { "--write-tree": "change" }),
    judge(call) {
      if (call.operands.length !== 3 || call.operands.some(({ many }) => many)) call.report("write", "stores objects");
    },
  },
  init: creates("a repository", "-q --quiet --bare", "-b --initial-branch"),
  clone: {
    ...reads(
      "-l -n -q -s --local --no-checkout --quiet --shared --bare --sparse --single-branch --no-tags --no-hardlinks",
      "-b --branch --depth --filter",
    ),
    unbounded: () => true,
    judge(call) {
      if (call.operands.length > 1) call.changes(call.operands.slice(1), "creates a repository");
      else call.aimsAt(cloneFolder(call), "creates a repository");
      judgeRemoteName(call);
      if (!/^[./]/.test(call.operands[0]?.text ?? "")) call.report("network", "reads a remote repository");
    },
  },
  help: reads("-a -g --all --guides"),
  clean: dryRun("deletes untracked files", "-d -f -q -x -X --force", "-e --exclude"),
  "rm mv": dryRun("changes files and the index", "-f -r -v --cached"),
  add: dryRun("changes the index", "-A -u -v --all --update"),
  [`am checkout cherry-pick commit commit-tree checkout-index fetch filter-branch gc maintenance merge mktag
    mktree pack-refs prune pull read-tree repack replace reset restore revert stage subtree switch
    update-index update-ref write-tree`]: writes("changes a repository"),
  rebase: {
    ...visitsCommits("changes a repository", (call) => call.values("-x --exec")[0]),
    options: { "-x --exec": "text" },
  },
  push: alters("remote", "changes a remote repository"),
  "difftool mergetool": runs("runs another program"),
};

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
      query: true,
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
  examples: { "git -C src -c color.ui=never log --oneline -5": "read", "git ls-remote origin": "network" },
};

export const GIT: Programs = { git };
