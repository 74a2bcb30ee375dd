import { getSupportedThinkingLevels } from "@earendil-works/pi-ai";
import type { Waiter, WithPi } from "../session/ports.ts";
import { type ModelChoice, modelName, THINKING_LEVELS } from "../settings/settings.ts";
import { choiceOf, selectableModels } from "./candidates.ts";

/**
 * Lets the user pick a model and, where it has several, a thinking level. Undefined if they back out.
 * `othersFirst` lists other providers' models first and the session's own last.
 */
export async function pickModel(
  rt: WithPi & Waiter,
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
