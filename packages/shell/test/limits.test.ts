import { execFileSync } from "node:child_process";
import * as fc from "fast-check";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { classify, loadClassifier, MAX_COMMAND_LENGTH } from "../src/index.ts";
import { CASE_FILES, readCases } from "./cases.ts";

const reasonsOf = async (command, shell?) => (await classify(command, { shell })).findings.map(({ reason }) => reason);
const nested = (open, close, depth) => `${open.repeat(depth)}ls${close.repeat(depth)}`;
/** An exception inside the classifier ends as this finding, so it has to be looked for. */
const CRASHED = /could not be read/;
const pastLimit = (limit) => [
  `parsing the command takes more than the limit of ${limit}; correct its syntax or split it up`,
];

/** Each look at the processor's time advances it by this much, so that no result depends on the machine. */
let microsecondsPerLook: number;
beforeEach(() => {
  let user = 0;
  microsecondsPerLook = 20;
  vi.spyOn(process, "cpuUsage").mockImplementation(() => {
    user += microsecondsPerLook;
    return { user, system: 0 };
  });
});
afterEach(() => vi.restoreAllMocks());

describe.each(["bash", "powershell"] as const)("%s", (shell) => {
  test("a command of 256 KiB is read, and one character more is refused", async () => {
    const command = `echo '${"a".repeat(MAX_COMMAND_LENGTH - 7)}'`;
    expect(await reasonsOf(command, shell)).toEqual([]);
    expect(await reasonsOf(`${command} `, shell)).toEqual(["the command is longer than the limit of 256 KiB"]);
    expect((await loadClassifier(shell))(`${command} `).effect).toBe("run");
  });

  test.each([
    "${",
    "$(",
    "((",
    "`",
    '"$(',
    "{ ",
    "[[ ",
    "<<E ",
    "a&&",
    "\\",
    "! ",
    "if ",
    "@{",
    "-",
    "$x.",
    "x=",
    "{a,",
  ])("5,000 of %j neither throw nor hang", async (piece) => {
    expect((await reasonsOf(`${piece.repeat(5000)}\nrm a`, shell)).join()).toMatch(/./);
    expect((await reasonsOf(`echo ${piece.repeat(5000)}`, shell)).join()).not.toMatch(CRASHED);
  });

  test("any text gets an answer whose spans lie inside it", async () => {
    const check = await loadClassifier(shell);
    const known = CASE_FILES.filter((name) => name.includes("powershell") === (shell === "powershell"));
    const commands = fc.constantFrom(...known.flatMap(readCases).map(({ command }) => command));
    const spliced = fc
      .tuple(commands, fc.nat(60), fc.string({ unit: "binary", maxLength: 2 }), commands, fc.nat(60))
      .map(([first, end, noise, second, start]) => first.slice(0, end) + noise + second.slice(start));
    const property = fc.property(fc.oneof(spliced, fc.string()), (command) => {
      for (const { span, reason } of check(command).findings) {
        expect(reason).not.toMatch(CRASHED);
        expect(0 <= span.start && span.start <= span.end && span.end <= command.length).toBe(true);
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 3000 });
  });
});

test.each([
  ["bash", "echo $(", ")"],
  ["bash", "( ", " )"],
  ["bash", "{ ", "; }"],
  ["bash", "if ls; then ", "; fi"],
  ["bash", "echo ${x:-$(", ")}"],
  ["bash", "env ", ""],
  ["powershell", "(", ")"],
  ["powershell", "gci | % { ", " }"],
])("%s: nesting %j is followed, up to a limit that the reason states", async (shell, open, close) => {
  expect(await reasonsOf(nested(open, close, 15), shell)).toEqual([]);
  for (const depth of [40, 2000]) {
    const reasons = await reasonsOf(nested(open, close, depth), shell);
    expect(reasons).toContain("the command is nested deeper than the limit of 32 levels");
  }
});

test("a long list is not nesting", async () => {
  expect(await reasonsOf(`${"ls && ".repeat(10_000)}ls`)).toEqual([]);
  expect(await reasonsOf(`${"ls | ".repeat(2000)}ls`)).toEqual([]);
});

test.each([
  ["bash", "a|".repeat(20_000)],
  ["powershell", `${";,a".repeat(10_000)}a`],
] as const)("%s: a command that uses up the parser's memory costs no later command", async (shell, command) => {
  const held = await loadClassifier(shell);
  expect(await reasonsOf(command, shell)).toEqual(pastLimit("32 MiB"));
  expect(await reasonsOf("ls", shell)).toEqual([]);
  expect(held("ls").findings).toMatchObject([{ effect: "run", reason: expect.stringContaining("loaded again") }]);
});

test.each([")", ">", "<<<", "<<E\n", "x=("])("100 KB of %j is not read over and over", async (piece) => {
  expect(await reasonsOf(piece.repeat(100_000 / piece.length))).toEqual(pastLimit("800000 characters read"));
});

test.each(["bash", "powershell"])("%s: a slow parse is given up", async (shell) => {
  microsecondsPerLook = 10_000;
  expect(await reasonsOf("ls\n".repeat(5000), shell)).toEqual(pastLimit("200 ms"));
  expect(await reasonsOf("ls\n".repeat(80_000), shell)).toEqual(pastLimit("480 ms"));
});

test.each([
  [`${"a|".repeat(2000)}a\n)`, "2000 steps after a syntax error"],
  ["a&&".repeat(3000), "5000 nodes with a syntax error"],
  [`bash -c '${"a&&".repeat(300)}'; `.repeat(10), "5000 nodes with a syntax error"],
])("recovery from a syntax error is given up, for all scripts of a command together (%#)", async (command, limit) => {
  expect(await reasonsOf(command)).toEqual(expect.arrayContaining(pastLimit(limit)));
  expect(await reasonsOf("ls")).toEqual([]);
});

test("an ordinary command is proven however slow the machine", async () => {
  microsecondsPerLook = 1_000_000;
  expect(await reasonsOf("git log --oneline | head -5 && bash -c 'ls src'")).toEqual([]);
});

test("text that spans the parser's chunks is read whole, wherever a character is cut", async () => {
  for (const start of ["", "a"])
    expect(await reasonsOf(`echo ${start}${"😀".repeat(2000)} "${"😀".repeat(2000)}"`)).toEqual([]);
});

test("loading a grammar leaves V8's flags as they were", () => {
  const script = `const { cachedDataVersionTag: tag } = require("node:v8"), before = tag();
    import(process.argv[1]).then((shell) => shell.classify("ls")).then(({ effect }) => console.log(effect, tag() === before));`;
  const index = new URL("../src/index.ts", import.meta.url).href;
  expect(execFileSync(process.execPath, ["-e", script, index], { encoding: "utf8" })).toBe("read true\n");
});

test("loops that multiply are given up", async () => {
  const command = nested("for x in a b c d e f g h; do ", "; done", 12);
  expect(await reasonsOf(command)).toEqual([
    "following the command's loops takes more than the limit of 50000 steps; nest fewer of them",
  ]);
});

test("a variable that doubles does not use up the memory", async () => {
  expect(await reasonsOf(`a=x\n${"a=$a$a\n".repeat(200)}echo $a`)).toEqual([]);
});

test.each([undefined, null, 1, ["ls"]])("%j, which is not text, is unproven", async (command) => {
  expect(await reasonsOf(command)).toEqual(["the command is not text"]);
});

test("a shell that is not supported proves nothing", async () => {
  expect(await reasonsOf("ls", "fish")).toEqual(["the shell must be bash or powershell"]);
});
