import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parsePlan, readPlan } from "../../src/plan/parse.ts";

const shown = (checks) => checks.map(({ command, expect }) => (expect === "nothing" ? `NOTHING ${command}` : command));
function ofStep(body) {
  const { steps, checks } = readPlan(`### Task 1: Add it\n${body}`);
  return [...shown(steps[0].checks), ...shown(checks).map((command) => `PLAN ${command}`)];
}
const ofPlan = (rest) => shown(readPlan(`# T\n## Steps\n1. Add it\n2. Wire it\n\n${rest}`).checks);
const sh = (...lines) => `\`\`\`bash\n${lines.join("\n")}\n\`\`\``;

test.each([
  ["Verification: `bun test` green; `bun run lint` clean", ["bun test", "bun run lint"]],
  ["Run: `mytool status`\nExpected: ok", ["mytool status"]],
  ["**Run:** `node a.js`\n\n**Expected:** PASS", ["node a.js"]],
  [`Run:\n${sh("node a.js")}\nExpected: no errors`, ["node a.js"]],
  ["Run: `node a.js`", []],
  ["Run: `npm test`\nExpected: FAIL with a missing module", ["PLAN npm test"]],
  ["Run: `go build ./...`\nExpected: compile errors", ["PLAN go build ./..."]],
  ["Run: `npm test`\nExpected: zero failures", ["npm test"]],
  ["Run: `npm test`\nExpected: some tests may fail", []],
  [
    "Run: `npm test a`\nExpected: FAIL\n\nWrite it.\n\nRun: `npm test`\nExpected: PASS",
    ["npm test", "PLAN npm test a"],
  ],
  ["Run: `npm test`\nExpected: FAIL\nRun: `npm test`\nExpected: PASS", ["npm test"]],
  ["Run: `pytest t.py`\nExpected: FAIL (not defined yet)\n\nImplement.\n\nRun the tests.", ["PLAN pytest t.py"]],
  ["Check: `npm test` should fail", ["PLAN npm test"]],
  ["Run: `npm test`\nExpected: 12 passed, 0 failed", ["npm test"]],
  ["Run: `node cli.js bad`\nExpected: a usage error, and exit 2", []],
  ["Run: `ls old/`\nExpected: No such file or directory", []],
  ["Run: `dotnet ef migrations add X`\nExpected: Done", []],
  ["Run: `acme rotate`\nExpected: Done", []],
  ["Run: `adb logcat`\nExpected: no errors", []],
  ["In another terminal, run: `./scripts/api.sh`\nExpected: ok", []],
  ["Run: `cargo test`\nExpected: PASS. If it panics, run `cargo build` first", ["cargo test"]],
  ["Run: `go test ./a`\nExpected: `test_login passes` and `lint ok`", ["go test ./a"]],
  ["Run: `grep -n f src/a.ts`\nExpected: three calls, including the zero-arg form", ["grep -n f src/a.ts"]],
  ["Run: `rg old src`\nExpected: no matches", ["NOTHING rg old src"]],
  ["Run: `rg old src | head`\nExpected: No output (3 lines before)", ["NOTHING rg old src | head"]],
  ["Run: `rg old src`\nExpected: no matches outside tests", []],
  ["Run: `rg old src`\nExpected: 0 hits (excluding the changelog)", []],
  ["**Files:**\n- Verify: `scripts/wrap.sh`", []],
  ["Run: `rg old src`\nExpected: the name is gone", []],
  ["Check: `test -f a.txt` (fails until this step is done)", ["test -f a.txt"]],
  ["Check: `npm test` fails today", ["npm test"]],
  ["Check: `npm test` (fails without the change)", ["npm test"]],
  ["Check: `grep -q new a.ts` (not present before this step)", ["grep -q new a.ts"]],
  ["Check: `grep -q new a.ts` (finds nothing until this is done)", ["grep -q new a.ts"]],
  ["Check: `rg old src` finds nothing and `npm test` passes", ["NOTHING rg old src", "npm test"]],
  ["Type-check with `npx tsc --noEmit`", []],
  [`Run the test to see that it fails:\n${sh("npm test")}\nExpected: FAIL`, ["PLAN npm test"]],
  ["Check: `npm test` fails before the fix and passes after it", ["npm test"]],
  ["Check: `npm test` covers the failure path", ["npm test"]],
  ["Remove the flag, so that no test fails. Check: `grep -q new a.ts`", ["grep -q new a.ts"]],
  ["Check: `grep -r old src` prints nothing", ["NOTHING grep -r old src"]],
  ["Check: `! grep -r old src` prints nothing", ["! grep -r old src"]],
  ["- Run the linter: `make lint`\n- `make test` passes", []],
  ["Add `npm run lint` to CI, and make the hook run `npm test`.", []],
  ["Do not run `npm test` yet.", []],
  ["Check: the whole suite, `npm test`", ["npm test"]],
  [`Put this in \`ci.sh\`:\n${sh("npm test")}`, []],
  [`**Commit**\n${sh("git add .", "git commit -m test")}`, []],
  ["Verification: `users` has the column", []],
  ["Verify: `npm run dev` and open the page", []],
  ["Check: `npm run migrate`", ["npm run migrate"]],
  ["Check: `npm test <file>`", []],
  [`Check:\n${sh("for f in a b; do", "  test -f $f", "done")}`, ["for f in a b; do\n  test -f $f\ndone"]],
])("in a step, %j", (body, checks) => expect(ofStep(body)).toEqual(checks));

test.each([
  ["## Verification\n1. `npm test` passes\n2. Open the page\n3. `node a.js`", ["npm test", "node a.js"]],
  ["## Test Plan\n- Run `go vet ./...`, then `make verify`.", ["go vet ./...", "make verify"]],
  ["**Test plan**\n- `npm test`", ["npm test"]],
  ["## 検証方法\n- `just check` が通る", ["just check"]],
  ["## Acceptance criteria\n- [ ] `cargo test` is green\n- [ ] `node a.js` greets", ["cargo test"]],
  ["## Verification\n| What | Command |\n|-|-|\n| Types | `tsc -b` |", ["tsc -b"]],
  ["## Verification\n### Manual\n- `node a.js`", []],
  ["## Verification\n- `npm test`\n- `npm test` again", ["npm test"]],
  ["## Verification\n- `make test 2>&1 | tail`", ["make test 2>&1 | tail"]],
  ["## Verification\n- No caller is left: `rg old src`\n- `rg new src` shows only tests", []],
  [
    "## Verification\n- `pnpm lint` is clean, and `rg oldLogin src` finds nothing.",
    ["pnpm lint", "NOTHING rg oldLogin src"],
  ],
  [
    `## Verification\n${sh("cd server && pytest", "cd ../web && pnpm verify", "pnpm lint")}`,
    ["cd server && pytest", "cd server && cd ../web && pnpm verify", "cd server && cd ../web && pnpm lint"],
  ],
  [
    `## Verification\n${sh("cd api && npm ci", "npm test", "cd web && npm test", "(cd e2e && make test)")}`,
    ["cd api && npm test", "cd web && npm test", "(cd e2e && make test)"],
  ],
  [`## Verification\n${sh("# In another terminal", "./scripts/api.sh", "rg old # no matches")}`, ["NOTHING rg old"]],
  [
    `## Verification\n${sh("cd app", "npm ci", "npm test # all", "npm run \\", "  lint")}`,
    ["cd app && npm test", "cd app && npm run lint"],
  ],
  [`## Verification\n${sh("$ npm test", "vitest run")}`, ["npm test"]],
  [`## Verification\n${sh("cat <<EOF", "npm test", "EOF")}`, []],
  ["## Verification\nExpected output:\n```\nvitest 3 passed\n```", []],
  ["## Verification\n- `acme sync` opens a window\n- `scripts/wrap.sh` is unchanged", []],
  ["## Verification\n- `busted --verbose`\n- `rspec`\n- `lint`", ["busted --verbose", "rspec"]],
  [`## Verification\n${sh("npm install", "prove -l t")}`, ["prove -l t"]],
  [`## Verification\n1. **Try the wizard:**\n\n${sh("acme wizard").replace(/^/gm, "   ")}`, []],
  ["## Acceptance\n- `npm run biome` reports no issues\n- `acme sync` lists them", ["npm run biome"]],
  ["## Quality gates\nRun `prek run -a` to ensure that it is clean.", []],
  ["## Verification\n- Do not run `npm test` here", []],
  [`## Verification\nRun:\n${sh("prove -l t")}`, ["prove -l t"]],
  ["## Verification\n```yaml\nnpm test\n```", []],
  ["## Context\n`npm test` passes today.\n## Rollback\nRun `npm test`.", []],
])("for the whole plan, %j", (rest, checks) => expect(ofPlan(rest)).toEqual(checks));

test.each([
  ["1. Add it. Manually: create a link, and expect 410", ["Manually: create a link, and expect 410"]],
  ["1. Add it. Check: `npm test`\n   Manual test: open the page", ["Manual test: open the page"]],
  ["1. Add it. Check: by hand, in Safari", ["Check: by hand, in Safari"]],
  ["1. Add it\n## Verification\n- `npm test`\n- Manually: create a link", ["Manually: create a link"]],
  ["1. Add it\n## Verification\n- Run `npm run dev`\n  - see the banner", ["Run npm run dev see the banner"]],
  ["1. Add it\n## Manual testing\n1. The banner is red", ["The banner is red"]],
  ["1. Add it\n## Test plan\n- Run the tests\n- An empty list is refused", []],
  ["1. Manually edit the config\n2. Add it. Check: none", []],
])("left for a person in %j", (plan, manual) => expect(readPlan(plan)).toMatchObject({ manual, faults: [] }));

test.each([
  "Check: npm test",
  "**Check:** the page loads",
  "Check: `GET /up` is 200",
  "Check: `npm test <file>`",
  "Check: `node cli.js bad` exits with 2",
  "Check: `rg old` finds nothing except in tests",
])("%j is a fault, and no check", (check) =>
  expect(readPlan(`## Steps\n1. Add it\n   ${check}`)).toMatchObject({
    steps: [{ checks: [] }],
    faults: [{ line: 3, why: expect.stringContaining("backticks") }],
  }),
);

describe("a command that is only inferred to be a check", () => {
  const places = (command) => [ofPlan(`## Verification\n${sh(command)}`), ofStep(`Run: \`${command}\`\nExpected: ok`)];
  const lines = (text) =>
    text
      .trim()
      .split(/\n| {2,}/)
      .filter(Boolean);

  test.each(
    lines(`
npm test -- reset  pnpm --filter server test  npm run test:server  npm run format:check  cargo fmt -- --check
CI=1 uv run pytest tests/test_install.py  go test ./internal/server -run 'TestA|TestB'  mvn clean verify  ./gradlew testDebug
cd app && npx tsc --noEmit  bash scripts/check-db.sh  test -f a.txt  git diff --check  jest --watchAll=false
python -c "import a; a.b()"  npm test >/dev/null 2>&1`),
  )("is one: %s", (command) => expect(places(command)).toEqual([[command], [command]]));

  test.each(
    lines(`
npm install  npm ci  npm install ws && npm test  pip install pytest  go mod tidy  npm run lint:fix  eslint --fix .
cargo fmt  ruff format .  prettier --write .  jest -u  pytest --snapshot-update  npx prisma migrate dev  npm run db:test:reset
rails db:migrate RAILS_ENV=test  make test install  npm run build:deploy  terraform apply  git commit -m test  git checkout test
rm -rf build  sed -i s/a/b/ test.txt  npm test > out.txt  find . -name test -delete  python scripts/seed_test_data.py
npm run dev  npm start  npm test -- --watch  vitest watch  tsc -w  node server.js  python app.py  cargo run  python
python -m http.server  python manage.py runserver  npx cypress open  tail -f test.log  docker compose up test  npm test &
curl localhost:3000/check  lighthouse http://localhost:3000  kubectl apply -f test.yaml  ssh host make test  sudo make test
All checks passed!  //go:build test  └── test.sh  cargo run -- build  check-cfg = 1  .eslintrc*
git status  echo test  grep -r  pytest --help
pytest <file>  pytest path/to/test.py  npm test -- ...  just test {{name}}  pytest $TEST_FILE  check.Result{Ok: true}`),
  )("is none: %s", (command) => expect(places(command)).toEqual([[], []]));
});

test("parsePlan gives what must pass, and keeps one command's folder from the next", () => {
  const plan = "1. Add it. Check: `cd a && t` and `u`\n## Verification\n- `npm test`\n- `rg old` finds nothing";
  expect(parsePlan(plan)).toMatchObject({ steps: [{ check: "(cd a && t) && u" }], checks: ["npm test"] });
});

test("steps and checks carry their lines in the text as given", async () => {
  const filler = fc.constantFrom(
    "",
    "Text\nmore",
    "**Files:**\n- a\n\t- b",
    "> a\nb",
    "[a]: b\n[a]: c",
    "<!--\nx\n-->",
    "~~~\nx\n\n~~~",
    "|a|\n|-|\n|b|",
  );
  const check = fc.constantFrom(
    "Check: `CMD`",
    "Text\nand `x`.\nCheck: `CMD`",
    "- a\n  - Check: `CMD`",
    "> Check: `CMD`",
    "Check:\n```sh\n# a\nCMD\n```",
  );
  const forms = [
    (n) => [`## Step ${n}: s${n}`, ""],
    (n) => [`**Step ${n}: s${n}**`, ""],
    (n) => [`${n}. s${n}`, "   "],
    (n) => [`- [ ] s${n}`, "  "],
  ];
  const property = fc.property(
    fc.constantFrom("", "\uFEFF\n\n# T\n", "---\ntitle: T\n---\n"),
    fc.constantFrom(...forms),
    fc.array(fc.tuple(filler, check), { minLength: 2, maxLength: 4 }),
    fc.constantFrom("\n", "\r\n"),
    (top, form, bodies, newline) => {
      const parts = bodies.map((body, at) => {
        const [opening, indent] = form(at + 1);
        return `${opening}\n\n${body
          .join("\n\n")
          .replace("CMD", `t ${at}`)
          .replace(/^(?=.)/gm, indent)}`;
      });
      const lines = `${top}${parts.join("\n\n")}`.split("\n");
      const lineOf = (text) => lines.findIndex((line) => line.includes(text)) + 1;
      expect(readPlan(lines.join(newline)).steps).toMatchObject(
        parts.map((part, at) => ({
          from: lineOf(`s${at + 1}`),
          to: lineOf(`s${at + 1}`) + part.split("\n").length - 1,
          checks: [{ line: lineOf(`t ${at}`) }],
        })),
      );
    },
  );
  await fc.assert(property, { seed: 6, numRuns: 300 });
});
