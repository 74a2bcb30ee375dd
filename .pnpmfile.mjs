// The lockfile holds a checksum of this file: run `pnpm install --no-frozen-lockfile` after changing it.
import macos from "./packages/sandbox/macos/package.json" with { type: "json" };

// Pi installs from git with npm, which gets the macOS sandbox on macOS alone. The tests need it on every system, and a
// tarball cannot depend on a folder.
const withMacSandbox = (manifest) =>
  /^@pi-plan\/(sandbox|plan-mode)$/.test(manifest.name)
    ? { ...manifest, optionalDependencies: macos.dependencies }
    : manifest;

const FOR_BUILDING = /^(@pi-plan\/|esbuild$)/;

export const hooks = {
  readPackage: withMacSandbox,
  // In the checkout a manifest points at sources and siblings. A tarball holds one bundle instead.
  beforePacking({ scripts: _scripts, ...manifest }) {
    const dependencies = Object.entries(manifest.dependencies ?? {}).filter(([name]) => !FOR_BUILDING.test(name));
    const extensions = manifest.pi.extensions.map((path) => path.replace("src/extension.ts", "dist/extension.js"));
    return {
      ...withMacSandbox(manifest),
      dependencies: Object.fromEntries(dependencies),
      pi: { extensions, ...(manifest.pi?.skills && { skills: ["./skills"] }) },
    };
  },
};
