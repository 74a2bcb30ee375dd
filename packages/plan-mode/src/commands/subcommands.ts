import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import { type AutocompleteItem, fuzzyFilter } from "@earendil-works/pi-tui";
import { currentPlan, implementedPlan, isOpen } from "@pi-plan/core/internal";
import { sanitize } from "@pi-plan/ui";
import { choiceOf, meansModel, selectableModels } from "../agents/candidates.ts";
import type { App } from "../app.ts";
import { showPlan, showSteps } from "../implement/cards.ts";
import { commitSteps } from "../implement/changes/commit.ts";
import { writeReport } from "../implement/changes/report.ts";
import { showChanges } from "../implement/changes/show.ts";
import { redoStep, undoStep } from "../implement/changes/undo.ts";
import { continuePlan } from "../implement/pace.ts";
import { showTable } from "../pi/card.ts";
import { save, startPlanning } from "../planning/start.ts";
import { exportTo } from "../review/export/export.ts";
import { review } from "../review/review.ts";
import type { Runtime } from "../session/runtime.ts";
import { modelName } from "../settings/settings.ts";
import { planNames } from "../store/library.ts";
import { critique, edit, exit, finalize, implement, open, showDiff, skip, verify } from "./plan.ts";
import { chooseModel, chooseProfile, openSettingsScreen } from "./preferences.ts";
import { showStatus } from "./status.ts";
import { chooseTools } from "./tools.ts";
import { ISOLATED, SUMMARIES } from "./words.ts";

export interface Subcommand {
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

const WORKED_STEP: Subcommand["argument"] = {
  usage: "[step]",
  fits: new RegExp(`^${STEPS}$`, "i"),
  values: ({ state }) =>
    (implementedPlan(state)?.steps ?? []).flatMap(({ status }, at) =>
      status.state === "open" ? [] : [String(at + 1)],
    ),
  freeForm: true,
};

const modelNames = ({ ctx }: Runtime) => selectableModels(ctx).map((model) => modelName(choiceOf(model)));

export const SUBCOMMANDS: Record<string, Subcommand> = {
  start: { run: (app) => startPlanning(app) },
  tools: { needsUI: true, run: chooseTools },
  finalize: { run: finalize },
  review: { run: (app, ctx) => review(app, ctx) },
  show: { run: ({ rt }) => showPlan(rt) },
  diff: { needsUI: true, run: ({ rt }) => showDiff(rt) },
  edit: { needsUI: true, run: edit },
  critique: {
    argument: {
      usage: "[provider/id]",
      fits: /^\S+$/,
      isMeant: (rt, word) => /^cancel$/i.test(word) || meansModel(rt.ctx, word),
      values: modelNames,
    },
    run: (app, _ctx, name) => critique(app, name),
  },
  implement: {
    argument: {
      usage: "[fresh] [steps]",
      fits: new RegExp(`^(?:(?:fresh|here)(?:\\s+${STEPS})?|${STEPS}(?:\\s+(?:fresh|here))?)$`, "i"),
      values: () => ["fresh"],
    },
    run: implement,
  },
  continue: {
    argument: stepsArgument("[steps]"),
    run: ({ rt }, _ctx, steps) => continuePlan(rt, steps),
  },
  skip: {
    argument: stepsArgument("<steps>"),
    run: (app, _ctx, steps) => skip(app, steps),
  },
  verify: { run: verify },
  changes: {
    argument: WORKED_STEP,
    run: (app, _ctx, step) => showChanges(app, step),
  },
  undo: { argument: WORKED_STEP, run: (app, _ctx, step) => undoStep(app, step) },
  redo: { run: redoStep },
  commit: { run: commitSteps },
  report: {
    argument: {
      usage: "[path.md]",
      fits: NAME,
      isMeant: (_rt, path) => /[./\\]/.test(path),
      values: () => ["REPORT.md"],
      freeForm: true,
    },
    run: (app, _ctx, path) => writeReport(app, path),
  },
  save: { run: ({ rt }) => save(rt) },
  list: { run: open },
  open: {
    argument: { usage: "<name>", fits: NAME, values: (rt) => planNames(rt.place) },
    run: open,
  },
  export: {
    argument: {
      usage: "[path|html]",
      fits: NAME,
      values: (rt) => ["html", rt.settings.current.exportPath],
      freeForm: true,
    },
    run: ({ rt }, _ctx, path) => exportTo(rt, path),
  },
  steps: {
    async run({ rt, tried }) {
      await tried.refresh();
      return showSteps(rt, (check) => tried.lineOf(check));
    },
  },
  status: { run: showStatus },
  model: {
    argument: {
      usage: "[provider/id]",
      fits: /^\S+$/,
      isMeant: (rt, word) => meansModel(rt.ctx, word),
      values: modelNames,
    },
    run: (app, _ctx, name) => chooseModel(app, name),
  },
  profile: {
    argument: { usage: "[name]", fits: /^\S+$/, values: (rt) => rt.settings.current.profiles.map(({ name }) => name) },
    run: (app, _ctx, name) => chooseProfile(app, name),
  },
  settings: { needsUI: true, run: ({ rt }) => openSettingsScreen(rt) },
  help: { run: ({ rt }) => showHelp(rt, SUBCOMMANDS) },
  exit: { run: exit },
  off: { run: exit },
} satisfies Record<keyof typeof SUMMARIES, Subcommand>;

export function argumentItems(rt: Runtime, name: string, typed: string): AutocompleteItem[] {
  const argument = SUBCOMMANDS[name]?.argument;
  if (!argument || /\s/.test(typed)) return [];
  const values = argument.values(rt).map(sanitize);
  const matches = argument.freeForm
    ? values.filter((value) => value.startsWith(typed))
    : fuzzyFilter(values, typed, (value) => value);
  return matches.map((value) => ({ value: `${name} ${/\s/.test(value) ? `"${value}"` : value}`, label: value }));
}

/** Fits 80 columns. */
export function showHelp(rt: Runtime, subcommands: Record<string, Subcommand>): Promise<void> {
  const { settings, ctx } = rt;
  const { shortcut } = settings.current;
  const rows: [usage: string, summary: string][] = [];
  if (ctx.hasUI) rows.push(["/plan", "Open the menu, or the review of a ready plan"]);
  rows.push(["/plan <task>", "Plan a task"], [`/plan ${ISOLATED.flag} <task>`, ISOLATED.summary]);
  for (const [name, summary] of Object.entries(SUMMARIES)) {
    const { argument, needsUI } = subcommands[name] ?? {};
    if (ctx.hasUI || !needsUI) rows.push([`/plan ${name} ${argument?.usage ?? ""}`, summary]);
  }
  rows.push(["pi --plan", "Start Pi in plan mode"]);
  if (shortcut && ctx.mode === "tui") rows.push([shortcut, "Toggle plan mode"]);
  return showTable(rt, {
    title: "Plan mode",
    summary: "nothing changes until you approve a plan",
    rows: rows.map(([label, text]) => ({ label, text, tone: "accent" })),
  });
}
