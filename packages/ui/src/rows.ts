// What an extension needs at every start of Pi. It imports no screen, so that those can be loaded on first use.
import { getMarkdownTheme, type Theme, type ToolDefinition } from "@earendil-works/pi-coding-agent";
import type { Component } from "@earendil-works/pi-tui";
import { hasLines, renderMarkdown, textRows } from "./markdown.ts";
import type { Question, QuestionAnswer } from "./screen.ts";
import { clip, oneLine, RESET, sanitize, wrap } from "./text.ts";

export { questionsSchema } from "./questions.ts";
export { sanitize };

/** Pi fills a tool's row with a background, which the full reset after a clipped line would end early. */
const keepFill = (line: string) => line.replaceAll(RESET, "\x1b[22;23;24;29;39m");

function cached(draw: (width: number) => string[]): Component {
  let last: { width: number; lines: string[] } | undefined;
  return {
    render(width) {
      if (last?.width !== width) last = { width, lines: draw(width).map((line) => keepFill(clip(line, width))) };
      return last.lines;
    },
    invalidate() {
      last = undefined;
    },
  };
}

/** One line; when expanded, also the Markdown `detail` with nothing hidden. The caller themes and sanitizes `summary`. */
export function transcriptRow(row: { summary: string; detail?: string; expanded: boolean }): Component {
  const summary = row.summary.replaceAll("\n", " ");
  return cached((width) => {
    if (!row.expanded) return [summary];
    const detail = row.detail ? renderMarkdown(row.detail, width, getMarkdownTheme()) : [];
    return [...wrap(summary, width), ...(detail.length > 0 ? [""] : []), ...detail.flatMap((line) => line.rows)];
  });
}

interface QuestionDetails {
  cancelled?: boolean;
  reason?: string;
  questions?: readonly Question[];
  answers?: readonly QuestionAnswer[];
}

function answeredRows(question: Question, answer: QuestionAnswer | undefined, width: number, theme: Theme): string[] {
  const chosen = (text: string) => wrap(theme.fg("text", text), width, theme.fg("success", "✓ "));
  // With several answers, what was typed follows the labels of the options that were ticked.
  const labels = answer?.optionIndexes?.map((number) => `${question.options[number - 1]?.label}\n`).join("") ?? "";
  return [
    "",
    ...wrap(`${theme.fg("accent", oneLine(question.header))} ${sanitize(question.question)}`, width),
    ...question.options.flatMap(({ label, description }, index) => {
      const block = hasLines(description) ? textRows(description, width - 4, theme).map((row) => `    ${row}`) : [];
      const text = oneLine(description && block.length === 0 ? `${label}: ${description}` : label);
      const picked = answer?.optionIndex === index + 1 || answer?.optionIndexes?.includes(index + 1);
      return [...(picked ? chosen(text) : wrap(theme.fg("muted", text), width, "  ")), ...block];
    }),
    ...(answer?.wasCustom ? chosen(sanitize(answer.answer.slice(labels.length))) : []),
    ...(answer?.note ? wrap(sanitize(answer.note), width, theme.fg("muted", "  Note: ")) : []),
  ];
}

/** For a tool whose result has the details `{ cancelled, reason?, questions, answers? }`. */
export function questionRenderers(label: string): Pick<ToolDefinition, "renderCall" | "renderResult"> {
  const title = (theme: Theme) => theme.fg("toolTitle", theme.bold(label));
  return {
    renderCall(args, theme, { isPartial }) {
      // The result repeats the label, so that a finished call takes one line.
      if (!isPartial) return cached(() => []);
      // Arguments are drawn while they stream, before anything has validated them.
      const questions = (args as { questions?: unknown } | undefined)?.questions;
      const headers = (Array.isArray(questions) ? questions : [])
        .map((question: { header?: unknown } | null) => question?.header)
        .filter((header) => typeof header === "string");
      const topics = headers.length > 0 ? theme.fg("muted", ` · ${headers.map(oneLine).join(", ")}`) : "";
      return transcriptRow({ summary: title(theme) + topics, expanded: false });
    },
    renderResult(result, { expanded }, theme) {
      const { cancelled, reason, questions = [], answers } = (result.details ?? {}) as QuestionDetails;
      const text = oneLine(result.content.map((part) => (part.type === "text" ? part.text : "")).join(" "));
      const unanswered = cancelled
        ? theme.fg("warning", reason && reason !== "cancelled" ? `cancelled (${oneLine(reason)})` : "cancelled")
        : theme.fg("error", text);
      const replies = answers?.map(
        ({ header, answer }) => theme.fg("muted", `${oneLine(header)} → `) + oneLine(answer.replaceAll("\n", " / ")),
      );
      const summary = [title(theme), ...(replies ?? [unanswered])].join(theme.fg("muted", " · "));
      if (!expanded) return transcriptRow({ summary, expanded });
      return cached((width) => [
        ...wrap(summary, width),
        ...questions.flatMap((question, index) => answeredRows(question, answers?.[index], width, theme)),
      ]);
    },
  };
}
