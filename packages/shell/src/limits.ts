/** Longer commands are unproven without being parsed. Counted in UTF-16 code units, like `String.length`. */
export const MAX_COMMAND_LENGTH = 256 * 1024;

/** How deep substitutions, blocks and wrappers may nest. It keeps every recursion far from the end of the stack. */
export const MAX_NESTING = 32;

/**
 * When a pipeline ends in a syntax error, the bash grammar needs memory by the square of its stages. Running out would
 * end the parser for good, so they are counted beforehand, quoted or not.
 */
const MAX_PIPES = 2000;

export const TOO_DEEP = `the command is nested deeper than the limit of ${MAX_NESTING} levels`;

/** Why a command is not even parsed, if it is not. Callers in plain JavaScript can pass anything. */
export function pastLimits(command: unknown): string | undefined {
  if (typeof command !== "string") return "the command is not text";
  if (command.length > MAX_COMMAND_LENGTH) return "the command is longer than the limit of 256 KiB";
  if (command.length > MAX_PIPES && command.split("|").length - 1 > MAX_PIPES) {
    return `the command holds more than the limit of ${MAX_PIPES} | characters`;
  }
  return undefined;
}
