// Real toolchains in a copy. Each project's test passes only once `41` has become `42` there.

import { execFileSync } from "node:child_process";
import { globSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { needs, snapshot } from "../../../test/support/index.ts";
import { COPIES, Host, hasBubblewrap } from "./host.ts";
import { env } from "./samples.ts";

/** pip needs setuptools to build with. Where Debian's is installed, it asks no registry. */
const WHEELS = "/usr/share/python-wheels";
const pip =
  globSync(`${WHEELS}/{setuptools,wheel}-*`).length > 1
    ? { PIP_NO_INDEX: "1", PIP_COMPILE: "0", PIP_FIND_LINKS: WHEELS }
    : {};

const NODE_TEST = 'require("node:assert").equal(require("lib"), 42); require("node:fs").writeFileSync("ran", "");';
const nodeLibrary = {
  "lib/package.json": { name: "lib", version: "1.0.0", bin: { answer: "cli.js" } },
  "lib/index.js": "module.exports = 41;\n",
  "lib/cli.js": '#!/usr/bin/env node\nprocess.exit(require("./index.js") - 42);\n',
};

const python = (layout, environment, test) => ({
  needs: ["python3"],
  files: {
    "pyproject.toml": `[project]\nname = "lib"\nversion = "1"\n[project.scripts]\nanswer = "lib:check"\n`,
    [`${layout}lib/__init__.py`]: "def check():\n    return 42 - ANSWER\nANSWER = 41\n",
    // A package under another folder's name is installed through an import hook, and not through a path.
    ...(layout ? {} : { "setup.cfg": "[options]\npackages = lib\n" }),
  },
  install: `python3 -m venv --without-pip ${environment} && python3 -m pip --python ${environment} install --quiet --editable .`,
  code: `${layout}lib/__init__.py`,
  test,
});

const PROJECTS = {
  "a pnpm workspace": {
    needs: ["pnpm"],
    files: {
      ...nodeLibrary,
      "package.json": { private: true },
      "pnpm-workspace.yaml": "packages: [app, lib]\n",
      "app/package.json": {
        name: "app",
        scripts: { test: "answer && node test.js" },
        dependencies: { lib: "workspace:*" },
      },
      "app/test.js": NODE_TEST,
    },
    install: "pnpm install --offline",
    code: "lib/index.js",
    test: "pnpm --recursive test",
  },
  "an npm project": {
    needs: ["npm"],
    files: {
      ...nodeLibrary,
      "package.json": { scripts: { test: "answer && node test.js" }, dependencies: { lib: "file:lib" } },
      "test.js": NODE_TEST,
    },
    install: "npm install --offline --no-audit",
    code: "lib/index.js",
    test: "npm test",
  },
  "Python, with its environment inside": python("src/", ".venv", ". .venv/bin/activate && answer"),
  "Python, with its environment outside": python("src/", "~/venv", "~/venv/bin/answer"),
  "Python, with an import hook outside": python("", "~/venv", "~/venv/bin/answer"),
  "Cargo, with a crate beside it": {
    needs: ["cargo", "cc"],
    files: {
      "Cargo.toml":
        '[package]\nname = "sample"\nversion = "0.1.0"\nedition = "2021"\n[lib]\ndoctest = false\n[dependencies]\nbeside.path = "../beside"\n',
      "src/lib.rs": "#[test]\nfn answers() { assert_eq!(41, beside::ANSWER); }\n",
      "../beside/Cargo.toml": '[package]\nname = "beside"\nversion = "0.1.0"\nedition = "2021"\n',
      "../beside/src/lib.rs": "pub const ANSWER: u8 = 42;\n",
    },
    install: "cargo test --offline --no-run",
    code: "src/lib.rs",
    test: "cargo test --offline",
  },
  Go: {
    needs: ["go"],
    files: {
      "go.mod": "module sample\n\ngo 1.19\n",
      "a.go": 'package main\n\nconst answer = 41\n\nfunc main() {\n\tif answer != 42 {\n\t\tpanic("wrong")\n\t}\n}\n',
    },
    install: "go vet",
    code: "a.go",
    test: "go run .",
  },
};

describe.each(Object.entries(PROJECTS))("%s", (_, { needs: programs, files, install, code, test }) => {
  it.runIf(needs(...programs))("sees the copy's code, with a fence and without", { timeout: 600_000 }, async () => {
    const host = new Host(hasBubblewrap ? COPIES[0] : {}, { files, env: { ...env, ...pip } });
    execFileSync("bash", ["-c", install], { cwd: host.cwd, env: host.env, stdio: "pipe" });
    for (const bare of hasBubblewrap ? [false, true] : [true]) {
      // With no fence, a tool may write to its real cache.
      const disk = () => (bare ? snapshot(host.cwd) : host.disk());
      const before = disk();
      const steps = {
        withCode: { open: [[code, host.read(code).replace("41", "42")]] },
        passing: { approved: test },
        without: { open: [] },
        failing: { approved: test },
        ...(!bare && { contained: { command: `sed -i s/41/42/ ${code} && ${test}` } }),
      };
      const seen = await host.take(steps, { bare });
      const output = ({ stdout, stderr }) => stdout + stderr;
      for (const run of [seen.passing, seen.contained ?? seen.passing]) expect(run.status, output(run)).toBe(0);
      expect([0, 126, 127], output(seen.failing)).not.toContain(seen.failing.status);
      expect(output(seen.passing) + output(seen.failing)).not.toContain("pi-plan-scratch");
      expect(disk()).toEqual(before);
    }
  });
});
