import type { Grant } from "../machine/state.ts";

interface Span {
  start: number;
  end: number;
}

export interface Finding {
  effect: "network" | "run" | "write";
  span: Span;
  reason: string;
  /** The leading words of the simple command whose own behaviour this is. */
  command?: readonly string[];
  targets?: readonly string[];
  /** Where a write seems to be aimed, when `targets` do not bound it. */
  near?: readonly string[];
  reach?: "remote" | "service" | "process" | "loopback";
  host?: string;
  /** It is unproven only as a query of a package manager or toolchain. */
  query?: boolean;
  /** A name for what is in doubt that means the same whatever surrounds it, and where it runs. */
  part?: { text: string; directory: string };
}

/** A command, and what a classifier found in it. */
export interface ShellFacts {
  command: string;
  findings: readonly Finding[];
  gitDirectories: readonly { path: string | undefined; span: Span }[];
  /** Calls that only ask a package manager or toolchain something. They are contained wherever that can be done. */
  queries?: readonly Pick<Finding, "span" | "command">[];
}

export interface ShellPolicy {
  /** `all` contains proven reads too. */
  containment: "none" | "unproven" | "all";
  safePrefixes: readonly (readonly string[])[];
  grants: readonly Grant[];
  scratch: string;
  isInScratch(path: string): boolean;
  /** Whether a path outside the scratch folder may be written, as a new file in `/tmp` may. */
  isTemporary?(path: string): boolean;
  /** Whether this is a folder with a link in it, through which a program that is given the folder may write. */
  holdsLink?(path: string): boolean;
  isTrustedDirectory(path: string): boolean;
}
