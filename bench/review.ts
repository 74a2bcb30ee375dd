// What a keypress costs in the review of a large plan or diff, against a small one. Run: node bench/review.ts
// Each sample is the CPU time of the key and one whole frame of Pi's fullscreen renderer at 80×24, written to no terminal.
import type { ReviewCheck } from "../packages/ui/src/index.ts";
import { headless, KEYS } from "../packages/ui/test/support/headless.ts";
import { changes, numberedPlan, PLAN, READING, review } from "../packages/ui/test/support/samples.ts";

const ROUNDS = 30;
const TARGET = 2;
function cpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}
const times = (key: string, count: number): string[] => Array(count).fill(key);

interface Task {
  name: string;
  keys: string[];
  /** Keys that are not timed: once, and before each round. */
  before?: string[];
  between?: string[];
  /** Each round opens the review anew, so that nothing on the way has been drawn before. */
  fresh?: boolean;
}

const SHARED: Task[] = [
  { name: "arrow", keys: [...times(KEYS.down, 25), ...times(KEYS.up, 25)] },
  { name: "page", keys: [KEYS.pageDown, KEYS.pageDown, KEYS.pageUp, KEYS.pageUp] },
  { name: "end and home", keys: [KEYS.end, KEYS.home] },
  { name: "heading or change", keys: [..."]]]][[[["] },
  { name: "step", keys: [..."}{"] },
  { name: "action", keys: [KEYS.right, KEYS.left] },
  { name: "typing a comment", before: ["]", "c"], keys: [..."why", ...times(KEYS.backspace, 3)] },
  { name: "typing a search", keys: [..."/limit", ...times(KEYS.backspace, 5), KEYS.escape] },
  { name: "a search's first letter", before: ["/"], between: [KEYS.backspace], keys: ["l"] },
  { name: "deleting a comment", before: [KEYS.end, KEYS.up], between: ["c", "a", KEYS.enter], keys: ["x"] },
];
const MARK = "a check's mark arrives";

function plan(kibibytes: number) {
  const copies = Math.ceil((kibibytes * 1024) / PLAN.length);
  const offsets = Array.from({ length: copies }, (_, copy) => copy * PLAN.split("\n").length);
  const text = offsets.map((offset) => PLAN.replaceAll("API", `API ${offset}`)).join("\n");
  // However long a plan is, it has tens of steps and not thousands.
  const read = offsets.filter((_, copy) => copy % Math.ceil(copies / 15) === 0);
  const steps = read.flatMap((offset) =>
    READING.steps.map(({ id, from, to }) => ({ id: `${id}-${offset}`, from: from + offset, to: to + offset })),
  );
  const checks = read.flatMap((offset) => READING.checks.map((check) => ({ ...check, line: check.line + offset })));
  return review({ plan: text, steps, checks });
}

/** Two steps, in files of 100 lines of diff each, of which two in five are changes. */
function code(lines: number) {
  const source = (line: number, cost: number) =>
    `export const ${line % 8 ? "value" : "limit"}${line} = take("key", ${cost}); // why`;
  const hunk = numberedPlan(80, (line) =>
    line % 4 === 2 ? `-${source(line, 1)}\n+${source(line, 2)}` : ` ${source(line, 1)}`,
  );
  const patch = `@@ -1,80 +1,80 @@\n${hunk}\n`;
  const files = (step: string) =>
    Array.from({ length: lines / 200 }, (_, file) => ({
      path: `src/${step}${file}.ts`,
      status: "modified" as const,
      patch,
    }));
  return changes({
    sections: ["a", "b"].map((id) => ({ id, title: `Step ${id}`, state: "verified", files: files(id) })),
  });
}

type Screen = ReturnType<typeof plan | typeof code>;

function open(screen: Screen) {
  let update = (_checks: ReviewCheck[]) => {};
  let marks = 0;
  const watchChecks = (listener: typeof update) => {
    update = listener;
    return () => {};
  };
  const checks = screen.kind === "review" ? (screen.checks ?? []) : [];
  const started = cpuMs();
  const { tui, component } = headless(screen, { listeners: { watchChecks, onSkipStep() {} } });
  tui.showOverlay(component, { width: "100%" });
  tui.start();
  tui.renderNow();
  const openMs = cpuMs() - started;
  const press = (key: string) => {
    const start = cpuMs();
    if (key === MARK) update(checks.map((check, at) => (at === 0 ? { ...check, note: `${marks++}` } : check)));
    else component.handleInput?.(key);
    tui.renderNow();
    return cpuMs() - start;
  };
  return { press, openMs, stop: () => tui.stop() };
}

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;

function compare(title: string, screens: Screen[], tasks: Task[]): void {
  const opening = screens.map((): number[] => []);
  const table = tasks.map(({ name, before = [], between = [], keys, fresh }) => {
    const samples = screens.map((): number[] => []);
    for (let opened = 0; opened < (fresh ? 9 : 1); opened++) {
      const reviews = screens.map(open);
      for (const [index, { press, openMs }] of reviews.entries()) {
        opening[index]?.push(openMs);
        before.forEach(press);
      }
      for (let round = 0; round < (fresh ? 1 : ROUNDS); round++) {
        for (const [index, { press }] of reviews.entries()) {
          between.forEach(press);
          samples[index]?.push(keys.reduce((total, key) => total + press(key), 0) / keys.length);
        }
      }
      for (const { stop } of reviews) stop();
    }
    const [small = 0, large = 0] = samples.map(median);
    return {
      key: name,
      "small, ms": +small.toFixed(2),
      "large, ms": +large.toFixed(2),
      ratio: +(large / small).toFixed(2),
      target: TARGET,
    };
  });
  console.log(title);
  console.table(table);
  console.log(`Opening: ${opening.map((samples) => median(samples).toFixed(0)).join(" ms and ")} ms`);
}

compare(
  "A plan of 2 KiB and one of 200 KiB",
  [plan(2), plan(200)],
  [...SHARED, { name: "leaving a step out", before: ["}"], keys: ["s", "s"] }, { name: MARK, keys: [MARK] }],
);
compare(
  "A diff of 200 lines and one of 20,000",
  [code(200), code(20_000)],
  [
    ...SHARED,
    { name: "file", keys: [..."))(("] },
    { name: "page, into code not yet coloured", fresh: true, keys: times(KEYS.pageDown, 10) },
  ],
);
