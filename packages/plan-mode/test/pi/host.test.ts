import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { preparePi, REPOSITORY, Workspace, writeFiles } from "../../../../test/support/index.ts";
import { PLAN_MODE, propose } from "../fixtures.ts";

/** Pi reads its version from the manifest in PI_PACKAGE_DIR. */
async function runOnVersion(version) {
  const real = join(REPOSITORY, "node_modules/@earendil-works/pi-coding-agent");
  const { cwd: folder } = new Workspace({ git: false });
  writeFiles(folder, { "package.json": { ...JSON.parse(readFileSync(join(real, "package.json"), "utf8")), version } });
  symlinkSync(join(real, "dist"), join(folder, "dist"));
  const pi = await preparePi({ extensions: [PLAN_MODE], env: { PI_PACKAGE_DIR: folder } });
  return pi.script("Hello there").print("Hello");
}

it.each(["0.99.1", "1.9.0"])("refuses Pi %s, and says what to do", async (version) => {
  const { code, stderr } = await runOnVersion(version);
  expect(stderr).toContain(`pi-plan needs Pi 1.9.1 or newer, and this is ${version}. Update Pi`);
  expect(code).not.toBe(0);
});

it.each(["1.9.1", "1.100.0"])("loads on Pi %s", async (version) => {
  expect(await runOnVersion(version)).toMatchObject({ code: 0, stdout: "Hello there\n", stderr: "" });
});

it("beside Plannotator, pi --plan starts, the flag is Plannotator's, and /plan is ours", async () => {
  const folder = "npm/node_modules/@plannotator/pi-extension";
  const pi = await preparePi({
    extensions: [PLAN_MODE],
    settings: { packages: ["npm:@plannotator/pi-extension"] },
    agentFiles: {
      [`${folder}/package.json`]: { name: "@plannotator/pi-extension", version: "1.0.0", pi: { extensions: ["a.js"] } },
      [`${folder}/a.js`]: `export default (pi) => {
        pi.registerFlag("plan", { type: "boolean" });
        pi.on("session_start", () => console.error("Its flag is", pi.getFlag("plan")));
      };`,
    },
  });
  const { code, stderr } = await pi.script(propose()).print("/plan add a greeting", "--plan");
  expect(stderr).toMatch(/--plan is Plannotator's.*Its flag is true.*Plan file: /s);
  expect(code).toBe(0);
});
