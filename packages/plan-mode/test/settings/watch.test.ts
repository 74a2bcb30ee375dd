import { execFileSync } from "node:child_process";
import { renameSync, rmSync, symlinkSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { folder, LEGACY, MAIN } from "./folder.ts";

const exporting = (path) => ({ defaultPlanExportPath: path });

async function watched(home) {
  const store = await home.open();
  const seen = [];
  const stop = store.watch(() => seen.push(store.current.exportPath));
  onTestFinished(stop);
  const sees = (path) => expect.poll(() => seen.at(-1), { timeout: 20_000 }).toBe(path);
  return { store, seen, stop, sees };
}

test("follows a file that is created, saved by renaming, removed, and then supplied by plan-mode.json", async () => {
  const home = folder();
  const { sees } = await watched(home);
  home.write({ [MAIN]: exporting("created") });
  await sees("created");
  home.write({ swap: exporting("renamed") });
  renameSync(home.path("swap"), home.path());
  await sees("renamed");
  rmSync(home.path());
  await sees("PLAN.md");
  home.write({ [LEGACY]: exporting("legacy") });
  await sees("legacy");
});

test("follows a symlink's target through a rename-save, and the link when it is pointed elsewhere", async () => {
  const home = folder({ "a/real.json": {}, "b/real.json": exporting("other") });
  symlinkSync("a/real.json", home.path());
  const { sees } = await watched(home);
  for (const path of ["first", "second"]) {
    home.write({ "a/swap": exporting(path) });
    renameSync(home.path("a/swap"), home.path("a/real.json"));
    await sees(path);
  }
  symlinkSync("b/real.json", home.path("link"));
  renameSync(home.path("link"), home.path());
  await sees("other");
});

test("stopping one watcher silences it and leaves another", async () => {
  const home = folder();
  const [first, second] = [await watched(home), await watched(home)];
  first.stop();
  home.write({ [MAIN]: exporting("later") });
  await second.sees("later");
  await setTimeout(100);
  expect([first.seen, second.seen]).toEqual([[], ["later"]]);
});

test("our own save is no news, so old warnings are not repeated", async () => {
  const home = folder({ [MAIN]: { sandbox: "on" } });
  const [own, other] = [await watched(home), await watched(home)];
  await own.store.save({ key: "defaultPlanExportPath", value: "saved" });
  await other.sees("saved");
  await setTimeout(100);
  expect(own.seen).toEqual([]);
});

/** Watches in a process of its own, and gives the modules that it loaded. Throws if it does not end by itself. */
function modulesLoaded(home) {
  const script = `
    import { registerHooks } from "node:module";
    registerHooks({ load: (url, context, next) => (console.log(url), next(url, context)) });
    const { openSettings } = await import(${JSON.stringify(new URL("../../src/settings/store.ts", import.meta.url))});
    (await openSettings(process.argv[1], {})).watch(() => {});`;
  return execFileSync(process.execPath, ["--input-type=module", "-e", script, home.dir], {
    encoding: "utf8",
    timeout: 60_000,
  });
}

test("watching keeps no process alive, and zod is loaded only for a file that is new or faulty", () => {
  expect(modulesLoaded(folder())).not.toContain("node_modules");
  const home = folder({ [MAIN]: { planner: "isolated" } });
  expect(modulesLoaded(home)).toContain("/zod/");
  expect(modulesLoaded(home)).not.toContain("node_modules");
});

test("a later start gives what the first gave, and sees every change since", async () => {
  const home = folder({ [MAIN]: { toggleShortcut: " F6", userShell: "block" } });
  const first = await home.open();
  const later = await home.start();
  expect([later.shortcut, (await later.whole()).current]).toEqual(["f6", first.current]);
  expect((await home.start({ PI_PLAN_MODE_MODEL: "nonsense" })).warnings).toHaveLength(1);
  home.write({ [LEGACY]: { sandbox: "on" } });
  for (const _start of [1, 2]) expect((await home.start()).warnings).toEqual([expect.stringContaining("sandbox")]);
});

test("a file that breaks before its first use keeps what it said at the start", async () => {
  const home = folder({ [MAIN]: { defaultPlanTools: ["read"] } });
  await home.start();
  const later = await home.start();
  onTestFinished(later.watch(() => {}));
  home.write({ [MAIN]: "{" });
  await expect.poll(() => later.warnings, { timeout: 20_000 }).toHaveLength(1);
  expect((await later.whole()).current.defaultPlanTools).toEqual(["read"]);
});

test.each([{ cache: "a file" }, { "cache/pi-plan-settings.json": "null" }])("%j costs no setting", async (files) => {
  const home = folder({ ...files, [MAIN]: { toggleShortcut: false } });
  for (const _start of [1, 2]) expect(await home.start()).toMatchObject({ shortcut: false, warnings: [] });
});
