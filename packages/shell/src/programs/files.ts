import { concat, exactly, rest, UNKNOWN } from "../value.ts";
import type { Call } from "./call.ts";
import { harmless, type Program, type Programs, reads, writes } from "./spec.ts";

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
