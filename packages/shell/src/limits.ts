/** Longer commands are unproven without being parsed. Counted in UTF-16 code units, like `String.length`. */
export const MAX_COMMAND_LENGTH = 256 * 1024;

/** How deep substitutions, blocks and wrappers may nest. It keeps every recursion far from the end of the stack. */
export const MAX_NESTING = 32;

export const TOO_DEEP = `the command is nested deeper than the limit of ${MAX_NESTING} levels`;

/** Why a command is not even parsed, if it is not. Callers in plain JavaScript can pass anything. */
export function pastLimits(command: unknown): string | undefined {
  if (typeof command !== "string") return "the command is not text";
  return command.length > MAX_COMMAND_LENGTH ? "the command is longer than the limit of 256 KiB" : undefined;
}

/** The least that tree-sitter starts with. A runaway recovery from a syntax error ends only when this is full. */
export const PARSER_MEMORY_MIB = 32;
/** Processor time, which unlike the clock stands still while a busy machine runs something else. */
const MAX_MS = 200;
/** Dense valid text parses at about 1,000 characters a millisecond, so a long command gets twice what it needs. */
const CHARACTERS_PER_MS = 500;
/** An ordinary command is parsed before this many calls of `spend`, and so is never timed. */
const UNTIMED_CALLS = 20;

const LIMITS = {
  // The lexer may scan to the end for each token. Valid text takes about two passes.
  characters: { most: 800_000, unit: "characters read" },
  // Recovery from a syntax error can take quadratic time, and serves only to name the command's writes.
  stepsInError: { most: 2000, unit: "steps after a syntax error" },
  nodesInError: { most: 5000, unit: "nodes with a syntax error" },
};

const pastLimit = (limit: string) =>
  `parsing the command takes more than the limit of ${limit}; correct its syntax or split it up`;

export const OUT_OF_MEMORY = pastLimit(`${PARSER_MEMORY_MIB} MiB`);

function processorMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** What parsing one command may take, with all the scripts inside it. */
export class Allowance {
  /** Names the first limit that was passed. */
  exceeded: string | undefined;
  readonly #spent = { characters: 0, stepsInError: 0, nodesInError: 0 };
  #calls = 0;
  #deadline: number | undefined;
  readonly #mostMs: number;

  constructor(commandLength = 0) {
    this.#mostMs = Math.max(MAX_MS, Math.floor(commandLength / CHARACTERS_PER_MS));
  }

  /** Counts work, looks at the time, and returns whether parsing may go on. */
  spend(work: keyof typeof LIMITS, amount: number): boolean {
    const { most, unit } = LIMITS[work];
    this.#spent[work] += amount;
    if (this.#spent[work] > most) this.exceeded ??= pastLimit(`${most} ${unit}`);
    if (++this.#calls > UNTIMED_CALLS) {
      const now = processorMs();
      this.#deadline ??= now + this.#mostMs;
      if (now > this.#deadline) this.exceeded ??= pastLimit(`${this.#mostMs} ms`);
    }
    return this.exceeded === undefined;
  }
}
