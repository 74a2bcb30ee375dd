import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parsePlan, readPlan } from "../../src/plan/parse.ts";

const shown = (checks) => checks.map(({ command, expect }) => (expect === "fail" ? `FAIL ${command}` : command));
const ofStep = (body) => shown(readPlan(`### Task 1: Add it\n${body}`).steps[0].checks);
const ofPlan = (rest) => shown(readPlan(`# T\n## Steps\n1. Add it\n2. Wire it\n\n${rest}`).checks);
const sh = (...lines) => `\`\`\`bash\n${lines.join("\n")}\n\`\`\``;

test.each([
  ["Verification: `bun test` green; `bun run lint` clean", ["bun test", "bun run lint"]],
  ["Run: `mytool status`\nExpected: ok", ["mytool status"]],
  ["**Run:** `node a.js`\n\n**Expected:** PASS", ["node a.js"]],
  [`Run:\n${sh("node a.js")}\nExpected: no errors`, ["node a.js"]],
  ["Run: `node a.js`", []],
  ["Run: `npm test`\nExpected: FAIL with a missing module", ["FAIL npm test"]],
  ["Run: `go build ./...`\nExpected: compile errors", ["FAIL go build ./..."]],
  ["Run: `npm test`\nExpected: zero failures", ["npm test"]],
  ["Run: `npm test`\nExpected: some tests may fail", []],
  ["Run: `npm test a`\nExpected: FAIL\n\nWrite it.\n\nRun: `npm test`\nExpected: PASS", ["npm test"]],
  [`Run the test to see that it fails:\n${sh("npm test")}`, ["FAIL npm test"]],
  ["Check: `npm test` fails before the fix and passes after it", ["npm test"]],
  ["Check: `npm test` covers the failure path", ["npm test"]],
  ["Remove the flag, so that no test fails. Check: `grep -q new a.ts`", ["grep -q new a.ts"]],
  ["Check: `grep -r old src` prints nothing", ["FAIL grep -r old src"]],
  ["Check: `! grep -r old src` prints nothing", ["! grep -r old src"]],
  ["- Run the linter: `make lint`\n- `make test` passes", ["make lint", "make test"]],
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
  ["## Verification\n- `make test 2>&1 | tee test.log`", ["make test"]],
  ["## Verification\n- No caller is left: `rg old src`\n- `rg new src` shows only tests", ["FAIL rg old src"]],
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
  ["## Quality gates\nRun `prek run -a` to ensure that it is clean.", ["prek run -a"]],
  ["## Verification\n- Do not run `npm test` here", []],
  [`## Verification\nRun:\n${sh("prove -l t")}`, ["prove -l t"]],
  ["## Verification\n```yaml\nnpm test\n```", []],
  ["## Context\n`npm test` passes today.\n## Rollback\nRun `npm test`.", []],
])("for the whole plan, %j", (rest, checks) => expect(ofPlan(rest)).toEqual(checks));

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
npm test || true  git status  echo test  grep -r  pytest --help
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
