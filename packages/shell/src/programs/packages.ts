import { launcher } from "./launchers.ts";
import {
  alters,
  creates,
  fetches,
  installs,
  lists,
  onlyNames,
  type Program,
  type Programs,
  publishes,
  reads,
  runs,
  writes,
} from "./spec.ts";

const inEnvironment = launcher("runs a program in the project's environment");
export const environment = creates(
  "an environment",
  "-q --quiet --clear --copies --seed --system-site-packages --upgrade-deps --without-pip",
  "-p --python --prompt",
);
const builds = runs("builds or runs the project's code");

const pipQuery = reads(
  "-e -f -l -q -v --editable --files --local --user --verbose --all --not-required --disable-pip-version-check",
  "--format --exclude --depth",
);
const PIP: Programs = {
  "show freeze check inspect tree": pipQuery,
  list: {
    ...pipQuery,
    options: { ...pipQuery.options, "-o -u --outdated --uptodate": "flag" },
    judge(call) {
      if (call.has("-o -u --outdated --uptodate")) call.report("network", "asks the package index");
    },
  },
  cache: { subcommands: { "dir info list": {}, "purge remove": writes("empties the cache") } },
  index: { subcommands: { versions: fetches("asks the package index", reads("--pre")) } },
  config: { subcommands: { "list get": reads(""), "set unset edit": writes("changes the configuration") } },
  "install uninstall download wheel sync": installs,
};

const LOCK_KEEPERS = "--locked --frozen";

/** Without these options, a query brings the lockfile up to date first. */
const unlessLocked = (keepers: string, program: Program): Program => ({
  ...program,
  judge(call) {
    if (!call.has(keepers)) call.report("run", "may update the lockfile unless it is given --locked");
  },
});

const goWords = (program: Program): Program => ({ ...program, syntax: { singleDashWords: true, optionsFirst: true } });

const go: Program = {
  subcommands: {
    version: goWords(reads("-json -m -v")),
    env: goWords(reads("-json -changed", "", { "-w -u": "change" })),
    list: goWords({
      ...reads("-deps -e -find -m -retracted -test -u -versions", "-f -tags", { "-json": "optional" }),
      judge(call) {
        const namesVersion = call.operands.some(({ text }) => text.includes("@"));
        if (namesVersion || call.has("-u -versions")) call.report("network", "asks the module proxy");
      },
    }),
    doc: goWords(reads("-all -c -cmd -short -src -u")),
    help: lists,
    mod: {
      subcommands: {
        "graph why verify": goWords(reads("-m")),
        edit: goWords(writes("changes go.mod", reads("", "", { "-json -print": "query" }))),
        "tidy init vendor download": installs,
      },
    },
    work: { subcommands: { "init use sync": installs } },
    "build test": {
      ...builds,
      ownSyntax: true,
      judge(call) {
        const at = call.operands.findIndex(({ text }) => text === "-o");
        const output = at < 0 ? undefined : call.operands[at + 1];
        if (output) call.writesTo([output], "-o writes a program", output.span);
      },
    },
    "run vet tool": builds,
    "get install clean": installs,
    "fmt fix generate": writes("rewrites source files"),
  },
  examples: {
    "go version": "run",
    "go list -toolexec=./x ./...": "run",
    "go test ./...": "run",
    "go env -w A=b": "write",
    "go build -o app .": "write",
  },
};

const CARGO_SELECTION = "--all-features --no-default-features --offline --workspace -q --quiet";

export const PACKAGES: Programs = {
  "pip pip3": {
    queries: "harmless",
    alone: "--help -h --version -V",
    subcommands: PIP,
    examples: { "pip show numpy": "read", "pip list --outdated": "network", "pip install x": "write" },
  },
  uv: {
    alone: "--help -h --version -V",
    subcommands: {
      pip: { subcommands: PIP },
      tree: unlessLocked(LOCK_KEEPERS, reads(`${LOCK_KEEPERS} --invert --no-dev`, "-d --depth --package")),
      "python tool": {
        // To inspect an interpreter that is given by its path, uv runs it.
        subcommands: { "list find dir": onlyNames(reads("--only-installed")), "install uninstall pin": installs },
      },
      cache: { subcommands: { dir: {}, "clean prune": writes("empties the cache") } },
      run: inEnvironment,
      "add remove sync lock init build": installs,
      venv: environment,
      publish: publishes,
    },
    examples: { "uv tree --frozen": "run", "uv run pytest": "run", "uv sync": "write" },
  },
  poetry: {
    alone: "--version -V",
    subcommands: {
      show: reads("-t -T --tree --why --top-level", "--only --with --without"),
      version: { ...reads("-s --short"), operands: ["change"], does: "changes the package's version" },
      run: inEnvironment,
      env: { subcommands: { "info list": reads("-p --path") } },
      "add remove install update lock init build": installs,
      publish: publishes,
    },
    examples: { "poetry show --tree": "run", "poetry add x": "write" },
  },
  cargo: {
    alone: "--help -h --version -V --list",
    subcommands: {
      tree: unlessLocked(
        LOCK_KEEPERS,
        reads(
          `${LOCK_KEEPERS} ${CARGO_SELECTION} -d --duplicates --no-dedupe`,
          "-e -i -p --edges --invert --package --depth --prefix --features",
        ),
      ),
      metadata: unlessLocked(
        `${LOCK_KEEPERS} --no-deps`,
        reads(`${LOCK_KEEPERS} ${CARGO_SELECTION} --no-deps`, "--format-version --manifest-path"),
      ),
      "version locate-project pkgid read-manifest": reads("-v --verbose --workspace"),
      "search info": fetches("asks the package registry", reads("", "--limit")),
      fmt: {
        ownSyntax: true,
        judge(call) {
          const line = call.operands.map(({ exact, text }) => (exact && !text.includes(" ") ? ` ${text}` : "?"));
          if (!line.includes(" --check") && !line.includes(" --version")) call.report("write", "rewrites source files");
          else if (!/^( --(check|all|version)?| -p \w[\w-]*)*$/.test(line.join(""))) {
            call.report("run", "is not proven with these options");
          }
        },
      },
      "build check test run bench doc": builds,
      clippy: { ...builds, options: { "--fix": "change" } },
      install: writes("installs a program", reads("", "", { "--list": "query" })),
      "add remove uninstall update clean fix vendor generate-lockfile": installs,
      "new init": creates("a package", "-q --quiet --bin --lib", "--name --edition --vcs"),
      publish: publishes,
    },
    examples: {
      "cargo fmt --all -- --check": "run",
      "cargo fmt": "write",
    },
  },
  go,
  mix: {
    alone: "--version",
    effect: "run",
    subcommands: {
      "deps.get deps.update deps.clean deps.unlock new": installs,
      "ecto.migrate ecto.create ecto.drop ecto.reset": alters("service", "changes a database"),
      format: {
        options: { "--check-formatted --dry-run": "run" },
        otherOptions: "flag",
        judge(call) {
          if (!call.has("--check-formatted --dry-run")) call.report("write", "rewrites source files");
        },
      },
    },
    examples: { "mix test": "run", "mix format --check-formatted": "run", "mix format": "write" },
  },
  gem: {
    alone: "--version -v",
    subcommands: {
      "list env environment which contents": reads("-a -d -e -i -l --all --details --exact --installed --local"),
      "search outdated": fetches("asks the package registry", reads("-a -e -r --all --exact --remote")),
      "install uninstall update cleanup": installs,
    },
    examples: { "gem list --local": "run", "gem install x": "write" },
  },
  "conda mamba micromamba": {
    alone: "--version",
    subcommands: {
      "list info": reads("-e --envs --json", "-n --name"),
      env: { subcommands: { list: reads("--json"), "create update remove": installs } },
      "install uninstall update remove create": installs,
    },
    examples: { "conda env list": "run", "conda install x": "write" },
  },
  pipx: { alone: "--version", subcommands: { list: reads("--short --json"), "install uninstall upgrade": installs } },
  rustup: {
    alone: "--version -V",
    subcommands: {
      show: reads("-v"),
      "toolchain target component": { subcommands: { list: reads("-v --installed"), "add install remove": installs } },
      "install uninstall update": installs,
    },
    examples: { "rustup target list --installed": "run", "rustup component add clippy": "write" },
  },
  "pyenv rbenv nodenv": {
    alone: "--version",
    subcommands: { "version versions root prefix which": reads("--bare"), "install uninstall rehash": installs },
    examples: { "pyenv local 3.12": "run" },
  },
  "bundle composer pipenv pod": {
    alone: "--version",
    effect: "run",
    subcommands: { "install uninstall update add require remove lock": installs },
  },
};
