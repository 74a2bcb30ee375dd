// A tarball can hold only its own folder, so the skills are copied into the package that is being packed.
import { cpSync, rmSync } from "node:fs";

const staged = new URL("../packages/plan-mode/skills", import.meta.url);
rmSync(staged, { recursive: true, force: true });
if (process.argv[2] !== "--remove") cpSync(new URL("../skills", import.meta.url), staged, { recursive: true });
