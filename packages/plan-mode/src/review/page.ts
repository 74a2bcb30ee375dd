import { parsePlan } from "@pi-plan/core";
import { isWork, type Plan, progressOf } from "@pi-plan/core/internal";
import type { ChangedFile } from "@pi-plan/ui";
import { Marked, type RendererObject } from "marked";
import { accountOf, describeComments, type Work } from "../store/description.ts";

const FRONT_MATTER = /^---\n([\w-]+ *:.*\n(?:.*\n)*?)---(?:\n|$)/;
/** Control characters, and those that reorder text. */
const INVISIBLE = /[^\P{Cc}\n\t]|[\u202A-\u202E\u2066-\u2069]/gu;

/** marked takes quadratic time over lines with no blank one between them. */
const MAX_RUN_OF_LINES = 3000;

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

/** One self-contained page: the plan and, once there is `work`, what was built. */
export function planPage(plan: Plan, work?: Work): string {
  const { text } = plan;
  const { done, total } = progressOf(plan);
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
<body>
<header>
${heading ?? `<h1>${escapeHtml(title)}</h1>`}
${front ? `<pre class="raw">${escapeHtml(front[1]?.trimEnd() ?? "")}</pre>` : ""}
${total > 0 ? `<p class="note">Steps: ${done} of ${total} done</p>` : ""}
</header>
<main>
${content}${work === undefined ? "" : account(plan, work)}</main>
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

function account(plan: Plan, work: Work): string {
  const summary = [...accountOf(plan, work), ...describeComments(plan)].join("\n\n");
  // The page is for sharing, and the user's own edits are no part of the plan.
  const changes = (typeof work === "string" ? [] : work.filter(isWork)).map(
    ({ title, files }) => `<h3>${escapeHtml(title)}</h3>\n${files.map(fileBlock).join("\n")}\n`,
  );
  return `<section class="work">
<h1>The work</h1>
${render(summary).content}${changes.length > 0 ? "<h2>Changes</h2>" : ""}
${changes.join("")}</section>
`;
}

/** Past this many lines a file starts folded. */
const MOST_UNFOLDED = 300;

const escapeHtml = (text: string): string => text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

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

/** The exported page's style sheet. Dark colours are for screens only, so a printout is always dark on white. */
const STYLE = `
:root { color-scheme: light; --page: #fff; --panel: #f6f7f9; --line: #d9dde3; --text: #1d2329; --muted: #59636e;
  --link: #0b5cc4; --added: #17753a; --warning: #8a5a00; --removed: #c22b2b; }
@media screen and (prefers-color-scheme: dark) {
  :root { color-scheme: dark; --page: #14171c; --panel: #1d2229; --line: #353d48; --text: #e3e7ec; --muted: #9ba6b3;
    --link: #7db5ff; --added: #5fcf86; --warning: #e3b454; --removed: #ff8a8a; }
}
* { box-sizing: border-box; }
body { max-width: 50rem; margin: 0 auto; padding: 3rem 1.25rem 4rem; background: var(--page); color: var(--text);
  font: 1rem/1.6 system-ui, sans-serif; overflow-wrap: break-word; }
header { margin-bottom: 1.75rem; border-bottom: 1px solid var(--line); }
h1, h2, h3, h4, h5, h6 { margin: 1.7em 0 .5em; line-height: 1.25; break-after: avoid; }
header h1 { margin: 0 0 1rem; font-size: 2rem; letter-spacing: -.015em; }
h2 { font-size: 1.35rem; }
h3 { font-size: 1.1rem; }
main > :first-child { margin-top: 0; }
p, ul, ol, pre, table, blockquote { margin: 0 0 1em; }
ul, ol { padding-left: 1.6em; }
li { margin: .3em 0; }
li > ul, li > ol, li > p { margin-bottom: .4em; }
li > pre { margin-top: .5em; }
li::marker, .note, small { color: var(--muted); }
ul > li:has(> input, > p > input) { list-style: none; }
ul > li > input, ul > li > p > input { margin: 0 .3em 0 -1.4em; }
a { color: var(--link); }
code, pre { font-family: ui-monospace, SFMono-Regular, Menlo, Consolas, monospace; font-size: .875em; }
code { padding: .1em .3em; border-radius: 4px; background: color-mix(in srgb, var(--line) 45%, transparent); }
pre { padding: .8rem 1rem; border: 1px solid var(--line); border-radius: 8px; background: var(--panel);
  line-height: 1.5; overflow-x: auto; tab-size: 4; }
pre code { padding: 0; background: none; font-size: 1em; }
pre.raw { border-style: dashed; background: none; color: var(--muted); white-space: pre-wrap; }
blockquote { padding-left: 1rem; border-left: 3px solid var(--line); color: var(--muted); }
table { display: block; max-width: 100%; overflow-x: auto; border-collapse: collapse; font-size: .94em; }
th, td { padding: .45rem .8rem; border: 1px solid var(--line); vertical-align: top; }
th { background: var(--panel); }
th:not([align]) { text-align: start; }
hr { margin: 2rem 0; border: 0; border-top: 1px solid var(--line); }

.work { margin-top: 3rem; border-top: 1px solid var(--line); }
.work h1 { margin-top: 1em; font-size: 1.6rem; }
.file { margin: 0 0 .75rem; border: 1px solid var(--line); border-radius: 8px; font-size: .94em; overflow: hidden; }
p.file, .file summary { padding: .4rem .8rem; background: var(--panel); }
.file summary { cursor: pointer; }
.file pre { margin: 0; padding: 0; border: 0; border-radius: 0; background: none; white-space: pre-wrap;
  overflow-wrap: anywhere; print-color-adjust: exact; break-inside: auto; }
.file pre > * { display: block; padding: 0 .8rem; text-decoration: none; font-style: normal; }
.file ins { background: color-mix(in srgb, var(--added) 16%, transparent); }
.file del { background: color-mix(in srgb, var(--removed) 14%, transparent); }
.file i { border-top: 1px solid var(--line); color: var(--muted); }
.unplanned { color: var(--warning); font-size: .9em; white-space: nowrap; }

@page { margin: 18mm; }
@media print {
  html { font-size: 10.5pt; }
  body { max-width: none; padding: 0; }
  pre { white-space: pre-wrap; overflow-wrap: anywhere; }
  table { display: table; }
  td { overflow-wrap: anywhere; }
  tr, pre, blockquote { break-inside: avoid; }
}
`;
