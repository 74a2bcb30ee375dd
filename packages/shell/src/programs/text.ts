import { is } from "../value.ts";
import type { Call } from "./call.ts";
import { harmless, type Programs, reads } from "./spec.ts";

/** For `uniq` and `xxd`, whose second operand is their output. */
function judgeOutputOperand(call: Call): void {
  const [input, ...outputs] = call.operands;
  const files = input?.many ? call.operands : outputs.filter((output) => !is(output, "-"));
  call.writesTo(files, "writes to its second operand", files[0]?.span);
}

export const TEXT: Programs = {
  [`cat tac nl head tail wc cut paste join comm tr fold fmt expand unexpand column colrm col rev pr tsort look numfmt od
    hexdump hd strings cmp diff basenc echo yes seq factor expr jq gojq envsubst`]: {
    ...harmless,
    examples: { 'cat "$f" *.ts': "read", "jq '.a |= 1' data.json": "read", "diff -ru a b": "read" },
  },
  "md5sum sha1sum sha224sum sha256sum sha384sum sha512sum shasum b2sum cksum sum md5 xxhsum": {
    ...harmless,
    examples: { "sha256sum -c sums": "read" },
  },
  // FreeBSD's has -o.
  uuidgen: { ...harmless, options: { "-o": "write" }, examples: { "uuidgen -r": "read", "uuidgen -o ids": "write" } },
  printf: {
    ignoresEnvironment: true,
    ownSyntax: true,
    judge(call) {
      const [format, ...values] = call.operands.filter((arg, index) => index > 0 || !is(arg, "--"));
      // Both -v and %n assign to a variable, whose subscript bash evaluates.
      const assigns = /^-v|%[^%A-Za-z]*[hjlLtz]*n/.test(format?.text.replaceAll("%%", "") ?? "");
      const hidden = format && !format.exact && (format.many || values.length > 0 || !format.dashless);
      if (assigns || hidden) call.report("run", "can assign a variable with this format", format?.span);
    },
    examples: { "printf '--- %s\\n' \"$x\"": "read", "printf -v PATH x": "run", "printf %n PATH": "run" },
  },
  sort: {
    ...reads(
      `-b -c -C -d -f -g -h -i -M -m -n -R -r -s -u -V -z --ignore-leading-blanks --dictionary-order --ignore-case
       --general-numeric-sort --human-numeric-sort --ignore-nonprinting --month-sort --merge --numeric-sort
       --random-sort --reverse --stable --unique --version-sort --zero-terminated --debug`,
      "-k --key -t --field-separator -S --buffer-size --parallel --sort --files0-from --random-source",
      { "--check": "optional", "-o --output": "write", "--compress-program": "run" },
    ),
    ignoresEnvironment: true,
    examples: { "sort -k2 in": "read", "sort -ro out in": "write", "sort --out=x": "write", "sort *": "run" },
  },
  uniq: {
    ...reads(
      "-c -d -D -i -u -z --count --repeated --ignore-case --unique --zero-terminated",
      "-f -s -w --skip-fields --skip-chars --check-chars",
      { "--all-repeated --group": "optional" },
    ),
    // BSD uniq takes a late option for the name of its output.
    syntax: { optionsFirst: true },
    ignoresEnvironment: true,
    judge: judgeOutputOperand,
    examples: { "uniq -c names": "read", "uniq names out": "write", "uniq ./*.txt": "write" },
  },
  xxd: {
    ...reads(
      "-a -b -C -d -E -e -i -p -ps -plain -r -rp -revert -u",
      "-c -cols -g -groupsize -l -len -n -name -o -s -seek -R",
    ),
    syntax: { optionsFirst: true, singleDashWords: true },
    judge: judgeOutputOperand,
    examples: { "xxd -l64 -g 1 a.bin": "read", "xxd -r hex out": "write" },
  },
  shuf: {
    ...reads("-e -r -z --echo --repeat --zero-terminated", "-i -n --input-range --head-count --random-source", {
      "-o --output": "write",
    }),
    examples: { "shuf -n 3 f": "read", "shuf -zo out f": "write" },
  },
  iconv: {
    ...reads("-c -l -s --list --silent --verbose", "-f -t --from-code --to-code", { "-o --output": "write" }),
    examples: { "iconv -f latin1 -t utf8 f": "read", "iconv -co out f": "write" },
  },
  "base64 base32": {
    // -i is a flag for GNU and names the input on macOS, which also has -o.
    ...reads("-d -D -i --decode --ignore-garbage", "-w -b --wrap", { "-o --output": "write" }),
    operands: ["read", "run"],
    examples: { "base64 -d f": "read", "base64 -i f -o out": "write" },
  },
  colordiff: reads("-b -B -c -i -N -q -r -u -w -y", "-U -W"),
  "diff3 sdiff": {
    ...reads(
      "-a -A -b -B -e -E -i -l -m -s -t -T -W -x -X -3 --text --merge --suppress-common-lines",
      "-L -w --label --width",
      { "-o --output": "write", "--diff-program": "run" },
    ),
    examples: { "sdiff -s a b": "read", "sdiff -o out a b": "write" },
  },
  yq: {
    ...reads(
      `-C -M -N -P -c -e -j -n -r -y -Y -S -0 --colors --no-colors --no-doc --prettyPrint --exit-status --null-input
       --unwrapScalar --tojson --raw-output --compact-output --yaml-output`,
      "-o -p -I --output-format --input-format --indent",
      { "-i --inplace --in-place -s --split-exp --split-exp-file": "change" },
    ),
    examples: { "yq -o=json '.a' f.yaml": "read", "yq -Pi '.a = 1' f.yaml": "write" },
  },
  xmllint: {
    ...reads("--format --noout --noblanks --nonet --html --recover --valid --c14n", "--xpath --schema --encode", {
      "-o --output": "write",
    }),
    examples: { "xmllint --noout a.xml": "read", "xmllint --output b.xml a.xml": "write" },
  },
  "less more": {
    ...reads("-E -F -N -R -S -X -e -f -i -n -r -s", "", { "-o -O --log-file --LOG-FILE": "write" }),
    judge(call) {
      const command = call.operands.find(({ text }) => text === "" || text.startsWith("+"));
      if (command) call.report("run", "runs an operand that starts with + as a command", command.span);
    },
    examples: { "less -N f": "read", "less -o log f": "write", "less '+!id' f": "run" },
  },
  "bat batcat": {
    ...reads(
      "-A -n -p -P --show-all --number --plain --no-pager",
      "-l -r -H --language --line-range --highlight-line --style --color --paging --theme --wrap",
      { "--pager": "run" },
    ),
    judge(call) {
      if (call.operands.some((operand) => is(operand, "cache"))) call.report("write", "cache changes its cache");
    },
    examples: { "bat -pp -r 1:20 f": "read", "bat --pager ./x f": "run", "bat cache --build": "write" },
  },
  bc: { ...harmless, examples: { "echo 1+1 | bc -l": "read" } },
};
