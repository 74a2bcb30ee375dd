import { expect, test } from "vitest";
import { namedPaths } from "../../src/plan/parse.ts";

/** A new path is shown with a plus. */
const paths = (plan) => namedPaths(plan).map(({ path, isNew }) => (isNew ? `+${path}` : path));

test.each([
  ["Edit `src/a.ts`, src/b.py and **lib/c.go**.", ["src/a.ts", "src/b.py", "lib/c.go"]],
  [
    "See `./src/a.ts:12-30`, `src/a.ts#L4`, t/x.py::test_y and [it](docs/b.md#top)",
    ["src/a.ts", "t/x.py", "docs/b.md"],
  ],
  ["Edit README.md (and `Makefile`, `.gitignore`)", ["README.md", "Makefile", ".gitignore"]],
  ["Look in `src/auth/`, `packages/ui` and `src\\win\\a.cs`", ["src/auth/", "packages/ui", "src/win/a.cs"]],
  ["Edit `app/(shop)/[id]/page.tsx` and `pkg/__init__.py`", ["app/(shop)/[id]/page.tsx", "pkg/__init__.py"]],
  ["Edit app/(shop)/[id]/page.tsx (see src/a.ts)", ["app/(shop)/[id]/page.tsx", "src/a.ts"]],
  ["Edit @src/a.ts and `docs/My Notes.md`", ["src/a.ts", "docs/My Notes.md"]],
  ["修改src/a.ts和`文档/说明.md`，新建`src/b.ts`", ["src/a.ts", "文档/说明.md", "+src/b.ts"]],
  [
    "Edit `lib/a b.js`, `docs/My Notes/a b.txt`, `My Docs/a.md`",
    ["lib/a b.js", "docs/My Notes/a b.txt", "My Docs/a.md"],
  ],
  ["Add `a.ts` with the parser, and `b.ts`; in `c.ts`: new `limit` option", ["+a.ts", "+b.ts", "c.ts"]],
  ["Add a CI workflow, `.github/ci.yml`", ["+.github/ci.yml"]],
  [
    "Install `fuse.js`, use the `Auth0.js` library, and test names such as `one.txt`",
    ["+fuse.js", "+Auth0.js", "+one.txt"],
  ],
  ["Erstelle `a.py`. `b.py` anlegen. Neue Datei `c.py`. `e.py` ändern.", ["+a.py", "+b.py", "+c.py", "e.py"]],
  ["Crear `a.py`. Créer `b.py`. Criar `c.py`. Modifier `e.py`.", ["+a.py", "+b.py", "+c.py", "e.py"]],
  ["Создать `a.py`. `b.py` 파일을 생성합니다. Изменить `c.py`.", ["+a.py", "+b.py", "c.py"]],
  ["# T\n## 新增导出服务\n新增文件 `a.py`，修改 `b.py`", ["+a.py", "b.py"]],
  ["# Fix `src/a.ts`", ["src/a.ts"]],
  ["Create `src/a.ts` and import it from `src/b.ts`", ["+src/a.ts", "src/b.ts"]],
  ["Create `a.ts`, `b.ts` and `c.ts`. Update `d.ts`.", ["+a.ts", "+b.ts", "+c.ts", "d.ts"]],
  ["Add `src/a.ts`; add a field to `src/b.ts`", ["+src/a.ts", "src/b.ts"]],
  ["Add a new field to `src/a.ts`", ["src/a.ts"]],
  ["Add a guard in `src/a.ts`", ["src/a.ts"]],
  ["Add a new guard in `src/a.ts`", ["src/a.ts"]],
  ["Call `create()` and `new Foo` in `src/a.ts`", ["src/a.ts"]],
  ["Add tests in `test/a.test.ts` for `src/a.ts`", ["+test/a.test.ts", "src/a.ts"]],
  ["Create a helper modelled on `src/a.ts`", ["src/a.ts"]],
  ["Put it in a new file, `src/a.ts`", ["+src/a.ts"]],
  ["Rename `a.ts` to `b.ts`, then `c.ts` → `e.ts`", ["a.ts", "+b.ts", "c.ts", "+e.ts"]],
  ["- `a.ts` (new)\n- `b.ts` — new file\n- `c.ts`: new option\n- [NEW] `e.ts`", ["+a.ts", "+b.ts", "c.ts", "+e.ts"]],
  ["There is no `a.ts`, and `b.ts` does not exist yet. Edit `c.ts` (if exists)", ["+a.ts", "+b.ts", "+c.ts"]],
  ["# T\n## New files\n- `a.ts`\n## Changed files\n- `b.ts`", ["+a.ts", "b.ts"]],
  ["**Files to create:**\n- `a.ts`\n\nModify:\n- `b.ts`", ["+a.ts", "b.ts"]],
  ["1. Create the following:\n   - `a.ts`", ["+a.ts"]],
  ["### Step 1: Create the limiter\n**File:** `src/a.ts`\nIt reads `src/b.ts`.", ["+src/a.ts", "src/b.ts"]],
  [
    "- Create: `src/a.py`\n- Modify: `src/b.py:1-9`\n- Test: `tests/test_a.py`",
    ["+src/a.py", "src/b.py", "+tests/test_a.py"],
  ],
  ["| File | Action |\n|-|-|\n| `a.ts` | Create |\n| `b.ts` | Add a field |", ["+a.ts", "b.ts"]],
  ["Export it from `a.ts`. First create `src/a.ts`.", ["+a.ts", "+src/a.ts"]],
  ["Create `src/auth/`. Fill `src/auth/a.ts`.", ["+src/auth/", "+src/auth/a.ts"]],
  ["Create `src/auth/a.ts`. Keep `src/auth/` small.", ["+src/auth/a.ts", "+src/auth/"]],
  ["```\nsrc/\n├── a.ts   # new\n└── b.ts\n```\nFill `src/a.ts`.", ["+a.ts", "+src/a.ts"]],
])("%j", (plan, expected) => expect(paths(plan)).toEqual(expected));

test.each([
  "and/or, I/O, TCP/IP, read/write, 24/7, 2024/01/02, e.g. i.e. etc. v1.2.3",
  "Node.js, `Next.js`, Vue.js/React, React/Next.js, Chart.js and socket.io",
  "`GET /api/users`, `/api/users/:id`, `/plan`, /v1/items/",
  "https://example.com/a/b.html, `example.com/a.js`, `github.com/a/b`, [x](https://a.test/b.md), me@a.sh, docs.rs",
  "`application/json`, `text/html`, `origin/main`, `feature/login`, `Europe/Paris`, `net/http`, `node:fs/promises`",
  "`@scope/pkg`, `@scope/pkg/index.js`, `@/lib/a.ts`, `lodash/fp`, `~/.config/a.json`, `$HOME/a.json`",
  "`res.json`, `res.json()`, `console.log`, `process.env`, `user.id`, `this.config.json`, `os.path`",
  "`*.ts`, `src/**/*.ts`, `.ts`, `.d.ts`, `.test.ts`, `src/<name>.ts`, `src/{a,b}.ts`, `path/to/a.ts`, `src/.../a.ts`",
  "`dist/index.js`, `node_modules/a/b.js`, `pnpm test src/a.ts`, a.js/b.ts",
  "`bin/rails test/a.rb`, `scripts/build a.ts`, `./run a.ts`, `cat a.ts`, `COPY src/a.ts`",
  "`refs/heads/`, `api/v1/`, `sys/types.h`, `photo.png`, `orders.csv`, `item.svg`, `opts.less`",
  "```ts\nimport a from './src/a.ts';\n```",
])("no path in %j", (plan) => expect(paths(plan)).toEqual([]));
