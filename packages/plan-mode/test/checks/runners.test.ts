import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { countTests } from "../../src/checks/runners.ts";

// The files in outputs/ are what these printed, with paths replaced: Node 20 and 24, vitest 5, jest 30, mocha 12,
// pytest 9, Python 3.11, cargo 1.95, Go 1.26, Surefire 2.22, Gradle 9, RSpec 3.12, pnpm and turbo, and .NET 10's
// `dotnet test` with a small test adapter of our own.
// In each "mixed" run a passing test also prints lines that look like a summary.
const output = (name) => readFileSync(new URL(`outputs/${name}.txt`, import.meta.url), "utf8");
const counts = (run, failed, skipped) => ({ run, failed, skipped });

const SAMPLES = [
  [
    counts(3, 1, 1),
    `node-spec-mixed node-tap-mixed vitest-mixed jest-mixed mocha-mixed pytest-mixed pytest-quiet unittest-mixed
    cargo-mixed go-verbose-mixed maven-mixed gradle-mixed rspec-mixed dotnet-mixed dotnet-detailed-mixed
    dotnet-terminal-mixed`,
  ],
  [
    counts(0, 0, 0),
    `node-spec-empty-file node-tap-empty-file node-20-empty-file node-no-file node-no-name vitest-no-file jest-no-file
    mocha-none pytest-none pytest-no-name unittest-none cargo-no-name go-no-files go-no-name go-verbose-no-name
    maven-none gradle-none rspec-no-name dotnet-none dotnet-no-name`,
  ],
  [counts(0, 0, 1), "pytest-skipped unittest-skipped dotnet-skipped"],
  [counts(0, 0, 4), "vitest-no-name jest-no-name"],
  [counts(1, 1, 0), "vitest-broken-file jest-broken-file"],
  [counts(2, 0, 0), "cargo-prints"],
  [counts(4, 0, 2), "pnpm-workspace turbo-workspace"],
  // Without -v, Go tells only of packages.
  [{ ...counts(1, 0, 0), ofPackages: true }, "go-cached"],
  [{ ...counts(1, 1, 0), ofPackages: true }, "go-broken-build"],
  [{ ...counts(2, 1, 0), ofPackages: true }, "go-mixed"],
].flatMap(([expected, names]) => names.split(/\s+/).map((name) => [name, expected]));

test.each(SAMPLES)("%s", (name, expected) => {
  const text = output(name);
  expect(countTests(text)).toEqual(expected);
  expect(countTests(text.replaceAll("\n", "\r\n"))).toEqual(expected);
  if (!name.endsWith("workspace")) expect(countTests(text.replace(/^/gm, "@a/b:test:unit: "))).toEqual(expected);
});

test("runs in one output add up, whichever runners they are of", () => {
  const names = "node-spec vitest jest mocha pytest unittest cargo go-verbose maven gradle rspec dotnet".split(" ");
  for (const first of names) {
    for (const second of names) {
      const both = output(`${first}-mixed`) + output(`${second}-mixed`);
      expect(countTests(both), `${first}, ${second}`).toEqual(counts(6, 2, 2));
    }
  }
});

test("Gradle counts no passing tests, and a project with none says nothing of another's", () => {
  expect(countTests(output("gradle-passing"))).toBeUndefined();
  expect(countTests(output("gradle-none") + output("gradle-passing"))).toBeUndefined();
  expect(countTests(output("gradle-passing") + output("gradle-none"))).toBeUndefined();
});

// These are written after the programs' formats, and not captured.
test.each([
  ["Test run summary: Passed!\n  total: 2\n  failed: 0\n  succeeded: 2\n  skipped: 0\n  duration: 1s", [2, 0, 0]],
  ["=== 2 passed, 1 xfailed, 3 warnings, 1 error in 75.10s (0:01:15) ===", [3, 1, 1]],
  [`${"-".repeat(70)}\nRan 3 tests in 0.1s\n\nOK (expected failures=1)`, [2, 0, 1]],
])("%j", (text, expected) => expect(countTests(text)).toEqual(counts(...expected)));

test.each(["", "ok", "3 passed, 1 failed", "Tests: 1 failed", "# tests 0", "Ran 0 tests", "0 examples, 0 failures"])(
  "%j is of no known runner",
  (text) => expect(countTests(text)).toBeUndefined(),
);
