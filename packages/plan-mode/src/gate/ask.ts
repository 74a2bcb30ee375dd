import { type Grant, quote, type Verdict, verdictOf } from "@pi-plan/core";
import { isPlanning } from "@pi-plan/core/internal";
import type { Choice } from "@pi-plan/ui";
import { createQueue, messageOf } from "../base/values.ts";
import { notify } from "../pi/output.ts";
import type { Runtime } from "../session/runtime.ts";
import { RUN, refuse, type Settled } from "./call.ts";

type Ask = Extract<Verdict, { kind: "ask" }>;
type Duration = "once" | "round" | "always";

/** The dialog's heading, and the whole call. */
export interface Question {
  title: string;
  shown: string;
}

const ALLOW = { once: "Allow once", round: "Allow for this round", always: "Always allow" };

const LABELS: Record<Grant["kind"], Partial<Record<Duration, string>>> = {
  tools: ALLOW,
  commands: ALLOW,
  withNetwork: {
    once: "Allow the network once",
    round: "Allow the network for this round",
    always: "Always allow the network",
  },
  // No saved setting lifts containment.
  uncontained: { once: "Run outside the sandbox once", round: "Run outside the sandbox for this round" },
};

const RISKS: Record<Grant["kind"], string> = {
  tools: "It may change things",
  commands: "It may change things",
  withNetwork: "Local writes are still thrown away",
  uncontained: "Its writes are real",
};

const ONCE: Choice = { id: "once", label: ALLOW.once };
const NO: Choice = { id: "no", label: "No" };

/** The grants in force: this round's, and those in the settings. */
export function grantsOf(rt: Runtime, round: { grants: readonly Grant[] }): Grant[] {
  const { alwaysAllow } = rt.settings.current;
  const kinds = ["tools", "commands", "withNetwork"] as const;
  return [...round.grants, ...kinds.flatMap((kind) => alwaysAllow[kind].map((value) => ({ kind, value })))];
}

function optionsFor(grant: Grant) {
  const { kind, value } = grant;
  const descriptions = {
    once: RISKS[kind],
    // A tool's name holds no blank, so what follows one is an action.
    round:
      kind !== "tools" ? "This exact command" : value.includes(" ") ? `Only ${quote(value)}` : "With any arguments",
    always: `Saves ${kind === "tools" ? quote(value) : "this exact command"} to alwaysAllow.${kind}`,
  };
  return (["once", "round", "always"] as const).flatMap((duration) => {
    const label = LABELS[kind][duration];
    return label ? [{ grant, duration, choice: { id: label, label, description: descriptions[duration] } }] : [];
  });
}

/** Puts calls to the user one at a time, so that an answer for the round also settles the calls that wait. */
export class Asker {
  readonly #rt: Runtime;
  readonly #inTurn = createQueue();

  constructor(rt: Runtime) {
    this.#rt = rt;
  }

  /** With no `offers` the call can be allowed only this once. The dialog closes with `wanted`, and with the run. */
  async ask(verdict: Ask, question: Question, wanted: AbortSignal): Promise<Settled> {
    const run = this.#rt.ctx.signal;
    const signal = run ? AbortSignal.any([run, wanted]) : wanted;
    const settled = await this.#inTurn(() => this.#granted(verdict) ?? this.#show(verdict, question, signal));
    const { kind: _ask, why: _why, offers: _offers, ...placement } = verdict;
    return settled.kind === "refuse" ? settled : { ...settled, ...placement };
  }

  #granted({ offers }: Ask): Settled | undefined {
    const { state } = this.#rt;
    const grants = isPlanning(state) ? state.round.grants : [];
    const offer = offers.find(({ kind, value }) => grants.some((held) => held.kind === kind && held.value === value));
    return offer && verdictOf(offer);
  }

  async #show({ why, offers }: Ask, { title, shown }: Question, signal: AbortSignal): Promise<Settled> {
    const options = offers.flatMap(optionsFor);
    const choices = [...(options.length > 0 ? options.map(({ choice }) => choice) : [ONCE]), NO];
    const declined = refuse(`${why} The user did not allow it. Go on without it.`);

    const verdict = await this.#rt.show(
      { kind: "menu", title, body: `${shown}\n\n${why.replaceAll("\n", " ")}`, choices, guarded: true },
      async (answer): Promise<Settled> => {
        if (answer === "unavailable")
          return refuse(`${why} There is nobody to allow it. Use reading commands and tools instead.`);
        if (answer?.id === ONCE.id) return RUN;
        const option = options.find(({ choice }) => choice.id === answer?.id);
        if (!option) return declined;
        if (option.duration !== "once") this.#rt.dispatch({ type: "granted", grant: option.grant });
        if (option.duration === "always") await this.#save(option.grant);
        return verdictOf(option.grant);
      },
      signal,
    );
    return verdict ?? declined;
  }

  async #save({ kind, value }: Grant): Promise<void> {
    if (kind === "uncontained") return;
    try {
      await this.#rt.settings.save({ alwaysAllow: { list: kind, value } });
    } catch (error) {
      notify(this.#rt.ctx, `${messageOf(error)} It is allowed for this round only.`, "warning");
    }
  }
}
