import { AWK } from "./awk.ts";
import { CONTAINERS } from "./containers.ts";
import { ARCHIVES, BINARIES, FILES } from "./files.ts";
import { GH } from "./gh.ts";
import { GIT } from "./git.ts";
import { HTTP, REMOTE } from "./network.ts";
import { NODE_PACKAGES, PACKAGES, SYSTEM_PACKAGES } from "./packages.ts";
import { FIND, SEARCH } from "./search.ts";
import { SED } from "./sed.ts";
import { byName, type Program, type Programs } from "./spec.ts";
import { APPLICATIONS, SYSTEM } from "./system.ts";
import { TEXT } from "./text.ts";
import { FORMATTERS, PLAIN_FORMATTERS, TOOLCHAINS } from "./toolchains.ts";
import { WRAPPERS } from "./wrappers.ts";

const asToolchains = (programs: Programs): Programs =>
  Object.fromEntries(Object.entries(programs).map(([key, program]) => [key, { queries: "unproven", ...program }]));

export const FAMILIES: Readonly<Record<string, Programs>> = {
  Text: { ...TEXT, ...SED, ...AWK },
  Search: { ...SEARCH, ...FIND },
  Files: FILES,
  Archives: ARCHIVES,
  "Binary files and keys": BINARIES,
  "Shell and system": SYSTEM,
  Wrappers: WRAPPERS,
  Git: GIT,
  Network: { ...GH, ...HTTP, ...REMOTE },
  Containers: CONTAINERS,
  "Package managers": asToolchains({ ...NODE_PACKAGES, ...PACKAGES, ...SYSTEM_PACKAGES }),
  Toolchains: asToolchains(TOOLCHAINS),
  "Formatters and linters": { ...PLAIN_FORMATTERS, ...asToolchains(FORMATTERS) },
  Applications: APPLICATIONS,
};

const PROGRAMS = byName<Program>(Object.assign({}, ...Object.values(FAMILIES)));

/** Finds a spec by the program's name, among the caller's first. */
export function findProgram(name: string, specs?: Programs): Program | undefined {
  const exact = (specs && byName(specs).get(name)) ?? PROGRAMS.get(name);
  return exact ?? PROGRAMS.get(name.replace(/(?<=^(?:python|pip)3)\.\d+$/, ""));
}
