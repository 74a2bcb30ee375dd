import { spawnSync } from "node:child_process";
import { tmpdir } from "node:os";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { commandProvesCheck } from "../../src/released/proves-check.ts";

test.each([
  "pnpm test",
  "  pnpm   test ;\n",
  "pnpm 'test'",
  "pnpm \\\n  test",
  "cd app && pnpm test",
  "a&&pnpm test&&b",
  "a &&\n  pnpm test",
  "a; pnpm test",
  "a || b && pnpm test",
  "# it's the suite\npnpm test # again",
  "pnpm test 2>&1",
  "pnpm test > out.log 2>&1",
  "pnpm test &>/dev/null && echo ok",
  "set -euo pipefail; pnpm test 2>&1 | tail -5",
  "time pnpm test",
  "timeout 60 pnpm test",
])("%j proves it", (command) => expect(commandProvesCheck(command, "pnpm test")).toBe(true));

test.each([
  "",
  "pnpm test || true",
  "true || pnpm test",
  "true || pnpm test && b",
  "pnpm test && a || b",
  "pnpm test; true",
  "pnpm test\ntrue",
  "pnpm test | tail",
  "pnpm test &",
  "pnpm test & wait",
  "! pnpm test",
  "echo pnpm test",
  "echo 'a && pnpm test'",
  "echo a \\&\\& pnpm test",
  "true # && pnpm test",
  "pnpm tests",
  "pnpm test --help",
  "pnpm 'test' ''",
  "'pnpm test'",
  "exit 0; pnpm test",
  "exec true && pnpm test",
  "set -n\npnpm test",
  "set -o pipefail; set +o pipefail; pnpm test | tail",
  "set -o pipefail | true; pnpm test | tail",
  "pnpm() { true; }; pnpm test",
  "cat <<EOF\npnpm test",
  "echo $(true && pnpm test && true)",
  "echo `true && pnpm test && true`",
  "[[ a && pnpm test && b ]]",
  "pnpm test >out.log<input",
])("%j does not", (command) => expect(commandProvesCheck(command, "pnpm test")).toBe(false));

test.each([
  ["cd x && a && b", "a && b", true],
  ["a", "a && b", false],
  ["cd x && a | grep 'b c'", "a | grep 'b c'", true],
  ["grep 'b  c'", "grep 'b c'", false],
  ['test -z "$(git status -s)"', 'test -z "$(git status -s)"', true],
  ["cd x && ! grep -r old src", "! grep -r old src", true],
  ["a 2>&1 | grep x", "a | grep x", false],
  ["a && b", "a >out && b", false],
  ["x && a || b", "a || b", false],
  ["", "", false],
])("%j for the check %j: %s", (command, check, proves) => expect(commandProvesCheck(command, check)).toBe(proves));

test("bash agrees: a line that proves a failing check never succeeds", async () => {
  const link = fc.constantFrom(
    "check",
    "check 2>&1",
    "true",
    "false",
    "! check",
    "exit 0",
    "set -o pipefail",
    "time check",
  );
  const joint = fc.constantFrom(" && ", " || ", "; ", "\n", " | ", " & ", " # ", " &&\n");
  const line = fc.tuple(fc.array(fc.tuple(link, joint), { maxLength: 3 }), link).map((parts) => parts.flat(2).join(""));
  const proofs = (await fc.sample(line, { seed: 6, numRuns: 1500 })).filter((command) =>
    commandProvesCheck(command, "check"),
  );
  const script = 'check() { return 1; }; for line; do (eval "$line") >/dev/null 2>&1 && echo "$line"; done; echo end';
  expect(proofs.length).toBeGreaterThan(100);
  expect(
    spawnSync("bash", ["-c", script, "bash", ...new Set(proofs)], { cwd: tmpdir(), encoding: "utf8" }).stdout,
  ).toBe("end\n");
});
