import { is } from "../value.ts";
import type { Call } from "./call.ts";
import { lists, type Program, type Programs, reads, writes } from "./spec.ts";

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
