import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { CONFIG_DIR_NAME, parseFrontmatter } from "@earendil-works/pi-coding-agent";
import { quote } from "@pi-plan/core";
import { READERS } from "@pi-plan/core/internal/tool-names";
import { words } from "./verdict.ts";

interface AgentFile {
  path: string;
  scope: "user" | "project";
  /** Why this definition can do more than read. */
  objection?: string;
}

const HARMLESS_FIELDS = words(`
  name display_name description color tools model thinking max_turns prompt_mode system_prompt_mode inherit_skills`);

/** Every file that a package might take for the agent `name`: they differ in where they look and in which file wins. */
export function agentFiles(name: string, cwd: string, agentDir: string): AgentFile[] {
  const folders = [
    { folder: join(agentDir, "agents"), scope: "user" as const },
    ...ancestors(cwd)
      .flatMap((directory) => [join(directory, CONFIG_DIR_NAME, "agents"), join(directory, ".agents/agents")])
      .map((folder) => ({ folder, scope: "project" as const })),
  ];
  return folders.flatMap(({ folder, scope }) =>
    markdownIn(folder).flatMap((path) => {
      const text = readFileSync(path, "utf8");
      return defines(name, path, text) ? [{ path, scope, objection: objectionTo(text) }] : [];
    }),
  );
}

function ancestors(directory: string): string[] {
  return directory === dirname(directory) ? [directory] : [directory, ...ancestors(dirname(directory))];
}

function markdownIn(folder: string): string[] {
  if (!existsSync(folder)) return [];
  return readdirSync(folder)
    .map((name) => join(folder, name))
    .filter((path) => /\.md$/i.test(path) && statSync(path, { throwIfNoEntry: false })?.isFile());
}

/** Some packages name an agent after its file, others by a `name` line, which they read without a YAML parser. */
function defines(name: string, path: string, text: string): boolean {
  const lines = [...text.matchAll(/^\s*name\s*:\s*["']?(.*?)["']?\s*$/gim)].map(([, value]) => value);
  const names = [basename(path).slice(0, -".md".length), fieldsOf(text)?.name, ...lines];
  return names.some((found) => String(found).trim().toLowerCase() === name.trim().toLowerCase());
}

function fieldsOf(text: string): Record<string, unknown> | undefined {
  try {
    return parseFrontmatter(text).frontmatter;
  } catch {
    return undefined;
  }
}

function objectionTo(text: string): string | undefined {
  const fields = fieldsOf(text);
  if (!fields) return "has front matter that is not valid YAML";
  const tools = [fields.tools ?? []].flat().flatMap((entry) => (typeof entry === "string" ? entry.split(",") : []));
  const names = tools.map((tool) => tool.trim()).filter(Boolean);
  if (names.length === 0) return "does not limit its tools";
  const beyond = names.find((tool) => !READERS.includes(tool));
  if (beyond) return `has the tool ${quote(beyond)}`;
  const unknown = Object.keys(fields).find((field) => !HARMLESS_FIELDS.includes(field));
  return unknown && `sets ${quote(unknown)}, which is not known to be free of side effects`;
}
