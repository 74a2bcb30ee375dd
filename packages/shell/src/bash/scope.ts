import { steeringReason, steersShell } from "../environment.ts";
import { brief, type Dialect, type Site, unproven } from "../site.ts";
import type { Span } from "../types.ts";
import { ABSOLUTE_PATH, COUNT, either, exactly, startingWith, UNKNOWN, type Value } from "../value.ts";
import type { Statement } from "./ast.ts";

/** Longer values are known only by their start, so that `a=$a$a` cannot grow without bound. */
const MAX_VALUE_LENGTH = 1024;
/** No variable can have this name. */
const DIRECTORY = ".";

const INHERITED: ReadonlyMap<string, Value> = new Map([
  [DIRECTORY, exactly(".")],
  ["HOME", ABSOLUTE_PATH],
  ...["RANDOM", "SECONDS", "LINENO", "UID", "PPID", "?", "#", "$"].map((name) => [name, COUNT] as const),
]);

interface Change {
  name: string;
  before: Value;
  after: Value;
}

/** What is known about the shell's variables and directory at one point of a script. */
export class Scope {
  readonly #values = new Map<string, Value>();
  readonly #changes: Change[] = [];

  constructor(directory: string | undefined, variables: Readonly<Record<string, string>> = {}) {
    for (const [name, value] of Object.entries(variables)) this.#values.set(name, exactly(value));
    if (directory !== ".") this.directory = directory;
  }

  get directory(): string | undefined {
    const { exact, text } = this.get(DIRECTORY);
    return exact ? text : undefined;
  }

  set directory(path: string | undefined) {
    this.set(DIRECTORY, path === undefined ? UNKNOWN : exactly(path));
  }

  get(name: string): Value {
    if (name === "PWD") return this.get(DIRECTORY).solid ? ABSOLUTE_PATH : startingWith("/");
    return this.#values.get(name) ?? INHERITED.get(name) ?? UNKNOWN;
  }

  set(name: string, value: Value): void {
    const long = value.text.length > MAX_VALUE_LENGTH;
    const after = long ? { ...value, text: value.text.slice(0, MAX_VALUE_LENGTH), exact: false } : value;
    this.#changes.push({ name, before: this.get(name), after });
    this.#values.set(name, after);
  }

  /** Follows `work` and then forgets its changes, as the end of a subshell does. */
  isolated(work: () => void): Change[] {
    const mark = this.#changes.length;
    work();
    const changes = this.#changes.splice(mark);
    for (const { name, before } of changes.toReversed()) this.#values.set(name, before);
    return changes;
  }

  /**
   * Follows `work`, which may be skipped or stop anywhere: afterwards a variable may hold any value it had on the way.
   * Tells whether less is known than before.
   */
  perhaps(work: () => void): boolean {
    let widened = false;
    for (const { name, after } of this.isolated(work)) {
      const current = this.get(name);
      const value = either(current, after);
      if (value !== current) this.set(name, value);
      widened ||= value !== current;
    }
    return widened;
  }

  /** Follows `work`, which says at its end whether it was certain to get there. */
  attempt(work: () => boolean): void {
    let completes = true;
    const changes = this.isolated(() => {
      completes = work();
    });
    for (const { name, after } of changes) this.set(name, completes ? after : either(this.get(name), after));
  }

  /** Follows `work` until another round could change nothing. */
  repeatedly(work: () => void): void {
    while (this.perhaps(work));
  }
}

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
