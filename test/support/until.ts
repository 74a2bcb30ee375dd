import { setTimeout as sleep } from "node:timers/promises";

export const TIMEOUT_MS = 60_000;

/** Polls until `condition` gives a truthy value, and returns it. */
export async function until<T>(
  condition: () => T | Promise<T>,
  describe: () => string = () => String(condition),
  timeoutMs = TIMEOUT_MS,
): Promise<NonNullable<T>> {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    const value = await condition();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`Timed out waiting for ${describe()}`);
    await sleep(5);
  }
}
