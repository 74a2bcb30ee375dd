import { execFile, execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { readPlanFile, releasePlanFile, reservePlanFile, writePlanFile } from "../../src/store/plan-file.ts";
import { makeProject, scriptWith } from "./project.ts";
import { recordProgress } from "./records.ts";

const mode = (path) => fs.statSync(path).mode & 0o777;
const topicOf = (file) => basename(file).slice("YYYY-MM-DD-".length);

describe("reserving", () => {
  test("each location gets an empty private file, and only `project` shows in git", () => {
    const project = makeProject({ "src/a.ts": "" });
    const place = { ...project, cwd: project.at("src") };
    const user = reservePlanFile(place, "user", "Add login");
    expect(basename(user)).toBe(`${new Date().toLocaleDateString("sv")}-add-login.md`);
    expect(dirname(dirname(user))).toBe(join(project.agentDir, "plans"));
    expect(dirname(reservePlanFile(project, "user", "x"))).toBe(dirname(user));
    expect(dirname(reservePlanFile(place, "git", "x"))).toBe(project.at(".git/implementation-plans"));
    expect(project.git("status", "--porcelain")).toBe("");
    expect(dirname(reservePlanFile(project, "project", "x"))).toBe(project.at(".pi/plans"));
    expect([mode(user), mode(dirname(user)), fs.statSync(user).size]).toEqual([0o600, 0o700, 0]);
  });

  test("outside git, `git` is a private temporary folder, refused once others can write to it", () => {
    const project = makeProject({}, { repository: false });
    const folder = dirname(reservePlanFile(project, "git", "x"));
    expect([dirname(folder), mode(folder)]).toEqual([project.tmp, 0o700]);
    fs.chmodSync(folder, 0o777);
    expect(() => reservePlanFile(project, "git", "x")).toThrow(/others can write/);
  });

  test.each([
    ["../../Fix: the `CI`\n$(job)!", "fix-the-ci-job.md"],
    ["添加 登录", "添加-登录.md"],
    ["Cafe\u0301 हिन्दी", "café-हिन्दी.md"],
    ["?!🙂", "plan.md"],
    [`${"a".repeat(59)} b`, `${"a".repeat(59)}.md`],
    ["𠀀".repeat(60), `${"𠀀".repeat(50)}.md`],
  ])("the name for %j", (topic, name) => {
    expect(topicOf(reservePlanFile(makeProject({}, { repository: false }), "user", topic))).toBe(name);
  });

  test("a name is not reused while a plan, a link or progress has it", () => {
    const project = makeProject();
    const [, linked, deleted] = [1, 2, 3].map(() => reservePlanFile(project, "user", "x"));
    fs.rmSync(linked);
    fs.symlinkSync(project.at("target"), linked);
    recordProgress(deleted, "1. a", []);
    fs.rmSync(deleted);
    expect(topicOf(reservePlanFile(project, "user", "x"))).toBe("x-4.md");
    expect(fs.existsSync(project.at("target"))).toBe(false);
  });

  test("processes that plan one topic at once keep every plan", async () => {
    const { cwd, agentDir, at } = makeProject();
    const body = `for (let n = 0; n < 25; n++) store.writePlanFile(
      store.reservePlanFile({ cwd: args[0], agentDir: args[1] }, "project", "same"), process.pid + " " + n);`;
    await Promise.all(
      [1, 2, 3].map(() => promisify(execFile)(process.execPath, scriptWith("store/plan-file.ts", body, cwd, agentDir))),
    );
    expect(new Set(fs.readdirSync(at(".pi/plans")).map((name) => readPlanFile(at(`.pi/plans/${name}`)))).size).toBe(75);
  });

  test.each([".pi", ".pi/plans"])("a repository cannot redirect plans through a link at %s", (name) => {
    const project = makeProject();
    fs.mkdirSync(dirname(project.at(name)), { recursive: true });
    fs.symlinkSync(project.tmp, project.at(name));
    expect(() => reservePlanFile(project, "project", "x")).toThrow(/symbolic link/);
    expect(fs.readdirSync(project.tmp)).toEqual([]);
  });

  test("a file in the folder's place is named as the cause", () => {
    expect(() => reservePlanFile(makeProject({ ".pi": "" }), "project", "x")).toThrow(/a file stands where a folder/);
  });

  test("only an empty reservation is released", () => {
    const project = makeProject();
    const [empty, used] = [1, 2].map(() => reservePlanFile(project, "user", "x"));
    writePlanFile(used, "Plan");
    for (const path of [empty, empty, used, dirname(used), join(used, "below")]) releasePlanFile(path);
    expect(fs.readdirSync(dirname(used))).toEqual([basename(used)]);
  });
});

describe("reading and writing", () => {
  const fileIn = () => makeProject({}, { repository: false }).at("plans/p.md");
  const saved = (content) => {
    const file = fileIn();
    writePlanFile(file, "Old");
    fs.writeFileSync(file, content);
    return file;
  };

  test("a deleted folder is made again, and the file is private and ends in one newline", () => {
    const file = fileIn();
    expect(readPlanFile(file)).toBeUndefined();
    writePlanFile(file, "# T\n\n");
    expect([fs.readFileSync(file, "utf8"), mode(file), fs.readdirSync(dirname(file))]).toEqual([
      "# T\n",
      0o600,
      ["p.md"],
    ]);
  });

  test("a file saved by another editor reads the same", () => {
    expect(readPlanFile(saved("\uFEFF# T\r\n\r\nx\r\n"))).toBe("# T\n\nx");
    expect(readPlanFile(saved("\uFEFF \r\n"))).toBeUndefined();
    expect(readPlanFile(saved("x\r\n".repeat(100_000)))).toHaveLength(199_999);
  });

  test.each([
    ["UTF-16", Buffer.from("\uFEFF# T", "utf16le"), /Save it as UTF-8/],
    ["UTF-16 with no BOM", Buffer.from("# T", "utf16le"), /it holds NUL.*UTF-8/],
    ["Latin-1", Buffer.from("café", "latin1"), /Save it as UTF-8/],
    ["long", "x".repeat(210 * 1024), /it is 210 KiB, over the limit of 200 KiB/],
    ["huge", "x".repeat(2 ** 21), /over the limit of 200 KiB/],
  ])("a %s file is refused with the cause", (_name, content, cause) => {
    expect(() => readPlanFile(saved(content))).toThrow(cause);
  });

  test.each([
    ["a symbolic link", (file, other) => fs.symlinkSync(other, file), /symbolic link/],
    ["a folder", (file) => fs.mkdirSync(file), /not a regular file/],
    ["a pipe", (file) => execFileSync("mkfifo", [file]), /not a regular file/],
  ])("a file replaced by %s is neither read nor written", (_name, replace, cause) => {
    const other = saved("Other");
    const file = `${other}.md`;
    replace(file, other);
    expect(() => readPlanFile(file)).toThrow(cause);
    expect(() => writePlanFile(file, "New")).toThrow(cause);
    expect(readPlanFile(other)).toBe("Other");
  });

  test("a hard link is not read, and writing leaves its other name alone", () => {
    const other = saved("Other");
    fs.linkSync(other, `${other}.md`);
    expect(() => readPlanFile(`${other}.md`)).toThrow(/hard link/);
    writePlanFile(`${other}.md`, "New");
    expect([readPlanFile(other), readPlanFile(`${other}.md`)]).toEqual(["Other", "New"]);
  });

  const TRY_WRITE = 'try { store.writePlanFile(args[0], "x".repeat(99_000)); } catch (e) { console.log(e.message); }';

  // A limit on file size cuts a write short just as a full disk does, and needs no privileges.
  test("a write that is cut short keeps the old plan and leaves nothing behind", () => {
    const file = saved("Old");
    const limited = [
      "-c",
      'ulimit -f 8; exec "$@"',
      "sh",
      process.execPath,
      ...scriptWith("store/plan-file.ts", TRY_WRITE, file),
    ];
    expect(execFileSync("sh", limited, { encoding: "utf8" })).toMatch(/^Cannot save the plan to .*limit on file size/);
    expect([readPlanFile(file), fs.readdirSync(dirname(file))]).toEqual(["Old", ["p.md"]]);
  });

  test("an unwritable folder keeps the old plan", () => {
    const file = saved("Old");
    fs.chmodSync(dirname(file), 0o500);
    const body = `if (process.getuid() === 0) process.setuid(65534); ${TRY_WRITE}`;
    const said = execFileSync(process.execPath, scriptWith("store/plan-file.ts", body, file), { encoding: "utf8" });
    fs.chmodSync(dirname(file), 0o700);
    expect(said).toMatch(/^Cannot save the plan to .*permission was denied/);
    expect(readPlanFile(file)).toBe("Old");
  });
});
