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
 * A source file that also holds tests, as Rust's often do, is not one.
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
