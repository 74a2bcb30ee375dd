// In the checkout a manifest points at sources and siblings. A tarball holds one bundle instead.
// The lockfile holds a checksum of this file: run `pnpm install --no-frozen-lockfile` after changing it.
export const hooks = {
  beforePacking({ scripts: _scripts, ...manifest }) {
    const dependencies = Object.entries(manifest.dependencies ?? {}).filter(([name]) => !name.startsWith("@pi-plan/"));
    return {
      ...manifest,
      dependencies: Object.fromEntries(dependencies),
      pi: { extensions: ["./dist/extension.js"], ...(manifest.pi?.skills && { skills: ["./skills"] }) },
    };
  },
};
