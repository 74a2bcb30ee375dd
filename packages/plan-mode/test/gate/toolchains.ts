import { homedir } from "node:os";
import { join } from "node:path";
import { SAMPLES } from "../../../sandbox/test/samples.ts";

const NODE_SERVER = 'require("node:http").createServer((_, response) => response.end("mine")).listen(5197);';
const whenUp = (url) => `curl -s --retry 50 --retry-delay 1 --retry-connrefused ${url}`;

const POOLS = `import multiprocessing, pytest

@pytest.mark.parametrize("method", ["fork", "forkserver", "spawn"])
def test_pool(method):
    context = multiprocessing.get_context(method)
    with context.Pool(1) as pool, context.Manager() as manager:
        assert manager.list(pool.map(abs, [-1]))[0] == 1
`;

const ATTACH = `import com.sun.tools.attach.VirtualMachine;
class Attach {
  public static void main(String[] args) throws Exception {
    VirtualMachine.attach("" + ProcessHandle.current().pid()).detach();
    System.out.println("attached");
  }
}`;

const OUT_OF_DATE = {
  "package.json": {
    scripts: { test: "echo tested", postinstall: "touch installed" },
    dependencies: { local: "file:local" },
  },
  "local/package.json": { name: "local", version: "1.0.0" },
  ".pnpmfile.cjs": 'require("node:fs").writeFileSync("hooked", "");',
};

/** PostgreSQL will not run as root, and takes an unmapped user for another. */
const asUser = process.getuid?.() === 0 ? "unshare --user " : "";

/**
 * What developers run to test an idea, each in a small project. `slow` ones run with TOOLCHAINS=all, which also lets
 * `packages` be installed from the registry first.
 */
export const TOOLCHAINS = [
  ...SAMPLES,
  {
    name: "a server, curl and kill",
    needs: ["curl"],
    command: `node server.js & sleep 0.3; ${whenUp("localhost:5197")}; kill $!`,
    files: { "server.js": NODE_SERVER },
    prints: /^mine/,
  },
  {
    name: "git stash around a test",
    command: "echo 'throw 1' >> src/app.js; git stash -q && node src/app.js && echo passed; git stash pop",
    files: { "package.json": { type: "module" } },
    prints: /^passed.*Dropped/s,
  },
  {
    name: "git bisect in the trial",
    command: `# trial: which commit broke it?
      for n in 1 2 3; do echo $n > n; git add n; git commit -qm "Set $n"; done
      git bisect start HEAD HEAD~3 && git bisect run sh -c 'grep -q 1 n'; git bisect reset`,
    prints: /first bad commit.*Set 2/s,
  },
  {
    name: "a clone in scratch",
    command:
      "git clone -q . $TMPDIR/clone && cd $TMPDIR/clone && git commit -q --allow-empty -m Two && git log --format=%s",
    prints: /^Two\nStart/,
  },
  {
    name: "pytest with each start method",
    needs: ["pytest"],
    command: "pytest -q",
    files: { "test_pools.py": POOLS },
    prints: /3 passed/,
  },
  {
    name: "a Vite server with curl",
    slow: true,
    needs: ["curl"],
    packages: ["vite"],
    command: `npx vite --port 5198 & sleep 1; ${whenUp("http://localhost:5198/")}; kill $!`,
    files: { "index.html": "<h1>Page</h1>" },
    prints: /<h1>Page/,
  },
  {
    name: "jest",
    slow: true,
    packages: ["jest"],
    command: "npx jest --coverage",
    files: { "package.json": {}, "a.test.js": 'test("adds", () => expect(1 + 1).toBe(2));' },
    prints: /1 passed/,
  },
  {
    name: "tsx",
    slow: true,
    packages: ["tsx"],
    command: "npx tsx a.ts",
    files: { "a.ts": "const answer: number = 42; console.log(answer);" },
    prints: /^42/,
  },
  {
    name: "pytest in a venv in scratch",
    slow: true,
    needs: ["pytest"],
    command:
      "python3 -m venv --system-site-packages --without-pip $TMPDIR/venv && $TMPDIR/venv/bin/python -m pytest -q",
    files: { "test_a.py": "import sys\ndef test_venv():\n    assert sys.prefix != sys.base_prefix\n" },
    prints: /1 passed/,
  },
  {
    name: "a JVM that attaches to itself",
    slow: true,
    needs: ["javac"],
    command: "javac Attach.java && java -Djdk.attach.allowAttachSelf Attach",
    files: { "Attach.java": ATTACH },
    prints: /^attached/,
  },
  {
    name: "go",
    slow: true,
    needs: ["go"],
    // With an empty cache it first builds much of its standard library.
    env: { GOCACHE: join(homedir(), ".cache/go-build") },
    command: "go test ./... && go build -o app . && ./app",
    files: {
      "go.mod": "module sample\n\ngo 1.19\n",
      "main.go": 'package main\n\nfunc main() { println("built") }\n',
      "main_test.go": 'package main\n\nimport "testing"\n\nfunc TestMain(m *testing.M) { m.Run() }\n',
    },
    prints: /^ok.*built/s,
  },
  {
    name: "cmake in a new folder",
    slow: true,
    needs: ["cmake", "cc", "make"],
    command: "mkdir -p build && cd build && cmake .. && make && ./app",
    files: {
      "CMakeLists.txt": "cmake_minimum_required(VERSION 3.10)\nproject(app C)\nadd_executable(app a.c)\n",
      "a.c": '#include <stdio.h>\nint main(void) { puts("built"); }\n',
    },
    prints: /\nbuilt/,
  },
  {
    name: "sqlite",
    slow: true,
    needs: ["sqlite3"],
    command: `sqlite3 app.db "pragma journal_mode=wal; create table t(a); insert into t values (42); select * from t" .tables`,
    files: { "app.db": "" },
    prints: /42\nt/,
  },
  {
    name: "postgres",
    slow: true,
    needs: ["initdb", "pg_ctl", "psql"],
    command: `${asUser}sh -c 'initdb -NU me db >/dev/null && pg_ctl -sD db -l log -o "-k $TMPDIR" start && psql -h $TMPDIR -U me -Atc "select 6 * 7" postgres'`,
    prints: /^42$/m,
  },
  {
    name: "pnpm with dependencies out of date and a .pnpmfile.cjs",
    slow: true,
    needs: ["pnpm"],
    command: "pnpm ls; pnpm run; pnpm test",
    files: OUT_OF_DATE,
    prints: /tested/,
  },
];
