import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

/** Files that take long for their size. Begun late, one would run on alone while the other workers idle. */
const SLOW = /(install|demo|terminal|differential|sequences|crashes)[^/]*$/;

class SlowestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const rank = (file: TestSpecification) => (SLOW.test(file.moduleId) ? 0 : 1);
    return (await super.sort(files)).toSorted((a, b) => rank(a) - rank(b));
  }
}

export default defineConfig({
  test: {
    include: ["packages/*/test/**/*.test.ts", "test/**/*.test.ts"],
    globalSetup: "test/support/report-missing.ts",
    // Each worker imports Pi and our packages once, not once for each file.
    isolate: false,
    // A test spends about half of its time waiting for Pi to fall quiet.
    maxWorkers: Math.min(2 * availableParallelism(), 8),
    // Tests start thousands of programs, and each fork costs by the size of the worker. This takes a third off that.
    execArgv: ["--max-semi-space-size=4"],
    // By default a failure shows `[ …(19) ]` for both sides.
    chaiConfig: { truncateThreshold: 2000 },
    sequence: { sequencer: SlowestFirst },
    // Many tests start a real Pi, which takes seconds on a busy machine.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
