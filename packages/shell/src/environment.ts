import type { Value } from "./value.ts";

/** Names that bash itself, the loader or the C library acts on. */
const SYSTEM = [
  /^(_|PATH|CDPATH|FPATH|IFS|ENV|HOME|SHELL|SHELLOPTS|SHLVL|PWD|OLDPWD|DIRSTACK|PS\d|PROMPT_COMMAND|TMPDIR|TMP|TEMP)$/,
  /^(GLOBIGNORE|GLOBSORT|EXECIGNORE|POSIXLY_CORRECT|_POSIX2_VERSION|OPT(IND|ARG|ERR)|S?RANDOM|SECONDS|LINENO|TMOUT)$/,
  /^(E?UID|PPID|GROUPS|FUNCNAME|FUNCNEST|PIPESTATUS|MAILCHECK|LOCPATH|NLSPATH|HOSTALIASES)$/,
  /^(BASH|HIST|EPOCH|COMP_|LD_|DYLD_|GCONV_|GLIBC_|MALLOC_|Malloc|TEXTDOMAIN)/,
];

/** Names that programs act on and that may already be exported, so that a plain assignment reaches them. */
const TOOLS = [
  /^(GIT|GH|SSH|SSL|XDG|NODE|NPM|YARN|PNPM|COREPACK|PIP|UV|CARGO|DOCKER|RIPGREP|CURL|TAR|JAVA|HOMEBREW|CGO)_/,
  /^(GO[A-Z0-9]+|GZIP|BZIP2?|ZIPINFO|UNZIP|TAPE|EDITOR|VISUAL|BROWSER|CC|CXX|MORE|GREP)$/,
  /^(LESS|MAN[A-Z]|PYTHON|PERL|RUBY|RUST|KUBE|AWK|npm_config_)/,
  /(PAGER|ASKPASS|CONFIG_PATH|_OPT|OPTS|_OPTIONS|_proxy|_PROXY|_HOME|[A-Z]PATH|WGETRC)$/,
];

/** Names that only change how output looks, for every program with a spec. */
const COSMETIC = [
  /^(LC_[A-Z]+|LANG|LANGUAGE|TZ|TERM|COLUMNS|LINES|CI|NO_COLOR|FORCE_COLOR|CLICOLOR(_FORCE)?|(GREP|LS|JQ)_COLORS?)$/,
  /^(GIT_(OPTIONAL_LOCKS|TERMINAL_PROMPT|LITERAL_PATHSPECS|CONFIG_NOSYSTEM)|GH_(REPO|FORCE_TTY|PROMPT_DISABLED))$/,
  /^(TIME_STYLE|QUOTING_STYLE|BLOCK_?SIZE|NODE_ENV|GOOS|GOARCH|CGO_ENABLED|PYTHONDONTWRITEBYTECODE|PYTHONUNBUFFERED)$/,
];

const matches = (patterns: readonly RegExp[], name: string) => patterns.some((pattern) => pattern.test(name));

function isCosmetic(name: string, value: Value): boolean {
  const isPlainPager = /^(GIT_|GH_|MAN|SYSTEMD_)?PAGER$/.test(name) && value.exact && /^(cat)?$/.test(value.text);
  return isPlainPager || matches(COSMETIC, name);
}

/** Whether setting a variable, even without exporting it, can change what later commands do. */
export const steersShell = (name: string, value: Value) =>
  !isCosmetic(name, value) && (matches(SYSTEM, name) || matches(TOOLS, name));

/** Whether a program that takes settings from its environment could act on this variable. */
export const steersPrograms = (name: string, value: Value) =>
  !isCosmetic(name, value) && (/[A-Z]/.test(name) || steersShell(name, value));

export const steeringReason = (name: string) => `setting ${name} can change what programs run or write`;
