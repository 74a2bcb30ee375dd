// Runs the benchmarks in bench/ one after another: all of them, or those whose names contain an argument.
import { spawnSync } from "node:child_process";
import { globSync } from "node:fs";
import { join } from "node:path";

const cwd = join(import.meta.dirname, "..");
const topics = process.argv.slice(2);
const all = globSync("bench/*.{mjs,ts}", { cwd }).sort();
const chosen = all.filter((file) => topics.length === 0 || topics.some((topic) => file.includes(topic)));

if (chosen.length === 0) {
  console.error(`No such benchmark. Choose from: ${all.join(", ")}`);
  process.exitCode = 1;
}
for (const file of chosen) {
  console.log(`\n${file}`);
  if (spawnSync(process.execPath, [file], { cwd, stdio: "inherit" }).status !== 0) process.exitCode = 1;
}
