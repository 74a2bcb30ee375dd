import { spawnSync } from "node:child_process";
import { renameSync, rmSync, symlinkSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { readShortcut } from "../../src/settings/source.ts";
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

test("watching keeps no process alive", () => {
  const script = `
    const { openSettings } = await import(${JSON.stringify(new URL("../../src/settings/store.ts", import.meta.url))});
    openSettings(process.argv[1], {}).watch(() => {});`;
  const run = spawnSync(process.execPath, ["--input-type=module", "-e", script, folder().dir], { timeout: 60_000 });
  expect(run.status, String(run.stderr)).toBe(0);
});

test.each([
  [{}, "ctrl+alt+p"],
  [{ [MAIN]: '\uFEFF{\r\n"toggleShortcut": " F6"}' }, "f6"],
  [{ [MAIN]: { toggleShortcut: false }, [LEGACY]: { toggleShortcut: "f7" } }, false],
  [{ [MAIN]: "null", [LEGACY]: { toggleShortcut: "f7" } }, "f7"],
  [{ [MAIN]: { toggleShortcut: "hyper+p" }, [LEGACY]: { toggleShortcut: "f7" } }, "ctrl+alt+p"],
  [{ [MAIN]: '{ "toggleShortcut": "f6", }' }, "ctrl+alt+p"],
])("Pi's start and the whole settings agree on the shortcut in %j", async (files, shortcut) => {
  const home = folder(files);
  expect([readShortcut(home.dir), (await home.open()).current.shortcut]).toEqual([shortcut, shortcut]);
});
