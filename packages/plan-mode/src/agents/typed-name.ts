// The argument of `/plan model`.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { quote } from "@pi-plan/core";
import { listed } from "../base/labels.ts";
import { type ModelChoice, modelName, parseModelName } from "../settings/settings.ts";
import { choiceOf, lookUp, selectableModels } from "./candidates.ts";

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
