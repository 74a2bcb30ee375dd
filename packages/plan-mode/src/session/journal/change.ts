// A record is stored as its difference from the one before: whole, each tick would repeat all the earlier evidence.
import { sameData } from "@pi-plan/core/internal";
import { field } from "../../base/values.ts";

/** Of a list, its length and the items that differ, by index. `null` removes a field. */
export function changeBetween(before: object, after: object): object {
  const changed = Object.keys({ ...before, ...after }).filter(
    (key) => !sameData(field(before, key), field(after, key)),
  );
  return Object.fromEntries(
    changed.map((key) => {
      const value = field(after, key) ?? null;
      if (!Array.isArray(value)) return [key, value];
      const items = [...value.entries()].filter(([at, item]) => !sameData(item, field(field(before, key), String(at))));
      return [key, { length: value.length, ...Object.fromEntries(items) }];
    }),
  );
}

const LONGEST_LIST = 1_000_000;

/** `change` comes from a session file, so the result has to be validated. */
export function applyChange(before: object, change: unknown): object {
  const fields = Object.entries(Object(change)).map(([key, value]) => {
    if (typeof value !== "object" || value === null) return [key, value ?? undefined];
    const length = Math.min(Number(field(value, "length")), LONGEST_LIST);
    return [key, Array.from({ length }, (_, at) => field(value, String(at)) ?? field(field(before, key), String(at)))];
  });
  return { ...before, ...Object.fromEntries(fields) };
}
