import { launcher } from "./launchers.ts";
import { fetches, installs, lists, type Program, type Programs, reads, runs, writes } from "./spec.ts";

const inEnvironment = launcher("runs a program in the project's environment");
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
    version: goWords(reads("-m -v")),
    env: goWords(reads("-json -changed", "", { "-w -u": "change" })),
    list: goWords({
      ...reads("-deps -e -find -m -test -u -versions", "-f -tags", { "-json": "optional" }),
      judge(call) {
        if (call.has("-u -versions")) call.report("network", "asks the module proxy");
      },
    }),
    doc: goWords(reads("-all -c -cmd -short -src -u")),
    help: lists,
    mod: { subcommands: { "graph why verify": goWords(reads("-m")), "tidy init edit vendor download": installs } },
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
    "go list -m all": "read",
    "go env GOPATH": "read",
    "go list -toolexec=./x ./...": "run",
    "go test ./...": "run",
    "go env -w A=b": "write",
    "go build -o app .": "write",
  },
};

const CARGO_SELECTION = "--all-features --no-default-features --offline --workspace -q --quiet";

export const PACKAGES: Programs = {
  "pip pip3": {
    alone: "--help -h --version -V",
    subcommands: PIP,
    examples: { "pip show numpy": "read", "pip list --outdated": "network", "pip install x": "write" },
  },
  uv: {
    alone: "--help -h --version -V",
    subcommands: {
      pip: { subcommands: PIP },
      tree: unlessLocked(LOCK_KEEPERS, reads(`${LOCK_KEEPERS} --invert --no-dev`, "-d --depth --package")),
      "python tool": { subcommands: { "list find dir": reads("--only-installed"), "install uninstall pin": installs } },
      run: inEnvironment,
      "add remove sync lock init venv build publish": installs,
    },
    examples: { "uv pip list": "read", "uv tree --frozen": "read", "uv run pytest": "run", "uv sync": "write" },
  },
  poetry: {
    alone: "--version -V",
    subcommands: {
      show: reads("-t --tree --why"),
      run: inEnvironment,
      env: { subcommands: { "info list": reads("-p --path") } },
      "add remove install update lock init build publish": installs,
    },
    examples: { "poetry show --tree": "read", "poetry add x": "write" },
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
          const plain = call.operands.every(({ exact, text }) => exact && /^--(check|all)?$/.test(text));
          if (!call.operands.some(({ text }) => text === "--check")) call.report("write", "rewrites source files");
          else if (!plain) call.report("run", "is not proven with these options");
        },
      },
      "build check test run bench clippy doc": builds,
      "add remove install uninstall update new init publish clean fix vendor generate-lockfile": installs,
    },
    examples: {
      "cargo metadata --no-deps": "read",
      "cargo tree --locked": "read",
      "cargo fmt --all -- --check": "read",
      "cargo tree": "run",
      "cargo fmt": "write",
    },
  },
  go,
  mix: {
    alone: "--version",
    subcommands: {
      "deps.get deps.update deps.clean deps.unlock ecto.migrate ecto.create ecto.drop ecto.reset new": installs,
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
  brew: {
    alone: "--version --prefix --cellar --repository",
    subcommands: {
      "list ls leaves deps": reads("-1 --versions --formula --cask --tree --installed"),
      "info search outdated": fetches("asks Homebrew's index", reads("--json --formula --cask")),
      "install uninstall reinstall upgrade update tap untap link unlink cleanup": installs,
    },
    examples: { "brew list --versions": "read", "brew install jq": "write" },
  },
  "apt apt-get apt-cache": {
    ...reads("-q -y"),
    subcommands: {
      "list show search policy depends rdepends": reads("-a --installed --upgradable"),
      "install remove purge update upgrade autoremove": installs,
    },
    examples: { "apt list --installed": "read", "apt-get install -y jq": "write" },
  },
  "dpkg dpkg-query": {
    ...writes(
      "changes installed packages",
      reads("", "", { "-l -L -s -S -W --list --listfiles --status --search": "query" }),
    ),
    examples: { "dpkg -l": "read", "dpkg -i a.deb": "write" },
  },
  "gem conda rustup pipx": {
    alone: "--version",
    subcommands: { list: reads(""), "install uninstall update remove create": installs },
    examples: { "gem list": "read", "conda install x": "write" },
  },
  "bundle composer": {
    alone: "--version",
    effect: "run",
    subcommands: { "install update add require remove": installs },
  },
};
