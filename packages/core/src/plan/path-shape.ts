const EXTENSION = new RegExp(
  "[^./]\\.(?:[cm]?[jt]sx?|json[c5l]?|mdx?|rst|txt|ya?ml|toml|ini|cfg|conf|xml|html?|s?css|vue|svelte|astro|" +
    "pyi?|ipynb|rb|erb|go|rs|java|kts?|scala|swift|cs|csproj|cpp|cc|hpp|php|exs?|dart|lua|zig|sh|ps1|sql|prisma|" +
    "graphql|proto|tf|nix|gradle)$",
);
/** Behind a folder these name files; alone they are as often a property or a user's data: `console.log`, `photo.png`. */
const WEAK_EXTENSION = /[^./]\.(?:[chmr]|log|lock|env|mod|properties|snap|tmpl|j2|less|csv|tsv|svg|png)$/;
const WELL_KNOWN =
  /^(?:Makefile|Dockerfile|Gemfile|Justfile|go\.(?:mod|sum)|(?:Cargo|yarn|uv|poetry)\.lock|\.env\.(?:example|sample)|\.[a-z]+(?:ignore|rc)|\.editorconfig|\.gitattributes)$/;
export const SOURCE_FOLDER = /^(?:\.\.?|src|lib|apps?|packages|crates|cmd|pkg|internal|tests?|scripts|docs|\.github)\//;

/** With a space it is a command, unless it starts like a path and goes on like a name: docs/Release Notes.md. */
const SPACED_NAME = /^(?:[^ ./]+\/[^ .]*[^ ./]|\p{Lu}\p{Ll}+(?= \p{Lu}.*\/))(?: [^ ./-][^ .]*)+\.\w+$/u;
const RUNS_A_SCRIPT = /^(?:\S*\/)?(?:bin|scripts?|tools)\//;

const LOOKALIKES = [
  // Products, calls and host names
  /(?:^|^[A-Z]\w*\/)(?:Node|Next|Nuxt|Vue)\.js$|^(?:docs\.rs|llama\.cpp)$|^[^/]*\w@/,
  /^(?:node|next|nuxt|vue|react|express|nest|three|d3|chart|moment|day|ember|angular|backbone|alpine|solid|p5|pdf|highlight|discord|video)\.js$/i,
  /^(?:res|resp|response|req|request|ctx|this|self|express|console|window|JSON|Response|NextResponse|router|[a-z])\.(?:\w+\.)*(?:json|html|go|sql|txt|xml|csv|conf|cfg)$/,
  /^(?:[\w-]+\.)+(?:com|org|net|io|dev|ai|app|co|sh|rs|in)\//,
  // Git's refs, API prefixes and system headers
  /^refs\/|^(?:api\/)?v\d+\/$|^(?:sys|linux|arpa|netinet)\/\w+\.h$/,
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
  if (path.includes(" ") && (!SPACED_NAME.test(path) || RUNS_A_SCRIPT.test(path))) return undefined;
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

/**
 * Whether a path in a plan may mean `file`: by its last parts, as an import, which has `../db.js` for `src/db.ts`, or
 * with a dotted folder's name cut short, as `Api/Db.cs` for `Shop.Api/Db.cs`.
 */
export function pathMayMean(path: string, file: string): boolean {
  const tail = path.replace(/^(?:\.\.\/)+|\/$/g, "");
  const forms = [file, file.replace(/\.\w+$/, ""), file.replace(/\.tsx?$/, ".js")];
  return forms.some(
    (form) => `/${form}`.endsWith(`/${tail}`) || (/^[A-Z].*\//.test(tail) && form.endsWith(`.${tail}`)),
  );
}
