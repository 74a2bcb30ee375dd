/** A command line's words and operators. Quoted text stays inside its word. */
const TOKEN = /&&|\|\||\|&?|[;\n()]|(?:\d*[<>]&|&>|[^\s'"\\;&|()`]|\\.|'[^']*'|"(?:[^"\\`]|\\.)*")+|[^ \t]/gs;
/** Words are joined by NUL in these two. Neither changes what a command's status means. */
const FINAL_REDIRECTS = /(?:\0(?:\d?>&\d|[\d&]?>>?\0?[^\0<>|]+))+$/;
const HARMLESS_PREFIX = /^(?:(?:time|timeout\0\d+[sm]?|(?:CI|NO_COLOR|FORCE_COLOR)=\w+)\0)+/;
/** After these, the rest of a line may not run, or may not mean what it says, although the status is 0. */
const CHANGES_THE_SHELL =
  /^(?:exit|exec|return|logout|eval|trap|alias|hash|enable|shopt|set|builtin|command|function|coproc|if|for|while|until|case|select|[{}]|\[\[)$/;
const MAX_COMMAND_LENGTH = 20_000;

/**
 * Whether exit status 0 of the bash command line `command` proves that `check` succeeded: the check must be a run of
 * links in the line's final `&&` chain. What is not understood proves nothing.
 */
export function commandProvesCheck(command: string, check: string): boolean {
  if (command.length > MAX_COMMAND_LENGTH || check.trim() === "") return false;
  if (command.trim() === check.trim()) return true;
  const ran = tokenize(command);
  const wanted = tokenize(check);
  if (!ran || !wanted || wanted.length === 0) return false;
  if (ran.join("\0") === wanted.join("\0")) return true;
  if (wanted.some((token) => token === "||" || token === ";")) return false;
  const links = provenLinks(ran);
  const needed = split(wanted, "&&").map(spelling);
  return links.some((_, start) => needed.every((link, offset) => links[start + offset]?.includes(link)));
}

/** Undefined for syntax that hides where commands begin and end: substitutions, here-documents, open quotes. */
function tokenize(line: string): string[] | undefined {
  const tokens: string[] = [];
  let inComment = false;
  for (const token of line.replaceAll(" \\\n", " ").match(TOKEN) ?? []) {
    if (token === "\n") inComment = false;
    else if (token.startsWith("#")) inComment = true;
    if (inComment) {
      if (token.includes("\n")) return undefined;
    } else if (token === "\n") {
      if (!["&&", "||", "|", ";"].includes(tokens.at(-1) ?? ";")) tokens.push(";");
    } else {
      if (/^['"`\\&()]$|<<|\$[('[]|\$\{(?!\w+\})/.test(token)) return undefined;
      tokens.push(token);
    }
  }
  return tokens.at(-1) === ";" ? tokens.slice(0, -1) : tokens;
}

/** For each link that must have succeeded if the whole line did, the commands that it proves. */
function provenLinks(tokens: readonly string[]): string[][] {
  const lists = split(tokens, ";");
  const links = lists.flatMap((list) => split(list, "&&", "||"));
  const isOption = (link: readonly string[]) => /^set(?: -[eux]*o pipefail| -[eux]+)+$/.test(link.join(" "));
  if (links.some((link) => !isOption(link) && changesTheShell(link))) return [];
  const last = lists.at(-1) ?? [];
  // In `a || b && c`, only `c` is sure to have run.
  const chain = split(last.slice(last.lastIndexOf("||") + 1), "&&").slice(last.includes("||") ? 1 : 0);
  const [first = []] = links;
  const pipefail = isOption(first) && first.includes("pipefail");
  return chain.map((link) => {
    const stages = pipefail && !link.includes("!") ? split(link, "|") : [];
    return [link, ...stages].map(spelling).flatMap((command) => {
      const quiet = command.replace(FINAL_REDIRECTS, "");
      return [command, quiet, quiet.replace(HARMLESS_PREFIX, "")];
    });
  });
}

function changesTheShell(link: readonly string[]): boolean {
  const program = link.find((word) => !/^(?:\w+=|time$|!$|-)/.test(word)) ?? "";
  return /[$<>]/.test(program) || CHANGES_THE_SHELL.test(program.replace(/['"\\]/g, ""));
}

/** Equal for commands that differ only in spacing and needless quotes. */
function spelling(words: readonly string[]): string {
  return words.map((word) => word.replace(/^(['"])([\w./:@,+-]+)\1$/, "$2")).join("\0");
}

function split(tokens: readonly string[], ...separators: string[]): string[][] {
  const parts: string[][] = [[]];
  for (const token of tokens) {
    if (separators.includes(token)) parts.push([]);
    else parts.at(-1)?.push(token);
  }
  return parts;
}
