import type { ToolInfo } from "@earendil-works/pi-coding-agent";

/** The names of the arguments that a tool declares. */
export const parametersOf = (tool: ToolInfo | undefined): string[] =>
  Object.keys(Object(tool?.parameters).properties ?? {});
