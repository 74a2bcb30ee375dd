import type { ExtensionCommandContext, InputEventResult } from "@earendil-works/pi-coding-agent";
import { planAtHand } from "@pi-plan/core/internal";
import { diffChars } from "diff";
import type { App } from "../app.ts";
import { messageOf } from "../base/values.ts";
import { goToBranch, otherBranches } from "../implement/branch.ts";
import type { StrayCommand } from "../pi/host.ts";
import { fail } from "../pi/output.ts";
import { startPlanning } from "../planning/start.ts";
import { holdBackPrompts } from "../session/turn.ts";
import { readAllFiles } from "../store/sync.ts";
import { openMenu } from "./menu.ts";
import { ISOLATED, SUBCOMMANDS, type Subcommand, usageOf } from "./subcommands.ts";

const NO_UI = "needs a terminal or an RPC client. See /plan help for what works in a script.";

export async function runCommand(app: App, args: string, ctx: ExtensionCommandContext): Promise<void> {
  const parsed = parseCommand(args);
  // An approval reads them itself, as it must know what it found. A run may be halfway through its own edit.
  if (ctx.isIdle() && !(parsed.kind === "subcommand" && parsed.name === "implement")) readAllFiles(app.rt);
  const refuse = (message: string) => {
    fail(ctx, message);
    holdBackPrompts(app.rt);
  };
  switch (parsed.kind) {
    case "mistake":
      refuse(parsed.message);
      break;
    case "task":
      await startPlanning(app, parsed);
      break;
    case "menu": {
      const branch = otherBranches(app.rt).find(({ planId }) => planId === planAtHand(app.rt.state)?.id);
      if (!ctx.hasUI) refuse(`The /plan menu ${NO_UI}`);
      else if (branch) await goToBranch(branch, ctx);
      else await openMenu(app, ctx, (text) => runCommand(app, text, ctx));
      break;
    }
    case "subcommand":
      if (parsed.argument && parsed.subcommand.argument?.isMeant?.(app.rt, parsed.argument) === false)
        await startPlanning(app, { task: args.trim() });
      else if (ctx.hasUI || !parsed.subcommand.needsUI) await parsed.subcommand.run(app, ctx, parsed.argument);
      else refuse(`/plan ${parsed.name} ${NO_UI}`);
      break;
    default:
      parsed satisfies never;
  }
}

const NOT_A_COMMAND =
  'Not run: Pi takes a subcommand only after exactly "/plan ", with no piped text or @file before it.';

/** Plans the task of a `/plan` that came as a prompt. Never rejects, since Pi would then send the prompt as it is. */
export async function planStray(app: App, { args, attached }: StrayCommand): Promise<InputEventResult> {
  const { rt } = app;
  const parsed = parseCommand(args);
  let result: InputEventResult = { action: "handled" };
  // Pi goes on with this very prompt, so its images are kept.
  const send = async (text: string) => {
    result = { action: "transform", text };
  };
  try {
    if (parsed.kind === "task") await startPlanning(app, { ...parsed, attached, send });
    else if (parsed.kind === "menu" && attached) await startPlanning(app, { task: attached, send });
    else fail(rt.ctx, parsed.kind === "mistake" ? parsed.message : NOT_A_COMMAND);
  } catch (error) {
    fail(rt.ctx, messageOf(error));
  }
  holdBackPrompts(rt);
  return result;
}

type Parsed =
  | { kind: "menu" }
  | { kind: "subcommand"; name: string; subcommand: Subcommand; argument: string }
  | { kind: "task"; task: string; isolated?: true }
  | { kind: "mistake"; message: string };

/** One wrong letter, or two swapped ones, is a letter taken out and a letter put in. */
const TYPO = 2;

/** Single words that are meant as commands, never as tasks. */
const SYNONYMS = new Map(
  Object.entries({
    start: ["on", "begin", "new"],
    implement: ["approve", "accept", "go", "execute"],
    exit: ["cancel", "stop", "quit", "discard", "clear"],
    help: ["?", "-h"],
    list: ["ls"],
  }).flatMap(([name, words]) => words.map((word) => [word, name])),
);

/** Options, with any quoted value, as in `--squash` and `-m "Add it"`. */
const OPTIONS = /(?:^|\s+)--?[\p{L}?]\S*(?:\s+(?:"[^"]*"|'[^']*'))?/gu;
/** Steps, however badly named: `3`, `1-`, `#2`, `2 and 4`, `step 1..3`, `all`. */
const NUMBERS = /^(?=.*(?:\d|all))(?:[\s\d,.#–-]|steps?|and|to|all)+$/i;

export function parseCommand(args: string): Parsed {
  const text = args.trim();
  if (!text) return { kind: "menu" };
  const [, first = "", rest = ""] = /^(\S+)\s*(.*)$/s.exec(text) ?? [];
  const name = first.toLowerCase();
  if (name === ISOLATED.flag)
    return rest ? { kind: "task", task: rest, isolated: true } : mistake(`Say what to plan: /plan ${name} <task>`);

  const subcommand = Object.hasOwn(SUBCOMMANDS, name) ? SUBCOMMANDS[name] : undefined;
  if (subcommand) {
    // An input method sends full-width digits.
    const given = NUMBERS.test(rest.normalize("NFKC")) ? rest.normalize("NFKC") : rest;
    const fits = (words: string) => !words || subcommand.argument?.fits.test(words);
    if (fits(given)) return { kind: "subcommand", name, subcommand, argument: given.replace(/^(["'])(.*)\1$/, "$2") };
    const operands = given.replace(OPTIONS, "").trim();
    if (NUMBERS.test(operands) || fits(operands)) return mistake(`Usage: ${usageOf(name)} · ${subcommand.summary}`);
  }

  const meant = nearMiss(name, rest.toLowerCase());
  return meant
    ? mistake(`Did you mean /plan ${meant}? To plan a task, describe it in more words.`)
    : { kind: "task", task: text };
}

const mistake = (message: string): Parsed => ({ kind: "mistake", message });

function nearMiss(name: string, rest: string): string | undefined {
  if (name.startsWith("--") && nearest(name, [ISOLATED.flag])) return `${ISOLATED.flag} <task>`;
  if (rest) return nearest(`${name} ${rest}`, ["implement fresh", "implement worktree"]);
  return SYNONYMS.get(name) ?? nearest(name.replace(/^--/, ""), Object.keys(SUBCOMMANDS));
}

function nearest(typed: string, names: readonly string[]): string | undefined {
  const near = names.filter((name) => distance(typed, name) <= TYPO);
  return near.sort((a, b) => distance(typed, a) - distance(typed, b))[0];
}

/** Letters taken out and put in. A name that is cut short counts as one typo. */
function distance(typed: string, name: string): number {
  const parts = diffChars(typed, name, { maxEditLength: TYPO });
  if (parts) return parts.filter((part) => part.added || part.removed).reduce((sum, part) => sum + part.count, 0);
  return typed.length >= 3 && name.startsWith(typed) ? TYPO : Number.POSITIVE_INFINITY;
}
