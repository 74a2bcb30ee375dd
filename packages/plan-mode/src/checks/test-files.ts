const FOLDERS = [
  /^(?:(?:unit|integration|e2e|functional)[_-]?)?tests?$|^(?:spec|e2e|cypress)$/i,
  /^(?:test[_-]?(?:data|fixtures|helpers|utils)|__(?:tests?|mocks|fixtures|\w*snapshots)__)$/i,
  // Gradle's source sets, and the test projects of .NET and Xcode: androidTest, Shop.Tests, ShopUITests
  /^[a-z]+Test$|\.(?:Unit|Integration)?Tests?$|[a-zI]Tests$/,
];

/** Products have folders of these names too, so source code in them is left to count as such. */
const DATA = /(?:^|\/)(?:fixtures|snapshots)\/(?!.*\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|kt|cs)$)/;

const FILES = [
  /[._-](?:tests?|spec)\.(?:[cm]?[jt]sx?|py|go|rs|rb|exs|dart|lua|php|c|cc|cpp|sh)$|\.(?:cy|test-d)\.[jt]sx?$/,
  /^test[_-].*\.(?:[cm]?[jt]s|py|rb|c|cc|cpp|sh)$|^tests?\.(?:[cm]?[jt]s|py|rs|sh)$|^conftest\.py$/,
  /[a-z\d](?:Tests?|IT)\.(?:java|kt|scala|groovy|cs|fs|vb|swift|php)$/,
  /\.(?:snap|golden|ambr|bats|feature)$|^(?:(?:jest|vitest)\.setup|setupTests)\.[cm]?[jt]sx?$/,
];

/**
 * Whether a file is a test, or a fixture, snapshot or helper of one, by its path from the project's root with `/`.
 * A source file that also holds tests is not one: see `partsOf`.
 */
export function isTestFile(path: string): boolean {
  const folders = path.split("/");
  const name = folders.pop() ?? "";
  return (
    DATA.test(path) ||
    FILES.some((pattern) => pattern.test(name)) ||
    folders.some((folder) => FOLDERS.some((pattern) => pattern.test(folder)))
  );
}

/** No test depends on it, so it does not make a step of tests into one of code. */
export const isProse = (path: string): boolean => /\.(?:mdx?|rst|adoc)$/i.test(path);

export const mayHoldTests = (path: string): boolean => path.endsWith(".rs") && !isTestFile(path);

const TEST_MODULE = /^#\[cfg\(test\)\]\s*(?:#\[.*\s*)*(?:pub\S* )?mod \w+ \{$[\s\S]*?^\}$\s*/gm;

/** A Rust source file as its modules of tests, and the rest. */
export const partsOf = (text: string) => ({
  code: text.replace(TEST_MODULE, ""),
  tests: text.match(TEST_MODULE)?.join("") ?? "",
});
