import * as fc from "fast-check";
import { expect, it } from "vitest";
import { parseCommand } from "../../src/commands/run.ts";

it.each([
  ["start", "start", ""],
  ["  STATUS \n", "status", ""],
  ["implement fresh", "implement", "fresh"],
  ["export", "export", ""],
  ["export html", "export", "html"],
  ["export docs/plan.md", "export", "docs/plan.md"],
  ["export ~/my plans/a.html", "export", "~/my plans/a.html"],
  ["export 'my plan.md'", "export", "my plan.md"],
  ['open "add a greeting"', "open", "add a greeting"],
  ["model openrouter/qwen/qwen3", "model", "openrouter/qwen/qwen3"],
  ["skip ２，４", "skip", "2,4"],
  ["export 2027.md", "export", "2027.md"],
  ["profile cheap", "profile", "cheap"],
])("%j is a subcommand", (text, name, argument) => {
  expect(parseCommand(text)).toMatchObject({ kind: "subcommand", name, argument });
});

it.each([
  "export orders as CSV",
  "export orders to report.md",
  'export "orders" and "invoices"',
  "export ./orders.ts as described in notes.md",
  "export /api/orders as described in docs/notes.md",
  "model the billing domain",
  "start a migration",
  "open the settings page on login",
  "implement caching",
  "review the auth module",
  "help users reset passwords",
  "status\npage for the API",
  "stop the retries",
  "caching",
  "tests",
  "constructor",
  "--dry-run for the CLI",
  "start 3 workers",
  "status --json output for the CLI",
  "save all drafts",
  "登录",
])("%j is a task", (task) => {
  expect(parseCommand(task)).toEqual({ kind: "task", task });
});

it.each([
  ["implment", "implement"],
  ["impl", "implement"],
  ["implement.", "implement"],
  ["implment fresh", "implement fresh"],
  ["implement frsh", "implement fresh"],
  ["finalise", "finalize"],
  ["reveiw", "review"],
  ["Exti", "exit"],
  ["step", "steps"],
  ["--help", "help"],
  ["-h", "help"],
  ["on", "start"],
  ["approve", "implement"],
  ["cancel", "exit"],
  ["--isolate add a greeting", "--isolated <task>"],
])("%j gets the suggestion %j", (text, meant) => {
  expect(parseCommand(text)).toEqual({ kind: "mistake", message: expect.stringContaining(`/plan ${meant}?`) });
});

it.each([
  ["verify 3", "/plan verify ·"],
  ["verify all", "/plan verify ·"],
  ["steps 2 and 3", "/plan steps ·"],
  ["commit --squash", "/plan commit"],
  ['save -m "for now"', "/plan save ·"],
  ["implement fresh --force", "/plan implement ["],
  ["skip #2", "/plan skip <steps>"],
  ["export --html", "/plan export [path|html]"],
  ["export 3", "/plan export [path|html]"],
  ["report 1-2", "/plan report [path.md]"],
  ["model -h", "/plan model [provider/id]"],
  ["redo ２", "/plan redo ·"],
])("%j gets its usage", (text, usage) => {
  expect(parseCommand(text)).toEqual({ kind: "mistake", message: expect.stringContaining(`Usage: ${usage}`) });
});

it("takes --isolated only with a task", () => {
  expect(parseCommand("--isolated start")).toEqual({ kind: "task", task: "start", isolated: true });
  expect(parseCommand("--isolated")).toMatchObject({ kind: "mistake" });
});

it("keeps any three plain words as the task", async () => {
  const word = fc.oneof(
    fc.constantFrom("implement", "fresh", "export", "open", "exit"),
    fc.stringMatching(/^[a-z]{3,9}$/),
  );
  await fc.assert(
    fc.property(fc.array(word, { minLength: 3 }), (words) => {
      expect(parseCommand(words.join(" "))).toEqual({ kind: "task", task: words.join(" ") });
    }),
    { seed: 1 },
  );
});
