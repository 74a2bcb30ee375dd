import { setTimeout as sleep } from "node:timers/promises";
import { type Api, type AssistantMessage, isRetryableAssistantError, type Model } from "@earendil-works/pi-ai";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { ModelSetting } from "@pi-plan/core";
import { type ModelChoice, modelName } from "../settings/settings.ts";

const AUTH_PATIENCE_MS = 2_000;

export const choiceOf = (model: Pick<Model<Api>, "provider" | "id">): ModelChoice => ({
  provider: model.provider,
  modelId: model.id,
});

export const sameModel = (a: ModelSetting["model"], b: ModelSetting["model"]): boolean =>
  a?.provider === b?.provider && a?.modelId === b?.modelId;

/** The models that the user may pick from: the session's scope if it has one. */
export const selectableModels = (ctx: ExtensionContext): Model<Api>[] =>
  ctx.scopedModels.length > 0 ? ctx.scopedModels.map(({ model }) => model) : ctx.modelRegistry.getAvailable();

/** The model, or why it cannot be used, as far as can be told without waiting. */
export function lookUp(ctx: ExtensionContext, choice: ModelChoice): Model<Api> | string {
  const model = ctx.modelRegistry.find(choice.provider, choice.modelId);
  if (!model) return "unknown";
  const inScope =
    ctx.scopedModels.length === 0 || ctx.scopedModels.some((one) => sameModel(choiceOf(one.model), choice));
  if (!inScope) return "outside this session's models";
  return ctx.modelRegistry.hasConfiguredAuth(model) ? model : "not logged in";
}

export interface Search {
  usable?: { choice: ModelChoice; model: Model<Api> };
  /** Each candidate passed over, with the reason. */
  skipped: string[];
}

/** The first candidate that authenticates in time. */
export async function firstUsable(ctx: ExtensionContext, candidates: readonly ModelChoice[]): Promise<Search> {
  const registry = ctx.modelRegistry;
  const known = candidates
    .filter((choice, at) => candidates.findIndex((other) => sameModel(other, choice)) === at)
    .map((choice) => ({ choice, model: lookUp(ctx, choice) }));
  const skipped: string[] = [];
  for (const { choice, model } of known) {
    if (typeof model !== "string") {
      const timer = new AbortController();
      const late = sleep(AUTH_PATIENCE_MS, { ok: false }, { signal: timer.signal });
      const { ok } = await Promise.race([registry.getApiKeyAndHeaders(model), late]).finally(() => timer.abort());
      if (ok) return { usable: { choice, model }, skipped };
    }
    skipped.push(`${modelName(choice)} (${typeof model === "string" ? model : "authentication failed"})`);
  }
  return { skipped };
}

const SPENT = /quota|usage.?limit|out of budget|billing|credit balance|available balance|allowance/i;

/** A limit that waiting a moment will not lift. Rate limits and outages are left to Pi's retries. */
export const isOutOfQuota = (reply: AssistantMessage | undefined): boolean =>
  reply?.stopReason === "error" && SPENT.test(reply.errorMessage ?? "") && !isRetryableAssistantError(reply);

export function candidatesAfter(chain: readonly ModelChoice[], spent: ModelChoice): readonly ModelChoice[] {
  const at = chain.findIndex((choice) => sameModel(choice, spent));
  const tried = chain.slice(0, at + 1);
  return at < 0 ? [] : chain.filter((choice) => !tried.some((earlier) => sameModel(earlier, choice)));
}
