// Makes the pictures in docs/images from one task in a real Pi, on a scripted model.
// Run: node scripts/screenshot.ts (needs tmux, chromium and bubblewrap)
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { photograph } from "../packages/ui/test/support/photograph.ts";
import { untilReviewListens } from "../packages/ui/test/support/pressing.ts";
import { call, extensionOf, preparePi, REPOSITORY, startTui } from "../test/support/index.ts";

const COLUMNS = 100;
/** A form takes keys for typing until they pause. */
const TYPING_GUARD_MS = 1_500;

const testOf = (module: string, name: string, body: string) => `import assert from "node:assert";
import test from "node:test";
import { ${name} } from "../src/${module}.js";

test("${name}", () => ${body});
`;
const serverWith = (imports: string, guard: string) => `${imports}export function handle(request) {
  if (!request.key) return { status: 401 };
${guard}  return { status: 200 };
}
`;
const LIMITS = `const used = new Map();

export function take(key, now = Date.now()) {
  const slot = key + ":" + Math.floor(now / 60_000);
  used.set(slot, (used.get(slot) ?? 0) + 1);
  return used.get(slot) <= 100;
}
`;
const PLAN = `# Rate-limit the API

Limit each API key to **100 requests a minute**. Counts are kept in memory.

## Steps
1. Create \`src/limits.js\` with \`take(key)\`, and a new \`test/limits.test.js\`.
   Check: \`node test/limits.test.js\`
2. Call it from \`src/server.js\`, and answer 429 over the limit.
   Check: \`node test/server.test.js\`
3. Describe the limit in \`README.md\`.

## Risks
- A restart resets the counts.
`;

const write = (path: string, content: string) => call("write", { path, content });
const tick = (index: number, evidence: string) => call("plan_step_done", { index, evidence });
const REPLIES = [
  call("bash", { command: "grep -rn 'request.key' src" }),
  call("plan_mode_question", {
    questions: [
      {
        id: "scope",
        header: "Scope",
        question: "What should the limit count by?",
        options: [
          { label: "API key", description: "Every request already has one" },
          { label: "IP address", description: "Clients behind one proxy share a limit" },
        ],
      },
    ],
  }),
  call("plan_mode_complete", { plan: PLAN }),
  write("src/limits.js", LIMITS),
  write("test/limits.test.js", testOf("limits", "take", 'assert.ok(take("a"))')),
  tick(1, "take(key) counts each minute's requests"),
  write(
    "src/server.js",
    serverWith(
      'import { take } from "./limits.js";\n\n',
      '  if (!take(request.key)) return { status: 429, headers: { "Retry-After": 60 } };\n',
    ),
  ),
  tick(2, "handle() answers 429 with Retry-After"),
  write("README.md", "# API\n\nEach key may make 100 requests a minute.\n"),
  tick(3, "The README gives the limit"),
  "Each key now gets 100 requests a minute.",
];

const pi = await preparePi({
  extensions: [extensionOf("plan-mode")],
  files: {
    "README.md": "# API\n",
    "package.json": '{ "type": "module" }\n',
    "src/server.js": serverWith("", ""),
    "test/server.test.js": testOf("server", "handle", 'assert.equal(handle({ key: "a" }).status, 200)'),
  },
  settings: { theme: "dark", quietStartup: true },
  env: { COLORTERM: "truecolor" },
});
const tui = await startTui(pi, { columns: COLUMNS, rows: 36 });

/** Photographs the screen, or its rows from the one that holds `first` to the one that holds `last`. */
async function shoot(name: string, crop?: { first: string; last: string }): Promise<void> {
  await tui.stable();
  const rows = (await tui.tmux("capture-pane", "-p")).trimEnd().split("\n");
  const from = crop ? rows.findIndex((row) => row.includes(crop.first)) : 0;
  const to = rows.findLastIndex((row) => row.includes(crop?.last ?? ""));
  if (from === -1 || to < from) throw new Error(`The screen for ${name} has changed:\n${rows.join("\n")}`);
  const screen = await tui.tmux("capture-pane", "-p", "-e", "-N", "-S", `${from}`, "-E", `${to}`);
  const file = join(REPOSITORY, `docs/images/${name}.png`);
  photograph([screen], file, { columns: COLUMNS, rows: to - from + 1 });
  console.log(file);
}

try {
  await tui.submit("/plan rate-limit the API", ...REPLIES);
  await tui.waitFor("IP address");
  await shoot("plan", { first: "rate-limit the API", last: "esc cancel" });

  await tui.resize(COLUMNS, 22);
  await sleep(TYPING_GUARD_MS);
  await tui.keys("Enter");
  await tui.waitFor("Implement here");
  await untilReviewListens(tui);
  await tui.keys("/", "answer 429", "Escape", "c", "Send Retry-After too", "Enter", "h");
  await tui.waitFor("1 comment");
  await tui.waitFor(/fails now.*passes already/s);
  await shoot("review");

  await tui.keys("Enter");
  await tui.waitFor("Done · ");
  await tui.resize(COLUMNS, 36);
  await tui.keys("C-o");
  await tui.waitFor("passes without the code too");
  await shoot("result", { first: "Plan report", last: "Done · " });

  await tui.resize(COLUMNS, 18);
  await tui.submit("/plan changes 2");
  await tui.waitFor("import { take }");
  await shoot("changes");
} finally {
  await tui.stop();
  await pi.dispose();
}
