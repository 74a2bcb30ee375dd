// Sessions begun with @narumitw/pi-plan-mode and its forks store snapshots without a version.

import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import { checkPlanText } from "@pi-plan/core";
import type { Plan, Round, State, Work } from "@pi-plan/core/internal";
import { blankPlan, retentionSchema, revised, thinkingLevelSchema, transition } from "@pi-plan/core/internal";
import * as z from "zod";
import { field } from "../../base/values.ts";
import { isEntry } from "../../pi/entries.ts";
import { ENTRY, TOOL } from "../../pi/names.ts";

/** The peer ignores a field that it cannot use, and so do we. */
const lenient = <T extends z.ZodType>(schema: T) => schema.optional().catch(undefined);
const planText = z
  .string()
  .transform((text) => field(checkPlanText(text), "text"))
  .pipe(z.string());
const names = z.array(z.string());

const peerState = z.object({
  enabled: z.boolean(),
  latestPlan: lenient(planText),
  activeImplementation: lenient(
    z.object({ id: z.string().min(1), plan: planText, retention: retentionSchema.catch("keep") }),
  ),
  savedPlan: lenient(z.object({ plan: planText })),
  selectedToolNames: lenient(names),
  selectedToolKeys: lenient(names),
  workflowToolPolicy: lenient(
    z.object({
      kind: z.literal("explicit"),
      desiredNames: names.optional(),
      allowedNames: names,
      resolved: z.boolean(),
    }),
  ),
  previousThinkingLevel: lenient(thinkingLevelSchema),
  appliedThinkingLevel: lenient(thinkingLevelSchema),
  declinedPlans: lenient(z.int().nonnegative()),
});
type PeerState = z.infer<typeof peerState>;

const proposal = z.object({ version: z.literal(1), source: z.literal(TOOL.complete), plan: planText });

const bare = (text: string, { id }: Round): Plan => revised(blankPlan(id), text);

/** The peer's snapshot at `branch[at]` as our state. */
export function migratePeerState(
  data: unknown,
  branch: readonly SessionEntry[],
  at: number,
  round: Round,
): State | undefined {
  const peer = peerState.safeParse(data).data;
  if (!peer) return undefined;
  if (peer.enabled) return planning(peer, branch.slice(at), round);
  if (!peer.activeImplementation) return { phase: "off", saved: peer.savedPlan && bare(peer.savedPlan.plan, round) };

  const { id, plan, retention } = peer.activeImplementation;
  // Listeners know the plan by the id under which it was announced.
  const approval = branch.findLast((entry) => isEntry(entry, ENTRY.approval));
  const announced = field(approval?.data, "plan") === plan && field(approval?.data, "planId");
  const approvalId = typeof announced === "string" ? announced : id;
  const work: Work = {
    approvalId,
    tracker: "us",
    retention,
    firstRun: true,
    pace: "throughout",
    run: { kind: "free" },
  };
  return { phase: "implementing", plan: bare(plan, round), work };
}

/** The peer fixes its list at the round's first request; until then it holds only what was asked for. */
function chosenTools({ workflowToolPolicy: policy, selectedToolNames, selectedToolKeys }: PeerState) {
  if (policy) return policy.resolved ? policy.allowedNames : policy.desiredNames;
  return selectedToolNames ?? selectedToolKeys?.map((key) => key.split("\u001f")[0] ?? key);
}

function planning(peer: PeerState, later: readonly SessionEntry[], fresh: Round): State {
  const chosen = chosenTools(peer);
  const round: Round = {
    ...fresh,
    tools: chosen ? { chosen, deselected: [], onlyChosenBuiltIns: true } : fresh.tools,
    declines: peer.declinedPlans ?? 0,
    models: peer.appliedThinkingLevel && {
      before: { thinkingLevel: peer.previousThinkingLevel },
      applied: { thinkingLevel: peer.appliedThinkingLevel },
    },
  };
  const proposals = later.flatMap((entry) =>
    entry.type === "message" && entry.message.role === "toolResult"
      ? (proposal.safeParse(entry.message.details).data?.plan ?? [])
      : [],
  );
  const text = peer.latestPlan ?? proposals.at(-1);
  const state: State = { phase: "planning", round, plan: blankPlan(round.id) };
  if (!text) return state;
  const proposed = transition(state, { type: "proposed", text }, { session: "", idle: true, confirmReproposal: false });
  return "state" in proposed && proposed.state.phase === "ready"
    ? { ...proposed.state, plan: { ...proposed.state.plan, owner: undefined } }
    : state;
}
