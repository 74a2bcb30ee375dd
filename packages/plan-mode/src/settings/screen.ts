import {
  answered,
  choiceRow,
  grantsRow,
  levelOptions,
  modelRow,
  type Option,
  pickTools,
  type Row,
  type ScreenDeps,
  textRow,
} from "./rows.ts";
import { modelName } from "./settings.ts";

const TITLE = "Plan settings";
const DONE = { id: "done", label: "Done" };
const ON_OFF: Option[] = [
  { value: true, label: "on" },
  { value: false, label: "off" },
];

/** `/plan settings`. Each change is saved at once. */
export async function editSettings(deps: ScreenDeps): Promise<void> {
  const { store, show } = deps;
  let selected: string | undefined;
  for (;;) {
    await store.reload();
    const rows = [...modelRows(deps), ...gateRows(deps), ...planRows(deps)];
    const choices = rows.map(({ label, value }) => ({ id: label, label: `${label}: ${value}` }));
    if (store.readOnly) {
      const body = [store.readOnly, "", ...choices.map(({ label }) => label)].join("\n");
      await show({ kind: "menu", title: `${TITLE} (read-only)`, body, choices: [DONE] });
      return;
    }
    const body = [store.file, ...store.warnings].join("\n");
    const answer = answered(await show({ kind: "menu", title: TITLE, body, choices: [...choices, DONE], selected }));
    const row = rows.find(({ label }) => label === answer?.id);
    if (!row) return;
    selected = row.label;
    await edit(row, deps);
  }
}

async function edit(row: Row, { store, notify }: ScreenDeps): Promise<void> {
  const change = await row.ask();
  if (!change) return;
  try {
    await store.save(change);
    if (row.note) notify(row.note);
  } catch (error) {
    notify((error as Error).message, "error");
  }
}

function modelRows(deps: ScreenDeps): Row[] {
  const { current, values } = deps.store;
  const profile = choiceRow(deps, {
    label: "Profile",
    key: "selectedProfile",
    current: current.selectedProfile ?? false,
    options: [
      ...current.profiles.map(({ name, plan, build }) => ({
        value: name,
        label: name,
        description: `plans with ${modelName(plan)}, builds with ${modelName(build)}`,
      })),
      { value: false, label: "no profile" },
    ],
  });
  const switching = choiceRow(deps, {
    label: "Use planModel and normalModel",
    key: "autoSwitchModel",
    current: values.autoSwitchModel ?? false,
    options: ON_OFF,
  });
  return [
    ...(current.profiles.length > 0 ? [profile] : []),
    ...(values.planModel || values.normalModel ? [switching] : []),
    modelRow(deps, {
      label: "Planning model",
      current: current.planModels,
      unset: "same as the session",
      change: (planModel) => ({ planModel }),
    }),
    choiceRow(deps, {
      label: "Planning thinking",
      key: "thinkingLevel",
      current: current.planThinking ?? "inherit",
      options: levelOptions({ value: "inherit", label: "inherit" }),
    }),
    modelRow(deps, {
      label: "Build model",
      current: current.buildModels,
      unset: "same as before planning",
      change: (buildModel) => ({ buildModel }),
    }),
    modelRow(deps, {
      label: "Fresh model",
      current: current.freshModel ? [current.freshModel] : [],
      unset: "same as plan",
      change: (value) => ({ key: "defaultImplementationModel", value }),
    }),
    choiceRow(deps, {
      label: "Fresh thinking",
      key: "defaultImplementationThinkingLevel",
      current: current.freshThinking,
      options: levelOptions({ value: undefined, label: "same as plan" }),
    }),
  ];
}

function gateRows(deps: ScreenDeps): Row[] {
  const { current } = deps.store;
  return [
    planToolsRow(deps),
    {
      label: "Extra tools",
      value: current.allowedTools.join(", ") || "none",
      async ask() {
        const value = await pickTools(deps, {
          title: "Extra tools: these run while planning, unasked",
          chosen: current.allowedTools,
          shells: false,
        });
        return value && { key: "allowedTools", value };
      },
    },
    grantsRow(deps),
    choiceRow(deps, {
      label: "Sandbox",
      key: "sandbox",
      current: current.sandbox,
      options: [
        { value: "auto", label: "auto", description: "Contain commands that are not proven to only read" },
        { value: "always", label: "always", description: "Contain reading commands too" },
        { value: "off", label: "off", description: "Ask before a command that is not proven to only read" },
      ],
    }),
    choiceRow(deps, {
      label: "Your ! commands",
      key: "userShell",
      current: current.userShell,
      options: [
        { value: "allow", label: "allow", description: "They run while planning" },
        { value: "block", label: "block", description: "They are refused while planning" },
      ],
    }),
  ];
}

function planToolsRow(deps: ScreenDeps): Row {
  const chosen = deps.store.current.defaultPlanTools;
  const builtIn = ["read", "bash", "powershell", "grep", "find", "ls"].filter((name) => deps.tools.includes(name));
  return {
    label: "Plan tools",
    value: chosen ? chosen.join(", ") || "none" : "default",
    async ask() {
      const choices = [
        { id: "choose", label: "Choose tools…" },
        { id: "default", label: "Use the default", description: builtIn.join(", ") },
      ];
      const answer = answered(await deps.show({ kind: "menu", title: "Plan tools", choices }));
      if (answer?.id !== "choose") return answer && { key: "defaultPlanTools", value: undefined };
      const value = await pickTools(deps, {
        title: "Plan tools: other built-in tools are refused",
        chosen: chosen ?? builtIn,
        shells: true,
      });
      return value && { key: "defaultPlanTools", value };
    },
  };
}

function planRows(deps: ScreenDeps): Row[] {
  const { current } = deps.store;
  const shortcut = textRow(deps, {
    label: "Shortcut",
    key: "toggleShortcut",
    current: current.shortcut || "none",
    hint: '"none" removes it, empty restores the default',
    toValue: (text) => (/^(none|off|false)$/i.test(text) ? false : text),
  });
  return [
    choiceRow(deps, {
      label: "Planner",
      key: "planner",
      current: current.planner,
      options: [
        { value: "session", label: "session", description: "Plan in this conversation" },
        { value: "isolated", label: "isolated", description: "Plan in a child agent that can only read" },
      ],
    }),
    choiceRow(deps, {
      label: "Plan location",
      key: "planLocation",
      current: current.planLocation,
      options: [
        { value: "user", label: "user", description: "plans/ in Pi's agent directory" },
        { value: "project", label: "project", description: ".pi/plans in the project" },
        { value: "git", label: "git", description: "implementation-plans in the git directory" },
      ],
    }),
    choiceRow(deps, {
      label: "Plan reinjection",
      key: "implementationPlanRetention",
      current: current.retention,
      options: [
        { value: undefined, label: "until the steps are done" },
        { value: "keep", label: "until manually cleared" },
        { value: "clear-after-first-run", label: "through the first implementation run" },
        { value: "clear-on-start", label: "off", description: "Conversation history only" },
      ],
    }),
    textRow(deps, {
      label: "Export destination",
      key: "defaultPlanExportPath",
      current: current.exportPath,
      hint: "empty restores the default",
    }),
    { ...shortcut, note: "The shortcut changes after /reload." },
    choiceRow(deps, {
      label: "Confirm before re-proposing",
      key: "confirmReproposal",
      current: current.confirmReproposal,
      options: ON_OFF,
    }),
    choiceRow(deps, {
      label: "Model may start planning",
      key: "agentCanStart",
      current: current.agentCanStart,
      options: ON_OFF,
    }),
    choiceRow(deps, {
      label: "Try checks in the review",
      key: "tryChecks",
      current: current.tryChecks,
      options: ON_OFF,
    }),
    choiceRow(deps, { label: "Remind of open steps", key: "keepGoing", current: current.keepGoing, options: ON_OFF }),
    choiceRow(deps, {
      label: "Context of each step",
      key: "stepContext",
      current: current.stepContext,
      options: [
        { value: "conversation", label: "conversation", description: "All that went before" },
        { value: "fresh", label: "fresh", description: "The plan, and a summary of the finished steps" },
      ],
    }),
    textRow(deps, {
      label: "Time limit of a check",
      key: "checkTimeout",
      current: String(current.checkTimeout),
      hint: "in seconds; empty restores the default",
      toValue: Number,
    }),
  ];
}
