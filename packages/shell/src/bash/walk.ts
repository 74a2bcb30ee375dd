import { steersShell } from "../environment.ts";
import type { Parse } from "../parser.ts";
import { Unproven } from "../scanner.ts";
import { type Dialect, type Input, type Site, unproven } from "../site.ts";
import type { Span } from "../types.ts";
import { either, UNKNOWN, type Value } from "../value.ts";
import type { Pipeline, Statement } from "./ast.ts";
import { isInput, judgeCondition, judgeRedirects, judgeSimpleCommand } from "./command.ts";
import { expandArgs, expandString, inputOf } from "./expand.ts";
import { readScript } from "./read.ts";
import { assign, Scope, type ShellState, withInput } from "./scope.ts";

/** Shared by a command and all the scripts inside it. */
interface Work {
  readonly parse: Parse;
  stepsLeft: number;
}

/** Loops are followed more than once, so nested ones multiply. */
const MAX_LOOP_STEPS = 50_000;
const TOO_MANY_STEPS = `following the command's loops takes more than the limit of ${MAX_LOOP_STEPS} steps; nest fewer of them`;
/** A `for` over this many words is followed once for each, so that its variable is exact. */
const MAX_UNROLLED = 24;

/** Without loops, no command takes more than two steps for each character. */
export const workFor = (command: string, parse: Parse): Work => ({
  parse,
  stepsLeft: 2 * command.length + MAX_LOOP_STEPS,
});

export function judgeBash(source: string, dialect: Dialect, site: Site, work: Work): void {
  const { lines, doubts } = readScript(source, dialect, work.parse);
  for (const { span, reason } of doubts) unproven(site, span, reason);
  const scope = new Scope(site.directory, knownVariables(site));
  const substitute = (body: Statement, state: ShellState) => scope.isolated(() => walk(withInput(state), body, work));
  for (const statement of lines) {
    const line = { mayFail: false };
    scope.attempt(() => {
      walk({ site, scope, dialect, source: site.depth === 0 ? source : undefined, line, substitute }, statement, work);
      return !line.mayFail;
    });
  }
}

/** A script inside the command inherits the caller's variables only if setting them would have been a finding. */
function knownVariables({ options: { variables = {} }, depth, host, tampered }: Site): Record<string, string> {
  if (host !== undefined || tampered) return {};
  return Object.fromEntries(Object.entries(variables).filter(([name]) => depth === 0 || steersShell(name, UNKNOWN)));
}

function walk(state: ShellState, node: Statement, work: Work, input?: Input): void {
  spend(work, node);
  const { scope } = state;
  const follow = (statement: Statement) => () => walk(state, statement, work);
  switch (node.kind) {
    case "simple":
      judgeSimpleCommand(state, node, input);
      break;
    case "sequence":
      for (const item of node.items) walk(state, item, work);
      break;
    case "pipeline":
      walkPipeline(state, node, work);
      break;
    case "optional":
      scope.perhaps(follow(node.body));
      break;
    case "subshell":
      scope.isolated(follow(node.body));
      break;
    case "loop":
      scope.repeatedly(follow(node.body));
      break;
    case "for":
      walkFor(state, node, follow(node.body));
      break;
    case "redirected":
      scope.attempt(() => {
        const runs = judgeRedirects(state, node.redirects);
        walk(node.redirects.some(isInput) ? withInput(state) : state, node.body, work);
        return runs;
      });
      break;
    case "moved":
      walk({ ...state, site: shifted(state.site, node.offset) }, node.body, work);
      break;
    case "condition":
      judgeCondition(state, node.words);
      break;
    case "expansion":
      for (const word of node.words) expandString(state, word);
      break;
    default:
      node satisfies never;
  }
}

function spend(work: Work, node: Statement): void {
  work.stepsLeft -= 1 + ("words" in node ? node.words.length : 0);
  if (work.stepsLeft < 0) throw new Unproven(TOO_MANY_STEPS, { start: 0, end: 0 });
}

function walkPipeline(state: ShellState, pipeline: Pipeline, work: Work): void {
  for (const [index, stage] of pipeline.stages.entries()) {
    const follow = () => walk(index > 0 ? withInput(state) : state, stage, work, inputOf(pipeline, index, state.scope));
    // Some shells run the last stage in the current process.
    if (index === pipeline.stages.length - 1) state.scope.perhaps(follow);
    else state.scope.isolated(follow);
  }
}

function walkFor(state: ShellState, { name, span, words }: Statement & { kind: "for" }, body: () => void): void {
  const all: Value[] = expandArgs(state, words);
  const values = all.length > MAX_UNROLLED ? [all.reduce(either)] : all;
  state.scope.repeatedly(() => {
    for (const value of values) {
      state.scope.perhaps(() => {
        assign(state, name, value, span);
        body();
      });
    }
  });
}

function shifted(site: Site, offset: number): Site {
  const move = ({ start, end }: Span) => ({ start: start + offset, end: end + offset });
  return {
    ...site,
    report: (finding) => site.report({ ...finding, span: move(finding.span) }),
    reportGit: (directory) => site.reportGit({ ...directory, span: move(directory.span) }),
  };
}
