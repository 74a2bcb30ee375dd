export const THINKING_LEVELS = ["off", "minimal", "low", "medium", "high", "xhigh", "max"] as const;
type ThinkingLevel = (typeof THINKING_LEVELS)[number];

export interface ModelChoice {
  provider: string;
  modelId: string;
  thinkingLevel?: ThinkingLevel;
}

export interface Profile {
  name: string;
  plan: ModelChoice;
  build: ModelChoice;
}

export type AllowList = "tools" | "commands" | "withNetwork";

/** What every settings file and the environment come down to. Code outside this folder knows no file format. */
export interface Settings extends Readonly<typeof PLAIN_DEFAULTS> {
  /** Candidates in the order to try. Empty keeps the current model. */
  planModels: readonly ModelChoice[];
  /** A candidate's own level comes first. */
  planThinking?: ThinkingLevel;
  /** Candidates for implementing, here or fresh, and for leaving. */
  buildModels: readonly ModelChoice[];
  /** For a fresh session only. */
  freshModel?: ModelChoice;
  freshThinking?: ThinkingLevel;
  profiles: readonly Profile[];
  selectedProfile?: string;
  defaultPlanTools?: readonly string[];
  /** `defaultPlanTools` stands in for an invalid value, so the user has not vouched for its names. */
  planToolsInvalid?: true;
  allowedTools: readonly string[];
  /** Commands that count as reading, as their first words: `[["npm", "run", "lint"]]`. */
  safePrefixes: readonly (readonly string[])[];
  /** Absolute. */
  trustedDirectories: readonly string[];
  /** Exact things that skip the ask dialog. */
  alwaysAllow: Readonly<Record<AllowList, readonly string[]>>;
  retention?: "keep" | "clear-on-start" | "clear-after-first-run";
  exportPath: string;
  shortcut: string | false;
}

/** The keys that mean in the file what they mean here. */
export const PLAIN_DEFAULTS = {
  planLocation: "user" as "user" | "project" | "git",
  planner: "session" as "session" | "isolated",
  sandbox: "auto" as "auto" | "always" | "off",
  confirmReproposal: true,
  agentCanStart: true,
  userShell: "allow" as "allow" | "block",
  tryChecks: true,
  proveChecks: true,
  keepGoing: true,
  stepContext: "conversation" as "conversation" | "fresh",
  /** In seconds. */
  checkTimeout: 600,
};

export const DEFAULTS: Settings = {
  planModels: [],
  buildModels: [],
  profiles: [],
  allowedTools: [],
  safePrefixes: [],
  trustedDirectories: [],
  alwaysAllow: { tools: [], commands: [], withNetwork: [] },
  exportPath: "PLAN.md",
  shortcut: "ctrl+alt+p",
  ...PLAIN_DEFAULTS,
};

const NAMED_KEYS =
  "escape|esc|enter|return|tab|space|backspace|delete|insert|clear|home|end|pageup|pagedown|up|down|left|right";
export const SHORTCUT = new RegExp(
  `^(?:f(?:[1-9]|1[0-2])|(?:(ctrl|shift|alt|super)\\+(?!.*\\1\\+))*(?:[!#-~]|${NAMED_KEYS}))$`,
);

export const modelName = (model: ModelChoice) => `${model.provider}/${model.modelId}`;

/** Reads `provider/id`. The id may itself contain slashes. */
export function parseModelName(name: string): ModelChoice | undefined {
  const [, provider, modelId] = /^([^\s/]+)\/(\S.*)$/.exec(name.trim()) ?? [];
  return provider && modelId ? { provider, modelId } : undefined;
}
