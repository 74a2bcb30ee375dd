import type { Options } from "tsup";

/** Siblings are bundled in, so that each tarball installs alone. */
export const bundle = (entry: string[]): Options => ({
  entry,
  format: "esm",
  target: "node22",
  clean: true,
  noExternal: [/^@pi-plan\//],
  // tsup would bundle an optional dependency, and only macOS loads this one.
  external: ["@anthropic-ai/sandbox-runtime"],
});
