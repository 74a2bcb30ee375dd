// Models send tool arguments in many spellings of one meaning. These read a value, or give `undefined`; none guesses.

const isBlank = (value: unknown): boolean =>
  value === undefined || value === null || (typeof value === "string" && value.trim() === "");

/** The array or object that a string holds as JSON, perhaps fenced or encoded twice; any other value as it is. */
export function decoded(value: unknown): unknown {
  if (typeof value !== "string") return value;
  try {
    const parsed: unknown = decoded(JSON.parse(value.trim().replace(/^```(?:json)?|```$/g, "")));
    return typeof parsed === "object" ? parsed : value;
  } catch {
    return value;
  }
}

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const spelling = (name: string) => name.toLowerCase().replace(/[_-]/g, "");

/** The first of these fields that is not blank. `multi_select` and `MultiSelect` are spellings of `multiSelect`. */
export function fieldOf(parent: unknown, ...names: string[]): unknown {
  const fields = Object.entries(isRecord(parent) ? parent : {}).filter(([, value]) => !isBlank(value));
  return names.flatMap((name) => fields.filter(([key]) => spelling(key) === spelling(name)))[0]?.[1];
}

/** The fields of a call, also when they came as a JSON string or wrapped in a lone `arguments` or `input`. */
export function argumentsOf(input: unknown): unknown {
  const args = decoded(input);
  const alone = isRecord(args) && Object.keys(args).length === 1;
  const inner = alone ? decoded(fieldOf(args, "arguments", "args", "input", "parameters", "params")) : undefined;
  return isRecord(inner) ? inner : args;
}

/** Trimmed text; a number or a boolean counts as written. */
export const textOf = (value: unknown): string | undefined =>
  ["string", "number", "boolean"].includes(typeof value) ? String(value).trim() || undefined : undefined;

export const isTrue = (value: unknown): boolean => /^(true|yes|1)$/i.test(textOf(value) ?? "");

const isEmpty = (value: unknown): boolean =>
  isBlank(value) || value === false || (typeof value === "object" && Object.values(value ?? {}).every(isEmpty));

/** The items of a list, without the empty ones that strict decoding makes a model fill in. One item is a list of one. */
export const listOf = (value: unknown): unknown[] =>
  [decoded(value)].flat().filter((item) => item === false || !isEmpty(item));
