import * as fs from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { REPOSITORY } from "../../../test/support/index.ts";

/** Small projects, each with a command that writes to the project or to home, and shows that it did. */
export const SAMPLES = [
  {
    command: "node node_modules/vitest/vitest.mjs run && ls -d node_modules/.vite*",
    files: {
      "package.json": { type: "module" },
      "vitest.config.js": "export default {};",
      "a.test.js": 'import { test, expect } from "vitest"; test("adds", () => expect(1 + 1).toBe(2));',
    },
    prints: /1 passed/,
  },
  {
    command: "node node_modules/typescript/bin/tsc && node dist/a.js",
    files: {
      "tsconfig.json": { compilerOptions: { outDir: "dist", incremental: true }, files: ["a.ts"] },
      "a.ts": "const answer: number = 42; console.log(answer);",
    },
    prints: /^42/,
  },
  {
    needs: ["npm"],
    command: "npm test && ls ~/.npm",
    files: {
      "package.json": { scripts: { test: "node --test" } },
      "a.test.js": 'require("node:test")("caches", () => require("node:fs").mkdirSync("node_modules/.cache"));',
    },
    prints: /pass 1.*_logs/s,
  },
  {
    needs: ["pytest"],
    command: "pytest -q -W error && ls -d .pytest_cache",
    files: { "test_a.py": 'def test_writes(tmp_path):\n    assert (tmp_path / "a").write_text("ab") == 2\n' },
    prints: /1 passed/,
  },
  {
    needs: ["cargo", "cc"],
    command: "cargo test && ls Cargo.lock target ~/.cargo",
    files: {
      "Cargo.toml": '[package]\nname = "sample"\nversion = "0.1.0"\nedition = "2021"\n[lib]\ndoctest = false\n',
      "src/lib.rs": "#[test]\nfn adds() { assert_eq!(1 + 1, 2); }\n",
    },
    prints: /1 passed/,
  },
];

// These programs are installed for the user who runs the tests, and look for themselves in that user's home.
export const env = {
  RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), ".rustup"),
  PYTHONUSERBASE: process.env.PYTHONUSERBASE ?? join(homedir(), ".local"),
};

export function installPackages(cwd) {
  fs.mkdirSync(join(cwd, "node_modules"));
  for (const name of ["vitest", "typescript"]) {
    fs.symlinkSync(join(REPOSITORY, "node_modules", name), join(cwd, "node_modules", name));
  }
}
