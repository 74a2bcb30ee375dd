const EXTENSION = new RegExp(
  "[^./]\\.(?:[cm]?[jt]sx?|json[c5l]?|mdx?|rst|txt|ya?ml|toml|ini|cfg|conf|xml|html?|s?css|less|vue|svelte|astro|" +
    "pyi?|ipynb|rb|erb|go|rs|java|kts?|scala|swift|cs|csproj|cpp|cc|hpp|php|exs?|dart|lua|zig|sh|ps1|sql|prisma|" +
    "graphql|proto|tf|nix|gradle|csv|tsv|svg|png)$",
);
/** Behind a folder these are extensions; alone they are as often a property: `console.log`, `process.env`, `box.h`. */
const WEAK_EXTENSION = /[^./]\.(?:[chmr]|log|lock|env|mod|properties|snap|tmpl|j2)$/;
const WELL_KNOWN =
  /^(?:Makefile|Dockerfile|Gemfile|Justfile|go\.(?:mod|sum)|(?:Cargo|yarn|uv|poetry)\.lock|\.env\.(?:example|sample)|\.[a-z]+(?:ignore|rc)|\.editorconfig|\.gitattributes)$/;
const SOURCE_FOLDER = /^(?:\.\.?|src|lib|apps?|packages|crates|cmd|pkg|internal|tests?|scripts|docs|\.github)\//;

const LOOKALIKES = [
  // Products, calls and host names
  /(?:^|^[A-Z]\w*\/)(?:Node|Next|Nuxt|Vue)\.js$|^(?:docs\.rs|llama\.cpp)$|^[^/]*\w@/,
  /^(?:node|next|nuxt|vue|react|express|nest|three|d3|chart|moment|day|ember|angular|backbone|alpine|solid|p5|pdf|highlight|discord|video)\.js$/i,
  /^(?:res|resp|response|req|request|ctx|this|self|express|console|window|JSON|Response|NextResponse|router|[a-z])\.(?:\w+\.)*(?:json|html|go|sql|txt|xml|csv|conf|cfg)$/,
  /^(?:[\w-]+\.)+(?:com|org|net|io|dev|ai|app|co|sh|rs|in)\//,
  // Placeholders, and a choice between two files
  /(?:^|\/)path\/to\/|\.\.\.|XXX|NNN|YYYY|^(?:foo|bar)\.|\.(?:[jt]sx?|json|md|py)\/./,
  // A suffix that names a kind of file
  /^\.(?:d|test|spec|stories|module|config|min)\./,
  // Built or installed, so absent from a fresh checkout
  /(?:^|\/)(?:node_modules|dist|\.git|\.next|\.venv|__pycache__)\/|^(?:build|out|target|coverage|tmp)\//,
];

/**
 * The file or folder that a word names, without line numbers; undefined if it only looks like one.
 * Outside code, `and/or` and `I/O` are words, so a folder counts there only with its final slash.
 */
export function pathIn(word: string, isCode: boolean): string | undefined {
  if (word.length > 300) return undefined;
  // Pi's file completion writes @src/a.ts; @scope/name/a.js is a package.
  const path = (SOURCE_FOLDER.test(word.slice(1)) ? word.replace(/^@/, "") : word)
    .replace(/(?<=\.\w+)(?:::?|#)[\w:.,#–()-]*$/, "")
    .replace(/(?<=\w)\\(?=\w)/g, "/");
  if (!/^[\p{L}\p{N}_./[(][\p{L}\p{M}\p{N}_./+@()[\] -]*$/u.test(path) || path.includes("//")) return undefined;
  if (/[^/]\(|\)[^/]/.test(path)) return undefined;
  // With a space it is a command, unless it goes on like a name: docs/Release Notes.md.
  if (path.includes(" ") && !/^[^ .]+\/[^ ./]+(?: [^ ./-]+)+\.md$/.test(path)) return undefined;
  const short = path.replace(/^\.\/(?=.)/, "");
  if (LOOKALIKES.some((pattern) => pattern.test(path))) return undefined;
  const name = path.slice(path.lastIndexOf("/") + 1);
  if (!path.includes("/")) {
    const isProduct = !isCode && /^[A-Z]\w*\.js$/.test(name);
    return !isProduct && (EXTENSION.test(name) || ((isCode || name.includes(".")) && WELL_KNOWN.test(name)))
      ? short
      : undefined;
  }
  if (EXTENSION.test(name) || WEAK_EXTENSION.test(name) || WELL_KNOWN.test(name)) return short;
  if (path.startsWith("/") || !/\p{L}/u.test(path)) return undefined;
  const isFolder = path.endsWith("/") ? isCode || SOURCE_FOLDER.test(path) : isCode && SOURCE_FOLDER.test(short);
  return isFolder ? short : undefined;
}
