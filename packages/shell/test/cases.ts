import { readdirSync, readFileSync } from "node:fs";
import type { Classification } from "../src/index.ts";

export const CASE_FILES = readdirSync(new URL("cases", import.meta.url)).map((file) => file.replace(".txt", ""));

/**
 * Reads a file of `cases/`: one command a line under a `## label` heading, with ⏎ for a line feed and ␍ for a carriage
 * return. A line that ends in `⇒ label` is the exception to its section.
 */
export function readCases(name: string) {
  const [, ...sections] = readFileSync(new URL(`cases/${name}.txt`, import.meta.url), "utf8").split(/^## /m);
  return sections.flatMap((section) => {
    const [heading, ...lines] = section.split(/\r?\n/).filter(Boolean);
    return lines.map((line) => {
      const [text, label = heading] = line.split(" ⇒ ");
      return { command: text.replaceAll("⏎", "\n").replaceAll("␍", "\r"), label };
    });
  });
}

export const effectsFor = (label: string) => (label === "stopped" ? ["run", "write"] : [label]);

/** A `run` that is only an untested query of a toolchain is a `query`, or a `remote-query` if it uses the network. */
export function labelOf({ effect, findings }: Classification): string {
  if (effect !== "run" || findings.some((finding) => finding.effect === "run" && !finding.query)) return effect;
  return findings.some((finding) => finding.effect === "network") ? "remote-query" : "query";
}
