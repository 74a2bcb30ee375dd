import { lists, type Program, type Programs, reads, runs } from "./spec.ts";

/** Formatters and linters load plug-ins or configuration that is code, so at best they are `run`. */
const fixer = (fixes: string, alone = "--version"): Program => ({
  ...runs("can load the project's plug-ins", alone),
  options: { [fixes]: "change" },
});

/** A formatter that rewrites its files unless it is told to only check them. */
export const formatter = (checks: string): Program => ({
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
