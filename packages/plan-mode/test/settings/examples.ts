import { homedir } from "node:os";
import { join } from "node:path";
import { model } from "./folder.ts";

const pair = {
  plan: { id: "provider/planning-model", effort: "medium" },
  build: { id: "provider/build-model", effort: "high" },
};
const [plan, build] = [model("provider/planning-model", "medium"), model("provider/build-model", "high")];
const allowedTools = ["ask_user_question", "web_search"];

/** Files as other plan modes document them: a name, the file, and how its settings differ from the defaults. */
export const EXAMPLES = [
  [
    "fresh-session defaults",
    {
      thinkingLevel: "inherit",
      implementationPlanRetention: "clear-on-start",
      defaultImplementationModel: { provider: "anthropic", modelId: "claude-sonnet-4-5" },
      defaultImplementationThinkingLevel: "high",
      defaultPlanExportPath: "PLAN.md",
    },
    { retention: "clear-on-start", freshModel: model("anthropic/claude-sonnet-4-5"), freshThinking: "high" },
  ],
  [
    "profiles",
    { profiles: { work: pair }, selectedProfile: "work", allowedTools },
    {
      profiles: [{ name: "work", plan, build }],
      selectedProfile: "work",
      planModels: [plan],
      buildModels: [build],
      allowedTools,
    },
  ],
  [
    "top-level plan and build",
    { ...pair, allowedTools },
    {
      profiles: [{ name: "default", plan, build }],
      selectedProfile: "default",
      planModels: [plan],
      buildModels: [build],
      allowedTools,
    },
  ],
  ["allowedTools alone", { allowedTools }, { allowedTools }],
  [
    "provider and model",
    { provider: "your-provider", model: "your-model" },
    { planModels: [model("your-provider/your-model")] },
  ],
  [
    "chains",
    {
      autoSwitchModel: true,
      planModel: [model("a/one", "max"), model("b/two"), model("a/one", "low")],
      normalModel: model("c/three", "off"),
    },
    { planModels: [model("a/one", "max"), model("b/two")], buildModels: [model("c/three", "off")] },
  ],
  ["chains that are not switched on", { planModel: model("a/one"), normalModel: model("c/three") }, {}],
  [
    "safeSubcommands",
    { safeSubcommands: { kubectl: ["get", " get "], " npm ": ["run lint"], npm: ["run lint"], ssh: ["box"], gh: [] } },
    {
      safePrefixes: [
        ["kubectl", "get"],
        ["npm", "run", "lint"],
        ["ssh", "box"],
      ],
    },
  ],
  [
    "trustedDirectories",
    { trustedDirectories: ["~/code/pi", "~", "/srv/app/"] },
    { trustedDirectories: [join(homedir(), "code/pi"), homedir(), "/srv/app"] },
  ],
  [
    "tools, thinking, shortcut and export path",
    {
      thinkingLevel: "xhigh",
      defaultPlanTools: ["read", "bash", "mcp__docs__read", "read"],
      toggleShortcut: " Ctrl+Shift+P ",
      defaultPlanExportPath: " docs/plan.md ",
      toolVisibility: "after-first-plan",
    },
    {
      planThinking: "xhigh",
      defaultPlanTools: ["read", "bash", "mcp__docs__read"],
      shortcut: "ctrl+shift+p",
      exportPath: "docs/plan.md",
    },
  ],
  ["empty lists", { defaultPlanTools: [], allowedTools: [], safeSubcommands: {} }, { defaultPlanTools: [] }],
] as const;
