/** Longer commands are unproven without being parsed. Counted in UTF-16 code units, like `String.length`. */
export const MAX_COMMAND_LENGTH = 256 * 1024;

/** How deep substitutions, blocks and wrappers may nest. It keeps every recursion far from the end of the stack. */
export const MAX_NESTING = 32;

export const TOO_LONG = "the command is longer than the limit of 256 KiB";
export const TOO_DEEP = `the command is nested deeper than the limit of ${MAX_NESTING} levels`;
