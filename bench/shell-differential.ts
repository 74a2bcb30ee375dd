// Runs generated commands in real bash, inside a temporary folder, and lists any that changed it yet were called a read.
// Usage: node bench/shell-differential.ts [count] [seed] [--only-reads]
import { parseArgs } from "node:util";
import { compareWithBash } from "../packages/shell/test/differential/bash.ts";

const { values, positionals } = parseArgs({ allowPositionals: true, options: { "only-reads": { type: "boolean" } } });
const [count = 100_000, seed = 1] = positionals.map(Number);
const { reads, writers, escaped } = await compareWithBash(count, seed, { onlyReads: values["only-reads"] });

console.log(`${count} commands, seed ${seed}: ${reads} proven reads, ${writers} changed the folder`);
console.log(`changed the folder and were called a read: ${escaped.length} (target 0)`);
for (const command of escaped) console.log(`  ${JSON.stringify(command)}`);
process.exitCode = escaped.length > 0 ? 1 : 0;
