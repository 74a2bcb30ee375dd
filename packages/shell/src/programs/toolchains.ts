import { is } from "../value.ts";
import { formatter } from "./formatters.ts";
import { nameWrites } from "./judge.ts";
import { installs, type Program, type Programs, reads, runs, writes } from "./spec.ts";

const RUNS_CODE = "runs code that cannot be seen into";

/** A tool that is `run`, apart from the subcommands that are known to write. */
const withWriters = (alone: string, subcommands: Programs): Program => ({ ...runs(RUNS_CODE, alone), subcommands });

/** In tmux a value can end in `;` to start another command, or hold a format that runs one. */
const tmuxQuery = (flags: string, values: string, needs?: string): Program => ({
  ...reads(flags, values),
  operands: ["run"],
  judge(call) {
    const odd = call.values(values).find(({ exact, text }) => !exact || /[;#]/.test(text));
    if (odd) call.report("run", "is given a value that could hold a command", odd.span);
    if (needs && !call.has(needs)) call.report("run", `is only proven with ${needs}`);
  },
});

export const TOOLCHAINS: Programs = {
  "node nodejs": {
    effect: "run",
    does: RUNS_CODE,
    alone: "--version -v --help -h",
    options: { "-c --check": "query" },
    syntax: { optionsFirst: true },
    examples: { "node -v": "read", "node --check x.js": "read", "node x.js --check": "run" },
  },
  "python python2 python3 py": {
    ...runs(RUNS_CODE, "--version -V -VV --help -h"),
    ownSyntax: true,
    judge(call) {
      const [option, ...module] = call.operands;
      if (is(option, "-m")) nameWrites(call.site, module);
    },
    examples: { "python -m pip install x": "write", "python3.12 -V": "read", "python -c 'print(1)' --version": "run" },
  },
  "perl ruby": {
    ...runs(RUNS_CODE, "--version -v -V --help"),
    options: { "-e -E -r": "text", "-M -m -I -F -W": "optional", "-i": "change" },
    syntax: { optionsFirst: true },
    examples: { "perl -Mstrict -ne print f": "run", "perl -pi -e s/a/b/ f": "write" },
  },
  php: runs(RUNS_CODE, "--version -v --help -m -i --ini"),
  rustc: { ...runs(RUNS_CODE, "--version -V -vV -Vv --help"), examples: { "rustc -vV": "read", "rustc a.rs": "run" } },
  "java javac kotlin kotlinc scala sqlite3 xcodebuild ffmpeg ffprobe": runs(RUNS_CODE, "-version --version"),
  "gcc g++ cc c++ clang clang++": runs(RUNS_CODE, "--version -v -dumpversion -dumpmachine"),
  "make gmake tsc lua mvn gradle nginx elixir": {
    ...runs(RUNS_CODE, "--version -v"),
    examples: { "make --version": "read", "make -n": "run" },
  },
  [`cmake ninja meson swift zsh fish pwsh psql postgres mysql mongod mongosh redis-cli redis-server aws az gcloud
    just mypy pyright flake8 pytest tox vitest jest turbo ldd protoc gpg ghc julia R Rscript ansible code pi
    claude codex gemini`]: runs(RUNS_CODE, "--version"),
  zig: withWriters("version", { fmt: formatter("--check") }),
  mise: withWriters("--version", { "install use upgrade uninstall trust": installs }),
  tmux: {
    effect: "run",
    does: RUNS_CODE,
    alone: "-V",
    options: { "-L -S": "text" },
    subcommands: {
      "ls list-sessions list-windows list-panes has-session": tmuxQuery("-a -s", "-t"),
      "capture-pane": tmuxQuery("-a -e -p -q -J -N", "-t -E -S", "-p"),
      "kill-server kill-session kill-window kill-pane": writes("ends processes"),
    },
    examples: { "tmux capture-pane -pt dev -S -50": "read", "tmux capture-pane": "run", "tmux -c ls": "run" },
  },
  "xcode-select": runs(RUNS_CODE, "-p --print-path --version"),
  deno: withWriters("--version -v -V --help", { fmt: formatter("--check"), "add remove install init": installs }),
  "dart flutter": withWriters("--version", {
    format: formatter("-o --output"),
    pub: { effect: "run", subcommands: { "get add remove upgrade": installs } },
  }),
  dotnet: {
    ...withWriters("--version --info --list-sdks --list-runtimes", {
      format: formatter("--verify-no-changes"),
      "add remove new restore": installs,
    }),
    examples: { "dotnet --info": "read", "dotnet test": "run", "dotnet add package A": "write" },
  },
  "terraform tofu": {
    ...withWriters("version -version --version -v", {
      fmt: { ...formatter("-check"), syntax: { singleDashWords: true } },
      "init apply destroy import": writes("changes infrastructure or its state"),
    }),
    examples: { "terraform fmt -check": "run", "terraform apply": "write" },
  },
  "venv virtualenv": writes("creates an environment"),
  bd: {
    ...withWriters("--version", {
      "init create update close reopen delete sync": writes("changes the Beads issue tracker"),
      "dep label comments": { effect: "run", subcommands: { "add remove": writes("changes the Beads issue tracker") } },
    }),
    examples: { "bd ready": "run", "bd close x-1": "write" },
  },
};
