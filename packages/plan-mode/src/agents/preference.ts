// Which model and thinking level the settings ask for, before anything is known to work.

import type { ModelSetting } from "@pi-plan/core";
import type { Round } from "@pi-plan/core/internal";
import { isPlanning } from "@pi-plan/core/internal";
import type { Configured, WithPi } from "../session/ports.ts";
import type { ModelChoice } from "../settings/settings.ts";
import { choiceOf, sameModel } from "./candidates.ts";

export type Role = "plan" | "here" | "fresh";

/** Candidates in order, and what applies when none works or a candidate names no thinking level. */
export interface Preference {
  candidates: readonly ModelChoice[];
  otherwise: ModelSetting;
}

export const currentSetting = ({ ctx, pi }: WithPi): ModelSetting => ({
  model: ctx.model && choiceOf(ctx.model),
  thinkingLevel: pi.getThinkingLevel(),
});

/** The setting from before the round, except for what the user has changed since. */
export function settingBefore(rt: WithPi, round: Round | undefined): ModelSetting {
  const now = currentSetting(rt);
  if (!round?.models) return now;
  const { before, applied } = round.models;
  const model = sameModel(now.model, applied.model) ? before.model : undefined;
  const thinkingLevel = now.thinkingLevel === applied.thinkingLevel ? before.thinkingLevel : undefined;
  return { model: model ?? now.model, thinkingLevel: thinkingLevel ?? now.thinkingLevel };
}

/** `once` is the choice made in the review. */
export function preferenceFor(rt: Configured & WithPi, role: Role, once?: ModelChoice): Preference {
  const { planModels, planThinking, buildModels, freshModel, freshThinking } = rt.settings.current;
  const now = currentSetting(rt);
  const before = settingBefore(rt, isPlanning(rt.state) ? rt.state.round : undefined);
  const builders = once ? [once, ...buildModels] : buildModels;
  switch (role) {
    case "plan":
      return {
        candidates: planModels,
        otherwise: { model: now.model, thinkingLevel: planThinking ?? before.thinkingLevel },
      };
    case "here":
      return { candidates: builders, otherwise: before };
    case "fresh":
      return {
        candidates: freshModel ? [...builders, freshModel] : builders,
        otherwise: { model: now.model, thinkingLevel: freshThinking ?? now.thinkingLevel },
      };
  }
}

export function settingOf(choice: ModelChoice | undefined, { otherwise }: Preference): ModelSetting {
  if (!choice) return otherwise;
  const { provider, modelId, thinkingLevel = otherwise.thinkingLevel } = choice;
  return { model: { provider, modelId }, thinkingLevel };
}
