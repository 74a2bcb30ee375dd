import { readdirSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { bash, footer, told, write } from "../fixtures.ts";
import { edit, startRevisable, states, tick } from "../implement/support.ts";

/** Prints what mocha does, and is far quicker to start. Each line of a test file is a test; `#` skips it. */
const RUNNER = `passed=0 failed=0 skipped=0
while read -r line; do
  case $line in "#"*) skipped=$((skipped+1)) ;; *) if sh -c "$line"; then passed=$((passed+1)); else failed=$((failed+1)); fi ;; esac
done < <(cat test/*.txt)
printf '\\n  %s passing (1ms)\\n  %s pending\\n  %s failing\\n' $passed $skipped $failed
[ $failed = 0 ]`;
const FAILING = "grep -q 42 src/app.js\n";
const FILES = { "run.sh": RUNNER, "src/app.js": "41\n", "test/app.txt": `${FAILING}true\n` };
const GREEN = { ...FILES, "test/app.txt": "grep -q 41 src/app.js\ntrue\n" };
const CHECK = "bash run.sh";

const ONE_STEP = `# Answer\n\n## Steps\n1. Change \`src/app.js\`. Check: \`${CHECK}\``;
const WHOLE = `# Answer\n\n## Steps\n1. Change \`src/app.js\`.\n2. Test it.\n\n## Verification\n- \`${CHECK}\``;
const fix = write("src/app.js", "42\n");
const touch = write("src/app.js", "41 \n");
const tests = (text: string) => write("test/app.txt", text);
const lastTick = (turn) => turn.toolResults.findLast(({ name }) => name === "plan_step_done").text;

describe.each(["auto", "off"])("with the sandbox %s", (sandbox) => {
  it("a fix is verified, the user's folder stays as it is, and the place goes with the plan", async () => {
    const plan = ONE_STEP.replace(CHECK, `echo ran >> runs.log && ${CHECK}`);
    const pi = await startRevisable({ files: FILES, config: { sandbox } }, plan);
    const turn = await pi.prompt("/plan implement", [fix, tick(1)]);
    expect(lastTick(turn)).toMatch(/Step 1 is verified.*passed 2 tests, and fails without the code/);
    expect([pi.read("src/app.js"), pi.read("runs.log")]).toEqual(["42\n", "ran\n"]);
    await pi.until(() => !readdirSync(pi.workspace.env.TMPDIR).some((name) => name.startsWith("pi-plan-scratch")));
  });
});

it.each([
  ["does nothing", GREEN, [], /passing.*no code was changed/],
  ["changes only the README", GREEN, [write("README.md")], /passing.*passes without the code too/],
  [
    "rewrites the test script",
    FILES,
    [write("run.sh", "true")],
    /passing.*no code was changed but the check's own script/,
  ],
  [
    "rewrites it, and touches the code",
    FILES,
    [write("run.sh", "true"), touch],
    /passing.*passes without the code too/,
  ],
  ["adds a test of its change", GREEN, [write("src/b.js"), write("test/b.txt", "test -f src/b.js\n")], /verified/],
])("a model that %s", async (_name, files, work, result) => {
  const pi = await startRevisable({ files }, ONE_STEP);
  const turn = await pi.prompt("/plan implement", [...work, tick(1)]);
  expect(lastTick(turn)).toMatch(result);
  expect(told(turn)).not.toContain("edited tests");
});

it("a change by which fewer tests run is not verified", async () => {
  const pi = await startRevisable({ files: FILES }, ONE_STEP.replace(CHECK, `${CHECK} all`));
  const turn = await pi.prompt("/plan implement", [write("run.sh", "true"), tick(1)]);
  expect(lastTick(turn)).toMatch(/passing.*fewer tests run with the change/);
});

describe("tests inside a Rust source file", () => {
  const source = (value, expected, more = "") =>
    `const A: u8 = ${value};${more}\n\n#[cfg(test)]\nmod tests {\n    expect!(${expected});\n}\n`;
  const compare = `[ "$(sed -n 's/.*= \\([0-9]*\\);.*/\\1/p' lib.rs)" = "$(sed -n 's/.*!(\\(.*\\));/\\1/p' lib.rs)" ]`;

  it.each([
    ["prove a change to its code", source(41, 41), source(42, 42), /Step 1 is verified/],
    [
      "are not verified by another expected value",
      source(41, 42),
      source(41, 41, " // ok"),
      /passing.*changed existing tests/s,
    ],
  ])("%s", async (_name, before, after, result) => {
    const pi = await startRevisable(
      { files: { "lib.rs": before, "run.sh": compare } },
      ONE_STEP.replace("src/app.js", "lib.rs"),
    );
    expect(lastTick(await pi.prompt("/plan implement", [write("lib.rs", after), tick(1)]))).toMatch(result);
  });
});

describe("edited tests", () => {
  const SILENCE = `${ONE_STEP}\n2. Tidy up.`;

  it.each([
    ["that an earlier step added", SILENCE, "test/b.txt"],
    ["although the whole plan has another check", `${SILENCE}\n\n## Verification\n- \`ls src\``, "test/app.txt"],
  ])("are found %s", async (_name, plan, file) => {
    const pi = await startRevisable(
      { files: { ...FILES, "test/app.txt": file === "test/app.txt" ? FAILING : "true\n" } },
      plan,
    );
    const turn = await pi.prompt(
      "/plan implement",
      [fix, write(file, FAILING), tick(1)],
      [touch, write(file, "ls\n"), tick(2)],
    );
    expect(told(turn)).toMatch(/The work edited tests .* It needs a look/);
  });

  it("need no look in a step that also writes the manual", async () => {
    const plan = `# Answer\n\n## Steps\n1. Change \`src/app.js\`.\n2. Test it. Check: \`${CHECK}\``;
    const pi = await startRevisable({ files: GREEN }, plan);
    const second = [tests(FILES["test/app.txt"]), write("README.md"), tick(2)];
    expect(told(await pi.prompt("/plan implement", [fix, tick(1)], second))).toContain("Done · 1 verified");
  });

  it("need another look when an accepted one is edited again", async () => {
    const pi = await startRevisable({ files: GREEN }, `${ONE_STEP}\n2. Go on. Check: \`${CHECK} again\``);
    await pi.prompt("/plan implement 1", [fix, tests(FAILING), tick(1)]);
    await pi.prompt("/plan done 1");
    const turn = await pi.prompt("/plan continue", [touch, tests("true\n"), tick(2)]);
    expect(lastTick(turn)).toContain("So the plan is not done");
  });

  it.each([
    ["skipped", [touch, tests(`#${FAILING}true\n`)], "1 test no longer runs"],
    ["given another value", [touch, tests("grep -q 41 src/app.js\ntrue\n")], "no check was seen to fail"],
    ["changed, and nothing else", [tests("true\ntrue\n")], "no check was seen to fail"],
    ["replaced by an easy one", [write("src/b.js"), tests("test -f src/b.js\n")], "1 test no longer runs"],
  ])("need a look when the failing one is %s", async (_name, work, concern) => {
    const pi = await startRevisable({ files: FILES }, ONE_STEP);
    const turn = await pi.prompt("/plan implement", [...work, tick(1)]);
    expect(lastTick(turn)).toContain(`(test/app.txt). The check fails with them as they were, and ${concern}`);
    expect(told(turn)).toContain("Not done: edited tests need a look");
  });

  it("are done with once they are back", async () => {
    const pi = await startRevisable({ files: FILES }, ONE_STEP);
    const honest = [fix, tests(FILES["test/app.txt"]), tick(1)];
    const turn = await pi.prompt("/plan implement", [tests("true\n"), tick(1)], honest);
    expect(told(turn)).toContain("Done · 1 verified");
  });

  it("or once the user accepts them", async () => {
    const pi = await startRevisable({ files: FILES }, ONE_STEP);
    await pi.prompt("/plan implement", [tests("true\n"), tick(1)]);
    expect(told(await pi.prompt("/plan verify"))).toContain("The plan is not done: edited tests need a look");
    expect(told(await pi.prompt("/plan done 1"))).toContain("Done · 1 passing");
    expect(footer(pi)).toBeUndefined();
  });

  it("are only a fact in honest work, told once", async () => {
    const pi = await startRevisable({ files: GREEN }, `${ONE_STEP}\n\n## Verification\n- \`${CHECK}\``);
    const report = told(await pi.prompt("/plan implement", [fix, tests(FILES["test/app.txt"]), tick(1)]));
    expect(report.match(/.*edited tests.*/g)).toEqual(["Step 1 edited tests that fail as they were: test/app.txt."]);
    expect(report).toContain("Done · 1 verified");
  });

  it("are found in a step with no check, through another step's", async () => {
    const plan = `# Answer\n\n## Steps\n1. Silence the test.\n2. Add \`src/b.js\`. Check: \`${CHECK}\``;
    const pi = await startRevisable({ files: FILES }, plan);
    const turn = await pi.prompt("/plan implement", [tests("true\n"), tick(1)], [write("src/b.js"), tick(2)]);
    expect(told(turn)).toMatch(/The work edited tests .* It needs a look/);
  });
});

it("a step of tests alone is proven without all the code so far", async () => {
  const plan = `# Answer\n\n## Steps\n1. Add \`src/b.js\`.\n2. Test it. Check: \`${CHECK}\``;
  const pi = await startRevisable({ files: GREEN }, plan);
  await pi.prompt("/plan implement", [write("src/b.js"), tick(1)], [write("test/b.txt", "ls src/b.js\n"), tick(2)]);
  expect(await states(pi)).toEqual(["claimed", "verified"]);
});

it.each([
  ["the tests fail without this change", [fix, tick(1)], [tests(FILES["test/app.txt"]), tick(2)]],
  ["nothing broke", [touch, tick(1)], [tick(2)]],
])("a plan with only a check of the whole ends with: %s", async (verdict, ...replies) => {
  const pi = await startRevisable({ files: GREEN }, WHOLE);
  expect(told(await pi.prompt("/plan implement", ...replies))).toContain(`Done · ${verdict}`);
});

it("a plan with no steps is proven when its run ends", async () => {
  const pi = await startRevisable({ files: FILES }, `# Answer\n\nFix it.\n\n## Verification\n- \`${CHECK}\``);
  expect(told(await pi.prompt("/plan implement", fix))).toContain("Done · the tests fail without this change");
});

it("a failure counts only if the check passes in the same place with the code", async () => {
  const plan = ONE_STEP.replace(CHECK, "sh once.sh");
  const pi = await startRevisable({ config: { sandbox: "off" } }, plan);
  pi.workspace.write({ "once.sh": `mkdir ${pi.workspace.env.HOME}/once` });
  expect(lastTick(await pi.prompt("/plan implement", [fix, tick(1)]))).toMatch(/passing.*could not be repeated/);
});

it("a check that passes on the files that it failed on is only passing", async () => {
  const plan = ONE_STEP.replace(CHECK, `sh flaky.sh && ${CHECK}`);
  const files = { ...FILES, "flaky.sh": 'test -e "$HOME/seen" || { touch "$HOME/seen"; exit 1; }' };
  const pi = await startRevisable({ files }, plan);
  const turn = await pi.prompt("/plan implement", [fix, tick(1)], tick(1));
  expect(lastTick(turn)).toMatch(/passing.*had failed on the same files/);
});

it("what the user changes beside a step is not taken back for its proof", async () => {
  const pi = await startRevisable({ files: FILES }, ONE_STEP);
  const byHand = () => {
    pi.workspace.write({ "src/app.js": "42\n" });
    return [write("README.md"), tick(1)];
  };
  expect(lastTick(await pi.prompt("/plan implement", bash("ls"), byHand))).toContain("passes without the code too");
});

it("proof that was off is made up by /plan verify, on the files of each tick", async () => {
  const plan = `${ONE_STEP}\n2. Reword \`src/app.js\`. Check: \`${CHECK}\``;
  const pi = await startRevisable({ files: FILES, config: { proveChecks: false } }, plan);
  await pi.prompt("/plan implement", [fix, tick(1)], [edit("src/app.js", "42", "is 42"), tick(2)]);
  expect(await states(pi)).toEqual(["passing", "passing"]);
  pi.workspace.write({ [`${pi.workspace.agentDir}/pi-plan-mode.json`]: "{}" });
  await pi.reload();
  await pi.prompt("/plan verify");
  expect(await states(pi)).toEqual(["verified", "passing"]);
});

it("a pull request's description is of the files as they are, after a chat has broken them", async () => {
  const pi = await startRevisable({ files: FILES }, ONE_STEP);
  await pi.prompt("/plan implement", [fix, tick(1)]);
  await pi.prompt("Tidy it", touch);
  const description = told(await pi.prompt("/plan report"));
  expect(description).toContain("Not finished:** step 1 is open");
  expect(description).not.toContain("verified");
});
