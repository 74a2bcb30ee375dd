import { join, resolve } from "node:path";

export const REPOSITORY = resolve(import.meta.dirname, "../..");
export const PI_PACKAGE = join(REPOSITORY, "node_modules/@earendil-works/pi-coding-agent");

// Pi keeps these in TMPDIR, which is new for each test. Sharing them saves seconds at each start.
/** Transpiled extensions. */
export const JITI_CACHE = join(REPOSITORY, "node_modules/.cache/pi-jiti");
/** V8's code for Pi itself. */
export const COMPILE_CACHE = join(REPOSITORY, "node_modules/.cache/pi-compiled");

/** The file that `pi install` loads for one of our packages. */
export const extensionOf = (name: string) =>
  join(REPOSITORY, "packages", name, name === "plan-mode" ? "src/loader.ts" : "src/extension.ts");
