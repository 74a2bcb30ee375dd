import { steeringReason, steersShell } from "../environment.ts";
import { brief, type Dialect, type Site, unproven } from "../site.ts";
import type { Span } from "../types.ts";
import type { Value } from "../value.ts";
import type { Statement } from "./ast.ts";
import type { Scope } from "./scope.ts";

/** The shell that a script is being followed in. */
export interface ShellState {
  readonly site: Site;
  readonly scope: Scope;
  readonly dialect: Dialect;
  /** The text that spans count in. Undefined where a call's text does not say all: it has input, or an outer call. */
  readonly source: string | undefined;
  /** What has happened on the current line. An expansion that fails makes bash go on with the next one. */
  readonly line: { mayFail: boolean };
  /** Judges a statement that runs in a child shell. */
  substitute(body: Statement, state: ShellState): void;
}

export function assign({ site, scope }: ShellState, name: string, value: Value, span: Span): void {
  if (steersShell(name, value)) unproven(site, span, steeringReason(brief(name)));
  scope.set(name, value);
}

export const withInput = (state: ShellState): ShellState => ({ ...state, source: undefined });

/** The site of a command that starts now. */
export const here = ({ site, scope }: ShellState): Site => ({ ...site, directory: scope.directory });
