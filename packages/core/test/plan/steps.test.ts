import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parsePlan } from "../../src/plan/parse.ts";

const texts = (markdown) => parsePlan(markdown).steps.map((step) => step.text);
const AB = ["Add the table", "Wire the route"];
/** `A` and `B` in a plan stand for the two steps. */
const fill = (plan) => plan.replace(/\bA\b/g, AB[0]).replace(/\bB\b/g, AB[1]);

const FORMS = {
  "1.": "1. A\n2. B",
  "1)": "1) A\n2) B",
  "(1)": "(1) A\n(2) B",
  "no space after the number": "1.A\n2.B",
  "a no-break space after the number": "1.\u00A0A\n2.\u00A0B",
  "the same number throughout": "1. A\n1. B",
  "blank lines between items": "1. A\n\n\n2. B",
  "an indented list": "Plan:\n  1. A\n  2. B",
  "a quoted list": "> 1. A\n> 2. B",
  "a list inside details": "<details>\n<summary>Steps</summary>\n\n1. A\n2. B\n\n</details>",
  "a list inside a tag": "<plan>\n# T\n1. A\n2. B\n</plan>",
  "a plan inside a markdown fence": "Here it is:\n\n```markdown\n# T\n1. A\n2. B\n```",
  "a task list": "- [ ] A\n- [x] B",
  "tasks in progress": "- [ ] A\n- [~] B",
  "tasks with no space in the box": "- [] A\n- [] B",
  "numbered tasks": "1. [ ] A\n2. [X] B",
  "tasks grouped by bullets": "- Backend\n  - [ ] A\n- Frontend\n  - [ ] B",
  "tasks under numbered groups": "## 1. Backend\n- [ ] 1.1 A\n## 2. Frontend\n- [ ] 2.1 B",
  "tasks, with a numbered explanation": "# T\n1. It loads\n2. It fails\n\n## Fixes\n- [ ] A\n- [ ] B",
  "nested bullets": "1. A\n   - one column\n   - one index\n2. B\n   1. GET\n   2. POST",
  "nested tasks": "## Steps\n1. A\n   - [ ] column\n2. B",
  "bullets that are not indented": "1. A\n- one column\n\n2. B\n- GET",
  "code that is not indented": "1. A\n```sql\n1. select\n```\n2. B",
  "numbers in code": "```\n1. no\n## Step 1: no\n- [ ] no\n```\n\n    1. no\n\n1. A\n   ~~~\n   2. no\n   ~~~\n2. B",
  "numbers in a comment": "<!--\n1. no\n-->\n\n1. A\n2. B",
  "step headings": "# T\n### Step 1: A\ntext\n### Step 2: B",
  "step headings in other spellings": "## STEP 1 - A\n## Step Two — B",
  "step headings after an emoji": "## 🔧 Step 1. A\n## ✅ Step 2) B",
  "step headings with lists": "## Step 1: A\n1. column\n2. index\n## Step 2: B\n- [ ] GET",
  "step headings with only a number": "## Step 1\nA\n## Step 2\n- B",
  "step headings that repeat a summary": "## Tasks\n1. Table\n2. Route\n## Details\n### Step 1: A\n### Step 2: B",
  "task headings that hold steps":
    "### Task 1: A\n- [ ] **Step 1: Write the test**\n### Task 2: B\n- [ ] **Step 1: Run**",
  "bold lines as headings": "**Step 1: A**\n- column\n**Step 2: B**\n- GET",
  "bold numbers": "**1. A**\nIt needs an index.\n\n**2. B**",
  "plain lines": "Step 1: A\nStep 2: B\n\nStep 1 must come first.",
  "bullets that carry numbers": "- Step 1: A\n- **Step 2:** B",
  "numbered headings": "# T\n## 1. A\n1. column\n## 2. B\n## Risks\n1. Locks",
  "numbered chapters": "## 1. Background\n1. Old\n## 2. Steps\n1. A\n2. B\n## 3. Risks\n1. Locks",
  "numbered subchapters":
    "## 1. Goal\n## 2. Implementation\n### 2.1 A\n### 2.2 B\n## 3. Risks\n### 3.1 Locks\n### 3.2 Load",
  "phases with lists": "## Phase 1: Data\n1. A\n## Phase 2: API\n1. B",
  "phases with lists of two kinds": "## Phase 1\n1. A\n## Phase 2\n- [ ] B",
  "phases with only a number": "## Phase 1\n- A\n## Phase 2\n- B",
  "phases with steps": "## Phase 1: Data\n### Step 1.1: A\n## Phase 2: API\n### Step 2.1: B",
  "phases with criteria":
    "## Phase 1: Data\n### Changes Required:\n#### 1. A\n### Success Criteria:\n- [ ] Builds\n## Phase 2: API\n### Changes Required:\n#### 1. B",
  "a phase left for later": "## Steps\n1. A\n2. B\n## Phase 2 (later)\n- Caching",
  "bullets under a steps heading":
    "## Context\n- Old\n## Implementation steps\n- A\n  - column\n- B\n## Risks\n- Locks",
  "bullets under a steps label": "**Goal**\n- Speed\n\n**Steps**\n* A\n* B",
  "bullets under key changes":
    "# T\n## Summary\n- Fast\n## Key Changes\n- A\n- B\n## Test Plan\n1. Run\n## Assumptions\n- None",
  "bullets under the title Plan": "# Plan\n- A\n- B\n## Colours\n- Red",
  "typed bullets": "Steps:\n• A\n• B",
  "headings under a steps heading": "## Steps\n### A\nText.\n### B\nText.\n### Notes\nText.",
  "several lists under several headings":
    "# T\n## Backend\n1. A\n## Frontend changes\n1. B\n## Open questions\n1. Why?",
  "a checklist for afterwards": "# T\n## Backend\n1. A\n## Frontend\n1. B\n## Before merging\n- [ ] Review",
  "tests among the work": "# T\n## Backend\n1. A\n## Tests\n1. B\n## Verification\n1. Click",
  "testing beside a steps section": "## Steps\n1. A\n2. B\n## Testing\n1. Click",
  "numbers that run on": "## Steps\n1. A\n## Verification\n2. B\n## Risks\n1. Locks",
  "an approach and steps": "## Approach\n1. Think\n## Steps\n1. A\n2. B\n## Unheard-of\n1. No",
  "steps to reproduce": "# Bug\n## Steps to reproduce\n1. Click\n## Fix\n1. A\n2. B",
  "acceptance boxes": "# T\n1. A\n2. B\n## Acceptance criteria\n- [ ] Works",
  "labels without headings": "Findings:\n1. Slow\n\nPlan:\n1. A\n2. B\n\nRisks:\n1. Locks",
  "a label that runs on from a list": "Plan:\n1. A\n2. B\nRisks:\n1. Locks",
  "steps after a summary": "## Summary\nText.\n\nSteps:\n1. A\n2. B",
  "an unlabelled list after a goal": "# T\n## Goal\nBe fast.\n\n1. A\n2. B\n## Risks\n1. Locks",
  "a title that sounds like an aside": "# Risk scoring\n1. A\n2. B",
  "a heading that begins like an aside": "# T\n## Notes endpoint\n1. A\n## Risk engine\n1. B",
  "underlined headings": "T\n===\n\nRisks\n-----\n1. Locks\n\nSteps\n-----\n- A\n- B",
  "headings with no space": "#T\n##Risks\n1. Locks\n##Steps\n- A\n- B",
  "front matter": "---\ntitle: T\ntags:\n  - x\nsteps:\n  1. no\n---\n1. A\n2. B",
  "a table": "## Steps\n| Step | Action |\n|---|---|\n| 1 | A |\n| 2 | B |",
  "files to modify, alone": "# T\n## Context\n1. Slow\n## Critical files to modify\n1. A\n2. B",
  "files to modify, beside steps": "# T\n## Files to modify\n1. a.ts\n## Order\n1. A\n2. B",
  "numbered problems": "# T\n## Problems\n### 1. Slow\n### 2. Ugly\n## Fix\n1. A\n2. B",
  "testing after an unlabelled list": "# T\n1. A\n2. B\n## Testing\n1. Click",
  "testing inside the steps": "## Steps\n### Backend\n- A\n### Testing\n- B",
  "colour codes": "\u001B[1m## Steps\u001B[0m\n- \u001B[32m A\u001B[0m\n- B",
  "numbered headings that end in an aside": "# T\n## 1. A\n## 2. B\n## 3. Risks\n1. Locks",
  "headings under changes": "# T\n## Changes\n### A\nText.\n### B\nText.\n## Verification\n1. Run",
  "a table of steps with no heading":
    "# T\n| # | Step | Files |\n|-|-|-|\n| 1 | A | a |\n| 2 | B | b |\n## Risks\n- Locks",
  "optional tasks": "- [ ] 1. A\n- [ ]* 2. B",
  "a final step": "### Step 1: A\n### Final step: B",
  "lists of how things are and will be":
    "# T\n## Current pipeline\n1. Slow\n## Proposed approach\n1. A\n2. B\n## Expected gains\n1. Fast",
  "German headings": "# T\n## Vorgehen\n1. A\n2. B\n## Tests\n1. Klicken\n## Annahmen\n1. Keine",
  "Spanish headings": "# T\n## Plan de implementación\n1. A\n2. B\n## Pruebas\n1. Clic\n## Preguntas abiertas\n1. Qué",
  "French headings":
    "# T\n## Étapes de mise en œuvre\n- A\n- B\n## Questions ouvertes\n1. Quoi\n## Vérification\n1. Clic",
  "Portuguese headings": "# T\n## Plano de implementação\n1. A\n2. B\n## Testes\n1. Clicar",
  "Russian headings": "# T\n## План работ\n1. A\n2. B\n## Тестирование\n1. Клик\n## Открытые вопросы\n1. Что",
  "a caption above a phase's tasks":
    "## Phase 1: Data\n**Purpose**: Storage\n\n- [ ] A\n## Phase 2: API\n**Goal**: Access\n\n- [ ] B",
  "files above a heading's tasks": "## Tasks\n### 1. Data\n**Files:**\n- a.ts\n\n- [ ] A\n### 2. API\n- [ ] B",
  "tasks under a heading that begins like an aside": "## 1. Context and rules\n- [ ] A\n## 2. Dependencies\n- [ ] B",
  "tasks with ids under an aside": "## Phase 1\n- [ ] 1.1 A\n### Verification\n- [ ] 1.2 B",
  "tests among a phase's tasks": "## Phase 1\n### Tests\n- [ ] A\n### Implementation\n- [ ] B",
  "tasks beside numbered groups": "## Tasks\n### First days\n- [ ] A\n### Phase 2\n- [ ] B",
  "a parent task beside its children": "- [ ] 1. Data\n- [ ] 1.1 A\n- [ ] 2. B",
  "a phase that a timeline names again":
    "## Plan\n### Phase 1\n1. A\n### Phase 2\n1. B\n## Timeline\n### Phase 1\n1. Monday",
  "a phase's checklist": "### Task 1: A\n### Task 2: B\n## Phase 1 completion\n- [ ] Works",
  "a quoted Markdown file that holds a fence":
    "## Step 1: A\n```markdown\n```sh\nx\n```\n## Step 9: no\n```\n## Step 2: B",
  "headings with prose and bullets": "# T\n## Changes\n### A\nText.\n- column\n- index\n### B\n- GET",
  "todos in front matter":
    '---\ntodos:\n  - id: a\n    content: "A"\n  - id: b\n    content: >-\n      B\n---\n# T\n1. Slow\n2. Ugly\n3. Old',
  "no todos in front matter": "---\ntodos: []\n---\n1. A\n2. B",
  "milestones that tell the phases again":
    "# T\n## Phase 1\n1. A\n## Phase 2\n1. B\n## Schedule\n### Milestone 1\n1. Monday\n### Milestone 2\n1. Friday",
  "steps that start again in each area": "# T\n## Backend\n### Step 1: A\n## Frontend\n### Step 1: B",
  "tasks that count on after a phase": "# T\n## Phase 1\n### Task 1: A\n## Wrapping up\n### Task 2: B",
  "code that is indented less than its fence": "## Step 1: A\n- In short:\n  ```js\n  a(`\nb`);\n  ```\n## Step 2: B",
  "the flow of the program": "# T\n## Approach\nFlow:\n1. It loads\n## Edits\n1. A\n2. B",
  "a fence that is never closed": "1. A\n   ```sh\n   x\n2. B\n   ```sh\n   y\n   ```",
  "steps inside an aside": "# T\n## Fix\n1. A\n2. B\n## Rollback\n### Steps\n1. Revert",
  "a list of commands": "# T\n## Backend\n1. A\n2. B\n## After the edits\n1. `bun run build`\n2. `bun test`",
  "chapters after an executive summary": "# T\n## 1. Executive summary\n## 2. Design\n## 3. Fix\n1. A\n2. B",
  "our outline, beside phases": "# T\n## Steps\n1. A\n2. B\n## Rollout\n### Phase 1\nStaff\n### Phase 2\nAll",
  "our outline, beside step headings": "## Steps\n1. A\n2. B\n## Details\n### Step 1: Table\n### Step 2: Route",
  "our outline, beside tasks and todos": "---\ntodos: [x]\n---\n## Steps\n1. A\n2. B\n## Tasks\n- [ ] Tell them",
  "task headings with lettered numbers": "## Task B1: A\n- [ ] a\n- [ ] b\n## Task B2: B\n- [ ] c",
  "task headings with dotted ids": "### Task P2.1 - A\n- [ ] a\n- [ ] b\n### Task P2.2 - B\n- [ ] c",
  "an empty item": "1. A\n2.\n3. B",
};

describe("steps", () => {
  test.each(Object.entries(FORMS))("%s", (_name, plan) => expect(texts(fill(plan))).toEqual(AB));

  test("the way a file was saved changes nothing", () => {
    for (const plan of Object.values(FORMS).map(fill)) {
      const saved = [
        `\uFEFF${plan}`,
        plan.replaceAll("\n", "\r\n"),
        `\n\n${plan}\n\n`,
        plan.replaceAll("\n", " \n"),
        plan.replaceAll(" ", "\u00A0"),
      ];
      for (const variant of saved) expect(parsePlan(variant), variant).toEqual(parsePlan(plan));
    }
  });

  test.each([
    ["## Phase 1: Add data\n- column\n## Phase 2: Add API\n- GET", ["Phase 1: Add data", "Phase 2: Add API"]],
    ["## Phase 1: Data\n1. Add it\n## Phase 2: Ship\nText.", ["Add it", "Phase 2: Ship"]],
    ["## 1. Setup\n## 2. Implementation\n## 3. Verification", ["Setup", "Implementation", "Verification"]],
    ["## 背景\n1. 很慢\n## 实施步骤\n1、添加数据表\n2、接入路由\n## 风险\n1. 锁表", ["添加数据表", "接入路由"]],
    ["### 第一步：添加数据表\n### 第二步：接入路由", ["添加数据表", "接入路由"]],
    ["## 一、背景\n很慢\n## 二、步骤\n（1）添加数据表\n（2）接入路由", ["添加数据表", "接入路由"]],
    ["## 手順\n１．表を追加する\n２．ルートを繋ぐ", ["表を追加する", "ルートを繋ぐ"]],
    ["## 구현 단계\n- 테이블 추가\n- 라우트 연결", ["테이블 추가", "라우트 연결"]],
    ["## Шаг 1. Добавить таблицу\n## Шаг 2. Подключить", ["Добавить таблицу", "Подключить"]],
    ["# T\n## 1. Schema\n## 2. Dependencies\n## 3. Route", ["Schema", "Dependencies", "Route"]],
    ["# T\n### ID: FIX-1\nData\n### ID: FIX-2\nAPI", ["Data", "API"]],
    ["### 2.1 OAuth client\n### 2.2 `db.ts`", ["OAuth client", "db.ts"]],
    ["## Tasks\n### T1: Data\n- a\n- b\n### T2: API\n- c", ["T1: Data", "T2: API"]],
    ["# T\n## U1. Data\n1. a\n2. b\n## U2. API\n- c", ["U1. Data", "U2. API"]],
    ["## Slice 1 — Data\n- a\n## Slice 2 — API\n- c", ["Slice 1 — Data", "Slice 2 — API"]],
    ["# T\n## Option 1: Cache\n## Option 2: Index\n## S3 bucket\n## S3 policy", []],
    ["# T\n## Changes\n### `src/a.ts`\n- a\n- b\n### src/b.ts (new)\n1. c\n2. d", ["src/a.ts", "src/b.ts (new)"]],
    ["## Phase 1: Data\n1. a\n2. b\n## Phase 2: API\n- c\n- d", ["Phase 1: Data", "Phase 2: API"]],
    ["- [ ] 1.1 API client\n- [ ] 1.2 wire it", ["API client", "wire it"]],
    ["# T\n| Option | Description |\n|-|-|\n| -v | Says more |", []],
    ["Just do it.\n\n2024. What a year\n3.5 seconds is slow.", []],
    ["# T\n- a fact\n- another", []],
    ["# T\nText.\n## Risks\n1. Locks\n## Testing\n1. Click", []],
    ["", []],
  ])("%j", (plan, steps) => expect(texts(plan)).toEqual(steps));

  test.each([
    ["Run the tests", "Run the tests"],
    ["Check the logs", "Check the logs"],
    ["Step through the parser", "Step through the parser"],
    ["Step 2 of the wizard loses its title", "Step 2 of the wizard loses its title"],
    ["Commit a fix", "Commit a fix"],
    ["Stage 3 files", "Stage 3 files"],
    ["1.5 GB must fit", "1.5 GB must fit"],
    ["**Create** `a_b.ts` and [link](http://x.test) *it*", "Create a_b.ts and link it"],
    ["Return Promise<User> &amp; edit __init__.py", "Return Promise<User> & edit __init__.py"],
    ["Wrap this\n   long line", "Wrap this long line"],
    ["**Schema**\n   Add a column", "Schema: Add a column"],
    ["Update these:\n   - one", "Update these"],
    ["Ring \u0007 no \u202Ebell <!-- x -->", "Ring no bell"],
  ])("the text of %j", (item, text) => expect(texts(`1. ${item}`)).toEqual([text]));

  test("ticked boxes are done", () => {
    const done = (plan) => parsePlan(plan).steps.map((step) => step.done);
    expect(done("- [x] a\n- [ ] b\n\n- [✅] c")).toEqual([true, false, true]);
    expect(done("---\ntodos:\n- {content: a, status: completed}\n- {content: b, status: pending}\n---")).toEqual([
      true,
      false,
    ]);
    expect(done("## Step 1: a\n- [x] p\n## Step 2: b\n- [x] p\n- [ ] q\n## Step 3: c")).toEqual([true, false, false]);
  });

  test("any text parses to steps of one line", async () => {
    const piece = fc.constantFrom(
      ..."\n|\n\n|  |1. |- |[x] |## |Step 2: |`|**|Check: |a/b.ts|>|\\|<b|表|\r|```".split("|"),
    );
    const property = fc.property(fc.array(piece, { maxLength: 40, size: "max" }), (pieces) => {
      for (const text of texts(pieces.join(""))) expect(text).toMatch(/^\S(?:.*\S)?$/);
    });
    await fc.assert(property, { seed: 6, numRuns: 500 });
  });

  test("nesting too deep for the lexer still leaves the steps", () => {
    expect(texts(fill(`1. A\n2. B\n\n${">".repeat(50_000)} x\n\nText\n\n## Notes\n${"- ".repeat(20_000)}x`))).toEqual(
      AB,
    );
  });
});

describe("checks", () => {
  test.each([
    ["1. Add it. Check: `pnpm test auth`", "Add it.", "pnpm test auth"],
    ["1. Add it Check: `t`", "Add it", "t"],
    ["1. Add it (check: `t`)", "Add it", "t"],
    ["1. Add it (check: `t`) and wire it", "Add it and wire it", "t"],
    ["1. Add it — **Check:** run `t` and see it pass. Then ship.", "Add it Then ship.", "t"],
    ["1. **Add it**\n   Check: `t`", "Add it", "t"],
    ["1. Add it\n   - **Check**: `t`", "Add it", "t"],
    ["1. Add it\n\nVerify: `t`", "Add it", "t"],
    ["1. Add it\n   Check:\n   ```sh\n   $ a\n   b\n   ```", "Add it", "a && b"],
    ["1. Add it. Check: `a` and `b`", "Add it.", "a && b"],
    ["1. Add it. Check: ``echo `x` ``", "Add it.", "echo `x`"],
    ["1. Check: `t`", "Check: t", "t"],
    ["### Step 1: Add it\nText.\n\nCheck: `t`", "Add it", "t"],
    ["## Steps\n| Task | Check |\n|-|-|\n| Add it | `t` |", "Add it", "t"],
    ["1. 添加数据表。检查：`t`", "添加数据表。", "t"],
    ["1. Add it. Checks: `a`, `b`", "Add it.", "a && b"],
    ["1. Add it. Check: `a` passes and `b` is clean.", "Add it.", "a && b"],
    ["1. Add it. Check:\n   - `a`\n   - `b`", "Add it.", "a && b"],
    ["1. Add it (verify with `t`).", "Add it.", "t"],
    ["1. Add it. Verify by running `t`.", "Add it.", "t"],
    ["1. Add it → Check: `./t.py`", "Add it", "./t.py"],
    ["1. Add it. Check: `tsc` shows no errors", "Add it.", "tsc"],
    ["1. Ajouter. Vérification : `t`", "Ajouter.", "t"],
    ["1. Добавить. Проверка: `t`", "Добавить.", "t"],
    ["1. Drop it. Check: `grep -r x .` prints nothing.", "Drop it. Check: grep -r x . prints nothing.", undefined],
    ["1. Drop it. Check: `rg x` returns no matches", "Drop it. Check: rg x returns no matches", undefined],
    ["1. Test it. Check: `t` should fail", "Test it. Check: t should fail", undefined],
    ["1. Add it. Check: `GET /up` is 200", "Add it. Check: GET /up is 200", undefined],
    ["1. Add it. Check: `src/a.ts` exports it", "Add it. Check: src/a.ts exports it", undefined],
    ["1. Add it. Check: `isUp` is true", "Add it. Check: isUp is true", undefined],
    ["1. Add a health check: `GET /health`", "Add a health check: GET /health", undefined],
    ["1. Check `t` by hand", "Check t by hand", undefined],
    ["1. Add it. Check: by hand", "Add it. Check: by hand", undefined],
    ["1. Add it\n   ```\n   Check: `t`\n   ```", "Add it", undefined],
  ])("%j", (plan, text, check) => expect(parsePlan(plan).steps).toEqual([{ text, check, done: false }]));

  test("each belongs to its own step", () => {
    const { steps } = parsePlan("1. a\n\nCheck: `one`\n\n2. b\n3. c\n   Check: `three`\n## Notes\nCheck: `none`");
    expect(steps.map((step) => step.check)).toEqual(["one", undefined, "three"]);
  });
});

test.each([
  ["# Add **login**\n## Steps", "Add login"],
  ["Here is the plan.\n\n## Add login\n## Steps", "Add login"],
  ["# Plan: add login\n# Steps", "Plan: add login"],
  ["# Phase 2: Billing\n## Steps", "Phase 2: Billing"],
  ["Add login\n===", "Add login"],
  ['---\ntitle: "Add login"\n---\n## Steps', "Add login"],
  ["---\nname: Add login\ntodos: []\n---\n## Steps", "Add login"],
  ["```sh\n# a comment\n```\n## Steps\n1. a", undefined],
  ["## Step 1: a\n## Step 2: b", undefined],
  ["## Summary\n## Steps", undefined],
])("the title of %j", (plan, title) => expect(parsePlan(plan).title).toBe(title));
