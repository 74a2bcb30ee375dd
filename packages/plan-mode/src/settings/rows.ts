import { isGuarded, SHELL_TOOLS } from "@pi-plan/core/internal/tool-names";
import type { Screen, Shown } from "@pi-plan/ui";
import type { SettingsChange } from "./change.ts";
import type { FileKey } from "./schema.ts";
import { type AllowList, type ModelChoice, modelName, THINKING_LEVELS } from "./settings.ts";
import type { SettingsStore } from "./store.ts";

export interface ScreenDeps {
  store: SettingsStore;
  show: <S extends Screen>(screen: S) => Promise<Shown<S>>;
  notify(message: string, type?: "info" | "warning" | "error"): void;
  models: readonly { provider: string; id: string; name: string }[];
  /** The names of the registered tools. */
  tools: readonly string[];
}

/** One line of the settings screen. */
export interface Row {
  label: string;
  value: string;
  /** Asks for a new value; `undefined` if the user backs out. */
  ask(): Promise<SettingsChange | undefined>;
  /** Said after a save. */
  note?: string;
}

export interface Option {
  value: string | boolean | undefined;
  label: string;
  description?: string;
}

export const answered = <Answer>(shown: Answer | "unavailable" | undefined) =>
  shown === "unavailable" ? undefined : shown;

export function choiceRow(
  { show }: ScreenDeps,
  row: { label: string; key: FileKey; current: Option["value"]; options: readonly Option[] },
): Row {
  const selected = row.options.find(({ value }) => value === row.current)?.label;
  return {
    label: row.label,
    value: selected ?? "",
    async ask() {
      const choices = row.options.map(({ label, description }) => ({ id: label, label, description }));
      const answer = answered(await show({ kind: "menu", title: row.label, choices, selected }));
      const option = row.options.find(({ label }) => label === answer?.id);
      return option && { key: row.key, value: option.value };
    },
  };
}

export const levelOptions = (unset: Option): Option[] => [
  unset,
  ...THINKING_LEVELS.map((level) => ({ value: level, label: level })),
];

export function modelRow(
  { show, models }: ScreenDeps,
  row: { label: string; current: readonly ModelChoice[]; unset: string; change(choice?: ModelChoice): SettingsChange },
): Row {
  const offered = models.map(({ provider, id, name }) => ({ choice: { provider, modelId: id }, name }));
  const names = row.current.map(modelName);
  return {
    label: row.label,
    value: names.join(", then ") || row.unset,
    async ask() {
      const rows = [
        { id: row.unset, label: row.unset },
        ...offered.map(({ choice, name }) => ({ id: modelName(choice), label: modelName(choice), description: name })),
      ];
      const answer = answered(
        await show({ kind: "picker", title: row.label, rows, selected: [names[0] ?? row.unset] }),
      );
      return answer && row.change(offered.find(({ choice }) => modelName(choice) === answer.ids[0])?.choice);
    },
  };
}

export function textRow(
  { show }: ScreenDeps,
  row: { label: string; key: FileKey; current: string; hint: string; toValue?(text: string): unknown },
): Row {
  return {
    label: row.label,
    value: row.current,
    async ask() {
      const answer = answered(await show({ kind: "input", title: `${row.label} (${row.hint})`, text: row.current }));
      if (!answer) return undefined;
      const text = answer.text.trim();
      return { key: row.key, value: text ? (row.toValue?.(text) ?? text) : undefined };
    },
  };
}

/** A checklist of the registered tools that a list can allow, and of whatever is `chosen` already. */
export async function pickTools(
  { show, tools }: ScreenDeps,
  list: { title: string; chosen: readonly string[]; shells: boolean },
) {
  const { title, chosen, shells } = list;
  const offered = tools.filter((name) => !isGuarded(name) || (shells && SHELL_TOOLS.includes(name)));
  const rows = [...new Set([...offered, ...chosen])].map((name) => ({
    id: name,
    label: name,
    description: tools.includes(name) ? undefined : "not registered now",
  }));
  return answered(await show({ kind: "picker", title, rows, selected: chosen, confirmLabel: "Save" }))?.ids;
}

const GRANTS: Record<AllowList, string> = {
  tools: "tool",
  commands: "command",
  withNetwork: "command, with the network",
};

export function grantsRow({ show, notify, store }: ScreenDeps): Row {
  const grants = (Object.keys(GRANTS) as AllowList[]).flatMap((list) =>
    store.current.alwaysAllow[list].map((value) => ({ list, value })),
  );
  return {
    label: "Always allowed",
    value: grants.length > 0 ? String(grants.length) : "nothing",
    async ask() {
      if (grants.length === 0) {
        notify("Nothing yet. Entries are added when you answer a tool or command's dialog with always.");
        return undefined;
      }
      const rows = grants.map(({ list, value }, index) => ({
        id: `${index}`,
        label: value,
        description: GRANTS[list],
      }));
      const title = "Always allowed: tick what should ask again";
      const answer = answered(await show({ kind: "picker", title, rows, confirmLabel: "Remove ticked entries" }));
      return answer?.ids.length ? { revoke: grants.filter((_, index) => answer.ids.includes(`${index}`)) } : undefined;
    },
  };
}
