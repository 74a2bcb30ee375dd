import type { Call } from "./call.ts";
import { nameWrites } from "./judge.ts";
import { launcher } from "./launchers.ts";
import { fetches, installs, onlyNames, type Programs, publishes, reads, runs, writes } from "./spec.ts";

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
