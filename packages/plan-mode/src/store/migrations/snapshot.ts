// What all versions of a snapshot share.

import type { State } from "@pi-plan/core/internal";
import * as z from "zod";
import { field } from "../../base/values.ts";

export type Stored =
  /** `writer` is the session that stored it: another one for a fork, none for another extension's. */
  { state: State; writer: string | undefined; notice?: string } | { damage: string };

export const NEWER = { damage: "a newer pi-plan wrote it, so update pi-plan" };

export const INCOMPLETE = { damage: "a plan's text or record is missing or altered" };

export const invalid = ({ issues }: z.ZodError) => ({ damage: `its ${issues[0]?.path.join(".")} is not valid` });

/** A snapshot of any version, around the schema of its state. */
export const snapshotOf = <S extends z.ZodType<{ phase: string }>>(state: S) =>
  z
    .object({ enabled: z.boolean(), sessionId: z.string(), state })
    .refine((data) => data.enabled === ["planning", "ready"].includes(String(field(field(data, "state"), "phase"))), {
      path: ["enabled"],
    });
