import type { AssistantMessage } from "@earendil-works/pi-ai";
import { isPlanning, type ModelSetting, type Round } from "@pi-plan/core";
import { notify } from "../report.ts";
import type { Runtime } from "../runtime.ts";
import { type ModelChoice, modelName } from "../settings/settings.ts";
import { candidatesAfter, choiceOf, firstUsable, isOutOfQuota, lookUp, sameModel } from "./candidates.ts";

export type Destination = "here" | "fresh";

/** A setting that is known to work, and what to say if it was not the first choice. */
export interface Resolved {
  setting: ModelSetting;
  notice?: string;
}

/** Candidates in order, and what applies when none works or a candidate names no thinking level. */
interface Preference {
  candidates: readonly ModelChoice[];
  otherwise: ModelSetting;
}

/** Decides which model plans and which builds, and switches between them. */
export class Models {
  readonly #rt: Runtime;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(rt: Runtime) {
    this.#rt = rt;
  }

  /** Resolves when no switch is under way, so that a request never goes to the model being left. */
  get settled(): Promise<unknown> {
    return this.#queue;
  }

  get current(): ModelSetting {
    const { ctx, pi } = this.#rt;
    return { model: ctx.model && choiceOf(ctx.model), thinkingLevel: pi.getThinkingLevel() };
  }

  /** The model that would plan or build now, for a label. */
  expected(role: "plan" | Destination, once?: ModelChoice): string {
    const { candidates, otherwise } = role === "plan" ? this.#forPlanning() : this.#forBuilding(role, once);
    const choice = candidates.find((candidate) => typeof lookUp(this.#rt.ctx, candidate) !== "string");
    const model = choice ?? otherwise.model;
    const level = choice?.thinkingLevel ?? otherwise.thinkingLevel;
    return model ? `${modelName(model)}${level && level !== "off" ? ` (${level})` : ""}` : "no model";
  }

  resolve(role: "plan" | Destination, once?: ModelChoice): Promise<Resolved> {
    return this.#resolve(role === "plan" ? this.#forPlanning() : this.#forBuilding(role, once));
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
    const resolve = () =>
      this.#resolve({ candidates: this.#rt.settings.current.buildModels, otherwise: this.#before(round) });
    return this.#inTurn(() => this.#rt.task(resolve, (resolved) => this.#use(resolved)));
  }

  use(resolved: Resolved): Promise<void> {
    return this.#inTurn(() => this.#use(resolved));
  }

  /** The next planning candidate, if the reply says that `spent` is out of quota. */
  async afterQuota(reply: AssistantMessage | undefined, spent: ModelSetting["model"]): Promise<Resolved | undefined> {
    if (!spent || !isOutOfQuota(reply)) return undefined;
    const { candidates, otherwise } = this.#forPlanning();
    const { usable } = await firstUsable(this.#rt.ctx, candidatesAfter(candidates, spent));
    if (!usable) return undefined;
    return {
      setting: { model: choiceOf(usable.model), thinkingLevel: usable.choice.thinkingLevel ?? otherwise.thinkingLevel },
      notice: `${modelName(spent)} is out of quota, so planning goes on with ${modelName(usable.choice)}.`,
    };
  }

  /** True if the session has moved on to another planning model. */
  async fallBack(reply: AssistantMessage | undefined): Promise<boolean> {
    const switched = await this.#rt.task(
      () => this.afterQuota(reply, this.current.model),
      async (next) => next && this.#inTurn(() => this.#useForPlanning(next)).then(() => true),
    );
    return switched === true;
  }

  #forPlanning(): Preference {
    const { planModels, planThinking } = this.#rt.settings.current;
    const { model, thinkingLevel } = this.current;
    return { candidates: planModels, otherwise: { model, thinkingLevel: planThinking ?? thinkingLevel } };
  }

  #forBuilding(destination: Destination, once: ModelChoice | undefined): Preference {
    const { state, settings } = this.#rt;
    const { buildModels, freshModel, freshThinking } = settings.current;
    const fresh = destination === "fresh";
    const candidates = [once, ...buildModels, fresh ? freshModel : undefined].filter((choice) => choice !== undefined);
    const { model, thinkingLevel } = this.current;
    if (fresh) return { candidates, otherwise: { model, thinkingLevel: freshThinking ?? thinkingLevel } };
    return { candidates, otherwise: isPlanning(state) ? this.#before(state.round) : this.current };
  }

  /** The setting from before the round, except for what the user has changed since. */
  #before({ models }: Round): ModelSetting {
    const now = this.current;
    if (!models) return now;
    const { before, applied } = models;
    return {
      model: (sameModel(now.model, applied.model) && before.model) || now.model,
      thinkingLevel: (now.thinkingLevel === applied.thinkingLevel && before.thinkingLevel) || now.thinkingLevel,
    };
  }

  async #resolve({ candidates, otherwise }: Preference): Promise<Resolved> {
    const { usable, skipped } = await firstUsable(this.#rt.ctx, candidates);
    const setting = usable
      ? { model: choiceOf(usable.model), thinkingLevel: usable.choice.thinkingLevel ?? otherwise.thinkingLevel }
      : otherwise;
    const using = setting.model ? `falling back to ${modelName(setting.model)}` : "there is no other model";
    return { setting, notice: skipped.length > 0 ? `Cannot use ${skipped.join(", ")}; ${using}.` : undefined };
  }

  async #useForPlanning(resolved: Resolved): Promise<void> {
    const rt = this.#rt;
    if (!isPlanning(rt.state)) return;
    const { round } = rt.state;
    const [was, before] = [this.current, this.#before(round)];
    await this.#use(resolved);
    const applied = this.current;
    if (!sameModel(was.model, applied.model) || was.thinkingLevel !== applied.thinkingLevel)
      rt.dispatch({ type: "roundUpdated", change: { models: { before, applied } } });
  }

  async #use({ setting: { model, thinkingLevel }, notice }: Resolved): Promise<void> {
    const { pi, ctx } = this.#rt;
    if (notice) notify(ctx, notice, "warning");
    if (model && !sameModel(model, this.current.model)) {
      const found = ctx.modelRegistry.find(model.provider, model.modelId);
      if (!found || !(await pi.setModel(found)))
        notify(ctx, `Cannot switch to ${modelName(model)}, so the current model goes on. See /model.`, "warning");
    }
    // After the model, because switching it resets the level.
    if (!thinkingLevel || thinkingLevel === pi.getThinkingLevel()) return;
    pi.setThinkingLevel(thinkingLevel);
    if (ctx.model?.reasoning && pi.getThinkingLevel() !== thinkingLevel)
      notify(ctx, `This model has no thinking level "${thinkingLevel}", so it uses "${pi.getThinkingLevel()}".`);
  }

  #inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.#queue.then(work);
    this.#queue = done.catch(() => {});
    return done;
  }
}
