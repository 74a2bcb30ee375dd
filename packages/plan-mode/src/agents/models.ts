import { isDeepStrictEqual } from "node:util";
import {
  type Api,
  type AssistantMessage,
  clampThinkingLevel,
  isRetryableAssistantError,
  type Model,
} from "@earendil-works/pi-ai";
import type { ModelSetting } from "@pi-plan/core";
import { isPlanning, type Round } from "@pi-plan/core/internal";
import { createQueue, messageOf } from "../base/values.ts";
import { notify } from "../pi/output.ts";
import type { Runtime } from "../session/runtime.ts";
import { type ModelChoice, modelName } from "../settings/settings.ts";
import { authenticate, choiceOf, findModel, firstUsable, lookUp, sameModel } from "./candidates.ts";

export type Destination = Exclude<Role, "plan">;

/** The setting to use, and what to say if it was not the first choice. */
export interface Resolved {
  setting: ModelSetting;
  notice?: string;
  /** No candidate worked, and neither do the credentials of the model that is left. */
  loginFailed?: boolean;
}

/** Finds the model that plans and the one that builds, and switches the session between them. */
export class Models {
  readonly #rt: Runtime;
  /** The models that we switched away from, by name. Pi forgets one that its registry does not list. */
  readonly #left = new Map<string, Model<Api>>();
  readonly #inTurn = createQueue();
  #roundBeforeTree: Round | undefined;

  constructor(rt: Runtime) {
    this.#rt = rt;
  }

  /** Resolves when no switch is under way, so that a request never goes to the model being left. */
  get settled(): Promise<unknown> {
    return this.#inTurn(() => {});
  }

  find(choice: ModelChoice): Model<Api> | undefined {
    return findModel(this.#rt.ctx, choice) ?? this.#left.get(modelName(choice));
  }

  /** The model that would plan or build now, for a label. */
  expected(role: Role, once?: ModelChoice): string {
    const { ctx } = this.#rt;
    const preference = preferenceFor(this.#rt, role, once);
    const choice = preference.candidates.find((candidate) => typeof lookUp(ctx, candidate) !== "string");
    const { model, thinkingLevel = "off" } = settingOf(choice, preference);
    if (!model) return "no model";
    const found = this.find(model);
    const level = found ? clampThinkingLevel(found, thinkingLevel) : thinkingLevel;
    return level === "off" ? modelName(model) : `${modelName(model)} (${level})`;
  }

  async resolve(role: Role, once?: ModelChoice): Promise<Resolved> {
    const { ctx } = this.#rt;
    const preference = preferenceFor(this.#rt, role, once);
    const resolved = await this.#resolve(preference);
    // A candidate has just authenticated; the session's own model has not, and its session is about to be replaced.
    if (role !== "fresh" || resolved.setting !== preference.otherwise || !ctx.model) return resolved;
    return { ...resolved, loginFailed: (await authenticate(ctx, ctx.model)) === "failed" };
  }

  enter(): Promise<void> {
    return this.#inTurn(() =>
      this.#rt.task(
        () => this.resolve("plan"),
        (resolved) => this.#useForPlanning(resolved),
      ),
    );
  }

  leave(round: Round): Promise<void> {
    const rt = this.#rt;
    return this.#inTurn(() =>
      rt.task(
        () => this.#resolve({ candidates: rt.settings.current.buildModels, otherwise: settingBefore(rt, round) }),
        (resolved) => this.#use(resolved),
      ),
    );
  }

  use(resolved: Resolved): Promise<void> {
    return this.#inTurn(() => this.#use(resolved));
  }

  /** The next planning candidate, if the reply says that `spent` is out of quota. */
  async afterQuota(reply: AssistantMessage | undefined, spent: ModelSetting["model"]): Promise<Resolved | undefined> {
    if (!spent || !isOutOfQuota(reply)) return undefined;
    const preference = preferenceFor(this.#rt, "plan");
    const at = preference.candidates.findIndex((choice) => sameModel(choice, spent));
    if (at < 0) return undefined;
    const { usable } = await firstUsable(this.#rt.ctx, preference.candidates.slice(at + 1));
    if (!usable) return undefined;
    const notice = `${modelName(spent)} is out of quota, so planning goes on with ${modelName(usable)}.`;
    return { setting: settingOf(usable, preference), notice };
  }

  /** True if the session has moved on to another planning model. */
  async fallBack(reply: AssistantMessage | undefined): Promise<boolean> {
    const rt = this.#rt;
    const spent = currentSetting(rt).model;
    const switched = await rt.task(
      () => this.afterQuota(reply, spent),
      async (next) => {
        if (next) await this.#inTurn(() => this.#useForPlanning(next));
        return !sameModel(currentSetting(rt).model, spent);
      },
    );
    return switched === true;
  }

  /** Pi keeps its model on `/tree`, which can lead out of a round or into one. */
  beforeTree(): void {
    this.#roundBeforeTree = isPlanning(this.#rt.state) ? this.#rt.state.round : undefined;
  }

  async afterTree(): Promise<void> {
    const left = this.#roundBeforeTree;
    const reached = isPlanning(this.#rt.state) ? this.#rt.state.round : undefined;
    if (reached?.id === left?.id) return;
    if (left?.models) await this.leave(left);
    if (reached?.models) await this.enter();
  }

  async #resolve(preference: Preference): Promise<Resolved> {
    const { usable, skipped } = await firstUsable(this.#rt.ctx, preference.candidates);
    const setting = settingOf(usable, preference);
    if (skipped.length === 0) return { setting };
    const using = setting.model ? `falling back to ${modelName(setting.model)}` : "there is no other model";
    return { setting, notice: `Cannot use ${skipped.join(", ")}; ${using}.` };
  }

  async #useForPlanning(resolved: Resolved): Promise<void> {
    const rt = this.#rt;
    if (!isPlanning(rt.state)) return;
    const before = settingBefore(rt, rt.state.round);
    const changes = !isDeepStrictEqual(resolved.setting, currentSetting(rt));
    const record = (applied: ModelSetting) => {
      if (changes) rt.dispatch({ type: "roundUpdated", change: { models: { before, applied } } });
    };
    // Once beforehand, since the user may leave during the switch; and again, since Pi may clamp the level.
    record(resolved.setting);
    await this.#use(resolved);
    if (!rt.closed) record(currentSetting(rt));
  }

  async #use({ setting: { model, thinkingLevel }, notice }: Resolved): Promise<void> {
    const rt = this.#rt;
    const { pi, ctx } = rt;
    if (notice) notify(ctx, notice, "warning");
    if (model && !sameModel(model, currentSetting(rt).model)) await this.#switchTo(model);
    // After the model, because switching it resets the level.
    if (rt.closed || !thinkingLevel || thinkingLevel === pi.getThinkingLevel()) return;
    pi.setThinkingLevel(thinkingLevel);
    if (ctx.model?.reasoning && pi.getThinkingLevel() !== thinkingLevel)
      notify(ctx, `${ctx.model.id} has no thinking level "${thinkingLevel}", so it uses "${pi.getThinkingLevel()}".`);
  }

  async #switchTo(choice: ModelChoice): Promise<void> {
    const { pi, ctx } = this.#rt;
    const model = this.find(choice);
    if (ctx.model) this.#left.set(modelName(choiceOf(ctx.model)), ctx.model);
    let cause = model ? "not logged in" : "unknown";
    try {
      if (model && (await pi.setModel(model))) return;
    } catch (error) {
      cause = messageOf(error);
    }
    notify(ctx, `Cannot switch to ${modelName(choice)} (${cause}), so the current model goes on.`, "warning");
  }
}

/** Wordings of Codex, Anthropic, OpenRouter and DeepSeek that Pi's own list lacks. */
const SPENT = /usage.?limit|credit balance|insufficient.(credits|balance|funds)|^402\b/i;

/** A limit that waiting a moment will not lift. Rate limits and outages are left to Pi's retries. */
function isOutOfQuota(reply: AssistantMessage | undefined): boolean {
  if (reply?.stopReason !== "error" || !reply.errorMessage) return false;
  // Pi does not export its list of lasting limits, but it retries a 429 unless the message is on that list.
  const lasting = !isRetryableAssistantError({ ...reply, errorMessage: `429 ${reply.errorMessage}` });
  return lasting || SPENT.test(reply.errorMessage);
}

// Which model and thinking level the settings ask for, before anything is known to work.

type Role = "plan" | "here" | "fresh";

/** Candidates in order, and what applies when none works or a candidate names no thinking level. */
interface Preference {
  candidates: readonly ModelChoice[];
  otherwise: ModelSetting;
}

const currentSetting = ({ ctx, pi }: Runtime): ModelSetting => ({
  model: ctx.model && choiceOf(ctx.model),
  thinkingLevel: pi.getThinkingLevel(),
});

/** The setting from before the round, except for what the user has changed since. */
function settingBefore(rt: Runtime, round: Round | undefined): ModelSetting {
  const now = currentSetting(rt);
  if (!round?.models) return now;
  const { before, applied } = round.models;
  const model = sameModel(now.model, applied.model) ? before.model : undefined;
  const thinkingLevel = now.thinkingLevel === applied.thinkingLevel ? before.thinkingLevel : undefined;
  return { model: model ?? now.model, thinkingLevel: thinkingLevel ?? now.thinkingLevel };
}

/** `once` is the choice made in the review. */
function preferenceFor(rt: Runtime, role: Role, once?: ModelChoice): Preference {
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

function settingOf(choice: ModelChoice | undefined, { otherwise }: Preference): ModelSetting {
  if (!choice) return otherwise;
  const { provider, modelId, thinkingLevel = otherwise.thinkingLevel } = choice;
  return { model: { provider, modelId }, thinkingLevel };
}
