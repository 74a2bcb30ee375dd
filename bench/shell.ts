// Measures the bash classifier against a bare tree-sitter parse, and its growth in time and memory.
// Usage: node bench/shell.ts [commands.jsonl]    (default: the commands of the package's own tests)
import { readFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { loadClassifier, MAX_COMMAND_LENGTH } from "../packages/shell/src/index.ts";
import { loadParser, type SyntaxNode } from "../packages/shell/src/parser.ts";
import { readCases } from "../packages/shell/test/cases.ts";

const [file] = process.argv.slice(2);
const lines = file ? readFileSync(file, "utf8").trim().split("\n") : undefined;
const cases = lines?.map((line) => JSON.parse(line)) ?? ["exploration", "ecosystems", "sessions"].flatMap(readCases);
const commands: string[] = cases.map(({ command }) => command);

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

function time(work: () => unknown): number {
  const start = performance.now();
  work();
  return performance.now() - start;
}

/** The best of several runs, since other processes can only slow one down. */
const best = (runs: number, work: () => unknown) => Math.min(...Array.from({ length: runs }, () => time(work)));

function report(what: string, ratio: number, target: number, detail: string): void {
  console.log(`${what}: ${ratio.toFixed(2)}× (target ≤ ${target}×; ${detail})`);
  if (ratio > target) process.exitCode = 1;
}

const loadStart = performance.now();
const classify = await loadClassifier();
classify("ls");
console.log(`first use, with loading the parser: ${(performance.now() - loadStart).toFixed(0)} ms`);

const startCommand = await loadParser("bash");
const countNodes = (node: SyntaxNode): number =>
  node.children.reduce((sum, child) => sum + countNodes(child), node.type ? 1 : 0);
const bare = (command: string) => startCommand()(command, countNodes);

for (let round = 0; round < 10; round++) for (const command of commands) [bare(command), classify(command)];
const pairs = commands.map((command) => [best(7, () => classify(command)), best(7, () => bare(command))]);
const micros = (column: number) => `${(median(pairs.map((pair) => pair[column])) * 1000).toFixed(0)} µs`;
report(
  "median command, to a bare parse and walk",
  median(pairs.map(([ours, theirs]) => ours / theirs)),
  1.5,
  `${micros(0)} and ${micros(1)}, ${commands.length} commands`,
);

const SHAPES: Record<string, (length: number) => string> = {
  lines: (length) => "grep -n foo src/a.ts\n".repeat(length / 21),
  "&& list": (length) => `${"ls -l && ".repeat(length / 9 - 1)}ls`,
  arguments: (length) => `rg foo ${"src/a.ts ".repeat(length / 9 - 1)}`,
  substitutions: (length) => `echo ${'"$(pwd)" '.repeat(length / 9 - 1)}`,
  "here-document": (length) => `cat <<E\n${"some text $x\n".repeat(length / 13 - 1)}E`,
  writers: (length) => "rm a; echo b >c\n".repeat(length / 16),
};
for (const [name, shape] of Object.entries(SHAPES)) {
  const [small, large] = [16, 1].map((pieces) => {
    const texts = Array(pieces).fill(shape(MAX_COMMAND_LENGTH / pieces));
    return best(5, () => texts.map((text) => classify(text)));
  });
  const refusal = classify(shape(MAX_COMMAND_LENGTH)).findings.find(({ reason }) => reason.includes("the limit of"));
  if (refusal) throw new Error(`256 KiB of ${name} was not read: ${refusal.reason}`);
  report(`256 KiB at once, to 16 times 16 KiB, ${name}`, large / small, 2, `${large.toFixed(0)} ms`);
}

setFlagsFromString("--expose-gc");
const collect = runInNewContext("gc");
function memoryAfter(count: number): number {
  for (let index = 0; index < count; index++) classify(commands[index % commands.length]);
  collect();
  const { heapUsed, external } = process.memoryUsage();
  return (heapUsed + external) / 2 ** 20;
}
const [early, late] = [memoryAfter(10_000), memoryAfter(90_000)];
report("memory after 100,000 commands, to 10,000", late / early, 1.1, `${early.toFixed(1)} and ${late.toFixed(1)} MiB`);

// Last, since some of these use up the parser's memory.
const MALFORMED = [
  ")",
  ">",
  "<<<",
  "<<E\n",
  "x=(",
  "a) ",
  "a|",
  "a&&",
  "$(",
  '"$(',
  "echo ${",
  "<<E ",
  "a[",
  "@(",
  "a;;",
];
const wellFormed = best(3, () => classify(SHAPES.lines(100_000)));
const malformed: [number, string][] = [];
for (const piece of MALFORMED) {
  const times = [];
  for (let run = 0; run < 3; run++) {
    const fresh = await loadClassifier();
    times.push(time(() => fresh(`ls; ${piece.repeat(100_000 / piece.length)}`)));
  }
  malformed.push([Math.min(...times), piece]);
}
const [slowest, piece] = malformed.reduce((a, b) => (a[0] > b[0] ? a : b));
const typical = median(malformed.map(([ms]) => ms));
report(
  "100 KB of malformed shell, to 100 KB of plain commands, median",
  typical / wellFormed,
  1,
  `${typical.toFixed(0)} ms`,
);
report(`the slowest of them, ${JSON.stringify(piece)}`, slowest / wellFormed, 2, `${slowest.toFixed(0)} ms`);
