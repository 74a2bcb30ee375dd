// Runs the real programs whose queries are `read` or `network`. By default each program's first query and every fifth
// after it run, in one project each. With ALL_QUERIES=1 every query runs in every project.

import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { needs } from "../../../test/support/needs.ts";
import { loadClassifier } from "../src/index.ts";
import { FAMILIES } from "../src/programs/index.ts";
import { names, type Program } from "../src/programs/spec.ts";
import { contentsOf, PROJECTS, writeProject } from "./queries/projects.ts";

const classify = await loadClassifier();
const STATES = Object.keys(PROJECTS);
const TOOLCHAINS = Object.values(FAMILIES)
  .flatMap((family) => Object.entries(family))
  .filter(([, { queries }]) => queries);

const OPERANDS: [RegExp, string][] = [
  [/^node (-c|--check)$/, "index.js"],
  [/^npm (why|explain|view|info|show|search|query|dist-tag \w+)$|^pip (show|index versions)$/, "dep"],
  [/^apt (?!list)|^dpkg-query$/, "bash"],
  [/^pip list$/, "--outdated"],
];

/** Every call that the spec describes, of which the queries are kept. */
function queriesOf(name: string, program: Program): string[] {
  const calls = (prefix: string, { options = {}, subcommands = {} }: Program): string[] => [
    prefix,
    ...Object.entries(options).flatMap(([key, role]) =>
      role === "query" ? names(key).map((each) => `${prefix} ${each}`) : [],
    ),
    ...Object.entries(subcommands).flatMap(([key, inner]) =>
      names(key).flatMap((each) => calls(`${prefix} ${each}`, inner)),
    ),
  ];
  return [...names(program.alone ?? "").map((word) => `${name} ${word}`), ...calls(name, program)]
    .map((call) => [call, OPERANDS.find(([pattern]) => pattern.test(call))?.[1] ?? []].flat().join(" "))
    .filter((command) => classify(command).queries);
}

const registry = createServer((request, response) => {
  const isPip = request.url?.startsWith("/simple");
  const dep = {
    name: "dep",
    "dist-tags": { latest: "2.0.0" },
    versions: { "2.0.0": { name: "dep", version: "2.0.0" } },
  };
  response.setHeader("content-type", isPip ? "text/html" : "application/json");
  response.end(
    isPip ? '<a href="/dep-2.0.tar.gz">dep-2.0.tar.gz</a>' : JSON.stringify(request.url === "/dep" ? dep : {}),
  );
});
await once(registry.listen(0, "127.0.0.1"), "listening");
const url = `http://127.0.0.1:${registry.address().port}/`;
const home = mkdtempSync(join(tmpdir(), "shell-queries-"));
afterAll(() => {
  registry.close();
  rmSync(home, { recursive: true, force: true });
});

/** Runs a command in a new project, and gives the project's files before and after. */
async function runIn(state: string, command: string) {
  const cwd = mkdtempSync(join(home, "project-"));
  writeProject(cwd, PROJECTS[state]);
  const before = contentsOf(cwd);
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    npm_config_registry: url,
    pnpm_config_registry: url,
    PIP_INDEX_URL: `${url}simple`,
  };
  const [program, ...args] = command.split(" ");
  const error = await new Promise((resolve) => execFile(program, args, { cwd, env }, resolve).stdin.end());
  expect(error?.code, command).not.toBe("ENOENT");
  return { before, after: contentsOf(cwd) };
}

describe.each(TOOLCHAINS.filter(([, { queries }]) => queries === "harmless"))("%s", (key, program) => {
  const name = names(key).find((each) => each !== "python" && each !== "python2");
  const isHere = process.platform === "linux" ? needs(name) : !/^(apt|dpkg)/.test(name) && needs(name);
  const queries = queriesOf(name, program);
  const trials = process.env.ALL_QUERIES
    ? queries.flatMap((command) => STATES.map((state) => [command, state]))
    : queries.filter((_, at) => at % 5 === 0).map((command, at) => [command, STATES.at(-1 - (at % STATES.length))]);

  test.runIf(isHere).each(trials)("%s changes nothing in a project that is %s", async (command, state) => {
    const { before, after } = await runIn(state, command);
    expect(after).toEqual(before);
  });
});

test.runIf(needs("pnpm"))("the projects do catch a query that loads a hook", async () => {
  expect((await runIn("hooked", "pnpm ls")).after).toHaveProperty("hook-ran");
});

test("every query of every other package manager and toolchain is unproven", () => {
  const others = TOOLCHAINS.filter(([, { queries }]) => queries !== "harmless");
  const commands = others.flatMap(([key, program]) => names(key).flatMap((name) => queriesOf(name, program)));
  expect(commands).toEqual(expect.arrayContaining(["pnpm run", "pnpm --version", "yarn audit", "pytest --version"]));
  expect(commands.filter((command) => classify(command).effect !== "run")).toEqual([]);
});
