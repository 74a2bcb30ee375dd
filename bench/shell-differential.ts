// Runs generated commands in real bash, inside a temporary folder, and lists any that changed it yet were called a read.
// With --powershell, has pwsh parse mutated scripts, and lists the reads in which it sees more than the audit did.
// Usage: node bench/shell-differential.ts [--powershell] [count] [seed]
import { parseArgs } from "node:util";
import { compareWithBash } from "../packages/shell/test/differential/bash.ts";
import { compareWithPowerShell } from "../packages/shell/test/differential/powershell.ts";

const { values, positionals } = parseArgs({ allowPositionals: true, options: { powershell: { type: "boolean" } } });
const [count = 5000, seed = 1] = positionals.map(Number);
const compare = values.powershell ? compareWithPowerShell : compareWithBash;
const { escaped, ...tally } = await compare(count, seed);

console.log(`${count} commands, seed ${seed}:`, tally);
console.log(`wrongly called a read: ${escaped.length} (target 0)`);
for (const command of escaped) console.log(`  ${JSON.stringify(command)}`);
process.exitCode = escaped.length > 0 ? 1 : 0;
