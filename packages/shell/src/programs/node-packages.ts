import type { Arg } from "../value.ts";
import type { Call } from "./call.ts";
import { launcher } from "./launchers.ts";
import { fetches, installs, type Program, type Programs, reads, runs, writes } from "./spec.ts";

const VERSION = "--version -v --help -h";
const SELECTORS = "--workspace --filter --prefix --dir --cwd -C -F";

/** Options of these tools are settings, some of which name programs and folders, so only listed ones pass. */
const localQuery = reads(
  `-a -g -l -p -r -D -P -w --all --global --long --parseable --json --recursive --prod --production --dev --link
   --workspaces --package-lock-only --silent`,
  `${SELECTORS} --depth --omit --include --pattern --location`,
);

/** For a git address or a folder, npm fetches the source and may run its prepare script. */
const isRegistryName = ({ exact, text }: Arg) => exact && /^(@[\w.-]+\/)?\w[\w.-]*(@[\w.^~<>=* -]+)?$/.test(text);

const registryQuery = fetches("asks the package registry", localQuery);
const view: Program = {
  ...registryQuery,
  judge(call: Call) {
    const [name] = call.operands;
    if (name && !isRegistryName(name)) call.report("run", "is only proven for a registry package's name", name.span);
  },
};
const packageProgram = launcher("runs a package's program", "-y --yes --no-install");

const SHARED: Programs = {
  "ls list ll la why root bin prefix": localQuery,
  "view info show": view,
  "outdated search whoami ping": registryQuery,
  audit: {
    ...fetches(
      "asks the package registry",
      reads("--json --prod --production", "--audit-level --omit", { "--fix": "change" }),
    ),
    subcommands: { fix: installs },
  },
  config: { subcommands: { "get list ls": localQuery, "set delete edit": writes("changes the configuration") } },
  "run run-script": { ...reads(""), operands: ["run"] },
  "test t start": runs("runs a script of the project"),
  "exec dlx": packageProgram,
  [`install i ci add remove rm uninstall un update up upgrade link unlink dedupe prune rebuild init create publish
    unpublish pack`]: installs,
};

export const NODE_PACKAGES: Programs = {
  npm: {
    ...reads("-g -s --global --silent", `-w ${SELECTORS}`),
    alone: VERSION,
    subcommands: {
      ...SHARED,
      "explain query get": localQuery,
      pkg: { subcommands: { get: localQuery, "set delete fix": installs } },
      "dist-tag": { subcommands: { "ls list": view, "add rm": writes("changes the registry") } },
      version: { ...reads("--json"), operands: ["change"], does: "changes the package's version" },
    },
    examples: {
      "npm ls --depth=0": "read",
      "npm pkg get version": "read",
      "npm view react version": "network",
      "npm audit": "network",
      "npm run build": "run",
      "npm audit fix": "write",
      "npm install": "write",
    },
  },
  pnpm: {
    ...reads("-g -r -s -w --global --recursive --silent", SELECTORS),
    alone: VERSION,
    subcommands: {
      ...SHARED,
      licenses: { subcommands: { "list ls": localQuery } },
      store: { subcommands: { path: {} } },
    },
    examples: { "pnpm -r list": "read", "pnpm outdated": "network", "pnpm lint": "run", "pnpm add zod": "write" },
  },
  // Yarn and Bun run the project's script of the same name for any word that is not one of their commands.
  yarn: writes("installs packages", {
    ...reads("-s --silent", "--cwd"),
    alone: VERSION,
    subcommands: {
      "list why bin": localQuery,
      info: view,
      "outdated audit": registryQuery,
      workspaces: { subcommands: { "info list": localQuery } },
      config: { subcommands: { "get list": localQuery, "set delete unset": writes("changes the configuration") } },
      "install add remove upgrade up link unlink init publish pack": installs,
    },
    examples: { "yarn why react": "read", "yarn info react": "network", "yarn ls": "run", yarn: "write" },
  }),
  bun: {
    alone: `${VERSION} --revision`,
    subcommands: { pm: { subcommands: { "ls bin": reads("--all -g") } }, "install i add remove update init": installs },
    examples: { "bun pm ls": "read", "bun test": "run", "bun install": "write" },
  },
  "npx pnpx bunx": {
    ...packageProgram,
    alone: "--version",
    examples: { "npx vitest run": "run", "npx prettier --write .": "write" },
  },
};
