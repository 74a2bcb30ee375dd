import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import { type AutocompleteItem, fuzzyFilter } from "@earendil-works/pi-tui";
import { currentPlan, implementedPlan, isOpen, planAtHand } from "@pi-plan/core/internal";
import { sanitize } from "@pi-plan/ui";
import { choiceOf, meansModel, selectableModels } from "../agents/candidates.ts";
import type { App } from "../app.ts";
import { branchHere } from "../implement/branch.ts";
import { showPlan, showSteps } from "../implement/cards.ts";
import { commitSteps } from "../implement/changes/commit.ts";
import { writeReport } from "../implement/changes/report.ts";
import { showChanges } from "../implement/changes/show.ts";
import { redoStep, undoStep } from "../implement/changes/undo.ts";
import { mergeCommand } from "../implement/merge.ts";
import { markDone } from "../implement/pace.ts";
import { showTable } from "../pi/card.ts";
import { save, startPlanning } from "../planning/start.ts";
import { secondOpinion } from "../review/critic.ts";
import { exportTo } from "../review/export.ts";
import { review } from "../review/review.ts";
import type { Runtime } from "../session/runtime.ts";
import { modelName } from "../settings/settings.ts";
import { planNames } from "../store/library.ts";
import { edit, exit, finalize, goOn, implement, open, showDiff, skip, verify } from "./plan.ts";
import { chooseModel, chooseProfile, chooseTools, openSettingsScreen } from "./preferences.ts";
import { showStatus } from "./status.ts";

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
const NAME = /^([^\s-]\S*|"[^"]+"|'[^']+'|@?(\.{0,2}|~)(\/[^\s/]+( [^\s/]+)?)+\.(md|html?))$/i;

/** A number alone is more likely meant as a step. */
const PATH = new RegExp(`(?![\\d,–-]+$|all$)${NAME.source}`, "i");
const WORD = /^[^\s-]\S*$/;

/** `3`, `1-3`, `2,4` or `steps 2 4`. */
const STEPS = String.raw`(?:steps?\s+)?\d+(?:(?:\s*[-–,]\s*|\s+)\d+)*`;

const stepsArgument = (usage: string): Subcommand["argument"] => ({
  usage,
  fits: new RegExp(`^${STEPS}$`, "i"),
  values: (rt) => (currentPlan(rt.state)?.steps ?? []).flatMap((step, at) => (isOpen(step) ? [String(at + 1)] : [])),
  freeForm: true,
});

const WORKED_STEP: Subcommand["argument"] = {
  usage: "[steps|all]",
  fits: new RegExp(`^(?:${STEPS}|all)$`, "i"),
  values: ({ state }) => [
    ...(implementedPlan(state)?.steps ?? []).flatMap(({ status }, at) => (status.state === "open" ? [] : `${at + 1}`)),
    "all",
  ],
  freeForm: true,
};

const modelNames = ({ ctx }: Runtime) => selectableModels(ctx).map((model) => modelName(choiceOf(model)));

export const ISOLATED = { flag: "--isolated", summary: "Plan in a child agent that can only read" };

export const SUBCOMMANDS: Record<string, Subcommand> = {
  start: { summary: "Enter plan mode", run: (app) => startPlanning(app) },
  tools: { summary: "Choose the model's tools, then start", needsUI: true, run: chooseTools },
  finalize: { summary: "Ask for the plan now", run: finalize },
  review: { summary: "Review the plan", run: (app, ctx) => review(app, ctx) },
  show: { summary: "Put the plan in the transcript", run: ({ rt }) => showPlan(rt) },
  diff: { summary: "See what the last revision changed", needsUI: true, run: ({ rt }) => showDiff(rt) },
  edit: { summary: "Edit the plan in your editor", needsUI: true, run: edit },
  critique: {
    summary: "Get a second opinion on the plan or code",
    argument: {
      usage: "[provider/id]",
      fits: WORD,
      isMeant: (rt, word) => /^cancel$/i.test(word) || meansModel(rt.ctx, word),
      values: modelNames,
    },
    run: (app, _ctx, name) => secondOpinion(app, name),
  },
  implement: {
    summary: "Approve all steps, or some, as in 1-3",
    argument: {
      usage: "[fresh|worktree]",
      fits: new RegExp(`^(?:(?:fresh|here|worktree)(?:\\s+${STEPS})?|${STEPS}(?:\\s+(?:fresh|here|worktree))?)$`, "i"),
      values: () => ["fresh", "worktree"],
    },
    run: implement,
  },
  continue: {
    summary: "Go on with the approved plan",
    argument: stepsArgument("[steps]"),
    run: goOn,
  },
  skip: {
    summary: "Leave steps out, as in 2,4 or 1-3",
    argument: stepsArgument("<steps>"),
    run: (app, _ctx, steps) => skip(app, steps),
  },
  done: {
    summary: "Mark steps done, or accept edited tests",
    argument: stepsArgument("<steps>"),
    run: (app, _ctx, steps) => markDone(app, steps),
  },
  verify: { summary: "Run all the plan's checks now", run: verify },
  changes: {
    summary: "Review the code that was written",
    argument: WORKED_STEP,
    run: (app, _ctx, step) => showChanges(app, step),
  },
  undo: { summary: "Take back steps' changes", argument: WORKED_STEP, run: (app, _ctx, step) => undoStep(app, step) },
  redo: { summary: "Bring back an undone step", run: (app) => redoStep(app) },
  commit: {
    summary: "Commit the work, by step or all in one",
    argument: { usage: "[-m <message>]", fits: /^(?:-m|--message)\b|^\w+(?:\(\S+\))?!?: /, values: () => [] },
    run: (app, _ctx, message) => commitSteps(app, message),
  },
  report: {
    summary: "Describe the work for a pull request",
    argument: {
      usage: "[path.md]",
      fits: PATH,
      isMeant: (_rt, path) => /[./\\]/.test(path),
      values: () => ["REPORT.md"],
      freeForm: true,
    },
    run: (app, _ctx, path) => writeReport(app, path),
  },
  merge: {
    summary: "Bring a branch's work into your folder",
    argument: {
      usage: "[keep|discard]",
      fits: /^(?:keep|discard|resolve)$/i,
      values: () => ["keep", "discard", "resolve"],
    },
    run: (app, ctx, how) => mergeCommand(app, ctx, how.toLowerCase()),
  },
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
      fits: PATH,
      values: (rt) => ["html", rt.settings.current.exportPath],
      freeForm: true,
    },
    run: (app, _ctx, path) => exportTo(app, path),
  },
  steps: { summary: "See the plan's progress", run: showSteps },
  status: { summary: "See the phase, file, models and sandbox", run: showStatus },
  model: {
    summary: "Choose the planning model",
    argument: {
      usage: "[provider/id]",
      fits: WORD,
      isMeant: (rt, word) => meansModel(rt.ctx, word),
      values: modelNames,
    },
    run: (app, _ctx, name) => chooseModel(app, name),
  },
  profile: {
    summary: "See or choose a profile of models",
    argument: { usage: "[name]", fits: WORD, values: (rt) => rt.settings.current.profiles.map(({ name }) => name) },
    run: (app, _ctx, name) => chooseProfile(app, name),
  },
  settings: { summary: "Change the settings", needsUI: true, run: ({ rt }) => openSettingsScreen(rt) },
  help: { summary: "See this list", run: ({ rt }) => showHelp(rt) },
  exit: { summary: "Leave planning, or clear the plan", run: exit },
  off: { summary: "The same as /plan exit", run: exit },
};

export const usageOf = (name: string): string => `/plan ${name} ${SUBCOMMANDS[name]?.argument?.usage ?? ""}`.trimEnd();

/** The subcommands that apply at each stage, the likeliest first. */
const LIKELY = {
  off: "start list open tools settings",
  planning: "finalize status model exit",
  ready: "review implement edit critique export save exit",
  saved: "review implement show export start exit",
  implementing: "continue steps changes verify undo skip commit exit",
  finished: "changes commit report critique verify undo start",
};

/** The names that apply now, and the rest. */
function byLikelihood(rt: Runtime): [now: string[], rest: string[]] {
  const { state } = rt;
  const plan = planAtHand(state);
  const stage = state.phase !== "off" || !plan ? state.phase : plan === state.saved ? "saved" : "finished";
  const now = [...(stage === "finished" && branchHere(rt) ? ["merge"] : []), ...LIKELY[stage].split(" ")];
  return [now, Object.keys(SUBCOMMANDS).filter((name) => !now.includes(name))];
}

/** Pi replaces all the text after `/plan ` with an item's value. */
export function completions(rt: Runtime, prefix: string): AutocompleteItem[] | null {
  const [, name = "", space, rest = ""] = /^\s*(\S*)(\s*)(.*)$/s.exec(prefix) ?? [];
  const items = space ? argumentItems(rt, name.toLowerCase(), rest) : nameItems(rt, name.toLowerCase());
  // An open list takes Enter for itself, so a finished command gets none.
  return items.length === 0 || items.some(({ value }) => value === prefix) ? null : items;
}

const nameItems = (rt: Runtime, typed: string): AutocompleteItem[] =>
  [...byLikelihood(rt).flat(), ISOLATED.flag]
    .filter((name) => name.startsWith(typed))
    .map((name) => ({ value: name, label: name, description: (SUBCOMMANDS[name] ?? ISOLATED).summary }));

function argumentItems(rt: Runtime, name: string, typed: string): AutocompleteItem[] {
  const argument = SUBCOMMANDS[name]?.argument;
  if (!argument || /\s/.test(typed)) return [];
  const values = argument.values(rt).map(sanitize);
  const matches = argument.freeForm
    ? values.filter((value) => value.startsWith(typed))
    : fuzzyFilter(values, typed, (value) => value);
  return matches.map((value) => ({ value: `${name} ${/\s/.test(value) ? `"${value}"` : value}`, label: value }));
}

/** Fits 80 columns. A terminal folds away what does not apply now, which would push the rest off the screen. */
function showHelp(rt: Runtime): Promise<void> {
  const { settings, ctx } = rt;
  const { shortcut } = settings.current;
  const row = (label: string, text: string) => ({ label, text, tone: "accent" as const });
  const [now = [], rest = []] = byLikelihood(rt).map((names) =>
    names
      .filter((name) => ctx.hasUI || !SUBCOMMANDS[name]?.needsUI)
      .map((name) => row(usageOf(name), SUBCOMMANDS[name]?.summary ?? "")),
  );
  const others = [
    ...rest,
    row(`/plan ${ISOLATED.flag} <task>`, ISOLATED.summary),
    row("pi --plan", "Start Pi in plan mode"),
    ...(shortcut && ctx.mode === "tui" ? [row(shortcut, "Toggle plan mode")] : []),
  ];
  const rows = [
    ...(ctx.hasUI ? [row("/plan", "Open the menu, or the review of a ready plan")] : []),
    row("/plan <task>", "Plan a task"),
    ...now,
    ...others.map((other) => ({ ...other, isExtra: true })),
  ];
  return showTable(rt, { title: "Plan mode", summary: "what applies now", rows, isFolded: true });
}
