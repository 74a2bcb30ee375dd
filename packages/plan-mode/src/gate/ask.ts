import type { Grant, Verdict } from "@pi-plan/core";
import { ask, isPlanning, quote, verdictOf } from "@pi-plan/core/internal";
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

/** The ways to give all of `grants`, which are of one kind. */
function optionsFor(kind: Grant["kind"], grants: readonly Grant[], shown: string) {
  const values = grants.map(({ value }) => value);
  const isWhole = kind !== "tools" && values[0] === shown.replace(/^\s*(#.*\s+)*/, "").trim();
  const what = isWhole ? "this exact command" : values.map(quote).join(" and ");
  const descriptions = {
    once: RISKS[kind],
    // A tool's name holds no blank, so what follows one is an action.
    round: kind === "tools" && !what.includes(" ") ? "With any arguments" : `Only ${what}`,
    always: `Saves ${what} to alwaysAllow.${kind}`,
  };
  return (["once", "round", "always"] as const).flatMap((duration) => {
    const label = LABELS[kind][duration];
    const choice = label && { id: label, label, description: descriptions[duration] };
    return choice ? [{ kind, grants, duration, choice }] : [];
  });
}

/** Puts calls to the user one at a time, so that an answer for the round also settles the calls that wait. */
export function createAsker(rt: Runtime) {
  const inTurn = createQueue();

  /** With no `offers` the call can be allowed only this once. The dialog closes with `wanted`, and with the run. */
  async function askInTurn(verdict: Ask, question: Question, wanted: AbortSignal): Promise<Settled> {
    const run = rt.ctx.signal;
    const signal = run ? AbortSignal.any([run, wanted]) : wanted;
    const settled = await inTurn(() => {
      const { state } = rt;
      const now = ask(verdict.why, verdict.offers, isPlanning(state) ? state.round.grants : []);
      return now.kind === "ask" ? show(now, question, signal) : now;
    });
    const { kind: _ask, why: _why, offers: _offers, ...placement } = verdict;
    return settled.kind === "refuse" ? settled : { ...settled, ...placement };
  }

  async function show({ why, offers }: Ask, { title, shown }: Question, signal: AbortSignal): Promise<Settled> {
    const byKind = Map.groupBy(offers, ({ kind }) => kind);
    const options = [...byKind].flatMap(([kind, grants]) => optionsFor(kind, grants, shown));
    const choices = [...(options.length > 0 ? options.map(({ choice }) => choice) : [ONCE]), NO];
    const declined = refuse(`${why} The user did not allow it. Go on without it.`);

    const verdict = await rt.show(
      { kind: "menu", title, body: `${shown}\n\n${why.replaceAll("\n", " ")}`, choices, guarded: true },
      async (answer): Promise<Settled> => {
        if (answer === "unavailable")
          return refuse(`${why} There is nobody to allow it. Use reading commands and tools instead.`);
        if (answer?.id === ONCE.id) return RUN;
        const option = options.find(({ choice }) => choice.id === answer?.id);
        if (!option) return declined;
        for (const grant of option.duration === "once" ? [] : option.grants) {
          rt.dispatch({ type: "granted", grant });
          if (option.duration === "always") await save(grant);
        }
        return verdictOf(option);
      },
      signal,
    );
    return verdict ?? declined;
  }

  async function save({ kind, value }: Grant): Promise<void> {
    if (kind === "uncontained") return;
    try {
      await rt.settings.save({ alwaysAllow: { list: kind, value } });
    } catch (error) {
      notify(rt.ctx, `${messageOf(error)} It is allowed for this round only.`, "warning");
    }
  }

  return askInTurn;
}
