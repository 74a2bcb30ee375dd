import type { Tui } from "../../../../test/support/index.ts";

export const untilReviewListens = (tui: Tui) => tui.waitForGuarded("? keys");

const numbersIn = (text: string) => [...text.matchAll(/\bw(\d+)\./g)].map(([, number]) => Number(number));

/** Presses a key, once for each page, until the word `w<last>.` shows. Returns the numbers of all such words seen. */
export async function pageThrough(tui: Tui, key: string, last: number, part = (screen: string) => screen) {
  const seen = new Set(numbersIn(part(await tui.screen())));
  while (!seen.has(last)) {
    await tui.keys(key);
    const page = await tui.waitFor((screen) => numbersIn(part(screen)).some((number) => !seen.has(number)));
    for (const number of numbersIn(part(page))) seen.add(number);
  }
  return seen;
}

/** Pages from the word `w1.` down to `w<last>.`, and returns the numbers of those that were never on screen. */
export async function unreadable(tui: Tui, last: number): Promise<number[]> {
  // What is above the first border is Pi's transcript.
  const seen = await pageThrough(tui, "NPage", last, (screen) => screen.slice(screen.search(/^─/m)));
  return Array.from({ length: last }, (_, at) => at + 1).filter((number) => !seen.has(number));
}
