import { isDeepStrictEqual } from "node:util";
import { type Api, type AssistantMessage, clampThinkingLevel, type Model } from "@earendil-works/pi-ai";
import type { ModelSetting } from "@pi-plan/core";
import type { Round } from "@pi-plan/core/internal";
import { isPlanning } from "@pi-plan/core/internal";
import { createQueue } from "../base/queue.ts";
import { messageOf } from "../base/values.ts";
import { notify } from "../pi/output.ts";
import type { PlanFiles, Waiter, WithPi } from "../session/ports.ts";
import { type ModelChoice, modelName } from "../settings/settings.ts";
import { authenticate, choiceOf, findModel, firstUsable, lookUp, sameModel } from "./candidates.ts";
import { currentSetting, type Preference, preferenceFor, type Role, settingBefore, settingOf } from "./preference.ts";
import { isOutOfQuota } from "./quota.ts";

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
  readonly #rt: PlanFiles & WithPi & Waiter;
  /** The models that we switched away from, by name. Pi forgets one that its registry does not list. */
  readonly #left = new Map<string, Model<Api>>();
  readonly #inTurn = createQueue();

  constructor(rt: PlanFiles & WithPi & Waiter) {
    this.#rt = rt;
    this.#followTree();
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
  #followTree(): void {
    const rt = this.#rt;
    const roundNow = () => (isPlanning(rt.state) ? rt.state.round : undefined);
    let left: Round | undefined;
    rt.pi.on("session_before_tree", () => {
      left = roundNow();
    });
    rt.pi.on("session_tree", async () => {
      const reached = roundNow();
      if (reached?.id === left?.id) return;
      if (left?.models) await this.leave(left);
      if (reached?.models) await this.enter();
    });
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
