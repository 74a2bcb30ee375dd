import { chmodSync, lstatSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { openSettings } from "../../src/settings/store.ts";
import { folder, LEGACY, MAIN, model, profile } from "./folder.ts";

const isolated = { key: "planner", value: "isolated" } as const;
const grant = (value) => ({ alwaysAllow: { list: "commands", value } }) as const;

describe("the file", () => {
  test("only a save creates it: private, versioned, and with nothing left beside it", async () => {
    const home = folder();
    const store = openSettings(home.path("new"), {});
    expect(readdirSync(home.dir)).toEqual([]);
    await store.save(isolated);
    expect(store.current.planner).toBe("isolated");
    expect(home.json(`new/${MAIN}`)).toEqual({ version: 1, planner: "isolated" });
    expect(statSync(store.file).mode & 0o777).toBe(0o600);
    expect(readdirSync(home.path("new"))).toEqual([MAIN]);
  });

  test("unknown keys, bad values, order, indentation, line ends and mode are kept", async () => {
    const lines = [
      '\t"theirs": {',
      '\t\t"__proto__": 1',
      "\t},",
      '\t"planner": "session",',
      '\t"sandbox": 7,',
      '\t"version": 1',
    ];
    const text = ["{", ...lines, "}", ""].join("\r\n");
    const home = folder({ [MAIN]: text });
    chmodSync(home.path(), 0o640);
    await (await home.open()).save(isolated);
    expect(home.text()).toBe(text.replace("session", "isolated"));
    expect(statSync(home.path()).mode & 0o777).toBe(0o640);
  });

  test.each([
    ["exists", { "dotfiles/real.json": {} }],
    ["does not exist yet", {}],
  ])("a symlink whose target %s stays a symlink", async (_, files) => {
    const home = folder(files);
    symlinkSync("dotfiles/real.json", home.path());
    await (await home.open()).save(isolated);
    expect(lstatSync(home.path()).isSymbolicLink()).toBe(true);
    expect(home.json("dotfiles/real.json").planner).toBe("isolated");
  });

  test("saves made at once all land, in order, on top of an edit made meanwhile", async () => {
    const home = folder();
    const store = await home.open();
    home.write({ [MAIN]: { userShell: "block" } });
    const bad = { key: "sandbox", value: "on" } as const;
    const results = await Promise.allSettled([grant("a"), bad, grant("b"), grant("a")].map((one) => store.save(one)));
    expect(results.map(({ status }) => status)).toEqual(["fulfilled", "rejected", "fulfilled", "fulfilled"]);
    expect(home.json()).toEqual({ version: 1, userShell: "block", alwaysAllow: { commands: ["a", "b"] } });
  });

  test.each([
    ["cannot be parsed", '{"planner": ', isolated, "not valid JSON"],
    ["has a bad value in that key", '{"alwaysAllow": {"commands": "make"}}', grant("ls"), "alwaysAllow.commands"],
    ["would grow too large to be read", "{}", grant("x".repeat(1 << 20)), "1 MiB"],
  ])("one that %s is left alone", async (_, text, change, cause) => {
    const home = folder();
    const store = await home.open();
    home.write({ [MAIN]: text });
    await expect(store.save(change)).rejects.toThrow(cause);
    expect(home.text()).toBe(text);
  });

  test("a failed write says which file", async () => {
    const home = folder();
    // The link leads into a folder that is itself a link to nowhere.
    symlinkSync("nowhere", `${home.path()}.d`);
    symlinkSync(`${home.path()}.d/settings.json`, home.path());
    const store = await home.open();
    await expect(store.save(isolated)).rejects.toThrow(`${home.path()} cannot be written`);
    expect(store.current.planner).toBe("session");
  });
});

describe("profiles", () => {
  const legacy = JSON.stringify({ profiles: { one: profile("one"), two: profile("two") }, selectedProfile: "one" });

  test("one from plan-mode.json is selected without writing that file", async () => {
    const home = folder({ [LEGACY]: legacy });
    await (await home.open()).save({ profile: "two" });
    expect((await home.open()).current.planModels).toEqual([model("two/plan")]);
    expect(home.text(LEGACY)).toBe(legacy);
  });

  test("an unknown one is refused with the names", async () => {
    await expect((await folder({ [LEGACY]: legacy }).open()).save({ profile: "x" })).rejects.toThrow("one, two");
  });

  test("a model cannot be set under a profile, but can once none is selected", async () => {
    const store = await folder({ [LEGACY]: legacy }).open();
    await expect(store.save({ planModel: model("new/m") })).rejects.toThrow('profile "one"');
    await expect(store.save({ buildModel: model("new/m") })).rejects.toThrow('profile "one"');
    await store.save({ profile: false });
    await store.save({ planModel: model("new/m") });
    expect(store.current.planModels).toEqual([model("new/m")]);
  });
});

describe("the planning model", () => {
  const chain = { autoSwitchModel: true, planModel: [model("a/a"), model("b/b", "low")] };

  test.each([
    ["no file", {}, ["new/m", "env/m"]],
    ["a single model in plan-mode.json", { [LEGACY]: { provider: "old", model: "m" } }, ["new/m", "env/m"]],
    ["a single planModel", { [MAIN]: { ...chain, planModel: model("a/a") } }, ["new/m", "env/m"]],
    ["a chain", { [MAIN]: chain }, ["new/m", "a/a", "b/b", "env/m"]],
    ["a chain in plan-mode.json", { [LEGACY]: chain }, ["new/m", "a/a", "b/b", "env/m"]],
    ["chains that are off", { [MAIN]: { planModel: model("a/a"), normalModel: model("b/b") } }, ["new/m", "env/m"]],
  ])("takes effect with %s, and sets no build model", async (_, files, expected) => {
    const store = await folder(files).open({ PI_PLAN_MODE_MODEL: "env/m" });
    await store.save({ planModel: model("new/m") });
    expect(store.current.planModels.map((one) => `${one.provider}/${one.modelId}`)).toEqual(expected);
    expect([store.current.buildModels, store.warnings]).toEqual([[], []]);
  });

  test("moves to the head of its chain with its level", async () => {
    const store = await folder({ [MAIN]: chain }).open();
    await store.save({ planModel: model("b/b") });
    expect(store.current.planModels).toEqual([model("b/b", "low"), model("a/a")]);
  });

  test("is cleared from every key", async () => {
    const store = await folder({ [MAIN]: { ...chain, provider: "p", model: "m" } }).open();
    await store.save({ planModel: undefined });
    expect(store.current.planModels).toEqual([]);
  });

  test.each([
    [LEGACY, { [MAIN]: { provider: "p", model: "m" }, [LEGACY]: { provider: "old", model: "m" } }, {}],
    ["PI_PLAN_MODE_MODEL", {}, { PI_PLAN_MODE_MODEL: "env/m" }],
  ])("cannot be cleared while %s sets one", async (cause, files, env) => {
    await expect((await folder(files).open(env)).save({ planModel: undefined })).rejects.toThrow(cause);
  });
});

test("a build model takes effect, but never wakes a planModel that is switched off", async () => {
  const store = await folder().open();
  await store.save({ buildModel: model("b/b") });
  expect(store.current.buildModels).toEqual([model("b/b")]);
  const dormant = await folder({ [MAIN]: { planModel: model("a/a") } }).open();
  await expect(dormant.save({ buildModel: model("b/b") })).rejects.toThrow("autoSwitchModel");
});

test("revoking removes exactly that grant", async () => {
  const store = await folder({ [MAIN]: { alwaysAllow: { commands: ["a", "b"], withNetwork: ["a"] } } }).open();
  await store.save({ revoke: [{ list: "commands", value: "a" }] });
  expect(store.current.alwaysAllow).toEqual({ tools: [], commands: ["b"], withNetwork: ["a"] });
});
