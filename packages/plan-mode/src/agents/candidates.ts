// Whether a model can be used.

import { setTimeout as sleep } from "node:timers/promises";
import { type Api, getSupportedThinkingLevels, type Model } from "@earendil-works/pi-ai";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { ModelSetting } from "@pi-plan/core";
import { quote } from "@pi-plan/core/internal";
import { listed } from "../base/labels.ts";
import type { Runtime } from "../session/runtime.ts";
import { type ModelChoice, modelName, parseModelName, THINKING_LEVELS } from "../settings/settings.ts";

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

// The argument of `/plan model`.

const containing = (ctx: ExtensionContext, text: string): ModelChoice[] =>
  selectableModels(ctx)
    .map(choiceOf)
    .filter((choice) => modelName(choice).toLowerCase().includes(text.toLowerCase()));

/** Tells `/plan model sonnet` and `/plan model gpt5` from the task `/plan model billing`. */
export const meansModel = (ctx: ExtensionContext, word: string): boolean =>
  /[/\d]/.test(word) || containing(ctx, word).length > 0;

/** The usable model that `provider/id`, or an id alone, names in any letter case. Otherwise a message for the user. */
export function modelNamed(ctx: ExtensionContext, typed: string, command = "/plan model"): ModelChoice | string {
  const near = containing(ctx, typed);
  const isTyped = (name: string) => name.toLowerCase() === typed.toLowerCase();
  const withId = near.filter(({ modelId }) => isTyped(modelId));
  const named = near.find((choice) => isTyped(modelName(choice))) ?? (withId.length === 1 ? withId[0] : undefined);
  const choice = named ?? parseModelName(typed);
  const found = choice ? lookUp(ctx, choice) : withId.length > 1 ? "several providers have it" : "unknown";
  if (choice && typeof found !== "string") return choice;
  const advice = !named && near.length > 0 ? `Name one of ${listed(near.map(modelName))}, or pick` : "Pick";
  return `Cannot use ${quote(typed)} (${found}). ${advice} a model with ${command}.`;
}

/**
 * Lets the user pick a model and, where it has several, a thinking level. Undefined if they back out.
 * `othersFirst` lists other providers' models first and the session's own last.
 */
export async function pickModel(
  rt: Runtime,
  title: string,
  current?: ModelChoice,
  { othersFirst = false } = {},
): Promise<ModelChoice | undefined> {
  const own = rt.ctx.model;
  const likeness = ({ provider, id }: { provider: string; id: string }) =>
    othersFirst && provider === own?.provider ? 1 + Number(id === own.id) : 0;
  const offered = selectableModels(rt.ctx).toSorted((a, b) => likeness(a) - likeness(b));
  const models = new Map(offered.map((model) => [modelName(choiceOf(model)), model]));
  const rows = [...models].map(([id, { name }]) => ({ id, label: id, description: name }));
  const marked = othersFirst ? undefined : (current ?? (own && choiceOf(own)));
  const selected = marked ? [modelName(marked)] : [];
  const model = await rt.show({ kind: "picker", title, rows, selected }, (shown) =>
    typeof shown === "object" ? models.get(shown.ids[0] ?? "") : undefined,
  );
  if (!model) return undefined;

  const levels = THINKING_LEVELS.filter((level) => getSupportedThinkingLevels(model).includes(level));
  if (levels.length < 2) return choiceOf(model);
  const choices = levels.map((level) => ({ id: level, label: level }));
  const level = current?.thinkingLevel ?? rt.pi.getThinkingLevel();
  return rt.show({ kind: "menu", title: "Thinking level", choices, selected: level }, (shown) =>
    typeof shown === "object" ? { ...choiceOf(model), thinkingLevel: shown.id } : undefined,
  );
}
