import { isAbsolute } from "node:path";
import * as z from "zod";
// Through `z.core`, all of its translations would be bundled.
import { toDotPath } from "zod/v4/core";
import { DEFAULTS, parseModelName, SHORTCUT, THINKING_LEVELS } from "./settings.ts";

export const FORMAT_VERSION = 1;

const text = z.string().trim().min(1, "must not be blank");
const identifier = text.max(512);
const names = z.array(text).transform((list) => [...new Set(list)]);
const level = z.enum(THINKING_LEVELS);

const model = z.strictObject({ provider: identifier, modelId: identifier });
const candidate = model.extend({ thinkingLevel: level.optional() });
const chain = z.union([candidate, z.array(candidate).min(1)], {
  error: 'must be { "provider", "modelId", "thinkingLevel"? } or a non-empty list of those',
});

const profileModel = z
  .strictObject({ id: text.max(1025), effort: z.enum(["default", ...THINKING_LEVELS]).optional() })
  .transform(({ id, effort }, context) => {
    const choice = parseModelName(id);
    if (choice) return effort && effort !== "default" ? { ...choice, thinkingLevel: effort } : choice;
    context.issues.push({ code: "custom", input: id, path: ["id"], message: 'must have the form "provider/model"' });
    return z.NEVER;
  });
const profileName = z.string().regex(/^[A-Za-z0-9][A-Za-z0-9_-]*$/, "a name has letters, digits, _ and - only");

const SHORTCUT_HINT = 'must be a key such as "ctrl+alt+p" or "f6", or false for none';
const shortcut = text.toLowerCase().refine((keys) => SHORTCUT.test(keys), SHORTCUT_HINT);

const exportPath = text
  .max(4096)
  .refine((path) => !/\p{Cc}/u.test(path), "must not contain control characters")
  .refine((path) => !/^[@\s]+$/.test(path), "must name a file");

// A relative directory would mean something else in every project.
const directory = text.refine(
  (path) => isAbsolute(path) || /^~($|[\\/])/.test(path),
  "must be absolute or start with ~/",
);

// Kept as written: a grant covers one exact command.
const grants = z.array(z.string().min(1)).optional();

const key = <Schema extends z.ZodType>(schema: Schema, description: string, fallback?: unknown) =>
  schema.meta({ description, ...(fallback === undefined ? {} : { default: fallback }) }).optional();

/** The file's keys. Each is validated alone, so that one bad value costs only itself. */
const fileSchema = z.object({
  version: key(
    z.literal(FORMAT_VERSION, `expected ${FORMAT_VERSION}; for a later format, update pi-plan`),
    "The format of this file.",
  ),

  thinkingLevel: key(z.enum(["inherit", ...THINKING_LEVELS]), "Thinking level while planning.", "inherit"),
  profiles: key(
    z.record(profileName, z.strictObject({ plan: profileModel, build: profileModel })),
    "Named pairs of a planning model and a build model.",
  ),
  selectedProfile: key(
    z.union([profileName, z.literal(false)], { error: "must be a profile's name, or false for none" }),
    "The profile in use; false for none. Unset, the first one.",
  ),
  plan: key(profileModel, 'With build, a single profile called "default". Ignored beside profiles.'),
  build: key(profileModel, 'With plan, a single profile called "default". Ignored beside profiles.'),
  autoSwitchModel: key(z.boolean(), "Turns on planModel and normalModel.", false),
  planModel: key(chain, "The planning model, or candidates to try in order. Needs autoSwitchModel."),
  normalModel: key(chain, "The build model, or candidates to try in order. Needs autoSwitchModel."),
  provider: key(identifier, "With model, the planning model."),
  model: key(identifier, "With provider, the planning model."),
  defaultImplementationModel: key(model, "The model of a fresh implementation session."),
  defaultImplementationThinkingLevel: key(level, "The thinking level of a fresh implementation session."),

  defaultPlanTools: key(names, "Replaces the built-in tools that may run while planning."),
  allowedTools: key(names, "Further tools that run while planning without asking."),
  safeSubcommands: key(z.record(text, names), 'Command prefixes that count as reading: { "npm": ["run lint"] }.'),
  trustedDirectories: key(z.array(directory), "Directories outside the project where git counts as reading."),
  alwaysAllow: key(
    z.strictObject({ tools: grants, commands: grants, withNetwork: grants }),
    "Exact tools and commands that skip the ask dialog.",
  ),
  sandbox: key(z.enum(["auto", "always", "off"]), "Which shell commands run contained.", DEFAULTS.sandbox),
  userShell: key(z.enum(["allow", "block"]), "Whether your own ! commands run while planning.", DEFAULTS.userShell),

  planLocation: key(z.enum(["user", "project", "git"]), "Where plan files are kept.", DEFAULTS.planLocation),
  planner: key(z.enum(["session", "isolated"]), "Who plans: this session or a child agent.", DEFAULTS.planner),
  implementationPlanRetention: key(
    z.enum(["keep", "clear-on-start", "clear-after-first-run"]),
    "How long the approved plan is given to the model again after compaction. Unset, until its steps are done.",
  ),
  defaultPlanExportPath: key(exportPath, "Where /plan export writes, from the working directory.", DEFAULTS.exportPath),
  toggleShortcut: key(
    z.union([shortcut, z.literal(false)], { error: SHORTCUT_HINT }),
    "The key that toggles plan mode; false for none. Takes effect after /reload.",
    DEFAULTS.shortcut,
  ),
  confirmReproposal: key(z.boolean(), "The model asks before it proposes again after a decline.", true),
  agentCanStart: key(z.boolean(), "The model may enter plan mode by itself.", true),
  tryChecks: key(z.boolean(), "Try a plan's checks in the sandbox while it is reviewed.", DEFAULTS.tryChecks),
  proveChecks: key(z.boolean(), "Run a passing check again without its step's code.", DEFAULTS.proveChecks),
  keepGoing: key(z.boolean(), "Remind the model when it stops with steps open.", DEFAULTS.keepGoing),
  stepContext: key(
    z.enum(["conversation", "fresh"]),
    "What each step starts from: all that went before, or a short summary.",
    DEFAULTS.stepContext,
  ),
  checkTimeout: key(
    z.number().positive().max(86_400),
    "How many seconds a plan's check may take.",
    DEFAULTS.checkTimeout,
  ),
});

/** Valid values, by their keys in the file. */
export type FileValues = z.output<typeof fileSchema>;
export type FileKey = keyof FileValues;
export const FILE_KEYS = fileSchema.keyof().options;

/** Says what is wrong with `value`, starting with the key's name, or gives it back validated. */
export function validate(name: FileKey, value: unknown): { value: unknown } | { fault: string } {
  const result = fileSchema.shape[name].safeParse(value);
  if (result.success) return { value: result.data };
  const [issue] = result.error.issues;
  const message = (issue?.code === "invalid_key" ? issue.issues[0] : issue)?.message ?? "";
  const place = toDotPath([name, ...(issue?.path ?? [])]);
  return { fault: `${place} is invalid (${message.replace(/^Invalid \w+: /, "")})` };
}

/** The content of settings.schema.json. */
export const jsonSchema = () =>
  z.toJSONSchema(fileSchema.meta({ title: "pi-plan-mode.json" }), { io: "input", target: "draft-7" });
