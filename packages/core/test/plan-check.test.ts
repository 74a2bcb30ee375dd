import { expect, test } from "vitest";
import { extensionOf, preparePi, startPi } from "../../../test/support/index.ts";

const files = {
  "src/deep/db.ts": "",
  "my plan.md":
    "\uFEFF# Add login\r\n\r\n- [x] Edit `db.ts` and `src/gone.ts`\r\n- [ ] Create `src/login.ts`. Check: `pnpm test \u001B[2J`\r\n## Verification\r\n- `pnpm lint`\r\n- `rg old src` finds nothing\r\n",
  "todos.md": "---\nname: Login\ntodos:\n  - content: Add it\n---\n",
  "link.md": "1. Link it from `docs/absent.md`.",
  "empty.md": "\n",
};
const REPORT = `Add login
Steps: 2, 1 done
  1. [x] Edit db.ts and src/gone.ts
  2. Create src/login.ts.
     Check: pnpm test \uFFFD[2J
Checks of the whole plan:
  pnpm lint
  rg old src (finds nothing)
Missing paths (named, absent and not called new):
  src/gone.ts`;

test("/plan-check reports on a plan, or says what is wrong, with no model call", async () => {
  const pi = await startPi({ extensions: [extensionOf("core")], files });
  const said = async (args) => (await pi.prompt(`/plan-check ${args}`)).notifications.map(({ message }) => message);
  expect(await said("my plan.md")).toEqual([REPORT]);
  expect(await said('@"my plan.md"')).toEqual([REPORT]);
  expect(await said("todos.md")).toEqual(["Login\nSteps: 1\n  1. Add it\nNo missing paths."]);
  expect(await said("link.md")).toEqual([expect.stringMatching(/not called new\):\n {2}docs\/absent\.md$/)]);
  expect(await said("")).toEqual([expect.stringContaining("Name a Markdown file")]);
  expect(await said("src")).toEqual([expect.stringContaining("There is no file at")]);
  expect(await said("empty.md")).toEqual([expect.stringContaining("The plan is empty")]);
  expect(pi.requests).toEqual([]);
});

test("in print mode the report goes to stdout, and a failure exits with 1", async () => {
  const pi = await preparePi({ extensions: [extensionOf("core")], files });
  expect(await pi.print("/plan-check my plan.md")).toMatchObject({ code: 0, stdout: `${REPORT}\n` });
  expect(await pi.print("/plan-check no.md")).toMatchObject({ code: 1, stderr: expect.stringContaining("no.md") });
});
