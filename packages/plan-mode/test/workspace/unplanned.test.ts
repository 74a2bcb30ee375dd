import { expect, test } from "vitest";
import { unplannedFiles } from "../../src/workspace/unplanned.ts";

test.each([
  ["Edit `src/auth/login.ts:12`", true],
  ["Edit **login.ts**.", true],
  ["Edit _login.ts_", true],
  ["Edit ./src/auth/login.ts, then test", true],
  ["修改src/auth/login.ts文件", true],
  ["[it](src/auth/login.ts)", true],
  ["```\n└── login.ts\n```", true],
  ["Edit /home/me/shop/src/auth/login.ts", true],
  ["Rework src/auth", true],
  ["Rework `auth/`", true],
  ["Import `@/auth/login`", true],
  ["Rename in `src/**/*.ts`", true],
  ["Edit src/auth/{login,logout}.ts", true],
  ["Fix the auth login in src", false],
  ["Add the `auth` option", false],
  ["Edit `src/auth/logout.ts` and `test/login.ts`", false],
  ["Edit `relogin.ts`, `login.tsx` and `src/*.ts`", false],
  ["**Bold** and * stars **/", false],
])("%j names src/auth/login.ts: %s", (plan, isNamed) => {
  expect(unplannedFiles(["src/auth/login.ts"], plan)).toEqual(isNamed ? [] : ["src/auth/login.ts"]);
});

test("names that need care", () => {
  const changed = [
    "../README.md",
    "app/(shop)/[id]/page.tsx",
    "docs/My Notes.md",
    "Makefile",
    "pkg/__init__.py",
    "x.ts",
  ];
  const plan = "Edit README.md, `app/(shop)/[id]/page.tsx`, `docs/My Notes.md`, __init__.py and the Makefile.";
  expect(unplannedFiles(changed, plan)).toEqual(["x.ts"]);
});
