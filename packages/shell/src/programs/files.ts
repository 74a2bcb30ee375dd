import { type Arg, concat, exactly, is, rest, toArg, UNKNOWN } from "../value.ts";
import type { Call } from "./call.ts";
import { judgeProgram } from "./judge.ts";
import { harmless, lists, type Program, type Programs, reads, writes } from "./spec.ts";

const TARGET_DIRECTORY = "-t --target-directory";

const changesOperands = (does: string, flags: string, values = ""): Program =>
  writes(does, { ...reads(flags, values), operands: ["change"] });

/** A program that writes to its last operand, or to the directory given with -t. */
const toDestination = (does: string, flags: string, changesSources: boolean): Program => ({
  ...reads(flags, TARGET_DIRECTORY),
  judge(call) {
    const { operands } = call;
    const directories = call.values(TARGET_DIRECTORY);
    const destination = directories.length > 0 ? directories : operands.length > 1 ? operands.slice(-1) : [UNKNOWN];
    const sources = operands.filter((operand) => !destination.includes(operand));
    call.changes([...(changesSources ? sources : []), ...destination], does);
  },
});

/** `host:path` names a file on another machine. */
const copiesBetweenMachines: Program = {
  alone: "--help --version",
  otherOptions: "flag",
  judge(call) {
    if (call.operands.slice(1).some(({ text }) => /^[^/]+:/.test(text))) call.sends("changes files on another machine");
    else call.report("write", "changes files");
  },
};

function judgeMktemp(call: Call): void {
  const [template] = call.operands;
  const TMPDIR = call.site.options.variables?.TMPDIR;
  const fallback = TMPDIR === undefined ? UNKNOWN : exactly(TMPDIR);
  const directory = call.values("-p --tmpdir").at(-1) ?? (template && !call.has("-t --tmpdir") ? undefined : fallback);
  const name = template ?? exactly("tmp.XXXXXXXXXX");
  const path = directory ? concat(concat(directory, exactly("/")), name) : name;
  call.changes([path], "creates a temporary file or folder");
}

function judgeDd(call: Call): void {
  const outputs = call.operands.filter(({ text }) => text.startsWith("of="));
  const hidden = call.operands.find((arg) => !arg.exact && !arg.text.includes("="));
  if (hidden) call.report("run", "is given a word that could be of=", hidden.span);
  call.writesTo(
    outputs.map((output) => rest(output, 3)),
    "of= writes a file",
    outputs[0]?.span,
  );
}

export const FILES: Programs = {
  "ls dir vdir stat du df pwd basename dirname realpath readlink pathchk namei getfacl lsattr findmnt mountpoint getcap":
    {
      ...harmless,
      examples: { 'ls -la "$d" *': "read", "du -sh ./*": "read" },
    },
  "eza exa lsd": { otherOptions: "flag", examples: { "eza --tree -L 2": "read" } },
  file: {
    ...reads(
      "-b -h -i -I -k -L -N -n -r -s -z -0 --brief --mime --mime-type --mime-encoding --dereference --extension",
      "-e -F -f -m --exclude --separator --files-from --magic-file",
      { "-C --compile": "change" },
    ),
    examples: { "file -b --mime-type a": "read", "file -C -m magic": "write" },
  },
  "dos2unix unix2dos": {
    ...writes("converts files in place", reads("", "", { "-i --info": "query" })),
    syntax: { optionsFirst: true },
    examples: { "dos2unix -i f": "read", "dos2unix f -i": "write" },
  },
  xattr: {
    ...reads("-l -p -r -s -v -x", "", { "-c -d -w": "change" }),
    examples: { "xattr -l a": "read", "xattr -c a": "write" },
  },
  tee: {
    ...reads("-a -i -p --append --ignore-interrupts"),
    operands: ["write"],
    examples: { "tee /dev/stderr": "read", "tee -a log": "write" },
  },
  dd: { ownSyntax: true, judge: judgeDd, examples: { "dd if=a bs=1 count=4": "read", "dd of=out": "write" } },
  "rm unlink": {
    ...changesOperands("deletes files", "-d -f -i -I -r -R -v --dir --force --recursive --verbose"),
    examples: { "rm -rf build": "write", "rm --help": "read" },
  },
  rmdir: changesOperands("deletes folders", "-v --verbose --ignore-fail-on-non-empty"),
  "mkdir mkfifo": changesOperands("creates what it is given", "-p -v --parents --verbose", "-m --mode"),
  touch: changesOperands("creates files or changes their times", "-a -c -h -m", "-d -r -t --date --reference"),
  truncate: changesOperands("changes the size of files", "-c", "-r -s --reference --size"),
  "chmod chown chgrp": writes("changes permissions or owners", {
    ...reads("-R -c -f -h -v --recursive"),
    operands: ["read", "change"],
  }),
  cp: {
    ...toDestination("copies files", "-a -f -i -L -n -P -p -R -r -T -u -v --archive --force --recursive", false),
    unbounded: (call) => call.has("-a -P -R -r --archive --recursive"),
    examples: { "cp -r a b": "write" },
  },
  mv: {
    ...toDestination("moves files", "-f -i -n -T -u -v --force", true),
    unbounded: () => true,
    examples: { "mv a b": "write" },
  },
  // Whatever is later written to the link reaches its source.
  ln: {
    ...toDestination("creates links", "-f -n -r -s -T -v --force --symbolic", true),
    unbounded: () => true,
    examples: { "ln -s a b": "write" },
  },
  mktemp: {
    ...reads("-d -q -t -u --directory --quiet --dry-run", "-p --suffix", { "--tmpdir": "optional" }),
    judge: judgeMktemp,
    // If it fails, the name that later commands take from it is empty.
    unbounded: () => true,
    examples: { "mktemp -d": "write" },
  },
  "rsync scp": { ...copiesBetweenMachines, examples: { "scp a box:": "write" } },
  "install shred split csplit rename trash chattr setfacl mknod sponge strip apply_patch": writes("changes files"),
  patch: {
    ...writes(
      "changes files",
      reads("-f -N -R -s -t -u --forward --reverse --silent", "-i -p --input --strip", { "--dry-run": "query" }),
    ),
    examples: { "patch --dry-run -p1 -i fix.diff": "read", "patch -p1 -i fix.diff": "write" },
  },
};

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
    examples: { "tar tvf a.tar": "read", "tar xf a.tar": "write", "tar -tf a.tar -I ./x": "run" },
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

function judgeOptionFiles(call: Call): void {
  const file = [...call.operands, ...call.options.flatMap(({ value }) => value ?? [])].find(
    ({ text }) => text === "" || text.startsWith("@"),
  );
  if (file) call.report("run", "reads more options from a file named with @", file.span);
}

const listsMembers: Program = { judge: judgeOptionFiles };
const words = (program: Program): Program => ({ ...program, syntax: { singleDashWords: true } });

export const BINARIES: Programs = {
  "nm objdump size": {
    options: { "--plugin": "run" },
    otherOptions: "flag",
    judge: judgeOptionFiles,
    examples: { "nm -gC lib.a": "read", "objdump -M intel -d a.o": "read", "nm --plugin ./x.so lib.a": "run" },
  },
  "readelf otool c++filt pdfinfo": { ...lists, examples: { "readelf --dyn-syms -W lib.so": "read" } },
  mdls: words(reads("-raw", "-name", { "-plist": "write" })),
  ar: {
    alone: "--version",
    subcommands: { "t tv p": listsMembers, "x d q r rc rs rcs cr crs": writes("changes files") },
    examples: { "ar t lib.a": "read", "ar t @options": "run", "ar x lib.a": "write" },
  },
  jar: {
    alone: "--version",
    subcommands: { "tf tvf": listsMembers, "xf xvf cf cvf uf": writes("changes files") },
    examples: { "jar tf a.jar": "read", "jar xf a.jar": "write" },
  },
  "pkg-config pkgconf": {
    ...reads("--cflags --libs --static --exists --modversion --list-all", "--variable --atleast-version"),
    examples: { "pkg-config --libs openssl": "read", "pkg-config --log-file=out a": "run" },
  },
  ldconfig: {
    ...writes("changes the linker's cache", reads("", "", { "-p --print-cache": "query" })),
    examples: { "ldconfig -p": "read", ldconfig: "write" },
  },
  plutil: {
    ...words(writes("rewrites property lists", reads("-s", "", { "-p -lint": "query" }))),
    examples: { "plutil -p a.plist": "read", "plutil -convert json a.plist": "write" },
  },
  pdftotext: {
    ...words(reads("-layout -raw -q -nopgbrk", "-f -l -enc")),
    judge(call) {
      const [input, output] = call.operands;
      if (input?.many || !is(output, "-")) call.report("write", "writes a file unless its second operand is -");
    },
    examples: { "pdftotext -layout a.pdf -": "read", "pdftotext a.pdf": "write" },
  },
  openssl: {
    effect: "run",
    does: "can take commands from its input",
    alone: "--version",
    subcommands: {
      version: reads("-a -v"),
      x509: words(
        reads(
          "-noout -text -subject -issuer -dates -startdate -enddate -serial -fingerprint -sha1 -sha256 -pubkey",
          "-in -inform -ext -checkend",
          { "-out": "write" },
        ),
      ),
      "dgst md5 sha1 sha256 sha512": words(
        reads("-md5 -sha1 -sha256 -sha512 -hex -binary -r", "", { "-out": "write" }),
      ),
      "rand base64": words(reads("-hex -base64 -d -A", "-in", { "-out": "write" })),
    },
    examples: { "openssl x509 -in a.pem -noout -dates": "read", "openssl rand -out key 32": "write" },
  },
  "ssh-keygen": {
    ...writes("changes keys or known hosts", reads("", "-f -E", { "-l -L -y": "query" })),
    examples: { "ssh-keygen -lf key.pub": "read", "ssh-keygen -f key": "write" },
  },
};
