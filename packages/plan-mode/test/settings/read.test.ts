import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { FILE_KEYS, jsonSchema } from "../../src/settings/schema.ts";
import { DEFAULTS } from "../../src/settings/settings.ts";
import { EXAMPLES } from "./examples.ts";
import { folder, LEGACY, MAIN, model, profile } from "./folder.ts";

test("with no file the defaults apply", async () => {
  const store = await folder().open();
  expect([store.current, store.warnings, store.readOnly]).toEqual([DEFAULTS, [], undefined]);
});

describe.each([MAIN, LEGACY])("the settings of other plan modes, in %s", (name) => {
  test.each(EXAMPLES)("%s", async (_, file, expected) => {
    const store = await folder({ [name]: file }).open();
    expect(store.warnings).toEqual([]);
    expect(store.current).toEqual({ ...DEFAULTS, ...expected });
  });
});

test("our own keys", async () => {
  const same = {
    planLocation: "git",
    planner: "isolated",
    sandbox: "off",
    confirmReproposal: false,
    agentCanStart: false,
    userShell: "block",
  };
  const file = { ...same, version: 1, toggleShortcut: false, alwaysAllow: { commands: [" make  test"] } };
  const store = await folder({ [MAIN]: file }).open();
  const alwaysAllow = { tools: [], commands: [" make  test"], withNetwork: [] };
  expect(store.current).toEqual({ ...DEFAULTS, ...same, shortcut: false, alwaysAllow });
  expect(store.warnings).toEqual([]);
});

test.each([
  ["a BOM", '\uFEFF{"planner": "isolated"}'],
  ["CRLF and blank lines", '\r\n{\r\n\t"planner": "isolated"\r\n}\r\n\r\n'],
])("a file with %s reads like a clean one", async (_, text) => {
  const store = await folder({ [MAIN]: text }).open();
  expect([store.current.planner, store.warnings]).toEqual(["isolated", []]);
});

describe("models", () => {
  test("the profile comes first, then the chain, the single model and the environment", async () => {
    const files = {
      [MAIN]: { autoSwitchModel: true, planModel: [model("chain/a")], normalModel: model("chain/b") },
      [LEGACY]: { profiles: { one: profile("one"), two: profile("two") }, provider: "single", model: "m" },
    };
    const { current } = await folder(files).open({ PI_PLAN_MODE_MODEL: "env/m" });
    expect(current.planModels).toEqual(["one/plan", "chain/a", "single/m", "env/m"].map((name) => model(name)));
    expect(current.buildModels).toEqual([model("one/build"), model("chain/b")]);
  });

  test("the environment works with no file, and an id may hold slashes", async () => {
    const { current } = await folder().open({ PI_PLAN_MODE_MODEL: " openrouter/meta/llama " });
    expect(current.planModels).toEqual([{ provider: "openrouter", modelId: "meta/llama" }]);
  });

  test("a malformed variable is named", async () => {
    const store = await folder().open({ PI_PLAN_MODE_MODEL: "sonnet" });
    expect([store.current.planModels, store.warnings]).toEqual([[], [expect.stringContaining("PI_PLAN_MODE_MODEL")]]);
  });

  test('the effort "default" forces no level', async () => {
    const file = { plan: { id: "a/b", effort: "default" }, build: { id: "c/d", effort: "max" } };
    const { current } = await folder({ [LEGACY]: file }).open();
    expect([current.planModels, current.buildModels]).toStrictEqual([[model("a/b")], [model("c/d", "max")]]);
  });

  test("selectedProfile: false selects none", async () => {
    const { current } = await folder({ [MAIN]: { profiles: { one: profile("one") }, selectedProfile: false } }).open();
    expect([current.profiles.length, current.selectedProfile, current.planModels]).toEqual([1, undefined, []]);
  });
});

describe("two files", () => {
  test("plan-mode.json fills in what the main file leaves unset", async () => {
    const files = { [MAIN]: { allowedTools: [] }, [LEGACY]: { allowedTools: ["deploy"], thinkingLevel: "low" } };
    expect((await folder(files).open()).current).toEqual({ ...DEFAULTS, planThinking: "low" });
  });

  test("keys that belong together come from one file", async () => {
    const store = await folder({
      [MAIN]: { ...profile("main"), model: "half" },
      [LEGACY]: { profiles: { old: profile("old") }, selectedProfile: "old", provider: "p", model: "m" },
    }).open();
    expect(store.current.planModels).toEqual([model("main/plan")]);
    expect(store.warnings).toEqual([expect.stringContaining("model is ignored without a valid provider")]);
  });
});

describe("what is published", () => {
  const published = JSON.parse(readFileSync(new URL("../../settings.schema.json", import.meta.url), "utf8"));

  test("settings.schema.json is current", () => {
    expect(published, "run: node packages/plan-mode/test/settings/write-schema.ts").toEqual(jsonSchema());
  });

  test("it accepts every example and rejects a bad value", () => {
    const schema = z.fromJSONSchema(published);
    for (const [name, file] of EXAMPLES) expect(schema.safeParse(file).error, name).toBeUndefined();
    expect(schema.safeParse({ sandbox: "on" }).success).toBe(false);
  });

  const manual = readFileSync(new URL("../../../../docs/settings.md", import.meta.url), "utf8");

  test("the manual names every key", () => {
    expect(FILE_KEYS.filter((key) => !manual.includes(`\`${key}\``))).toEqual([]);
  });

  test.each([...manual.matchAll(/```json\n(.*?)```/gs)].map(([, json]) => json))(
    "example %# in the manual loads without a warning",
    async (json) => {
      const store = await folder({ [MAIN]: json }).open();
      expect(store.warnings).toEqual([]);
      expect(store.current).not.toEqual(DEFAULTS);
    },
  );
});
