import { spawnSync } from "node:child_process";
import { expect, onTestFinished, test } from "vitest";
import { classify } from "../src/index.ts";
import { createFolder } from "./differential/folder.ts";

const T = "touch out";
const SUBSCRIPT = `'a[$(${T})]'`;

/** Commands whose write tree-sitter-bash 0.25.1 hides or cannot parse, by kind. */
const MISREADINGS = {
  "lines merged into one command": [
    `echo a | cat | cat\n${T} >/dev/null`,
    `echo a ==\n${T}`,
    `echo a\n\\${T}`,
    `echo a\n\\\n${T}`,
  ],
  "words after a redirect": ["sort in >/dev/null -o out", "sort 2>&1 -o out in", "sort <<E -o out\na\nE"],
  "bodies of here-documents": [`\`${T}\``, `  $(${T})`, `\t$(${T})`, `$\\\n(${T})`].map(
    (body) => `cat <<E\n${body}\nE`,
  ),
  "ends of here-documents": [
    `cat <<E\n E\necho '$(${T})'\nE`,
    `cat <<E\nE #$(${T})\nE`,
    `cat <<E"O"F\nEOF\n${T}\nE"O"F`,
    "cat <<E>out\na\nE",
    `cat <<EOF\nEO\\\nF\n${T}\nEOF`,
  ],
  "inside ${…}": [
    `echo \${x:-\`${T}\`}`,
    `x=a; echo \${x#$(${T})}`,
    `x=a; echo \${x^^$(${T})}`,
    `cat \${x:-<(${T})}`,
    `echo "\${x:-'$(${T})'}"`,
  ],
  backticks: [
    `echo \`echo a\` \`${T}\``,
    `echo \`echo \\\`${T}\\\`\``,
    `echo \`echo '\`; ${T}; \`'\``,
    `echo \`echo #\`; ${T}\n`,
  ],
  continuations: [
    "tou\\\nch out",
    "sort -\\\no out in",
    `echo a\\\n#b; ${T}`,
    `echo "$\\\n(${T})"`,
    `echo a \\\r\n${T}`,
  ],
  "false comments": ["echo a\r", "echo a\v", "echo a\f", "\uFEFF", "echo \\ ", "x=(a)"].map(
    (start) => `${start}#b; ${T}`,
  ),
  "quotes and tests": [`echo $'a\\\\'; ${T} #'`, "[ a > out ]", `x=1\recho ${T}`],
  "keywords shown as names": [`time ${T}`, `coproc ${T}; wait`, `! ! ${T}`, `! { ${T}; }`],
  "data that bash evaluates": [
    `x=${SUBSCRIPT}; echo $((x))`,
    `x=${SUBSCRIPT}; echo \${!x}`,
    `x=${SUBSCRIPT}; echo \${x@P}`,
    `echo $(( '$(${T})' ))`,
    `echo \${a['$(${T})']}`,
    `[[ ${SUBSCRIPT} -eq 0 ]]`,
    `test -v ${SUBSCRIPT}`,
    `printf -v ${SUBSCRIPT} x`,
    "sort in {-o,out}",
  ],
  "a word after >&": ["echo x2>&1a"],
  "errors on valid bash": [
    "cat <>out",
    `cat <<E; ${T}\nE`,
    `cat <<E|${T}\nE`,
    `cat <<'A' <<B\nA\n$(${T})\nB`,
    "x=1 >out",
    "cat 2>/dev/null <<<a >out",
    `grep -c ^a$|${T}`,
    `echo $((${T}) )`,
    "{touch,out}",
    `${T}\\`,
  ],
};

test.each(Object.entries(MISREADINGS))("%s: none is proven", async (_kind, commands) => {
  for (const command of commands) expect((await classify(command)).effect, command).toMatch(/^(run|write)$/);
});

// The bash of macOS is too old for some of them.
test.runIf(process.platform === "linux")("each of them does write, in real bash", () => {
  const folder = createFolder();
  onTestFinished(folder.remove);
  const writes = (command) => {
    spawnSync("bash", ["--norc", "-c", command], { cwd: folder.path, env: { PATH: process.env.PATH }, input: "" });
    return folder.wasChanged();
  };
  const commands = Object.values(MISREADINGS).flat();
  expect(commands.filter((command) => !writes(command))).toEqual([]);
});
