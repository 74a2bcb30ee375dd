import { parsePlan } from "@pi-plan/core";
import { type Plan, type PlanStep, progressOf, stateOf } from "@pi-plan/core/internal";
import type { ChangedFile, ChangeSection } from "@pi-plan/ui";
import { Marked, type RendererObject } from "marked";
import { describe, describeComments } from "../../store/description.ts";
import type { Section } from "../../workspace/sections.ts";
import { STYLE } from "./html-style.ts";

const FRONT_MATTER = /^---\n([\w-]+ *:.*\n(?:.*\n)*?)---(?:\n|$)/;
/** Control characters, and those that reorder text. */
const INVISIBLE = /[^\P{Cc}\n\t]|[\u202A-\u202E\u2066-\u2069]/gu;

/** marked takes quadratic time over lines with no blank one between them. */
const MAX_RUN_OF_LINES = 3000;
const LEGEND = `<p class="note">Verified: its check was seen to pass. Claimed: only reported as done.</p>`;

const codeOf = (character: string) => `⟨U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}⟩`;

const isWebAddress = (href: string) => /^(?:https?:\/\/|mailto:)/i.test(href);

/** Shows all that the implementer reads, and neither runs nor loads any of it. */
const renderer: RendererObject = {
  html: ({ text, block }) => {
    if (block) return `<pre class="raw">${escapeHtml(text.trimEnd())}</pre>\n`;
    return /^<br ?\/?>$/i.test(text) ? "<br>" : escapeHtml(text);
  },
  // After an inline <script> or <pre>, marked takes text to be HTML already.
  text: (token) => ("escaped" in token && token.escaped ? escapeHtml(token.text) : false),
  def: ({ raw }) => `<p class="note">${escapeHtml(raw)}</p>\n`,
  image: ({ raw }) => `<span class="note">${escapeHtml(raw)}</span>`,
  link({ href, title, tokens, text }) {
    const label = this.parser.parseInline(tokens) + (title ? ` <span class="note">${escapeHtml(title)}</span>` : "");
    if (isWebAddress(href)) return `<a href="${escapeHtml(href)}" rel="noreferrer">${label}</a>`;
    return text.includes(href) ? label : `${label} <span class="note">(${escapeHtml(href)})</span>`;
  },
};

export interface Work {
  plan: Plan;
  /** Or why they are unknown. */
  sections: readonly Section[] | string;
}

/** One self-contained page: the plan, its steps with their progress, and then what was built. */
export function planPage(text: string, steps: readonly PlanStep[], work?: Work): string {
  const { title = "Plan" } = parsePlan(text);
  const front = FRONT_MATTER.exec(text);
  const { heading, content } = render(text.slice(front?.[0].length).replace(INVISIBLE, codeOf));
  const page = `<!doctype html>
<html>
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeHtml(title)}</title>
<style>${STYLE}</style>
</head>
<body${steps.length > 0 ? ' class="with-steps"' : ""}>
<header>
${heading ?? `<h1>${escapeHtml(title)}</h1>`}
${front ? `<pre class="raw">${escapeHtml(front[1]?.trimEnd() ?? "")}</pre>` : ""}
</header>
${steps.length > 0 ? progressPanel(steps) : ""}
<main>
${content}${work ? account(work) : ""}</main>
</body>
</html>
`;
  return page.replace(INVISIBLE, codeOf);
}

function render(source: string): { heading?: string; content: string } {
  const asWritten = { content: `<pre class="raw">${escapeHtml(source)}</pre>` };
  if (source.split(/\n\s*\n/).some((block) => block.split("\n").length > MAX_RUN_OF_LINES)) return asWritten;
  const markdown = new Marked({ renderer });
  try {
    const tokens = markdown.lexer(source);
    const at = tokens.findIndex((token) => token.type === "heading");
    const first = tokens[at];
    const isTitle = first?.type === "heading" && first.depth === 1;
    return { heading: isTitle ? markdown.parser(tokens.splice(at, 1)) : undefined, content: markdown.parser(tokens) };
  } catch {
    // Nested too deeply for marked.
    return asWritten;
  }
}

function account({ plan, sections }: Work): string {
  const summary = [...describe(plan, sections, { withSteps: false }), ...describeComments(plan)].join("\n\n");
  // The page is for sharing, and the user's own edits are no part of the plan.
  const changes =
    typeof sections === "string" ? [] : sections.filter(({ cause }) => cause !== "user").map(sectionBlock);
  return `<section class="work">
<h1>What was built</h1>
${render(summary).content}${changes.length > 0 ? "<h2>Changes</h2>" : ""}
${changes.join("")}</section>
`;
}

function progressPanel(steps: readonly PlanStep[]): string {
  const { done: count, total } = progressOf({ steps });
  return `<aside aria-label="Progress">
<h2>Progress <span>${count} of ${total} done</span></h2>
<div class="bar"><div style="width:${Math.round((100 * count) / (total || 1))}%"></div></div>
<ol>
${steps.map(stepRow).join("\n")}
</ol>
${count > 0 ? LEGEND : ""}
</aside>`;
}

function stepRow(step: PlanStep): string {
  const { text, checks, status } = step;
  const { state } = stateOf(step);
  const remark = status.state === "skipped" ? status.why : status.state === "open" ? "" : status.evidence;
  const parts = [
    escapeHtml(text),
    state === "open" ? "" : ` <span class="badge">${state}</span>`,
    ...checks.map(({ command }) => `<small>Check: <code>${escapeHtml(command)}</code></small>`),
    remark ? `<small>${withCode(remark)}</small>` : "",
  ];
  return `<li class="${state}">${parts.join("")}</li>`;
}

// The exported page's account of the work: each step with its diff.

/** Past this many lines a file starts folded. */
const MOST_UNFOLDED = 300;

const escapeHtml = (text: string): string => text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

/** Text whose code spans are set as code. */
const withCode = (text: string): string => escapeHtml(text).replace(/`([^`]+)`/g, "<code>$1</code>");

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

function sectionBlock({ title, text, state, checks = [], evidence, files }: ChangeSection): string {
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
