// A task may be one of Pi's prompt templates or skills: `/plan /audit src`.
import { readFileSync } from "node:fs";
import { type ExtensionAPI, stripFrontmatter } from "@earendil-works/pi-coding-agent";

/** The file of the template or skill that `task` starts with. An extension's command of that name outranks it in Pi. */
export function templateOf(pi: Pick<ExtensionAPI, "getCommands">, task: string): string | undefined {
  const name = /^\/(\S+)/.exec(task)?.[1];
  const command = name === undefined ? undefined : pi.getCommands().find((command) => command.name === name);
  return command?.source === "extension" ? undefined : command?.sourceInfo.path;
}

/** Pi expands only what its own agent is sent, so a child gets the file's text and the arguments side by side. */
export function spelledOut(task: string, file: string): string {
  const instructions = stripFrontmatter(readFileSync(file, "utf8")).trim();
  const given = task.replace(/^\S+\s*/, "") || "(none)";
  return `<instructions from="${file}">\n${instructions}\n</instructions>\n\nTheir arguments, which $1, $2, $@ and $ARGUMENTS stand for: ${given}`;
}
