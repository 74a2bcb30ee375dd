// The exported page's account of the work: each step with its diff.
import type { ChangedFile, ChangeSection } from "@pi-plan/ui";

/** Past this many lines a file starts folded. */
const MOST_UNFOLDED = 300;

export const escapeHtml = (text: string): string =>
  text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

/** Text whose code spans are set as code. */
export const withCode = (text: string): string => escapeHtml(text).replace(/`([^`]+)`/g, "<code>$1</code>");

const KINDS: Readonly<Record<string, string>> = { "+": "ins", "-": "del" };

function diffLine(line: string): string {
  const tag = KINDS[line.charAt(0)] ?? (line.startsWith(" ") ? "span" : "i");
  return `<${tag}>${escapeHtml(line.replace(/\r$/, ""))}\n</${tag}>`;
}

function fileBlock({ path, oldPath, status, note, unplanned, patch = "" }: ChangedFile): string {
  const start = patch.indexOf("\n@@");
  const lines = start === -1 ? [] : patch.slice(start + 1, -1).split("\n");
  const remarks = [status === "renamed" ? `renamed from ${oldPath}` : status, note].filter(Boolean).join(" · ");
  const mark = unplanned ? ' <b class="unplanned">not in the plan</b>' : "";
  const name = `<code>${escapeHtml(path)}</code> <span class="note">${escapeHtml(remarks)}</span>${mark}`;
  if (lines.length === 0) return `<p class="file">${name}</p>`;
  const open = lines.length > MOST_UNFOLDED ? "" : " open";
  return `<details class="file"${open}><summary>${name}</summary><pre>${lines.map(diffLine).join("")}</pre></details>`;
}

export function sectionBlock({ title, text, state, checks = [], evidence, files }: ChangeSection): string {
  const facts = [
    text && withCode(text),
    ...checks.map(
      ({ command, result = "not run" }) => `Check <code>${escapeHtml(command)}</code>: ${escapeHtml(result)}`,
    ),
    evidence && `Evidence: ${withCode(evidence)}`,
    files.length === 0 && "No file changed.",
  ].filter(Boolean);
  const badge = state && state !== "open" ? ` <span class="badge">${state}</span>` : "";
  return `<h3 class="${state ?? "other"}">${withCode(title)}${badge}</h3>
${facts.length > 0 ? `<p class="note">${facts.join("<br>")}</p>` : ""}
${files.map(fileBlock).join("\n")}
`;
}
