import { type Program, type Programs, reads, runs } from "./spec.ts";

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
  "node nodejs": { ...runs(RUNS_CODE, "--version -v --help -h"), examples: { "node -v": "read", "node x.js": "run" } },
  "python python2 python3": {
    ...runs(RUNS_CODE, "--version -V -VV --help -h"),
    examples: { "python3.12 -V": "read", "python -c 'print(1)' --version": "run" },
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
    terraform aws mise just mypy pytest vitest jest turbo golangci-lint openssl`]: {
    ...runs(RUNS_CODE, "--version"),
    examples: { "make --version": "read", "make -n": "run" },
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
