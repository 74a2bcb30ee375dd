// Bundles plan mode for `src/loader.ts`. Usage: node bundle.mjs [folder]
// Plain JavaScript, since a git install runs it with whichever Node its npm has.
import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { basename, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build, stop } from "esbuild";

const PACKAGE = fileURLToPath(new URL(".", import.meta.url));
const ROOT = join(PACKAGE, "../..");
const { peerDependencies } = JSON.parse(fs.readFileSync(join(PACKAGE, "package.json"), "utf8"));
/** A running Pi loads the rest of its bundle later, so the last build stays, with those of the day before it. */
const KEEP_MS = 24 * 60 * 60 * 1000;

/** Pi's packages are not on disk, so the loader hands them over. `export *` makes esbuild wrap each of them once. */
const piPackages = {
  name: "pi-packages",
  setup({ onResolve, onLoad }) {
    const filter = new RegExp(`^(${Object.keys(peerDependencies).join("|")})$`);
    onResolve({ filter }, ({ path, namespace }) => ({ path, namespace: namespace === "pi" ? "pi-global" : "pi" }));
    onLoad({ filter, namespace: "pi" }, ({ path }) => ({ contents: `export * from "${path}";` }));
    onLoad({ filter, namespace: "pi-global" }, ({ path }) => ({
      contents: `module.exports = globalThis[Symbol.for("pi-plan.host")]["${path}"];`,
    }));
  },
};

const timeOf = (path) => fs.statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** When each file that a bundle depends on last changed. npm and pnpm each note what they installed in one file. */
function sourceTimes() {
  const files = ["packages/plan-mode/bundle.mjs", "node_modules/.package-lock.json", "node_modules/.pnpm/lock.yaml"];
  files.push(...fs.globSync(["packages/*/package.json", "packages/*/src/**/*.*"], { cwd: ROOT }));
  return files.map((file) => [file, timeOf(join(ROOT, file))]);
}

/** The licences of the libraries that were bundled in. */
function licences(inputs) {
  const folders = new Set(inputs.flatMap((input) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []));
  const files = [...folders].flatMap((folder) => fs.globSync(`${folder}/{LICEN,licen}*`, { cwd: ROOT }));
  return files.map((file) => `${file.split("node_modules").at(-1).slice(1)}\n\n${fs.readFileSync(join(ROOT, file))}`);
}

export async function bundle(folder = join(PACKAGE, ".bundle")) {
  // Several Pis may start, and bundle, at once.
  const write = (name, contents) => {
    const temporary = join(folder, randomUUID());
    fs.writeFileSync(temporary, contents);
    fs.renameSync(temporary, join(folder, name));
  };
  fs.mkdirSync(folder, { recursive: true });
  const lastBuilt = timeOf(join(folder, "manifest.json"));
  // Taken first, so that an edit during the build leaves the bundle out of date.
  const sources = sourceTimes();
  const { outputFiles, metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: [join(PACKAGE, "src/extension.ts")],
    outdir: folder,
    // Node never forgets a module, so `/reload` sees new code only under a new name.
    entryNames: "[name]-[hash]",
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node22",
    // For the libraries that are CommonJS.
    banner: { js: 'const require = process.getBuiltinModule("module").createRequire(import.meta.url);' },
    // It looks for files beside its own, and only macOS has it.
    external: ["@anthropic-ai/sandbox-runtime"],
    plugins: [piPackages],
    metafile: true,
    write: false,
    logLevel: "silent",
  }).finally(stop);

  for (const { path, contents } of outputFiles) write(basename(path), contents);
  write("LICENSES.txt", licences(Object.keys(metafile.inputs)).join("\n\n"));
  const [entry] = Object.entries(metafile.outputs).find(([, out]) => out.entryPoint?.endsWith("mode/src/extension.ts"));
  const manifest = { entry: basename(entry), sources };
  write("manifest.json", JSON.stringify(manifest));
  for (const path of fs.readdirSync(folder).map((name) => join(folder, name)))
    if (timeOf(path) < lastBuilt - KEEP_MS) fs.rmSync(path, { force: true });
  return manifest;
}

if (process.argv[1] && basename(process.argv[1]) === "bundle.mjs")
  await bundle(process.argv[2] && resolve(process.argv[2]));
