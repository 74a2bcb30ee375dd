// What test runners print, as counts.
import { stripVTControlCharacters } from "node:util";
import { isTestFile } from "./test-files.ts";

export interface TestCounts {
  /** Those that passed or failed. A file that could not be loaded counts as one that failed. */
  run: number;
  failed: number;
  skipped: number;
  ofPackages?: true;
}

interface Runner {
  /** Starts a run. Only the run's last summary is the runner's own; its tests printed whatever came before. */
  opens?: RegExp;
  /** As much of the closing lines as is always there, so that a test's own words are not taken for them. */
  summary: RegExp;
  /** `before` is the output since the previous summary. */
  count(summary: string, before: string): TestCounts;
}

const sum = (text: string, number: RegExp) =>
  [...text.matchAll(new RegExp(number, "g"))].reduce((total, [, digits]) => total + Number(digits), 0);
const counts = (passed: number, failed: number, skipped: number) => ({ run: passed + failed, failed, skipped });
const ofTotal = (total: number, failed: number, skipped: number) =>
  counts(Math.max(0, total - failed - skipped), failed, skipped);

/** "2 passed, 1 failed, 1 skipped", in any runner's words. */
const inWords = (text: string) =>
  counts(
    sum(text, /(\d+) (?:passed|passing|xpassed)/),
    sum(text, /(\d+) (?:failed|failing|error)/),
    sum(text, /(\d+) (?:skipped|pending|todo|ignored|xfailed)/),
  );

/** One line counts files, and the next their tests. */
function filesAndTests(summary: string): TestCounts {
  const [files = "", tests = ""] = summary.split("\n");
  const { run, failed, skipped } = inWords(tests);
  return counts(run - failed + sum(tests, /(\d+) expected fail/), failed || inWords(files).failed, skipped);
}

/** Node reports a file in which no test ran as one passing test, named after the file. */
function nodeTests(summary: string, before: string): TestCounts {
  const named = before.matchAll(/^(?:✔ (\S+) \([\d.]+ms\)|# Subtest: (\S+)\nok \d+ - \2)$/gm);
  const empty = [...named]
    .map(([, spec, tap]) => spec ?? tap ?? "")
    .filter((name) => /\.[cm]?[jt]s$/.test(name) && isTestFile(name.replaceAll("\\", "/")))
    .filter((name) => !before.includes(`▶ ${name}\n`));
  const passed = Math.max(0, sum(summary, /pass (\d+)/) - empty.length);
  return counts(passed, sum(summary, /(?:fail|cancelled) (\d+)/), sum(summary, /(?:skipped|todo) (\d+)/));
}

/** Without `-v` Go names no passing test, so the package counts as one. */
function goPackage(summary: string, before: string): TestCounts {
  if (/\[no test/.test(summary)) return counts(0, 0, 0);
  const started = new Set([...before.matchAll(/^=== RUN +(\S+)$/gm)].map(([, name]) => name));
  const parents = new Set([...started].map((name) => /^(.*)\//.exec(name ?? "")?.[1]));
  const results = [...before.matchAll(/^ *--- (PASS|FAIL|SKIP): (\S+) \(/gm)].filter(
    ([, , name]) => started.has(name) && !parents.has(name),
  );
  const total = (result: string) => results.filter(([, outcome]) => outcome === result).length;
  const failed = summary.startsWith("FAIL") ? total("FAIL") || 1 : 0;
  if (started.size === 0) return { run: 1, failed, skipped: 0, ofPackages: true };
  return counts(total("PASS"), failed, total("SKIP"));
}

const RUNNERS: Readonly<Record<string, Runner>> = {
  vitest: {
    opens: /^ RUN +v\d/,
    summary: /^ Test Files {2}.*\n +Tests {2}.*|^No test files found, exiting with code \d/,
    count: filesAndTests,
  },
  cargo: { opens: /^running \d+ tests?$/, summary: /^test result: \w+\. \d+ passed; \d+ failed; .*/, count: inWords },
  go: {
    // A package's first test, or the end of the package before.
    opens: /^=== RUN (?<!=== RUN (?:(?!^(?:ok {2}|FAIL)\t)[\s\S])*?\n=== RUN )|(?<=^(?:ok {2}|FAIL|\? {3})\t.*\n)/,
    summary: /^(?:ok {2}|FAIL|\? {3})\t\S+[\t ](?:[\d.]+s|\(cached\)|\[(?:no test files|\w+ failed)\]).*/,
    count: goPackage,
  },
  "node:test": {
    summary: /^[ℹ#] tests \d+\n(?:[ℹ#] (?:suites|pass|fail|cancelled|skipped|todo) \d+\n)+[ℹ#] duration_ms /,
    count: nodeTests,
  },
  jest: {
    summary: /^Test Suites: .* total\nTests: .* total$|^No tests found, exiting with code \d/,
    count: filesAndTests,
  },
  unittest: {
    summary: /^-{70}\nRan \d+ tests? in [\d.]+s\n(?:OK|FAILED|NO TESTS RAN).*/,
    count: (text) =>
      ofTotal(
        sum(text, /Ran (\d+)/),
        sum(text, /(?:(?<!expected )failures|errors|unexpected successes)=(\d+)/),
        sum(text, /(?:skipped|expected failures)=(\d+)/),
      ),
  },
  pytest: {
    opens: /^=+ test session starts =+$|^[.FEsxX]+ +\[100%\]$/,
    summary:
      /^(?:=+ )?(?:no tests ran|\d+ (?:x?passed|x?failed|skipped|deselected|errors?|warnings?)(?:, \d+ [a-z ]+)*) in [\d.]+s(?: \([\d:]+\))?(?: =+)?$/,
    count: inWords,
  },
  mocha: { summary: /^ {2}\d+ passing \(\d+m?[smh]\)(?:\n {2}\d+ (?:pending|failing)$)*/, count: inWords },
  rspec: {
    summary: /^Finished in .*\n\d+ examples?, \d+ failures?.*/,
    count: (text) => ofTotal(sum(text, /(\d+) example/), sum(text, /(\d+) (?:failure|error)/), inWords(text).skipped),
  },
  dotnet: {
    summary:
      /^(?:Passed|Failed|Skipped)! +- Failed: .*|^Test summary: total: .*|^(?:Test run summary: .*\n +total|Total tests): \d+(?:\n +\w+: \d+$)+|^No test (?:matches the given|is available in) /,
    count: (text) =>
      counts(
        sum(text, /(?:Passed|succeeded): +(\d+)/),
        sum(text, /[Ff]ailed: +(\d+)/),
        sum(text, /[Ss]kipped: +(\d+)/),
      ),
  },
  // The line for each class goes on with its time, and so is left out.
  maven: {
    summary:
      /^(?:\[\w+\] )?Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d+(?:, Flakes: \d+)?$|^\[INFO\] No tests to run\.$/,
    count: (text) =>
      ofTotal(sum(text, /run: (\d+)/), sum(text, /(?:Failures|Errors): (\d+)/), sum(text, /Skipped: (\d+)/)),
  },
  // Gradle counts only when a test fails. A project with no tests says nothing of the others.
  gradle: {
    summary: /^\d+ tests? completed, \d+ failed.*|(?<![\s\S])(?=[\s\S]*:test NO-SOURCE$)(?![\s\S]*:test(?: [UF]\S+)?$)/,
    count: (text) => ofTotal(sum(text, /(\d+) tests? completed/), inWords(text).failed, inWords(text).skipped),
  },
};

/** What turbo (`web:test: `), pnpm (`apps/web test: `) and concurrently (`[0] `) put before a package's lines. */
const PREFIX = /^(?:[@\w/.-]+:[a-z][\w:-]*:|\S+ (?:test|check|verify|ci)(?:[:-][\w:-]+)?:|\[[a-z\d][\w:-]*\])(?: |$)/;

/** Packages that run side by side mix their lines, so each one's are put together again. Blank lines go. */
function outputsIn(output: string): string[] {
  const lines = stripVTControlCharacters(output).split(/[\r\n]+/);
  return [...Map.groupBy(lines, (line) => PREFIX.exec(line)?.[0].trim()).values()].map((own) =>
    own
      .map((line) => line.replace(PREFIX, "").trimEnd())
      .filter(Boolean)
      .join("\n"),
  );
}

/** The tests of every run that the output tells of, added up. Undefined if it is of no runner that we know. */
export function countTests(output: string): TestCounts | undefined {
  const found: TestCounts[] = [];
  for (let text of outputsIn(output)) {
    for (const { opens, summary, count } of Object.values(RUNNERS)) {
      const parts = opens ? text.split(new RegExp(`(?=${opens.source})`, "m")) : [text];
      const unread = parts.map((part) => {
        let end = 0;
        for (const match of [...part.matchAll(new RegExp(summary, "gm"))].slice(opens ? -1 : 0)) {
          found.push(count(match[0], part.slice(end, match.index)));
          end = match.index + match[0].length;
        }
        // What a run's tests printed is kept from the other runners.
        return opens && new RegExp(opens, "my").test(part) ? part.slice(end) : part;
      });
      text = unread.join("");
    }
  }
  if (found.length === 0) return undefined;
  const total = (key: "run" | "failed" | "skipped") => found.reduce((all, each) => all + each[key], 0);
  const ofPackages = found.every((each) => each.ofPackages || each.run === 0) && total("run") > 0;
  return { run: total("run"), failed: total("failed"), skipped: total("skipped"), ...(ofPackages && { ofPackages }) };
}
