// Whether a model can be used.
import { setTimeout as sleep } from "node:timers/promises";
import type { Api, Model } from "@earendil-works/pi-ai";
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

/** The session's own model may be missing from the registry: `pi --model` takes an id that no catalogue lists. */
export const findModel = ({ modelRegistry, model }: ExtensionContext, choice: ModelChoice): Model<Api> | undefined =>
  modelRegistry.find(choice.provider, choice.modelId) ??
  (model && sameModel(choiceOf(model), choice) ? model : undefined);

/** The model, or why it cannot be used, as far as can be told without waiting. */
export function lookUp(ctx: ExtensionContext, choice: ModelChoice): Model<Api> | string {
  const model = findModel(ctx, choice);
  if (!model) return "unknown";
  const inScope =
    ctx.scopedModels.length === 0 || ctx.scopedModels.some((one) => sameModel(choiceOf(one.model), choice));
  if (!inScope) return "outside this session's models";
  return ctx.modelRegistry.hasConfiguredAuth(model) ? model : "not logged in";
}

/** Fetches the credentials, which may run a command or refresh a token. */
export async function authenticate(ctx: ExtensionContext, model: Model<Api>): Promise<"ok" | "failed" | "timed out"> {
  const timer = new AbortController();
  try {
    return await Promise.race([
      ctx.modelRegistry.getApiKeyAndHeaders(model).then(({ ok }) => (ok ? "ok" : "failed")),
      sleep(AUTH_PATIENCE_MS, "timed out" as const, { signal: timer.signal }),
    ]);
  } finally {
    timer.abort();
  }
}

interface Search {
  usable?: ModelChoice;
  /** Each candidate passed over, with the reason. */
  skipped: string[];
}

/** The first candidate that authenticates in time. */
export async function firstUsable(ctx: ExtensionContext, candidates: readonly ModelChoice[]): Promise<Search> {
  const distinct = candidates.filter((choice, at) => candidates.findIndex((other) => sameModel(other, choice)) === at);
  const skipped: string[] = [];
  for (const choice of distinct) {
    const model = lookUp(ctx, choice);
    if (typeof model === "string") {
      skipped.push(`${modelName(choice)} (${model})`);
      continue;
    }
    const outcome = await authenticate(ctx, model);
    if (outcome === "ok") return { usable: choice, skipped };
    skipped.push(`${modelName(choice)} (authentication ${outcome})`);
  }
  return { skipped };
}
