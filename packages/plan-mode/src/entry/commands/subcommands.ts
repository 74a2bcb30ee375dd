import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import { currentPlan, isOpen } from "@pi-plan/core/internal";
import { choiceOf, selectableModels } from "../../agents/candidates.ts";
import { meansModel } from "../../agents/typed-name.ts";
import { showPlan, showSteps } from "../../implement/cards.ts";
import { continuePlan } from "../../implement/pace.ts";
import { verifyPlan } from "../../implement/verify.ts";
import { save } from "../../planning/leave.ts";
import { startPlanning } from "../../planning/start.ts";
import { planNames } from "../../plans/library.ts";
import { exportTo } from "../../review/export/ask.ts";
import { review } from "../../review/review.ts";
import type { Runtime } from "../../session/runtime.ts";
import { modelName } from "../../settings/settings.ts";
import type { App } from "../app.ts";
import { showHelp } from "./help.ts";
import { edit, exit, finalize, implement, open, showDiff, skip } from "./plan.ts";
import { chooseModel, chooseProfile, openSettingsScreen } from "./preferences.ts";
import { showStatus } from "./status.ts";
import { chooseTools } from "./tools.ts";

export interface Subcommand {
  summary: string;
  /** Text that does not fit is a prompt. Without this, only no text fits. */
  argument?: {
    usage: string;
    fits: RegExp;
    /** For text whose shape alone does not tell it from a prompt. */
    isMeant?(rt: Runtime, text: string): boolean;
    values(rt: Runtime): string[];
    /** The user may be typing a name of their own, which a loose match must not replace. */
    freeForm?: boolean;
  };
  needsUI?: boolean;
  run(app: App, ctx: ExtensionCommandContext, argument: string): unknown;
}

/** One word, anything in one pair of quotes, or a plain path to a document with no more than two words in each part. */
const NAME = /^(\S+|"[^"]+"|'[^']+'|@?(\.{0,2}|~)(\/[^\s/]+( [^\s/]+)?)+\.(md|html?))$/i;

/** `3`, `1-3`, `2,4` or `steps 2 4`. */
const STEPS = String.raw`(?:steps?\s+)?\d+(?:(?:\s*[-–,]\s*|\s+)\d+)*`;

const stepsArgument = (usage: string): Subcommand["argument"] => ({
  usage,
  fits: new RegExp(`^${STEPS}$`, "i"),
  values: (rt) => (currentPlan(rt.state)?.steps ?? []).flatMap((step, at) => (isOpen(step) ? [String(at + 1)] : [])),
  freeForm: true,
});

export const SUBCOMMANDS: Record<string, Subcommand> = {
  start: { summary: "Enter plan mode", run: (app) => startPlanning(app) },
  tools: { summary: "Choose this round's tools, then start", needsUI: true, run: chooseTools },
  finalize: { summary: "Ask for the plan now", run: finalize },
  review: { summary: "Review the plan", run: (app, ctx) => review(app, ctx) },
  show: { summary: "Put the plan in the transcript", run: ({ rt }) => showPlan(rt) },
  diff: { summary: "See what the last revision changed", needsUI: true, run: ({ rt }) => showDiff(rt) },
  edit: { summary: "Edit the plan in your editor", needsUI: true, run: edit },
  implement: {
    summary: "Approve: here, or in a fresh session",
    argument: {
      usage: "[fresh] [steps]",
      fits: new RegExp(`^(?:(?:fresh|here)(?:\\s+${STEPS})?|${STEPS}(?:\\s+(?:fresh|here))?)$`, "i"),
      values: () => ["fresh"],
    },
    run: implement,
  },
  continue: {
    summary: "Go on with the approved plan",
    argument: stepsArgument("[steps]"),
    run: ({ rt }, _ctx, steps) => continuePlan(rt, steps),
  },
  skip: {
    summary: "Leave steps out, as in 2,4 or 1-3",
    argument: stepsArgument("<steps>"),
    run: (app, _ctx, steps) => skip(app, steps),
  },
  verify: { summary: "Run all the plan's checks now", run: verifyPlan },
  save: { summary: "Put the plan aside and leave planning", run: ({ rt }) => save(rt) },
  list: { summary: "Browse this project's stored plans", run: open },
  open: {
    summary: "Reopen a stored plan, with its progress",
    argument: { usage: "<name>", fits: NAME, values: (rt) => planNames(rt.place) },
    run: open,
  },
  export: {
    summary: "Write the plan as Markdown or HTML",
    argument: {
      usage: "[path|html]",
      fits: NAME,
      values: (rt) => ["html", rt.settings.current.exportPath],
      freeForm: true,
    },
    run: ({ rt }, _ctx, path) => exportTo(rt, path),
  },
  steps: { summary: "See the plan's progress", run: ({ rt }) => showSteps(rt) },
  status: { summary: "See the phase, file, models and sandbox", run: showStatus },
  model: {
    summary: "Choose the planning model",
    argument: {
      usage: "[provider/id]",
      fits: /^\S+$/,
      isMeant: (rt, word) => meansModel(rt.ctx, word),
      values: (rt) => selectableModels(rt.ctx).map((model) => modelName(choiceOf(model))),
    },
    run: (app, _ctx, name) => chooseModel(app, name),
  },
  profile: {
    summary: "See or choose a profile of models",
    argument: { usage: "[name]", fits: /^\S+$/, values: (rt) => rt.settings.current.profiles.map(({ name }) => name) },
    run: (app, _ctx, name) => chooseProfile(app, name),
  },
  settings: { summary: "Change the settings", needsUI: true, run: ({ rt }) => openSettingsScreen(rt) },
  help: { summary: "See this list", run: ({ rt }) => showHelp(rt, SUBCOMMANDS) },
  exit: { summary: "Leave planning, or clear the plan", run: exit },
  off: { summary: "The same as /plan exit", run: exit },
};
