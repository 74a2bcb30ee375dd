import type { ChangesScreen, Question, ReviewScreen } from "../../src/index.ts";

export const PLAN = `# Rate-limit the public API

Limit each API key to **100 requests a minute**, with a token bucket kept in Redis so that every instance agrees.

## Steps
1. Add \`src/limits/bucket.ts\` with \`take(key, cost)\`.
   Check: \`pnpm test bucket\`
2. Call it from \`src/http/middleware.ts\`, before authentication.
3. Answer \`429\` with a \`Retry-After\` header.
4. Document the limits in [the API guide](docs/api.md).

## Settings
| Name | Default | Meaning |
|---|---|---|
| \`RATE_LIMIT\` | 100 | Requests a minute for each key |
| \`RATE_BURST\` | 20 | Extra requests allowed at once |

\`\`\`ts
const { allowed, retryAfter } = await take(request.apiKey, 1);
if (!allowed) return tooManyRequests(retryAfter);
\`\`\`

## Risks
> If Redis is down, requests pass unlimited.
- Clock drift between instances <!-- use Redis TIME -->
`;

export const review = (more: Partial<ReviewScreen> = {}): ReviewScreen => ({
  kind: "review",
  title: "Plan review",
  plan: PLAN,
  selected: "here",
  actions: [
    { id: "here", label: "Implement here", key: "h", description: "Keeps this conversation · scripted/main" },
    { id: "fresh", label: "Start fresh and implement", key: "n", description: "A new session · scripted/other" },
    { id: "model", label: "Change model…" },
    { id: "revise", label: "Revise", key: "r" },
    { id: "edit", label: "Edit", role: "edit" },
    { id: "export", label: "Export plan…" },
    { id: "save", label: "Save for later" },
    { id: "stay", label: "Stay in Plan mode", role: "dismiss" },
    { id: "discard", label: "Discard plan and exit" },
  ],
  ...more,
});

export const ALTERNATIVES = [
  { title: "Token bucket in Redis", summary: "Exact across instances; needs Redis.", recommended: true },
  { title: "In-memory window", summary: "No new service, but each instance counts alone." },
];

export const SCOPE: Question = {
  id: "scope",
  header: "Scope",
  question: "Which routes should be limited?",
  options: [
    { label: "Public API", description: "Only routes under /v1, which strangers can reach." },
    { label: "Everything", description: "Also the dashboard and the internal routes." },
  ],
};

export const TESTS: Question = {
  id: "tests",
  header: "Tests",
  question: "How much testing?",
  options: [
    { label: "Unit", description: "The bucket alone." },
    { label: "Full", description: "Also through HTTP, against a real Redis." },
  ],
};

export const numberedPlan = (lines: number, line = (number: number) => `${number}. Step ${number} of the work`) =>
  Array.from({ length: lines }, (_, index) => line(index + 1)).join("\n");

/** How `PLAN` is read. */
export const READING = {
  steps: [
    { id: "s1", from: 6, to: 7 },
    { id: "s2", from: 8, to: 8 },
    { id: "s3", from: 9, to: 9 },
    { id: "s4", from: 10, to: 10 },
  ],
  checks: [{ line: 7, command: "pnpm test bucket" }],
};

const MIDDLEWARE = `diff --git a/src/middleware.ts b/src/middleware.ts
--- a/src/middleware.ts
+++ b/src/middleware.ts
@@ -10,4 +10,5 @@
 export function handle(request) {
-  const limit = 50;
+  const limit = 100;
+  if (!take(request.key, limit)) return refuse(429);
   return next(request);
 }
@@ -40,3 +41,2 @@
 // Old limits
-const unused = true;
 export default handle;
`;

export const newFile = (
  lines: number,
  line = (number: number) => `export const value${number} = take("key", ${number});`,
) => `@@ -0,0 +1,${lines} @@\n${numberedPlan(lines, (number) => `+${line(number)}`)}\n`;

export const changes = (more: Partial<ChangesScreen> = {}): ChangesScreen => ({
  kind: "changes",
  title: "Code review",
  sections: [
    {
      id: "s1",
      title: "Step 1: Add the bucket",
      text: "Add `src/bucket.ts` with `take(key, cost)`.",
      state: "verified",
      checks: [{ command: "pnpm test bucket", result: "passed" }],
      evidence: "Six tests cover the refill.",
      files: [{ path: "src/bucket.ts", status: "added", patch: newFile(30) }],
    },
    {
      id: "s2",
      title: "Step 2: Call it",
      state: "claimed",
      files: [
        { path: "src/middleware.ts", status: "modified", patch: MIDDLEWARE },
        { path: "logo.png", status: "modified", note: "binary", unplanned: true },
      ],
    },
    {
      id: "user",
      title: "Your own edits",
      files: [{ path: "notes.txt", status: "added", patch: newFile(30, (n) => `note ${n}`) }],
    },
  ],
  actions: [
    { id: "send", label: "Send comments", key: "r" },
    { id: "undo", label: "Undo this step" },
    { id: "close", label: "Close", role: "dismiss" },
  ],
  ...more,
});
