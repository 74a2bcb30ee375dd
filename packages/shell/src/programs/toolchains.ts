import { is } from "../value.ts";
import { nameWrites } from "./launchers.ts";
import { type Program, type Programs, reads, runs, writes } from "./spec.ts";

const RUNS_CODE = "runs code that cannot be seen into";

/** Formatters and linters load plug-ins or configuration that is code, so at best they are `run`. */
const fixer = (fixes: string): Program => ({
  ...runs("can load the project's plug-ins", "--version"),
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

export const TOOLCHAINS: Programs = {
  "node nodejs": {
    effect: "run",
    does: RUNS_CODE,
    alone: "--version -v --help -h",
    options: { "-c --check": "query" },
    syntax: { optionsFirst: true },
    examples: { "node -v": "read", "node --check x.js": "read", "node x.js --check": "run" },
  },
  "python python2 python3": {
    ...runs(RUNS_CODE, "--version -V -VV --help -h"),
    ownSyntax: true,
    judge(call) {
      const [option, ...module] = call.operands;
      if (is(option, "-m")) nameWrites(call, module);
    },
    examples: { "python -m pip install x": "write", "python3.12 -V": "read", "python -c 'print(1)' --version": "run" },
  },
  "ruby php deno lua": runs(RUNS_CODE, "--version -v --help"),
  perl: {
    ...runs(RUNS_CODE, "--version -v -V"),
    options: { "-e -E": "text", "-M -m -I -F": "optional", "-i": "change" },
    syntax: { optionsFirst: true },
    examples: { "perl -Mstrict -ne print f": "run", "perl -pi -e s/a/b/ f": "write" },
  },
  "java javac kotlin": runs(RUNS_CODE, "-version --version"),
  [`rustc gcc g++ cc c++ clang clang++ make cmake ninja tsc swift dotnet elixir zsh fish pwsh psql mysql sqlite3 redis-cli
    aws mise just mypy pytest vitest jest turbo golangci-lint ldd ffmpeg tmux`]: {
    ...runs(RUNS_CODE, "--version"),
    examples: { "make --version": "read", "make -n": "run" },
  },
  "openssl terraform": runs(RUNS_CODE, "version --version"),
  "venv virtualenv": writes("creates an environment"),
  bd: {
    alone: "--version",
    effect: "run",
    subcommands: { "init create update close reopen delete sync": writes("changes the Beads issue tracker") },
    examples: { "bd ready": "run", "bd close x-1": "write" },
  },
  "gofmt gofumpt goimports": {
    ...reads("-d -e -l -s", "-r", { "-w": "change" }),
    syntax: { singleDashWords: true, optionsFirst: true },
    examples: { "gofmt -l .": "read", "gofmt -w .": "write" },
  },
  prettier: { ...fixer("-w --write"), examples: { "prettier --check .": "run", "prettier --write .": "write" } },
  "eslint stylelint": fixer("--fix"),
  biome: fixer("--write --fix --apply"),
  "clang-format": fixer("-i"),
  "black isort rustfmt": {
    ...formatter("--check --check-only --diff"),
    examples: { "black --check .": "run", "black .": "write" },
  },
  ruff: { alone: "--version", subcommands: { check: fixer("--fix"), format: formatter("--check --diff") } },
  shellcheck: { ...reads("-a -x", "-e -f -s -S"), examples: { "shellcheck -x a.sh": "read" } },
};
