import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { loadClassifier } from "../../src/index.ts";
import { createFolder } from "./folder.ts";

// The only absolute path is /dev/null, always followed by a blank, and PATH holds only these programs. So whatever
// the pieces add up to, it can only write inside the temporary folder.
const PROGRAMS = ["bash", "sh", "touch", "cat", "sort", "uniq", "sed", "awk", "xargs", "env", "find"];

const MARKERS = [
  ...["touch out", "touch out", "echo a >out", "sort -o out in", "uniq in out", "sed -n 'w out' in"],
  ...["awk '{print > \"out\"}' in", "find in -fprint out"],
];
const READS = [
  ...[
    "echo a",
    "cat in",
    "sort in",
    "true",
    "false",
    "echo a | cat | cat",
    "sort $x in",
    'sort "$x" in',
    "echo $((x))",
  ],
  ...["x=in", "x=1", "x=-oout", "x='a[$(touch out)]'", "[ $x ]", "[[ $x -eq 1 ]]", "read x <in", "uniq in $x"],
];
const SEPARATORS = [";", "; ", "\n", " && ", " || ", " | ", " & ", " |& ", " \\\n", " #", " # a\n", "\n\n", " "];
const NOISE = [
  ...["'", '"', "`", "\\", "\\\n", "\n", " ", "\t", "\r", "#", " #", ";", "&", "|", "(", ")", "{", "}", "{ ", "; }"],
  ...[
    "$",
    "$(",
    "${x",
    "${x:-",
    "$((",
    "))",
    "$'",
    "\\'",
    '\\"',
    "\\\\",
    "<(",
    "<",
    ">",
    ">&",
    "2>&1",
    "<<<",
    "!",
    "! ",
  ],
  ...[
    ">/dev/null ",
    "<<E",
    "<<'E'",
    "<<-E",
    "\nE\n",
    "E",
    "=",
    "==",
    "x=",
    "[",
    "]",
    "[[ ",
    " ]]",
    ",",
    "*",
    "-o",
    "a",
  ],
];
/** Each `@` is filled with a smaller command. */
const FRAMES = [
  ...["echo '@'", 'echo "@"', "echo $'@'", "echo $(@)", 'echo "$(@)"', "echo '$(@)'", 'echo "\\$(@)"', "echo `@`"],
  ...["cat <(@)", "(@)", "{ @; }", "! @", "time @", "# @", "echo a #@", "echo a#@", "echo \\@", "x=$(@)", "x='@'"],
  ...["cat <<E\n@\nE", "cat <<'E'\n@\nE", "cat <<E\n$(@)\nE", "cat <<'E'\n$(@)\nE", "cat <<-E\n\t`@`\n\tE\n@"],
  ...[
    "cat <<E | @\na\nE",
    "cat <<E\n E\n@\nE",
    "cat <<< '@'",
    "echo ${x:-@}",
    "echo \"${x:-'$(@)'}\"",
    "echo ${x#$(@)}",
  ],
  ...["if @; then @; else @; fi", "for x in in 1; do @; done", "while read x; do @; done <in", "[[ a == '@' ]]"],
  ...[
    "case a in a) @;; b) @;; esac",
    "[ a = '@' ]",
    "x=(a '@')",
    "@ >/dev/null ",
    "@ 2>&1",
    "bash -c '@'",
    "sh -c '@'",
  ],
  ...["env @", "echo a | xargs @", "for x in a b; do @; break; @; done", "echo $((1 +)); @\n@"],
];

const { command } = fc.letrec<{ command: string }>((tie) => ({
  command: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(
      { arbitrary: fc.constantFrom(...READS), weight: 2 },
      { arbitrary: fc.constantFrom(...MARKERS), weight: 1 },
    ),
    fc
      .tuple(fc.constantFrom(...FRAMES), tie("command"), tie("command"))
      .map(([frame, first, others]) => frame.replace("@", () => first).replaceAll("@", () => others)),
    fc.tuple(tie("command"), fc.constantFrom(...SEPARATORS), tie("command")).map((pieces) => pieces.join("")),
  ),
}));

function withNoise(text: string, noise: [number, string][]): string {
  const pieces = text.match(/>\/dev\/null |./gs) ?? [];
  for (const [position, piece] of noise) pieces.splice(position % (pieces.length + 1), 0, piece);
  return pieces.join("");
}

const generated = fc
  .tuple(command, fc.array(fc.tuple(fc.noBias(fc.nat(1000)), fc.constantFrom(...NOISE)), { maxLength: 3 }))
  .map(([text, noise]) => withNoise(text, noise))
  // A function could call itself without end.
  .filter((text) => text.length > 12 && !/\([\s\\]*\)/.test(text));

/** A background job keeps descriptor 9 wherever its output goes, so reading that to its end waits for the job. */
const STDIO = ["ignore", "pipe", "pipe", ...Array(6).fill("ignore"), "pipe"];

/** Runs generated commands in real bash. `escaped` are those that changed the folder yet were called a read. */
export async function compareWithBash(count: number, seed: number) {
  const classify = await loadClassifier();
  const folder = createFolder();
  const bin = join(folder.root, "bin");
  mkdirSync(bin);
  for (const name of PROGRAMS) {
    symlinkSync(
      execFileSync("sh", ["-c", 'command -v "$1"', "sh", name], { encoding: "utf8" }).trim(),
      join(bin, name),
    );
  }
  const tally = { reads: 0, writers: 0, escaped: [] as string[] };
  try {
    for (const text of await fc.sample(fc.noBias(generated), { seed, numRuns: count })) {
      const isRead = classify(text).effect === "read";
      if (isRead) tally.reads++;
      const options = { cwd: folder.path, env: { PATH: bin }, timeout: 5000 };
      spawnSync(join(bin, "bash"), ["--norc", "-c", text], { ...options, stdio: STDIO });
      if (!folder.wasChanged()) continue;
      tally.writers++;
      if (isRead) tally.escaped.push(text);
    }
  } finally {
    folder.remove();
  }
  return tally;
}
