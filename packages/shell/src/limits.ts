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
