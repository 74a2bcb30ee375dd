// Makes docs/images/review.png from the real review in a real Pi. Run: node scripts/screenshot.ts (needs tmux and chromium)
import { join } from "node:path";
import { photograph } from "../packages/ui/test/support/photograph.ts";
import { untilReviewListens } from "../packages/ui/test/support/pressing.ts";
import { call, extensionOf, preparePi, REPOSITORY, startTui } from "../test/support/index.ts";

const SIZE = { columns: 92, rows: 31 };
const PLAN = `# Rate-limit the public API

Limit each API key to **100 requests a minute**, counted in Redis for all instances.

## Steps
1. Add a new \`src/limits.ts\` with a token bucket, \`take(key, cost)\`.
   Check: \`pnpm test limits\`
2. Call it from \`src/middleware.ts\`, before authentication:
   \`\`\`ts
   const { allowed, retryAfter } = await take(request.apiKey, 1);
   if (!allowed) return tooManyRequests(retryAfter);
   \`\`\`
3. Let requests through when Redis is down, and log a warning.
4. Describe the limits in \`README.md\`.

## Settings
| Name | Default | Meaning |
|---|---|---|
| \`RATE_LIMIT\` | 100 | Requests a minute for each key |
| \`RATE_BURST\` | 20 | Extra requests allowed at once |

## Risks
- Clocks drift between instances, so the bucket reads the time from Redis.
- Clients that retry at once will stay limited for longer.
`;

const pi = await preparePi({
  extensions: [extensionOf("plan-mode")],
  files: { "src/middleware.ts": "export {};\n" },
  settings: { theme: "dark" },
  env: { COLORTERM: "truecolor" },
});
const tui = await startTui(pi, SIZE);
try {
  await tui.submit("/plan rate-limit the public API", call("plan_mode_complete", { plan: PLAN }));
  await tui.waitFor("Implement here");
  await untilReviewListens(tui);
  await tui.keys("/", "Redis is down", "Escape", "c", "Fail closed for /login, or passwords can be guessed", "Enter");
  await tui.keys("Down", "Down", "h");
  await tui.waitFor("1 comment");
  await tui.stable();
  const file = join(REPOSITORY, "docs/images/review.png");
  photograph([await tui.tmux("capture-pane", "-p", "-e", "-N")], file, SIZE);
  console.log(file);
} finally {
  await tui.stop();
  await pi.dispose();
}
