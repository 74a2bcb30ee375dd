import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { explain } from "../src/explain.ts";
import { classify } from "../src/index.ts";
import { damagedInstall } from "./install.ts";

const SOURCE = join(import.meta.dirname, "../src");
const node = (args, input = "") => spawnSync(process.execPath, args, { input, encoding: "utf8" });
const check = (args, input = "", source = SOURCE) => node([join(source, "cli.ts"), ...args], input);
const answers = ({ stdout }) => JSON.parse(`[${stdout.trim().replaceAll("\n", ",")}]`);
const explained = async (command) => explain(command, await classify(command));

test.each([
  ["ls", 0, "read"],
  ["gh pr list", 10, "network"],
  ["make", 11, "run"],
  ["rm a", 12, "write"],
])("%s exits with %i", (command, status, effect) => {
  expect(check([command])).toMatchObject({ status, stdout: expect.stringMatching(`^${effect}: `), stderr: "" });
});

test("it underlines the guilty words", () => {
  expect(check(["git ls-files | sort -uo files.txt"]).stdout).toBe(`write: changes something

  git ls-files | sort -uo files.txt
                      ^^^^^^^^^^^^^
  write: sort -o writes a file (files.txt)
`);
});

test("the underline allows for wide characters and shows only the guilty line", async () => {
  expect(await explained("ls\necho 世界 >out\npwd")).toContain("\n  echo 世界 >out\n            ^^^^\n");
});

test.each([5, 40, 72, 300])("an excerpt around %i guilty characters fits 80 columns", async (length) => {
  const text = await explained(`${"ls; ".repeat(40)}make ${"a".repeat(length - 5)};${" ls;".repeat(40)}`);
  const [, , excerpt, underline] = text.split("\n");
  expect(excerpt).toHaveLength(76);
  expect(excerpt).toContain("…");
  expect(underline.indexOf("^")).toBe(excerpt.indexOf("make"));
});

test("an explanation is short, and holds nothing that a terminal acts on", async () => {
  const text = await explained(`touch '\u001b[2J\u202e${"a".repeat(500)}'; ${"make; ".repeat(100)}`);
  expect(text.replaceAll("\n", "")).not.toMatch(/\p{C}/u);
  expect(text).toMatch(/and 92 more$/);
  expect(text.length).toBeLessThan(4000);
});

test("--json prints the classification, and --shell picks the shell", async () => {
  const result = check(["--json", "--shell", "powershell", "ni out"]);
  expect(JSON.parse(result.stdout)).toEqual(await classify("ni out", { shell: "powershell" }));
  expect(result.status).toBe(12);
});

test("--jsonl answers each line, whatever its ending", () => {
  const result = check(["--jsonl"], '\uFEFF{"command":"ls\\nrm a"}\r\n\r\n{"command":"echo \u2028 a","id":1}');
  expect(answers(result).map(({ effect }) => effect)).toEqual(["write", "read"]);
  expect(result).toMatchObject({ status: 0, stderr: "" });
});

test("a bad line is unproven and named, and the rest stay in step", () => {
  const result = check(["--jsonl"], 'ls\n{"command":1}\nnull\n{"command":"ls"}\n');
  expect(answers(result).map(({ effect }) => effect)).toEqual(["run", "run", "run", "read"]);
  expect(result.stderr).toContain('line 2 is not a JSON object with a "command" string');
  expect(result.status).toBe(2);
});

test("a reader that stops early causes no error", () => {
  const script = `yes '{"command":"ls"}' | head -n 5000 | "$0" "$1" --jsonl | head -n 1`;
  const result = spawnSync("sh", ["-c", script, process.execPath, join(SOURCE, "cli.ts")], { encoding: "utf8" });
  expect(result).toMatchObject({ stdout: expect.stringContaining('"read"'), stderr: "" });
});

test.each([
  [[], "give one command, in quotes"],
  [["git", "log"], "give one command, in quotes"],
  [["--shell", "fish", "ls"], "--shell must be bash or powershell"],
  [["--jsonl", "ls"], "--jsonl reads commands from standard input"],
  [["ls", "-l"], "Unknown option"],
])("%j is bad usage", (args, message) => {
  expect(check(args)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
});

test("when the parser cannot load, everything is unproven and the user is told once", () => {
  const result = check(["--jsonl"], '{"command":"ls"}\n{"command":"pwd"}\n', damagedInstall());
  expect(answers(result).map(({ effect }) => effect)).toEqual(["run", "run"]);
  expect(result.stderr).toMatch(
    /^shell-check: the bash parser could not be loaded \(.+\), so nothing can be proven\n$/,
  );
});

test("the library loads a parser only on first use, and only the one it needs", () => {
  const script = `
    import { registerHooks } from "node:module";
    const loaded = [];
    registerHooks({ resolve: (name, context, next) => (/tree-sitter/.test(name) && loaded.push(name), next(name, context)) });
    const { classify } = await import(process.argv[1]);
    const before = loaded.join();
    await classify("ls");
    console.log(JSON.stringify([before, loaded.join()]));`;
  const [before, after] = JSON.parse(node(["--input-type=module", "-e", script, join(SOURCE, "index.ts")]).stdout);
  expect(before).toBe("");
  expect(after).toContain("web-tree-sitter");
  expect(after).not.toContain("powershell");
});
