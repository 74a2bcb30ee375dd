// Regenerates settings.schema.json from the zod schema.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { jsonSchema } from "../../src/settings/schema.ts";

const file = join(import.meta.dirname, "../../settings.schema.json");
writeFileSync(file, JSON.stringify(jsonSchema(), null, 2));
execFileSync("pnpm", ["exec", "biome", "format", "--write", file], { stdio: "inherit" });
