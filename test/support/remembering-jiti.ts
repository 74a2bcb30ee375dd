// Pi's own jiti, but what it makes of our packages lasts as long as the process, as in Pi it lasts within one project.
import { realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, matchesGlob } from "node:path";
import { extensionOf, JITI_CACHE, PI_PACKAGE } from "./paths.ts";

const require = createRequire(join(realpathSync(PI_PACKAGE), "package.json"));
const jiti = require(join(dirname(require.resolve("jiti/package.json")), "lib/jiti.mjs"));
export const loaded = new Map<string, Promise<unknown>>();

export const createJiti = (parent: string, options: object) => ({
  import(path: string, importOptions: object) {
    // The cache is named, since a module that loads lazily outlives the TMPDIR of the Pi that first asked for it.
    const load = () => jiti.createJiti(parent, { ...options, fsCache: JITI_CACHE }).import(path, importOptions);
    if (!matchesGlob(path, extensionOf("*"))) return load();
    if (!loaded.has(path)) loaded.set(path, load());
    return loaded.get(path);
  },
});
