import type { Tui } from "../../../../test/support/index.ts";
import { until } from "../../../../test/support/until.ts";

const LOOKS_PER_PRESS = 4;

/**
 * Presses a key again and again until the screen shows that it was taken. A guarded screen drops keys until a pause
 * has passed, and one that types nothing does not prolong the pause.
 */
export async function pressUntil(tui: Tui, key: string, taken: RegExp | ((screen: string) => boolean)) {
  const check = typeof taken === "function" ? taken : (screen: string) => taken.test(screen);
  let screen = "";
  await until(
    async () => {
      let looks = LOOKS_PER_PRESS;
      await tui.keys(key);
      screen = await tui.waitFor((text) => check(text) || --looks === 0);
      return check(screen);
    },
    () => `${key} to lead to ${taken} on this screen:\n${screen}`,
  );
}

/** Waits until a review takes keys. In a diff this moves the cursor up. */
export async function untilReviewListens(tui: Tui): Promise<void> {
  await pressUntil(tui, "S-Up", /Selected line/);
  await tui.keys("Escape");
  await tui.waitForGone("Selected line");
}

/** What is above the first border is Pi's transcript. */
const numbersOn = (screen: string) =>
  [...screen.slice(screen.search(/^─/m)).matchAll(/\bw(\d+)\./g)].map(([, number]) => Number(number));

/** Pages from the word `w1.` down to `w<last>.`, and returns the numbers of those that were never on screen. */
export async function unreadable(tui: Tui, last: number): Promise<number[]> {
  await pressUntil(tui, "NPage", (screen) => numbersOn(screen).length > 0 && !numbersOn(screen).includes(1));
  await pressUntil(tui, "PPage", (screen) => numbersOn(screen).includes(1));
  const seen = new Set(numbersOn(await tui.waitFor((screen) => isWhole(numbersOn(screen)))));
  while (!seen.has(last)) {
    const newest = Math.max(...seen);
    await tui.keys("NPage");
    const screen = await tui.waitFor((text) => isWhole(numbersOn(text)) && numbersOn(text).some((n) => n > newest));
    for (const number of numbersOn(screen)) seen.add(number);
  }
  return Array.from({ length: last }, (_, at) => at + 1).filter((number) => !seen.has(number));
}

/** A frame that is caught half drawn has lines of two pages. */
const isWhole = (numbers: number[]) => numbers.every((number, at) => number === (numbers[0] ?? 0) + at);
