import { steeringReason, steersPrograms } from "../environment.ts";
import { judgeCall, type Setting } from "../programs/judge.ts";
import { brief, type Input, type Site, spelledAs, unproven } from "../site.ts";
import { type Arg, concat, either, spanning, UNKNOWN, type Value } from "../value.ts";
import { type Assignment, bare, type SimpleCommand, type Word } from "./ast.ts";
import { BUILTINS } from "./builtins.ts";
import { expandArgs, expandString } from "./expand.ts";
import { isInput, judgeRedirects } from "./redirects.ts";
import { assign, here, type ShellState } from "./state.ts";

export function judgeSimpleCommand(state: ShellState, command: SimpleCommand, input?: Input): void {
  const { assignments, words, redirects } = command;
  const { scope } = state;
  const args = expandArgs(state, words);
  const [name] = args;
  scope.attempt(() => {
    if (!name) {
      for (const each of assignments) assign(state, each.name, assignedValue(state, each), each.span);
      return judgeRedirects(state, redirects);
    }
    const runs = judgeRedirects(state, redirects);
    const settings = assignments.map((each) => {
      const value = assignedValue(state, each);
      // Whether later words see the new value depends on the kind of command.
      scope.set(each.name, either(scope.get(each.name), value));
      return { name: each.name, value, span: each.span };
    });
    if (name.exact && BUILTINS.has(name.text)) judgeBuiltin(state, name, args.slice(1), settings);
    else judgeCall({ ...siteOf(state, command), input }, args, settings);
    return runs;
  });
}

function siteOf(state: ShellState, { assignments, words, redirects }: SimpleCommand): Site {
  const all = [...assignments.flatMap(({ values }) => values), ...words];
  const isLiteral = all.every(({ parts }) => parts.every(({ kind }) => kind === "text")) && !redirects.some(isInput);
  const text = state.source?.slice((assignments[0] ?? words[0])?.span.start, words.at(-1)?.span.end);
  return text && isLiteral ? spelledAs(here(state), text) : here(state);
}

function assignedValue(state: ShellState, { name, form, values }: Assignment): Value {
  const [word] = values;
  if (form === "array" || !word) {
    expandArgs(state, values);
    return UNKNOWN;
  }
  const value = expandString(state, word);
  return form === "append" ? concat(state.scope.get(name), value) : value;
}

function judgeBuiltin(state: ShellState, name: Arg, args: readonly Arg[], settings: readonly Setting[]): void {
  for (const setting of settings) {
    if (setting.name === "IFS" && name.text === "read") continue;
    const exported = name.text === "export";
    if (exported && steersPrograms(setting.name, setting.value)) {
      unproven(state.site, setting.span, steeringReason(brief(setting.name)));
    }
    const lasts = exported && setting.span.start > name.span.start && args.length === 0;
    const value = lasts ? setting.value : either(setting.value, state.scope.get(setting.name));
    assign(state, setting.name, value, setting.span);
  }
  BUILTINS.get(name.text)?.(state, args, spanning(name.span, args.at(-1)?.span));
}

/** Inside `[[ ]]`, the operands of a numeric comparison and of `-v` are evaluated as arithmetic. */
export function judgeCondition(state: ShellState, words: readonly Word[]): void {
  state.scope.perhaps(() => {
    const values = words.map((word) => expandString(state, word));
    for (const [index, word] of words.entries()) {
      const [left, right] = [values[index - 1], values[index + 1]];
      const operator = bare(word) ?? "";
      const compares = /^-(eq|ne|lt|le|gt|ge)$/.test(operator) && !(left?.numeric && right?.numeric);
      const looksUp = /^-[vR]$/.test(operator) && !(right?.exact && /^\w+$/.test(right.text));
      if (compares || looksUp) {
        const span = spanning(word.span, words[index + 1]?.span);
        unproven(state.site, span, `${operator} inside [[ ]] evaluates its operands, which can run a command`);
      }
    }
  });
}
