// Pi evaluates an extension's whole source anew for each project, which costs more than most tests do. Importing
// this file puts `remembering-jiti.ts` between Pi and its loader.
import { realpathSync } from "node:fs";
import { createRequire, registerHooks } from "node:module";
import { join } from "node:path";
import { PI_PACKAGE } from "./paths.ts";

const require = createRequire(import.meta.url);
const remembering = new URL("remembering-jiti.ts", import.meta.url).href;
const hooks = registerHooks({
  resolve: (specifier, context, next) => next(specifier === "jiti" ? remembering : specifier, context),
});
require(join(realpathSync(PI_PACKAGE), "dist/core/extensions/jiti-loader.js"));
hooks.deregister();

/** The next Pi in this process loads our packages from nothing. For a test of what they load, and when. */
export const forgetExtensions = (): void => require("./remembering-jiti.ts").loaded.clear();
