import { expect, test } from "vitest";
import { isTestFile } from "../../src/checks/test-files.ts";

const each = (paths) => test.each(paths.trim().split(/\s+/));

each(`
src/a.test.ts src/a.spec.jsx src/app.e2e-spec.ts test.js test/helper.js src/__tests__/a.js src/__mocks__/fs.js
src/__snapshots__/a.test.ts.snap types/a.test-d.ts cypress/support/a.js e2e/login.ts jest.setup.js
test_a.py pkg/a_test.py conftest.py pkg/conftest.py shop/tests.py tests/data/a.json
a_test.go pkg/testdata/a.txt tests/cli.rs src/parser/tests.rs src/snapshots/a.snap
src/test/java/a/Helper.java a/ShopTest.java a/ShopIT.java app/src/androidTest/A.kt Shop.Tests/Helper.cs ShopTests.cs
Tests/ShopTests/A.swift spec/support/a.rb lib/a_spec.rb test/fixtures/users.yml`)("%s is a test", (path) =>
  expect(isTestFile(path)).toBe(true),
);

each(`
src/a.ts src/latest.ts src/contest.py src/attest/a.go src/lib.rs src/click/testing.py src/Latest.java src/EDIT.java
src/spec.ts api.spec.yaml specs/001/plan.md package.json vitest.config.ts pytest.ini .github/workflows/test.yml
src/snapshots/store.ts src/fixtures/list.ts scripts/test README.md`)("%s is not", (path) =>
  expect(isTestFile(path)).toBe(false),
);
