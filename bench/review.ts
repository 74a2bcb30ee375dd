// What a keypress costs in the review of a 200 KiB plan, against a 2 KiB one. Run: node bench/review.ts
// Each sample is the key and one whole frame of Pi's fullscreen renderer at 80×24, written to no terminal.
import { headless, KEYS } from "../packages/ui/test/support/headless.ts";
import { PLAN, review } from "../packages/ui/test/support/samples.ts";

const ROUNDS = 60;
const TARGET = 2;
const times = (key: string, count: number): string[] => Array(count).fill(key);

const TASKS = [
  { name: "arrow", keys: [...times(KEYS.down, 25), ...times(KEYS.up, 25)] },
  { name: "page", keys: [KEYS.pageDown, KEYS.pageDown, KEYS.pageUp, KEYS.pageUp] },
  { name: "end and home", keys: [KEYS.end, KEYS.home] },
  { name: "heading", keys: [..."]]]][[[["] },
  { name: "action", keys: [KEYS.right, KEYS.left] },
  { name: "typing a comment", before: ["c"], keys: [..."why", ...times(KEYS.backspace, 3)] },
  { name: "typing a search", before: ["/"], keys: [..."redis", ...times(KEYS.backspace, 5)] },
  { name: "deleting a comment", before: [KEYS.end, KEYS.up], between: ["c", "a", KEYS.enter], keys: ["x"] },
];

function open(kibibytes: number) {
  const copies = Math.ceil((kibibytes * 1024) / PLAN.length);
  const plan = Array.from({ length: copies }, (_, copy) => PLAN.replaceAll("API", `API ${copy}`)).join("\n");
  const started = performance.now();
  const { tui, component } = headless(review({ plan: plan.slice(0, kibibytes * 1024) }));
  tui.showOverlay(component, { width: "100%" });
  tui.start();
  tui.renderNow();
  const openMs = performance.now() - started;
  const press = (key: string) => {
    const start = performance.now();
    component.handleInput?.(key);
    tui.renderNow();
    return performance.now() - start;
  };
  return { press, openMs, stop: () => tui.stop(), samples: [] as number[] };
}

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;

const opening: [number[], number[]] = [[], []];
const table = TASKS.map(({ name, before = [], between = [], keys }) => {
  const reviews = [open(2), open(200)] as const;
  for (const [index, { press, openMs }] of reviews.entries()) {
    opening[index]?.push(openMs);
    before.forEach(press);
  }
  for (let round = 0; round < ROUNDS; round++) {
    for (const { press, samples } of reviews) {
      between.forEach(press);
      samples.push(keys.reduce((total, key) => total + press(key), 0) / keys.length);
    }
  }
  for (const { stop } of reviews) stop();
  const [small, large] = [median(reviews[0].samples), median(reviews[1].samples)];
  return {
    key: name,
    "2 KiB, ms": +small.toFixed(2),
    "200 KiB, ms": +large.toFixed(2),
    ratio: +(large / small).toFixed(2),
    target: TARGET,
  };
});
console.table(table);
console.log(`Opening: ${opening.map((samples) => median(samples).toFixed(0)).join(" ms and ")} ms`);
