import type { Call } from "./call.ts";
import { judgeSubcommand, launcher, nameWrites } from "./judge.ts";
import {
  alters,
  creates,
  fetches,
  installs,
  judgeNames,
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
  examples: { "go env -w A=b": "write", "go version": "run" },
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
    examples: { "cargo fmt": "write", "cargo fmt --all -- --check": "run" },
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

const VERSION = "--version -v --help -h";

/**
 * Options of these tools are settings, some of which name programs and folders, so only listed ones pass. None is
 * trusted to take the next word for its value, as npm does not when that word looks like an option.
 */
const localQuery = reads(
  `-a -g -l -p -r -C -D -F -P -w -1 --all --global --long --parseable --json --recursive --prod --production --dev --link
   --workspaces --package-lock-only --only-projects --silent --workspace --filter --prefix --dir --cwd --depth --omit
   --include --pattern --location --registry`,
);

const registryQuery = fetches("asks the package registry", localQuery);
/** For a git address or a folder, npm fetches the source and may run its prepare script. */
const view = onlyNames(registryQuery);
const packageProgram = launcher("runs a package's program", "-y --yes --no-install");

const SHARED: Programs = {
  "ls list ll la why root bin prefix": localQuery,
  "view info show": view,
  "outdated search whoami ping": registryQuery,
  audit: {
    ...fetches(
      "asks the package registry",
      reads("--json --prod --production --audit-level --omit", "", { "--fix": "change" }),
    ),
    judge(call) {
      const levels = /^(dev|optional|peer|low|moderate|high|critical)$/;
      const action = call.operands.find(({ exact, text }) => !exact || !levels.test(text));
      if (action)
        call.report(action.text === "fix" ? "write" : "run", "can change packages with this operand", action.span);
    },
  },
  config: { subcommands: { "get list ls": localQuery, "set delete edit": writes("changes the configuration") } },
  "run run-script": { ...reads("--json"), operands: ["run"], does: "runs a script of the project" },
  "test t start": runs("runs a script of the project"),
  "exec dlx": packageProgram,
  "install i ci add remove rm uninstall un update up upgrade link unlink dedupe prune rebuild init create pack":
    installs,
  "publish unpublish": publishes,
};

/** `yarn workspace web add zod` is `yarn add zod` in another folder. */
const judgeWorkspace = (call: Call) => {
  if (call.operands.length > 1) nameWrites(call.site, [...call.words.slice(0, 1), ...call.operands.slice(1)]);
};

export const NODE_PACKAGES: Programs = {
  npm: {
    ...reads("-g -s --global --silent", "-w -C --workspace --prefix"),
    queries: "harmless",
    shortHelp: true,
    alone: VERSION,
    subcommands: {
      ...SHARED,
      "explain query get": localQuery,
      help: {},
      pkg: { subcommands: { get: localQuery, "set delete fix": installs } },
      "dist-tag": { subcommands: { "ls list": view, "add rm": publishes } },
      version: { ...reads("--json"), operands: ["change"], does: "changes the package's version" },
    },
    examples: { "npm ls --depth=0": "read", "npm view react version": "network", "npm audit fix": "write" },
  },
  pnpm: {
    ...reads("-g -r -s -w --global --recursive --silent", "-C -F --dir --filter"),
    alone: VERSION,
    subcommands: {
      ...SHARED,
      "m recursive": { subcommands: { "ls list why": localQuery, "install i add update remove": installs } },
      licenses: { subcommands: { "list ls": localQuery } },
      store: { subcommands: { path: {} } },
    },
    examples: { "pnpm -r list": "run", "pnpm lint": "run", "pnpm add zod": "write" },
  },
  // Yarn and Bun run the project's script of the same name for any word that is not one of their commands.
  yarn: writes("installs packages", {
    ...reads("-s --silent", "--cwd"),
    alone: VERSION,
    subcommands: {
      "list why bin": localQuery,
      info: view,
      "outdated audit": registryQuery,
      npm: { subcommands: { info: view, publish: publishes } },
      workspace: { ...runs("runs a command in a workspace"), ownSyntax: true, judge: judgeWorkspace },
      workspaces: { subcommands: { "info list": localQuery } },
      config: { subcommands: { "get list": localQuery, "set delete unset": writes("changes the configuration") } },
      "install add remove upgrade up link unlink init pack": installs,
      publish: publishes,
    },
    examples: { "yarn why react": "run", yarn: "write" },
  }),
  bun: {
    alone: `${VERSION} --revision`,
    subcommands: {
      pm: { subcommands: { "ls bin": reads("--all -g") } },
      "install i add remove update init": installs,
      publish: publishes,
    },
    examples: { "bun test": "run", "bun install": "write" },
  },
  "pnpx bunx": { ...packageProgram, alone: "--version" },
  npx: {
    ...packageProgram,
    queries: "harmless",
    alone: "--version",
    examples: { "npx vitest run": "run", "npx prettier --write .": "write" },
  },
};

const CHANGES = "changes installed packages";
const BREW_PATHS = "--prefix --cellar --repository";

// A formula given as a path or an address is Ruby that Homebrew runs.
const brew: Program = {
  ...reads(BREW_PATHS),
  subcommands: {
    "list ls leaves deps config": onlyNames(reads("-1 --versions --formula --cask --tree --installed")),
    "info search outdated": onlyNames(fetches("asks Homebrew's index", reads("--json --formula --cask"))),
    services: { subcommands: { "start stop restart": alters("service", "changes services") }, effect: "run" },
    "install uninstall reinstall upgrade update tap untap link unlink cleanup": installs,
  },
  judge: (call) => (call.has(BREW_PATHS) ? judgeNames(call) : judgeSubcommand(brew, call, call.site)),
  examples: { "brew info ./x.rb": "run", "brew install jq": "write" },
};

export const SYSTEM_PACKAGES: Programs = {
  brew,
  "apt apt-get apt-cache": {
    ...reads("-q -y"),
    queries: "harmless",
    subcommands: {
      "list show search policy depends rdepends madison": reads("-a --installed --upgradable"),
      "install remove purge update upgrade autoremove": installs,
    },
    examples: { "apt list --installed": "read", "apt-get install -y jq": "write" },
  },
  dpkg: {
    ...writes(
      CHANGES,
      reads("", "", {
        "-c -I -l -L -s -S --contents --info --list --listfiles --status --search --print-architecture --get-selections":
          "query",
      }),
    ),
    queries: "harmless",
    examples: { "dpkg -l": "read", "dpkg -i a.deb": "write" },
  },
  "dpkg-query": { ...lists, queries: "harmless" },
  "dpkg-deb": writes("builds or extracts a package", reads("", "", { "-c -f -I --contents --field --info": "query" })),
  // rpm expands macros in its operands, and a macro can run a command.
  rpm: {
    ...onlyNames(writes(CHANGES, reads("-a -c -d -i -l -R", "", { "-q --query": "query" }))),
    examples: { "rpm -q '%(id)'": "run", "rpm -i a": "write" },
  },
  pacman: {
    ...writes(CHANGES, reads("-e -i -l -o -q -s", "", { "-Q --query": "query" })),
    examples: { "pacman -Qi git": "run", "pacman -Syu": "write" },
  },
  apk: {
    subcommands: { "info list search policy": reads("-a -e -I -L -v --installed"), "add del update upgrade": installs },
    examples: { "apk info -v": "run", "apk add git": "write" },
  },
  // Even their queries refresh a cache.
  "dnf yum zypper": { effect: "run", subcommands: { "install remove update upgrade": installs } },
};
