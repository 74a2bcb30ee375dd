// Two sessions can hold one plan. Each keeps what it changed, and takes what the other did.
import type { Plan, PlanRecord } from "./record.ts";
import { RECORD_KEYS, sameData } from "./record.ts";
import { withRecord } from "./revise.ts";

const keyOf = (item: unknown): string => String((item as { id?: unknown } | null)?.id ?? JSON.stringify(item));

/** An item is known by its id, or else by its content. Where both changed one, ours stands. */
function mergeLists(base: readonly unknown[], ours: readonly unknown[], theirs: readonly unknown[]): unknown[] {
  const [inBase, inOurs, inTheirs] = [base, ours, theirs].map(
    (list) => new Map(list.map((item) => [keyOf(item), item])),
  );
  const isOurChange = (key: string) => !sameData(inBase?.get(key), inOurs?.get(key));
  return [
    ...theirs.flatMap((item) => (isOurChange(keyOf(item)) ? (inOurs?.get(keyOf(item)) ?? []) : [item])),
    ...ours.filter((item) => !inTheirs?.has(keyOf(item)) && isOurChange(keyOf(item))),
  ];
}

/** The plan with the changes that another session made to its record since that was `before`. */
export function withTheirChanges(plan: Plan, before: Partial<PlanRecord>, now: Partial<PlanRecord>): Plan {
  const [base, theirs] = [withRecord(plan, before), withRecord(plan, now)];
  const fields = RECORD_KEYS.map((key) => {
    const [was, mine, other] = [base[key], plan[key], theirs[key]];
    if (sameData(mine, was)) return [key, other];
    if (sameData(other, was) || !Array.isArray(mine) || !Array.isArray(other)) return [key, mine];
    return [key, mergeLists(Array.isArray(was) ? was : [], mine, other)];
  });
  return withRecord(plan, Object.fromEntries(fields));
}
