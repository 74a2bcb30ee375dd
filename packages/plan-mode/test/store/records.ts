import { dirname } from "node:path";
import { blankPlan, withStatus, withText } from "@pi-plan/core/internal";
import { namedFileDigests } from "../../src/store/grounding.ts";
import { writeRecord } from "../../src/store/record-file.ts";

/** A plan whose steps have these states, by number. */
export const planWith = (text: string, statuses: Record<number, object> = {}) =>
  withStatus(withText(blankPlan("plan"), text), (_, number) => statuses[number]);

export const CLAIMED = { state: "claimed", evidence: "Done" };

const placeOf = (file: string) => ({ cwd: dirname(file), agentDir: dirname(file) });

export const recordProgress = (file: string, text: string, statuses?: Record<number, object>, place = placeOf(file)) =>
  writeRecord(place, "session", { ...planWith(text, statuses), file });

/** As a proposal does, it also notes the state of the files that the plan names. */
export const recordPlan = (file: string, text: string, cwd: string) =>
  writeRecord(placeOf(file), "session", { ...planWith(text), file }, namedFileDigests(text, cwd));
