import { blankPlan, withText } from "@pi-plan/core/internal";
import { expect, it } from "vitest";
import { pullRequestText } from "../../src/store/description.ts";

const PLAN = `# Expire links

Links live for ever, and **leaked** ones cannot be withdrawn.

## Decisions
- Expired links answer 410.

## Steps
1. Add \`expiresAt\`. Check: \`npm test\`
2. Document it.
3. Sweep old links.

## Verification
- \`npm run lint\`
- Manually: create a link, and expect 410

## Rollback
Revert, then run:
\`\`\`sh
# not a heading
migrate down <id>
\`\`\``;

const passed = (checks) =>
  checks.map((check) => ({ ...check, last: { exitCode: 0, tests: { run: 3, failed: 0, skipped: 0 } } }));
const ticked = (evidence, proof?) => ({ state: "ticked", by: "model", evidence, proof });
const planOf = (text) => withText(blankPlan("plan"), text);

it("says why, what was built and not, the proof, and what is left to a person", () => {
  const plan = planOf(PLAN);
  const [first, second, third] = plan.steps;
  const proof = { withoutCode: "fails", editedTests: ["test/a.js"] };
  const steps = [
    { ...first, checks: passed(first.checks), status: ticked("Added", proof) },
    { ...second, status: ticked("See <the> README") },
    third,
  ];
  const decisions = [{ question: "Default?", answer: "Never" }];
  const worked = { ...plan, steps, decisions, checks: passed(plan.checks), proof: { withoutCode: "passes" } };
  expect(pullRequestText(worked, [])).toMatchInlineSnapshot(`
    "# Expire links

    > **Not finished:** step 3 is open.

    Links live for ever, and **leaked** ones cannot be withdrawn.

    ## What was built

    - Step 1: Add \`expiresAt\`.
    - Step 2: Document it.
      - The agent reports: See \\<the\\> README

    ## Not built

    - Step 3: Sweep old links.

    ## Proof

    - The whole change, **passing**: \`npm run lint\` passed 3 tests, but passes without the code too.
    - Step 1, **verified**: \`npm test\` passed 3 tests, and fails without the code.

    ## Edited tests

    - \`test/a.js\`, in step 1: a check fails with them as they were.

    ## Left for you

    - [ ] create a link, and expect 410

    ## Decisions

    - Expired links answer 410.
    - Default? **Never**

    ## Rollback

    Revert, then run:
    \`\`\`sh
    # not a heading
    migrate down <id>
    \`\`\`"
  `);
});

it.each([
  ["an unclosed fence", "# T\n\n## Context\n```\ncode", "```\ncode\n```\n\n## Proof"],
  ["HTML and images", "# T\n\nSee <!-- a ![b](c) `<d>`", "\\<!-- a !\\[b](c) `<d>`"],
  ["no headings", "Why.\n\n1. One thing\n2. Another\n\nBye", "Why.\n\n## Not built"],
  ["front matter and CRLF", "---\nname: T\n---\n# T\n\nWhy.".replaceAll("\n", "\r\n"), "# T\n\nWhy.\n\n## Proof"],
  [
    "steps as headings",
    "# T\n\n## Task 1: A\nHow\n### Notes\nMore\n## Task 2: B\nHow\n## Risks\nFew",
    /B\n\n## Proof[^#]*## Risks\n\nFew$/,
  ],
  ["code in a list", "# T\n\n## Design\n- a <b>\n  ```\n  <c>\n  ```", "- a \\<b>\n  ```\n  <c>\n  ```"],
  ["text above the title", "Here it is.\n\n# T\n\nWhy.", /^# T\n[^#]*Why/],
  ["a dropped subsection of the steps", "# T\n## Steps\n1. A\n2. B\n### Aside\nHow", /^(?!.*How)/s],
  ["nested sections", "# T\n\n## Design\n### API\nSmall\n## Empty", /## Design\n\n### API\n\nSmall$/],
])("takes a plan with %s", (_name, text, expected) => {
  expect(pullRequestText(planOf(text), [])).toMatch(expected);
});
