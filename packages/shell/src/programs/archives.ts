import { type Arg, exactly, is, rest, toArg } from "../value.ts";
import type { Call } from "./call.ts";
import { judgeProgram } from "./judge.ts";
import { harmless, type Program, type Programs, reads, writes } from "./spec.ts";

const TAR_VALUES = "-f -C -T -X --file --directory --files-from --exclude-from --exclude --strip-components";

const TAR: Program = {
  ...reads(
    `-t -x -c -d -O -a -j -J -z -Z -v -p -h --list --extract --get --create --diff --compare --to-stdout --gzip --bzip2
     --xz --zstd --verbose --wildcards --no-anchored --numeric-owner --full-time --gunzip --auto-compress --utc`,
    TAR_VALUES,
    {
      "-r -u -A --append --update --concatenate --delete --remove-files": "change",
      "-g --listed-incremental --index-file --volno-file": "write",
      "-I -F --use-compress-program --to-command --checkpoint-action --info-script --rsh-command": "run",
    },
  ),
  unbounded: (call) => call.has("-x --extract --get"),
  judge(call) {
    const archives = call.values("-f --file");
    // GNU tar reaches an archive named host:path through a remote shell.
    const remote = archives.find(({ exact, text }) => /^[^/]*:/.test(text) || (!exact && !text.includes("/")));
    if (remote) call.report("run", "may take this name for an archive on another machine", remote.span);
    // BSD tar takes everything after the first operand for a member's name.
    const prints = call.all("-O --to-stdout").some((option) => call.leads(option));
    if (call.has("-x --extract --get") && !prints) {
      const [into, another] = call.all("-C --directory");
      call.changes(into?.value && !another && call.leads(into) ? [into.value] : [], "extracts files");
    }
    if (call.has("-c --create") && !(archives.length > 0 && archives.every((archive) => is(archive, "-")))) {
      call.changes(archives, "creates an archive");
    }
  },
};

/** Rewrites `tar tvf a.tar`, where the letters come first and their values after, as `tar -t -v -f a.tar`. */
function withDashes([first, ...others]: readonly Arg[]): Arg[] {
  if (!first?.exact || !/^[A-Za-z]{1,20}$/.test(first.text)) return first ? [first, ...others] : [];
  const options = [...first.text].flatMap((letter) => [
    toArg(exactly(`-${letter}`), first.span),
    ...(/[fCTXgIF]/.test(letter) ? others.splice(0, 1) : []),
  ]);
  return [...options, ...others];
}

function judgeTar({ name, operands, words, site }: Call): void {
  const args = withDashes(operands);
  // Any other first word would be read as such letters too.
  const readable = args.map((arg, index) =>
    index === 0 && arg.dashless ? { ...arg, dashless: false, exact: false, text: "" } : arg,
  );
  judgeProgram(TAR, name, readable, words, site);
}

const COMPRESSOR: Program = {
  ...reads(
    "-d -f -k -n -q -v -1 -2 -3 -4 -5 -6 -7 -8 -9 --decompress --force --keep --quiet --verbose --fast --best",
    "",
    {
      "-c -t --stdout --to-stdout --test --list": "query",
    },
  ),
  judge(call) {
    // Of testing, listing and decompressing, some do the last that is asked for.
    const inspects = call.has("-t -l --test --list") && !call.has("-d --decompress");
    const queried = inspects || call.has("-c --stdout --to-stdout");
    if (!queried && call.operands.some((file) => !is(file, "-"))) call.report("write", "replaces or creates files");
  },
};

/** unzip takes -d after the archive too, where it takes no other option but -x. */
function judgeUnzip(call: Call): void {
  if (call.options.some(({ role }) => role === "query")) return;
  const { operands } = call;
  const trailing = operands.flatMap((arg, index) => {
    if (is(arg, "-d")) return operands[index + 1] ?? [];
    return arg.text.startsWith("-d") ? rest(arg, 2) : [];
  });
  const folders = [...call.values("-d"), ...trailing];
  const known = operands[0]?.dashless && operands.every(({ exact, dashless }) => exact || dashless);
  call.changes(known ? folders : [], "extracts files");
}

export const ARCHIVES: Programs = {
  "tar gtar bsdtar": {
    alone: "--help --version",
    ownSyntax: true,
    judge: judgeTar,
    examples: {
      "tar tvf a.tar": "read",
      "tar -xOf a.tar x": "read",
      "tar xf a.tar": "write",
      "tar -czf out.tgz src": "write",
      "tar -tf a.tar -I ./x": "run",
      "tar -tf host:a.tar": "run",
    },
  },
  "gzip gunzip xz unxz zstd unzstd": {
    ...COMPRESSOR,
    options: { ...COMPRESSOR.options, "-l": "query" },
    examples: { "gzip -dc a.gz": "read", "gzip -l a.gz": "read", "cat a | gzip": "read", "gzip -dk a.gz": "write" },
  },
  "bzip2 bunzip2": { ...COMPRESSOR, examples: { "bzip2 -dc a.bz2": "read", "bzip2 a": "write" } },
  "zcat gzcat bzcat xzcat zstdcat lz4cat": {
    ...reads("-d -f -q -c"),
    examples: { "zcat a.gz": "read", "zstdcat -o b a": "run" },
  },
  "zgrep zegrep zfgrep bzgrep xzgrep zdiff zcmp zipgrep": {
    ...reads("-a -c -E -F -H -h -i -l -L -n -o -P -q -s -u -v -w -x", "-A -B -C -e -m"),
    examples: { "zgrep -in error a.gz": "read" },
  },
  zipinfo: { ...harmless, examples: { "zipinfo -1 a.zip": "read" } },
  unzip: {
    ...reads("-a -C -j -n -o -q -1", "-d", { "-c -l -p -t -v -z -Z": "query" }),
    syntax: { optionsFirst: true },
    judge: judgeUnzip,
    unbounded: () => true,
    examples: { "unzip -l a.zip": "read", "unzip -p a.zip x": "read", "unzip a.zip -l": "write" },
  },
  "7z 7za 7zz": {
    subcommands: { "l t": reads("-s -l -t -b -a"), "a d e x u rn": writes("changes files") },
    examples: { "7z l a.7z": "read", "7z x a.7z": "write" },
  },
  "zip cpio compress uncompress": writes("creates or changes files"),
};
