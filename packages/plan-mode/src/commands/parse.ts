import { diffChars } from "diff";
import { ISOLATED, SUBCOMMANDS, type Subcommand } from "./subcommands.ts";

export type Parsed =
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

export function parseCommand(args: string): Parsed {
  const text = args.trim();
  if (!text) return { kind: "menu" };
  const [, first = "", rest = ""] = /^(\S+)\s*(.*)$/s.exec(text) ?? [];
  const name = first.toLowerCase();
  if (name === ISOLATED.flag)
    return rest ? { kind: "task", task: rest, isolated: true } : mistake(`Say what to plan: /plan ${name} <task>`);

  const subcommand = Object.hasOwn(SUBCOMMANDS, name) ? SUBCOMMANDS[name] : undefined;
  if (subcommand && (!rest || subcommand.argument?.fits.test(rest)))
    return { kind: "subcommand", name, subcommand, argument: rest.replace(/^(["'])(.*)\1$/, "$2") };

  const meant = nearMiss(name, rest.toLowerCase());
  return meant
    ? mistake(`Did you mean /plan ${meant}? To plan a task, describe it in more words.`)
    : { kind: "task", task: text };
}

const mistake = (message: string): Parsed => ({ kind: "mistake", message });

function nearMiss(name: string, rest: string): string | undefined {
  if (name.startsWith("--") && nearest(name, [ISOLATED.flag])) return `${ISOLATED.flag} <task>`;
  if (rest) return nearest(`${name} ${rest}`, ["implement fresh"]);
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
