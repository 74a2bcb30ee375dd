import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseSettings } from "../../src/settings/parse.ts";
import { FILE_KEYS } from "../../src/settings/schema.ts";
import { DEFAULTS } from "../../src/settings/settings.ts";
import { folder, LEGACY, MAIN, model, profile } from "./folder.ts";

const READERS = ["read", "grep", "find", "ls"];

test.each([
  ['{ "planner": "session", "planner" : "isolated" }', ['"planner" is written twice']],
  ['{ "planner": "isolated", "x": [{ "a": {}, "a": 2 }] }', ['"a" is written twice']],
  ['{ "x": { "planner": "planner" }, "y": "\\"planner\\": }", "planner": "isolated" }', []],
])("a repeated key is named, and its last value applies: %s", async (text, warnings) => {
  const store = await folder({ [MAIN]: text }).open();
  expect(store.current.planner).toBe("isolated");
  expect(store.warnings).toEqual(warnings.map((warning) => expect.stringContaining(warning)));
});

describe("one bad value", () => {
  test.each([
    ["thinkingLevel", "High", '"high"'],
    ["thinkingLevel", null, '"inherit"'],
    ["defaultImplementationThinkingLevel", "inherit", '"off"'],
    ["defaultImplementationModel", { ...model("a/b"), extra: 1 }, "extra"],
    ["defaultImplementationModel", { provider: "a", modelId: "x".repeat(513) }, ".modelId"],
    ["implementationPlanRetention", "forever", '"keep"'],
    ["defaultPlanExportPath", "a\u001b[2J.md", "control characters"],
    ["defaultPlanExportPath", "@ ", "must name a file"],
    ["defaultPlanExportPath", " ", "blank"],
    ["planModel", [], "planModel"],
    ["planModel", [{ provider: "a" }], '"modelId"'],
    ["profiles", { work: { plan: { id: "a/b" } } }, "profiles.work.build"],
    ["profiles", { work: { ...profile("a"), plan: { id: "bare" } } }, "profiles.work.plan.id"],
    ["profiles", { "two words": profile("a") }, "letters, digits"],
    ["selectedProfile", "absent", "names no valid profile"],
    ["provider", "alone", "without a valid model"],
    ["allowedTools", ["deploy", 5], "allowedTools[1]"],
    ["allowedTools", "deploy", "array"],
    ["safeSubcommands", { rm: [""] }, "safeSubcommands.rm[0]"],
    ["safeSubcommands", { " ": ["rm"] }, "blank"],
    ["trustedDirectories", ["../other"], "absolute"],
    ["trustedDirectories", ["~root"], "absolute"],
    ["alwaysAllow", { command: ["make"] }, "command"],
    ["confirmReproposal", "false", "boolean"],
  ])("%s: %j is named, and the other keys apply", async (key, value, hint) => {
    const home = folder({ [MAIN]: { [key]: value, planner: "isolated" } });
    const store = await home.open();
    expect(store.current).toEqual({ ...DEFAULTS, planner: "isolated" });
    expect(store.warnings).toEqual([expect.stringContaining(`${home.path()}: ${key}`)]);
    expect(store.warnings[0]).toContain(hint);
  });

  test.each([
    ["userShell", "Block", "block"],
    ["userShell", null, "block"],
    ["sandbox", true, "always"],
    ["defaultPlanTools", "read", READERS],
    ["defaultPlanTools", ["grep", "bash", "deploy", 5], ["grep"]],
  ])("%s: %j falls back to the strict %j", async (key, value, strict) => {
    const store = await folder({ [MAIN]: { [key]: value } }).open();
    expect(store.current[key]).toEqual(strict);
    expect(store.warnings).toEqual([expect.stringContaining(`${JSON.stringify(strict)} applies`)]);
  });

  test("a tool list that goes bad while running does not grow", async () => {
    const home = folder({ [MAIN]: { defaultPlanTools: ["ls"] } });
    const store = await home.open();
    home.write({ [MAIN]: { defaultPlanTools: "ls" } });
    store.reload();
    expect(store.current.defaultPlanTools).toEqual(["ls"]);
  });

  test("it does not let plan-mode.json's value through", async () => {
    const store = await folder({ [MAIN]: { allowedTools: null }, [LEGACY]: { allowedTools: ["deploy"] } }).open();
    expect(store.current.allowedTools).toEqual([]);
  });

  test("the warning names the file that holds it", async () => {
    const home = folder({ [MAIN]: {}, [LEGACY]: { thinkingLevel: 3 } });
    expect((await home.open()).warnings).toEqual([expect.stringContaining(`${home.path(LEGACY)}: thinkingLevel`)]);
  });
});

test.each(["p", "ctrl+alt+p", "super+shift+pageup", "ctrl++", "alt+/", "f12", "ctrl+esc"])(
  "shortcut %s",
  async (keys) => {
    expect((await folder({ [MAIN]: { toggleShortcut: keys } }).open()).current.shortcut).toBe(keys);
  },
);

test.each(["ctrl+ctrl+p", "ctrl+alt+ctrl+p", "ctrl+f5", "f13", 'ctrl+"', "cmd+p", "ctrl+", "ctrl+pp", true])(
  "%j is no shortcut",
  async (keys) => {
    const store = await folder({ [MAIN]: { toggleShortcut: keys } }).open();
    expect([store.current.shortcut, store.warnings]).toEqual(["ctrl+alt+p", [expect.stringContaining('"ctrl+alt+p"')]]);
  },
);

test("allowedTools that names writing, the shell or delegation gets a warning", async () => {
  const store = await folder({ [LEGACY]: { allowedTools: ["write", "web_search", "bash", "subagent"] } }).open();
  expect(store.warnings).toEqual([expect.stringContaining("allowedTools names write, bash, subagent, but")]);
  expect(store.current.allowedTools).toContain("web_search");
});

describe.each([MAIN, LEGACY])("a near miss of a key in %s", (name) => {
  test.each(["usershell", "user_shell", "UserShell "])("%j is pointed out, other keys are not", async (key) => {
    const store = await folder({ [name]: { [key]: "block", $schema: "x", theme: "dark" } }).open();
    expect(store.warnings).toEqual([expect.stringContaining("Did you mean userShell?")]);
  });
});

describe("a file that cannot be parsed", () => {
  test.each([
    ["null", "does not hold a JSON object"],
    ["[]", "does not hold a JSON object"],
    ['{\n"planner": "isolated",\n}', "line 3"],
    ['// mine\n{"planner": "isolated"}', "is not valid JSON"],
  ])("%j gives the defaults and says why", async (text, cause) => {
    const store = await folder({ [MAIN]: text }).open();
    expect(store.current).toEqual(DEFAULTS);
    expect(store.warnings).toEqual([expect.stringContaining(cause)]);
    expect(store.readOnly).toContain(cause);
  });

  test("lifts no restriction that it mentions, and gives no grant", async () => {
    const store = await folder({
      [MAIN]: '{"userShell": "block", "defaultPlanTools": ["read"], "allowedTools": ["a"],}',
      [LEGACY]: { allowedTools: ["deploy"], thinkingLevel: "low" },
    }).open();
    expect(store.current).toEqual({
      ...DEFAULTS,
      userShell: "block",
      defaultPlanTools: READERS,
      planToolsInvalid: true,
      planThinking: "low",
    });
  });

  test.each([
    ["is not UTF-8", (home) => home.write({ [MAIN]: Buffer.from('\uFEFF{"userShell":"block"}', "utf16le") })],
    ["is larger than 1 MiB", (home) => home.write({ [MAIN]: { note: "x".repeat(1 << 20) } })],
    ["is not a regular file", (home) => mkdirSync(home.path())],
    ["is not a regular file", (home) => execFileSync("mkfifo", [home.path()])],
    ["cannot be read (ELOOP)", (home) => symlinkSync(MAIN, home.path())],
  ])("one that %s is taken to restrict", async (cause, prepare) => {
    const home = folder();
    prepare(home);
    const store = await home.open();
    expect(store.current).toEqual({
      ...DEFAULTS,
      userShell: "block",
      sandbox: "always",
      defaultPlanTools: READERS,
      planToolsInvalid: true,
    });
    expect(store.warnings[0]).toContain(cause);
    await expect(store.save({ key: "planner", value: "isolated" })).rejects.toThrow(cause);
  });

  test.each(["{", "", "null"])("%j, met while running, keeps the earlier settings until it is fixed", async (text) => {
    const home = folder({ [MAIN]: { userShell: "block", defaultPlanTools: [] } });
    const store = await home.open();
    const before = store.current;
    for (const broken of [text, `${text} `]) {
      home.write({ [MAIN]: broken });
      store.reload();
      expect([store.current, store.warnings]).toEqual([before, [expect.stringContaining("stay in force")]]);
    }
    home.write({ [MAIN]: {} });
    store.reload();
    expect([store.current, store.warnings]).toEqual([DEFAULTS, []]);
  });
});

test("a newer format is read but not written", async () => {
  const store = await folder({ [MAIN]: { version: 2, userShell: "block" } }).open();
  expect([store.current.userShell, store.warnings]).toEqual(["block", [expect.stringContaining("version")]]);
  await expect(store.save({ key: "planner", value: "isolated" })).rejects.toThrow("Update pi-plan");
});

test("whatever a file holds, it loads, and each warning is one short printable line", async () => {
  const hostile = fc.constantFrom("\u001b]0;title\u0007", "a\r\nb\u202e", "x".repeat(5000), "__proto__", "constructor");
  const value = fc.oneof(fc.jsonValue(), hostile, fc.dictionary(hostile, fc.jsonValue()));
  const json = fc.dictionary(fc.constantFrom(...FILE_KEYS), value).map((document) => JSON.stringify(document));
  const text = fc.oneof(
    json,
    hostile,
    fc.tuple(json, fc.nat(200)).map(([whole, end]) => whole.slice(0, end)),
  );
  await fc.assert(
    fc.property(text, text, (main, legacy) => {
      const sources = { main: { file: MAIN, text: main }, legacy: { file: LEGACY, text: legacy }, envModel: undefined };
      for (const warning of parseSettings(sources).warnings) expect(warning).toMatch(/^[^\p{Cc}\p{Cf}]{1,600}$/u);
    }),
    { seed: 1, numRuns: 300 },
  );
});
