import { describe, expect, test } from "vitest";
import { classify, loadClassifier } from "../src/index.ts";

const findingsOf = async (command, options?) =>
  (await classify(command, options)).findings.map(({ span, ...finding }) => ({
    words: command.slice(span.start, span.end),
    ...finding,
  }));
const targetsOf = async (command, options?) => (await findingsOf(command, options)).map(({ targets }) => targets);
const effectOf = async (command, options?) => (await classify(command, options)).effect;

test("a read has no findings", async () => {
  expect(await classify("ls | wc -l")).toEqual({ effect: "read", findings: [], gitDirectories: [] });
});

test.each(["", " \n\t", "# a comment"])("%j does nothing, so it is a read", async (command) => {
  expect(await effectOf(command)).toBe("read");
  expect(await effectOf(command, { shell: "powershell" })).toBe("read");
});

test("the strictest finding decides, and findings come in the command's order", async () => {
  const command = "curl https://example.com; rm a; make";
  expect(await effectOf(command)).toBe("write");
  expect((await findingsOf(command)).map(({ effect }) => effect)).toEqual(["network", "write", "run"]);
});

test("the loaded classifier is synchronous and gives the same answer", async () => {
  expect((await loadClassifier())("rm a")).toEqual(await classify("rm a"));
});

describe("a finding blames the guilty words, with a reason", () => {
  test.each([
    ["ls && sort -uo out in", "-uo out", "sort -o writes a file"],
    ["sort --out=x", "--out=x", "sort --output writes a file"],
    ["echo 😀 世界 >out", ">out", "the redirect writes to out"],
    ["ls\nsed -i 1d f", "-i", "sed -i edits files in place"],
    ['echo "$(rm a)"', "rm a", "rm deletes files"],
    ["echo a `rm a`", "rm a", "rm deletes files"],
    ["bash -c 'ls; rm a'", "'ls; rm a'", "rm deletes files"],
    ["find . -name a -delete", "-delete", "find -delete deletes files"],
    ["git branch -v new", "new", "git branch creates a branch when given a name"],
    ["PATH=. ls", "PATH=.", "setting PATH can change what programs run or write"],
    ["ls; frobnicate now", "frobnicate now", "frobnicate is not a program that is known to only read"],
    ["sort --new-option", "--new-option", "sort --new-option is not an option that is known to be harmless"],
    ["ls\r", "\r", "the command holds a carriage return, which bash takes literally"],
  ])("%j", async (command, words, reason) => {
    expect(await findingsOf(command)).toContainEqual(expect.objectContaining({ words, reason }));
  });

  test("in PowerShell", async () => {
    expect(await findingsOf("gci | Remove-Item -Force; ls", { shell: "powershell" })).toMatchObject([
      { words: "Remove-Item -Force", effect: "write", reason: "Remove-Item deletes files" },
    ]);
  });

  test("once, though a loop's body is followed many times", async () => {
    expect(await findingsOf("while ls; do x=$x.; make; done")).toHaveLength(1);
  });

  test("and a reason holds no control character of the command", async () => {
    expect(JSON.stringify((await findingsOf("'a\u001b[2Jb'")).map(({ reason }) => reason))).not.toContain("\\u001b");
  });
});

describe("targets", () => {
  test.each([
    ["echo a >out", ["out"]],
    ["cd src && touch a ./b /tmp/c", ["src/a", "src/b", "/tmp/c"]],
    ["(cd src); touch a", ["a"]],
    ["d=/tmp/x; mkdir -p $d/y", ["/tmp/x/y"]],
    ["cp a b dir", ["dir"]],
    ["mv a b", ["a", "b"]],
    ["ln -s /etc/a b", ["/etc/a", "b"]],
    ["sed -n 'w out' f", ["out"]],
    ["git init -q /tmp/a", ["/tmp/a"]],
    ["git clone --depth 1 . /tmp/a", ["/tmp/a"]],
    ["tar -xzf a.tgz -C /tmp/a", ["/tmp/a"]],
    ["unzip -qo a.zip -d /tmp/a", ["/tmp/a"]],
    ["unzip -d out a.zip '*.md' -x b.md", ["out"]],
    ["unzip a.zip b -dout", ["out"]],
    ["env -C /tmp touch a", ["/tmp/a"]],
    ["git -C src diff --output=out", ["src/out"]],
  ])("%s", async (command, targets) => {
    expect(await targetsOf(command)).toEqual([targets]);
  });

  test.each([
    'touch a "$b"',
    "touch *.ts",
    'cd "$d"; touch a',
    "false && cd /tmp; touch a",
    "touch link/../a",
    "cp --new-option a b",
    "sed -i.bak 1d f",
    "git commit -m a",
    "unzip a.zip",
    "unzip -: a.zip -d out",
    "unzip -- -: a.zip -d out",
    'unzip a.zip -d "$d"',
    "git init",
    "git init --separate-git-dir=b a",
    "git clone https://example.com/a",
    "tar -xf a.tar member -C /tmp/a",
    "tar -xPf a.tar -C /tmp/a",
    "sudo touch a",
    "ssh box touch /a",
    "touch ~/a",
  ])("are left out when one is not certain: %s", async (command) => {
    const writes = (await findingsOf(command)).filter(({ effect }) => effect === "write");
    expect(writes.map(({ targets }) => targets)).toEqual([undefined]);
  });

  test("use the variables that the caller knows", async () => {
    const variables = { TMPDIR: "/scratch", HOME: "/home/me" };
    expect(await targetsOf('touch "$TMPDIR/a" ~/b', { variables })).toEqual([["/scratch/a", "/home/me/b"]]);
    expect(await targetsOf("mktemp", { variables })).toEqual([["/scratch/tmp.XXXXXXXXXX"]]);
  });
});

describe("git's directories", () => {
  test.each([
    ["ls", []],
    ["git log", ["."]],
    ["cd /a && git -C b -C c log; cd ..; git log", ["/a/b/c", "/"]],
    ["git --git-dir=/a/.git log", ["/a/.git"]],
    ['cd "$d" && git log', [undefined]],
    ["cd - && git log", [undefined]],
    ["for d in a b; do git -C $d log; done", ["a", "b"]],
    ["bash -c 'cd /a; git log'", ["/a"]],
    ["find . -execdir git log \\;", [undefined]],
    ["ssh box git log", []],
  ])("%s", async (command, paths) => {
    expect((await classify(command)).gitDirectories.map(({ path }) => path)).toEqual(paths);
  });

  test("in PowerShell", async () => {
    const { gitDirectories } = await classify("Set-Location ..\\other; git log", { shell: "powershell" });
    expect(gitDirectories).toEqual([{ path: "../other", span: { start: 23, end: 30 } }]);
  });
});

describe("the words that a trusted prefix is matched against", () => {
  test("are the call's leading exact words, inside any wrapper", async () => {
    expect(await findingsOf("timeout 5 make 'lint' \"$x\" a")).toMatchObject([{ command: ["make", "lint"] }]);
  });

  test.each(["ls >out", "PATH=. make", "env -i make", "ssh box make"])("are withheld for %s", async (command) => {
    const findings = (await findingsOf(command)).filter(({ effect }) => effect !== "network");
    expect(new Set(findings.map((finding) => finding.command))).toEqual(new Set([undefined]));
  });
});

test("a clone from another machine is both a write and a use of the network", async () => {
  expect(await findingsOf("git clone https://example.com/a /tmp/a")).toMatchObject([
    { effect: "write", targets: ["/tmp/a"] },
    { effect: "network" },
  ]);
});

test("what ssh runs is judged, and carries the host", async () => {
  expect(await findingsOf("ssh me@box 'ls; rm a'")).toMatchObject([
    { effect: "network", host: "me@box" },
    { effect: "write", host: "me@box", reason: "rm deletes files" },
  ]);
});

describe("a caller's specs", () => {
  const specs = {
    "notes nt": {
      options: { "-v": "flag" },
      subcommands: {
        "list show": { options: { "-n --limit": "text", "-o --output": "write" } },
        sync: { effect: "network", does: "asks the server" },
        add: { effect: "write", does: "adds a note", options: { "--dry-run": "query" } },
      },
    },
    cat: { effect: "run" },
  };

  test.each([
    ["notes -v list -n 5 | head", "read"],
    ["nt show a", "read"],
    ["timeout 5 notes add --dry-run a", "read"],
    ["notes sync", "network"],
    ["notes list --all", "run"],
    ["notes purge", "run"],
    ["cat f", "run"],
    ["notes list --out=x", "write"],
    ["notes add a", "write"],
  ])("%s is %s", async (command, effect) => {
    expect(await effectOf(command, { specs })).toBe(effect);
  });

  test("apply to native programs in PowerShell", async () => {
    expect(await effectOf("notes.exe list", { specs, shell: "powershell" })).toBe("read");
  });

  test("last for one call", async () => {
    await classify("notes list", { specs });
    expect(await effectOf("notes list")).toBe("run");
  });
});
