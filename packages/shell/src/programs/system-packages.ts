import { judgeSubcommand } from "./judge.ts";
import {
  alters,
  fetches,
  installs,
  judgeNames,
  lists,
  onlyNames,
  type Program,
  type Programs,
  reads,
  writes,
} from "./spec.ts";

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
