import { spawnSync } from "node:child_process";
import { tmpdir } from "node:os";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { faultOf, hidesExitCode, withoutDisplay } from "../../src/checks/faults.ts";

/** Commands stand on lines of their own, or two spaces apart. */
const each = (text) => test.each(text.trim().split(/\n| {2,}/));

each(`
npm test 2>&1 | grep -E 'pass|fail'  npm test | sed -n 1p  npm test 2>&1 | tail -5  node a.js |& head  make | tee /tmp/log
pytest -q | grep -q passed  node --test | grep -c ok  cargo test | grep ok | wc -l  ./run-tests.sh | grep ok
pnpm --filter web test | grep ok  uv run python -m pytest | grep ok  npx tsc --noEmit | grep -v warning  node test/a.js | grep ok
npm test; other  npm test; echo $?  npm test; exit 0  test -f a; test -f b  set -e; npm test && echo ok; true
npm test || true  (npm test || true)  npm test || :  npm test && echo yes || echo no  npm test || npm test  grep x a || exit 0
{ npm test; echo done; }  (npm test) | cat  cd a && (npm test | tail) && ls  npm test &
bash -c 'npm test | tail'  timeout 60 sh -c "npm test; true"  CI=1 env A=b npm test | grep ok
for f in a b; do node --check $f; done  ls | while read f; do node --test $f; done
if npm test; then echo ok; else echo bad; fi  if grep -q x a; then echo ok; fi`)(
  "%s hides its exit code",
  async (command) => {
    expect(await hidesExitCode(command)).toBe(true);
    expect(await faultOf(command)).toMatch(/exit with 0.*&&/);
  },
);

each(`
npm run dev  npm start  pnpm --filter web dev  yarn test:watch  npm test -- --watch  npx vitest watch  tsc -b -w  npx vite
node server.js  python3 -m http.server 8000  python manage.py runserver  uvicorn app:app  flask run  bundle exec rails s
tail -f a.log  adb logcat -s App  docker compose up  kubectl logs -f web  cd web && npm run dev | tee /tmp/log  sh -c 'next dev'`)(
  "%s does not end",
  async (command) => expect(await faultOf(command)).toMatch(/does not end by itself/),
);

each(`
npm install ws && npm test  npm test > out.txt  sed -i s/a/b/ a.txt  git commit -m x  git push  rm -rf src  prettier --write .
eslint --fix .  cargo fmt  npx jest -u  npm run lint:fix  npm run deploy  dotnet ef migrations add X  npx prisma migrate dev
rails db:migrate  kubectl apply -f a.yaml  curl -X POST https://example.com/a  ssh host rm a`)(
  "%s writes",
  async (command) => expect(await faultOf(command)).toMatch(/changes things/),
);

each(`
npm test  cd a && npm test && npm run lint  cd a; npm test  npm test 2>&1  npm test >/dev/null  true  npm test;
node cli.js --help | grep -q usage  node cli.js test | grep -q ok  cargo run -- test | grep -q ok  ./app list | diff - want.txt
grep test a | grep -q b  pytest --collect-only | grep -q test_a  ! npx tsc | grep a.ts  seq 1000000 | grep -q 1 && cat a | tail -1
node a.js | awk '$1 > 2 { exit 1 }'  grep -q 'a | tail; b || true' a.txt  test "$(node a.js | wc -l)" = 2  [[ -f a || -f b ]]
set -o pipefail; npm test | tail  bash -o pipefail -c 'npm test | tail'  set -eu; npm test; npm run lint  bash -ec 'a; b'
npm test || exit 1  npm test || { echo bad; exit 1; }  test -f a || test -f b  grep -q old a && exit 1 || true
node cli.js bad; test $? -eq 2  for f in a b; do node --check $f || exit 1; done  if grep -q old a; then exit 1; fi
node server.js & sleep 1; curl -f localhost:3000  timeout 5 npm start  npm start -- list  npx vite build  npx vitest run
jest --watchAll=false  npm run test:server  node --check server.js  adb logcat -d  tail -n 5 a.log  npx cypress run
npm run build  cargo build  cargo test  go build ./...  go vet ./...  npx tsc  make  mvn verify  dotnet build  cargo fmt --check
pytest tests/test_migrate.py  npm test -- migrate  python manage.py makemigrations --check  python -m py_compile a.py
node a.js > /tmp/out && grep -q x /tmp/out  d=$(mktemp -d) && node a.js > "$d/out" && rm -r "$d"  git diff --exit-code
curl -fX POST localhost:3000/a  npm test 'unclosed`)("%s has no known fault", async (command) =>
  expect(await faultOf(command)).toBeUndefined(),
);

test.each([
  ["npm test 2>&1 | tail -5", "npm test 2>&1"],
  ["npm test |& tee log | head -n 3; echo done", "npm test"],
  ["a | tail -5 2>&1 && b", "a && b"],
  ["a | tail > log && b", "a | tail > log && b"],
  ["a | tail && b | cat", "a && b"],
  ["(cd a && npm test | tail)", "(cd a && npm test)"],
  ['npm test\necho "exit: $?"', "npm test"],
  ["a | tee log && grep x log", "a | tee log && grep x log"],
  ["a | head -1 | grep x", "a | head -1 | grep x"],
  ["a && echo ok", "a && echo ok"],
  ["grep '| tail' a", "grep '| tail' a"],
  ["echo a; echo b", "echo a; echo b"],
])("%j without its display is %j", async (command, rest) => expect(await withoutDisplay(command)).toBe(rest));

test("bash agrees: a line that is not said to hide a failing test never succeeds", async () => {
  const command = fc.constantFrom("pytest", "(pytest)", "{ pytest; }", "cd .", "echo a", "cat /dev/null", "set -e");
  const joint = fc.constantFrom(" && ", " || ", "; ", "\n", " | ");
  const line = fc
    .tuple(fc.array(fc.tuple(command, joint), { maxLength: 3 }), command)
    .map((all) => all.flat(2).join(""));
  const sound = [];
  for (const each of new Set(await fc.sample(line, { seed: 6, numRuns: 800 })))
    if (each.includes("pytest") && !(await hidesExitCode(each))) sound.push(each);
  const script = `pytest() { return 1; }
    for line; do (eval "$line") >/dev/null 2>&1 </dev/null; [ $? = 0 ] && echo "[$line]"; done; echo end`;
  expect(sound.length).toBeGreaterThan(40);
  expect(spawnSync("bash", ["-c", script, "bash", ...sound], { cwd: tmpdir(), encoding: "utf8" }).stdout).toBe("end\n");
});
