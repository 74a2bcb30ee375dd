import type { AgentToolResult, Theme, ToolDefinition } from "@earendil-works/pi-coding-agent";
import { Container } from "@earendil-works/pi-tui";
import { questionRenderers, sanitize, transcriptRow } from "@pi-plan/ui/rows";
import { TOOL } from "../pi/names.ts";

export type Renderers = Pick<ToolDefinition, "renderCall" | "renderResult">;

/** What a tool's row shows: `summary` always, and the plan with that id or `detail` when expanded. */
export interface RowDetails {
  /** In place of the tool's label. */
  title?: string;
  summary: string;
  detail?: string;
  textId?: string;
}

export const toolResult = <D extends RowDetails>(text: string, details: D): AgentToolResult<D> => ({
  content: [{ type: "text", text }],
  details,
});

/** The call's row gives way to the result's, so that a finished call takes one line. */
function rowRenderers(label: string, textOf: (id: string) => string | undefined): Renderers {
  const heading = (theme: Theme, title = label) => theme.fg("toolTitle", theme.bold(sanitize(title)));
  return {
    renderCall: (_args, theme, { isPartial }) =>
      isPartial ? transcriptRow({ summary: heading(theme), expanded: false }) : new Container(),
    renderResult(result, { expanded, isPartial }, theme, { isError }) {
      // Results of other plan modes' tools of the same name have other details.
      const { title, summary, detail, textId } = (result.details ?? {}) as Partial<RowDetails>;
      const text = result.content.map((part) => (part.type === "text" ? part.text : "")).join("\n");
      const [first = "", ...rest] = text.split("\n");
      const line = sanitize(summary ?? first);
      const unsummarized = summary ? undefined : rest.join("\n").trim();
      // While the call runs, its own row above has the heading.
      const lead = isPartial ? "" : heading(theme, title) + theme.fg("muted", " · ");
      return transcriptRow({
        summary: lead + (isError ? theme.fg("error", line) : line),
        detail: textId ? textOf(textId) : (detail ?? unsummarized),
        expanded: expanded || isPartial,
      });
    },
  };
}

/** By the tool's name. */
export const toolRows = (textOf: (id: string) => string | undefined): Record<string, Renderers> => ({
  [TOOL.question]: questionRenderers("plan question"),
  [TOOL.complete]: rowRenderers("plan", textOf),
  [TOOL.enter]: rowRenderers("enter plan mode", textOf),
  [TOOL.stepDone]: rowRenderers("plan step", textOf),
});
