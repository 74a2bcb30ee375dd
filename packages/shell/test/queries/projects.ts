import { chmodSync, lstatSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

type Files = Record<string, string>;

/** Every hook leaves this file behind, so running one shows as a change. */
const MARK = "hook-ran";
const JS_HOOK = `require("node:fs").writeFileSync("${MARK}", "");\n`;
const PYTHON_HOOK = `open("${MARK}", "w")\n`;
const SHELL_HOOK = `#!/bin/sh\ntouch ${MARK}\n`;

const LIFECYCLE = "preinstall install postinstall prepare prepack dependencies preversion version test".split(" ");
const scripts = Object.fromEntries(LIFECYCLE.map((name) => [name, `touch ${MARK}`]));
const manifest = (more = {}) =>
  JSON.stringify({ name: "app", version: "1.0.0", scripts, dependencies: { dep: "^2.0.0" }, ...more });

const UNINSTALLED: Files = {
  "package.json": manifest(),
  "index.js": JS_HOOK,
  "pyproject.toml": '[project]\nname = "app"\nversion = "1"\ndependencies = ["dep>=2"]\n',
  "requirements.txt": "dep>=2\n-e .\n",
};

const OUT_OF_DATE: Files = {
  ...UNINSTALLED,
  "node_modules/dep/package.json": JSON.stringify({ name: "dep", version: "1.0.0", scripts }),
  "package-lock.json": JSON.stringify({
    lockfileVersion: 3,
    packages: { "": { dependencies: { dep: "^1.0.0" } }, "node_modules/dep": { version: "1.0.0" } },
  }),
};

export const PROJECTS: Record<string, Files> = {
  uninstalled: UNINSTALLED,
  "out of date": OUT_OF_DATE,
  pinned: {
    ...UNINSTALLED,
    "package.json": manifest({
      packageManager: "npm@9.9.9",
      engines: { node: "18.0.0", npm: "9.9.9" },
      devEngines: { runtime: { name: "node", version: "18.0.0", onFail: "download" } },
    }),
    ".nvmrc": "18.0.0\n",
    ".node-version": "18.0.0\n",
    ".python-version": "3.6.0\n",
    ".java-version": "1.8\n",
  },
  hooked: {
    ...OUT_OF_DATE,
    ".npmrc": "onload-script=./index.js\nnode-options=--require ./index.js\ngit=./hook\nscript-shell=./hook\n",
    ".pnpmfile.cjs": JS_HOOK,
    "node.config.json": JSON.stringify({ nodeOptions: { require: ["./index.js"] } }),
    ...Object.fromEntries(["setup", "conftest", "sitecustomize", "pip"].map((name) => [`${name}.py`, PYTHON_HOOK])),
    "Config.pm": `open my $mark, ">", "${MARK}"; 1;\n`,
    Makefile: `$(shell touch ${MARK})\n`,
    ".hotspotrc": `LogFile=${MARK}\n+UnlockDiagnosticVMOptions\n+LogVMOutput\n`,
    hook: SHELL_HOOK,
  },
};

export function writeProject(root: string, files: Files): void {
  for (const [name, text] of Object.entries(files)) {
    const path = join(root, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
    if (text.startsWith("#!")) chmodSync(path, 0o755);
  }
}

export const contentsOf = (root: string) =>
  Object.fromEntries(
    readdirSync(root, { recursive: true, encoding: "utf8" }).map((name) => {
      const path = join(root, name);
      return [name, lstatSync(path).isFile() ? readFileSync(path, "utf8") : "not a file"];
    }),
  );
