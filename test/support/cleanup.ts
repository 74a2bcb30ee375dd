// Plain Node runs these files too, so vitest is loaded only when it is the runner.
const vitest = process.env.VITEST ? await import("vitest") : undefined;

/** Runs `dispose` when the current test ends, latest first. Outside a test the caller disposes. */
export function afterTest(dispose: () => void | Promise<void>): void {
  if (vitest?.TestRunner.getCurrentTest()) vitest.onTestFinished(dispose);
}
