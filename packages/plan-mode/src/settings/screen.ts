// `/plan settings`. Each change is saved at once.

import { isGuarded, SHELL_TOOLS } from "@pi-plan/core/internal/tool-names";
import type { Answer, Screen } from "@pi-plan/ui";
import { messageOf } from "../base/values.ts";
import type { SettingsChange } from "./change.ts";
import type { FileKey } from "./schema.ts";
import {
  type AllowList,
  type ModelChoice,
  modelName,
  type PLAIN_DEFAULTS,
  parseModelName,
  THINKING_LEVELS,
} from "./settings.ts";
import type { SettingsStore } from "./store.ts";

interface Deps {
  store: SettingsStore;
  /** Undefined if the user backs out. */
  show: <S extends Screen>(screen: S) => Promise<Answer<S> | undefined>;
  notify(message: string, type?: "info" | "warning" | "error"): void;
  models: readonly { provider: string; id: string; name: string }[];
  /** The names of the registered tools. */
  tools: readonly string[];
}

interface Row {
  label: string;
  value: string;
  /** Asks for a new value; `undefined` if the user backs out. */
  ask(): Promise<SettingsChange | undefined>;
}

type Value = string | boolean | undefined;
type Option = readonly [value: Value, label: string, description?: string];

const TITLE = "Plan settings";
const DONE = { id: "done", label: "Done" };
const ON_OFF: Option[] = [
  [true, "on"],
  [false, "off"],
];
const LEVELS = THINKING_LEVELS.map((level): Option => [level, level]);
const GRANTS: Record<AllowList, string> = {
  tools: "tool",
  commands: "command",
  withNetwork: "command, with the network",
};

export async function editSettings(deps: Deps): Promise<void> {
  const { store, show, notify } = deps;
  let selected: string | undefined;
  for (;;) {
    store.reload();
    const rows = [...modelRows(deps), ...toolRows(deps), ...planRows(deps)];
    const choices = rows.map(({ label, value }) => ({ id: label, label: `${label}: ${value}` }));
    if (store.readOnly) {
      const body = [store.readOnly, "", ...choices.map(({ label }) => label)].join("\n");
      return void (await show({ kind: "menu", title: `${TITLE} (read-only)`, body, choices: [DONE] }));
    }
    const body = [store.file, ...store.warnings].join("\n");
    const answer = await show({ kind: "menu", title: TITLE, body, choices: [...choices, DONE], selected });
    const row = rows.find(({ label }) => label === answer?.id);
    if (!row) return;
    selected = row.label;
    const { shortcut } = store.current;
    const change = await row.ask();
    if (change) await store.save(change).catch((error) => notify(messageOf(error), "error"));
    if (store.current.shortcut !== shortcut) notify("The shortcut changes after /reload.");
  }
}

function modelRows(deps: Deps): Row[] {
  const { current, values } = deps.store;
  const profiles = current.profiles.map(
    ({ name, plan, build }): Option => [name, name, `plans with ${modelName(plan)}, builds with ${modelName(build)}`],
  );
  const profile = choiceRow(deps, "Profile", "selectedProfile", current.selectedProfile ?? false, [
    ...profiles,
    [false, "no profile"],
  ]);
  const chains = choiceRow(deps, "Use planModel and normalModel", "autoSwitchModel", values.autoSwitchModel ?? false);
  return [
    ...(profiles.length > 0 ? [profile] : []),
    ...(values.planModel || values.normalModel ? [chains] : []),
    modelRow(deps, "Planning model", current.planModels, "same as the session", (planModel) => ({ planModel })),
    choiceRow(deps, "Planning thinking", "thinkingLevel", current.planThinking ?? "inherit", [
      ["inherit", "inherit"],
      ...LEVELS,
    ]),
    modelRow(deps, "Build model", current.buildModels, "same as before planning", (buildModel) => ({ buildModel })),
    modelRow(deps, "Fresh model", current.freshModel ? [current.freshModel] : [], "same as plan", (value) => ({
      key: "defaultImplementationModel",
      value,
    })),
    choiceRow(deps, "Fresh thinking", "defaultImplementationThinkingLevel", current.freshThinking, [
      [undefined, "same as plan"],
      ...LEVELS,
    ]),
  ];
}

function toolRows({ store, show, notify, tools }: Deps): Row[] {
  const { defaultPlanTools, allowedTools, alwaysAllow } = store.current;
  const builtIn = ["read", "bash", "powershell", "grep", "find", "ls"].filter((name) => tools.includes(name));
  const grants = (Object.keys(GRANTS) as AllowList[]).flatMap((list) =>
    alwaysAllow[list].map((value) => ({ list, value })),
  );

  /** A checklist of the registered tools that the list can allow, and of whatever it names already. */
  async function pickTools(key: "defaultPlanTools" | "allowedTools", title: string, selected: readonly string[]) {
    const offered = tools.filter(
      (name) => !isGuarded(name) || (key === "defaultPlanTools" && SHELL_TOOLS.includes(name)),
    );
    const rows = [...new Set([...offered, ...selected])].map((name) => ({
      id: name,
      label: name,
      description: tools.includes(name) ? undefined : "not registered now",
    }));
    const answer = await show({ kind: "picker", title, rows, selected, confirmLabel: "Save" });
    return answer && { key, value: answer.ids };
  }

  async function askPlanTools(): Promise<SettingsChange | undefined> {
    const choices = [
      { id: "choose", label: "Choose tools…" },
      { id: "default", label: "Use the default", description: builtIn.join(", ") },
    ];
    const answer = await show({ kind: "menu", title: "Plan tools", choices });
    if (answer?.id !== "choose") return answer && { key: "defaultPlanTools", value: undefined };
    return pickTools("defaultPlanTools", "Plan tools: other built-in tools are refused", defaultPlanTools ?? builtIn);
  }

  async function askToRevoke(): Promise<SettingsChange | undefined> {
    if (grants.length === 0)
      return void notify("Nothing yet. Entries are added when you answer a tool or command's dialog with always.");
    const rows = grants.map(({ list, value }, index) => ({ id: `${index}`, label: value, description: GRANTS[list] }));
    const title = "Always allowed: tick what should ask again";
    const answer = await show({ kind: "picker", title, rows, confirmLabel: "Remove ticked entries" });
    return answer?.ids.length ? { revoke: grants.filter((_, index) => answer.ids.includes(`${index}`)) } : undefined;
  }

  return [
    {
      label: "Plan tools",
      value: defaultPlanTools ? defaultPlanTools.join(", ") || "none" : "default",
      ask: askPlanTools,
    },
    {
      label: "Extra tools",
      value: allowedTools.join(", ") || "none",
      ask: () => pickTools("allowedTools", "Extra tools: these run while planning, unasked", allowedTools),
    },
    { label: "Always allowed", value: `${grants.length || "nothing"}`, ask: askToRevoke },
  ];
}

function planRows(deps: Deps): Row[] {
  const { current } = deps.store;
  /** `meanings` describes each value of the key; without it the key is on or off. */
  const plain = (
    label: string,
    key: Exclude<keyof typeof PLAIN_DEFAULTS, "checkTimeout">,
    meanings?: Record<string, string>,
  ) =>
    choiceRow(
      deps,
      label,
      key,
      current[key],
      meanings && Object.entries(meanings).map(([value, meaning]) => [value, value, meaning]),
    );
  return [
    plain("Sandbox", "sandbox", {
      auto: "Contain commands that are not proven to only read",
      always: "Contain reading commands too",
      off: "Ask before a command that is not proven to only read",
    }),
    plain("Your ! commands", "userShell", {
      allow: "They run while planning",
      block: "They are refused while planning",
    }),
    plain("Planner", "planner", {
      session: "Plan in this conversation",
      isolated: "Plan in a child agent that can only read",
    }),
    plain("Plan location", "planLocation", {
      user: "plans/ in Pi's agent directory",
      project: ".pi/plans in the project",
      git: "implementation-plans in the git directory",
    }),
    choiceRow(deps, "Plan reinjection", "implementationPlanRetention", current.retention, [
      [undefined, "until the steps are done"],
      ["keep", "until manually cleared"],
      ["clear-after-first-run", "through the first implementation run"],
      ["clear-on-start", "off", "Conversation history only"],
    ]),
    textRow(deps, "Export destination", "defaultPlanExportPath", current.exportPath),
    textRow(deps, "Shortcut", "toggleShortcut", current.shortcut || "none", {
      hint: '"none" removes it, ',
      read: (text) => (/^(none|off|false)$/i.test(text) ? false : text),
    }),
    plain("Confirm before re-proposing", "confirmReproposal"),
    plain("Model may start planning", "agentCanStart"),
    plain("Try checks in the review", "tryChecks"),
    plain("Run checks again without the code", "proveChecks"),
    plain("Remind of open steps", "keepGoing"),
    plain("Context of each step", "stepContext", {
      conversation: "All that went before",
      fresh: "The plan, and a summary of the finished steps",
    }),
    textRow(deps, "Time limit of a check", "checkTimeout", `${current.checkTimeout}`, {
      hint: "in seconds; ",
      read: Number,
    }),
  ];
}

function choiceRow({ show }: Deps, label: string, key: FileKey, current: Value, options = ON_OFF): Row {
  const selected = options.find(([value]) => value === current)?.[1];
  const choices = options.map(([, name, description]) => ({ id: name, label: name, description }));
  const ask = async () => {
    const answer = await show({ kind: "menu", title: label, choices, selected });
    return answer && { key, value: options.find(([, name]) => name === answer.id)?.[0] };
  };
  return { label, value: selected ?? "", ask };
}

function modelRow(
  { show, models }: Deps,
  label: string,
  current: readonly ModelChoice[],
  unset: string,
  change: (choice?: ModelChoice) => SettingsChange,
): Row {
  const names = current.map(modelName);
  const offered = models.map(({ provider, id, name }) => ({ id: `${provider}/${id}`, description: name }));
  const rows = [{ id: unset }, ...offered].map((row) => ({ ...row, label: row.id }));
  const ask = async () => {
    const answer = await show({ kind: "picker", title: label, rows, selected: [names[0] ?? unset] });
    return answer && change(parseModelName(answer.ids[0] ?? ""));
  };
  return { label, value: names.join(", then ") || unset, ask };
}

function textRow(
  { show }: Deps,
  label: string,
  key: FileKey,
  value: string,
  { hint = "", read = (text: string): unknown => text } = {},
): Row {
  const ask = async () => {
    const text = (
      await show({ kind: "input", title: `${label} (${hint}empty restores the default)`, text: value })
    )?.text.trim();
    return text === undefined ? undefined : { key, value: text ? read(text) : undefined };
  };
  return { label, value, ask };
}
