import { type Grant, quote, type Verdict, verdictOf } from "@pi-plan/core";
import type { Choice } from "@pi-plan/ui";
import { messageOf, notify } from "../report.ts";
import type { Runtime } from "../runtime.ts";

export type Settled = Exclude<Verdict, { kind: "ask" }>;
type Duration = "once" | "round" | "always";

const LABELS: Record<Grant["kind"], Partial<Record<Duration, string>>> = {
  tools: { once: "Allow once", round: "Allow for this round", always: "Always allow" },
  commands: { once: "Allow once", round: "Allow for this round", always: "Always allow" },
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

const NO = { id: "no", label: "No" };

/** The grants in force: this round's, and those in the settings. */
export function grantsOf(rt: Runtime, round: { grants: readonly Grant[] }): Grant[] {
  const { alwaysAllow } = rt.settings.current;
  const kinds = ["tools", "commands", "withNetwork"] as const;
  return [...round.grants, ...kinds.flatMap((kind) => alwaysAllow[kind].map((value) => ({ kind, value })))];
}

/** Puts a call to the user, whole. With no `offers` it can be allowed only this once. */
export async function askUser(
  rt: Runtime,
  { why, offers }: Extract<Verdict, { kind: "ask" }>,
  call: { title: string; shown: string },
): Promise<Settled> {
  const options = offers.flatMap((grant) =>
    Object.entries(LABELS[grant.kind]).map(([duration, label]) => ({ grant, duration, label })),
  );
  const saves = ({ kind, value }: Grant) =>
    `Always saves ${kind === "tools" ? quote(value) : "this exact command"} to alwaysAllow.${kind}.`;
  const choices: Choice[] = options.map(({ grant, duration, label }) => ({
    id: label,
    label,
    description: duration === "once" ? RISKS[grant.kind] : undefined,
  }));
  const remarks = [why, ...offers.filter(({ kind }) => LABELS[kind].always).map(saves)].join("\n");
  const declined: Settled = { kind: "refuse", why: `${why} The user did not allow it. Go on without it.` };

  const verdict = await rt.show(
    {
      kind: "menu",
      title: call.title,
      body: `${call.shown}\n\n${remarks}`,
      choices: [...(choices.length ? choices : [{ id: "once", label: "Allow once" }]), NO],
      guarded: true,
    },
    async (shown): Promise<Settled> => {
      if (shown === "unavailable")
        return { kind: "refuse", why: `${why} There is nobody to allow it. Use reading commands and tools instead.` };
      if (!shown || shown.id === NO.id) return declined;
      const option = options.find(({ label }) => label === shown.id);
      if (!option) return { kind: "run" };
      if (option.duration !== "once") rt.dispatch({ type: "granted", grant: option.grant });
      if (option.duration === "always") await remember(rt, option.grant);
      return verdictOf(option.grant);
    },
    rt.ctx.signal,
  );
  return verdict ?? declined;
}

async function remember(rt: Runtime, { kind, value }: Grant): Promise<void> {
  if (kind === "uncontained") return;
  try {
    await rt.settings.save({ alwaysAllow: { list: kind, value } });
  } catch (error) {
    notify(rt.ctx, `${messageOf(error)} It is allowed for this round only.`, "warning");
  }
}
