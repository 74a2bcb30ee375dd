import { is } from "../value.ts";
import { nameWrites } from "./judge.ts";
import { environment } from "./packages.ts";
import { alters, installs, lists, type Program, type Programs, RUNS_CODE, reads, runs } from "./spec.ts";

/** Formatters and linters load plug-ins or configuration that is code, so at best they are `run`. */
const fixer = (fixes: string, alone = "--version"): Program => ({
  ...runs("can load the project's plug-ins", alone),
  options: { [fixes]: "change" },
});

/** A formatter that rewrites its files unless it is told to only check them. */
const formatter = (checks: string): Program => ({
  alone: "--version --help",
  options: { [checks]: "flag" },
  otherOptions: "flag",
  judge(call) {
    if (call.has(checks)) call.report("run", "can load the project's plug-ins or write a cache");
    else call.report("write", "rewrites source files");
  },
});

/** These load nothing from the project but the files that they are given. */
export const PLAIN_FORMATTERS: Programs = {
  "gofmt gofumpt goimports": {
    ...reads("-d -e -l -s", "-r", { "-w": "change" }),
    syntax: { singleDashWords: true, optionsFirst: true },
    examples: { "gofmt -l .": "read", "gofmt -w .": "write" },
  },
  shfmt: {
    ...reads("-d -l -s -ci -bn -sr --diff --list", "-i -ln", { "-w --write": "change" }),
    syntax: { singleDashWords: true, optionsFirst: true },
    examples: { "shfmt -d -i 2 .": "read", "shfmt -l -w .": "write" },
  },
  shellcheck: { ...lists, examples: { "shellcheck -x a.sh": "read" } },
};

export const FORMATTERS: Programs = {
  prettier: { ...fixer("-w --write"), examples: { "prettier --check .": "run", "prettier --write .": "write" } },
  "eslint stylelint oxlint": fixer("--fix", "--version -v"),
  "golangci-lint swiftlint": fixer("--fix"),
  biome: fixer("--write --fix --apply"),
  rubocop: fixer("-a -A -x --autocorrect --autocorrect-all"),
  "clang-format autopep8 yapf": fixer("-i --in-place"),
  "black isort rustfmt": {
    ...formatter("--check --check-only --diff"),
    examples: { "black --check .": "run", "black .": "write" },
  },
  ruff: { alone: "--version", subcommands: { check: fixer("--fix"), format: formatter("--check --diff") } },
};

/** A tool that is `run`, apart from the subcommands that are known to write. */
const withWriters = (alone: string, subcommands: Programs): Program => ({ ...runs(RUNS_CODE, alone), subcommands });

const compiler = runs(RUNS_CODE, "--version -v -dumpversion -dumpmachine");

const scripting: Program = {
  ...runs(RUNS_CODE, "--version -v -V --help"),
  options: { "-e -E -r": "text", "-M -m -I -F -W": "optional", "-i": "change" },
  syntax: { optionsFirst: true },
};

export const TOOLCHAINS: Programs = {
  "node nodejs": {
    effect: "run",
    does: RUNS_CODE,
    queries: "harmless",
    alone: "--version -v --help -h",
    options: { "-c --check": "query" },
    syntax: { optionsFirst: true },
    examples: { "node -v": "read", "node --check x.js": "read", "node x.js --check": "run" },
  },
  "python python2 python3 py": {
    ...runs(RUNS_CODE, "--version -V -VV --help -h"),
    queries: "harmless",
    ownSyntax: true,
    judge(call) {
      const [option, ...module] = call.operands;
      if (is(option, "-m")) nameWrites(call.site, module);
    },
    examples: { "python -m pip install x": "write", "python3.12 -V": "read", "python -c 'print(1)' --version": "run" },
  },
  perl: {
    ...scripting,
    queries: "harmless",
    examples: { "perl -Mstrict -ne print f": "run", "perl -pi -e s/a/b/ f": "write" },
  },
  ruby: scripting,
  php: runs(RUNS_CODE, "--version -v --help -m -i --ini"),
  rustc: { ...runs(RUNS_CODE, "--version -V -vV -Vv --help"), examples: { "rustc -vV": "run" } },
  java: { ...runs(RUNS_CODE, "-version --version"), queries: "harmless" },
  "javac kotlin kotlinc scala xcodebuild": runs(RUNS_CODE, "-version --version"),
  "gcc g++ cc c++": { ...compiler, queries: "harmless" },
  "clang clang++": compiler,
  "make gmake": {
    ...runs(RUNS_CODE, "--version -v"),
    queries: "harmless",
    examples: { "make --version": "read", "make -n": "run" },
  },
  "tsc lua mvn gradle elixir": runs(RUNS_CODE, "--version -v"),
  "cmake ninja meson swift just mypy pyright flake8 pytest tox vitest jest turbo protoc ghc julia R Rscript ansible":
    runs(RUNS_CODE, "--version"),
  zig: withWriters("version", { fmt: formatter("--check") }),
  mise: withWriters("--version", { "install use upgrade uninstall trust": installs }),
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
    examples: { "dotnet test": "run", "dotnet add package A": "write" },
  },
  "terraform tofu": {
    ...withWriters("version -version --version -v", {
      fmt: { ...formatter("-check"), syntax: { singleDashWords: true } },
      init: installs,
      "apply destroy import": alters("remote", "changes infrastructure or its state"),
    }),
    examples: { "terraform fmt -check": "run", "terraform apply": "write" },
  },
  "venv virtualenv": environment,
};
