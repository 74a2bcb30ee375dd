import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { setFlagsFromString } from "node:v8";
import { Allowance, OUT_OF_MEMORY, PARSER_MEMORY_MIB } from "./limits.ts";
import { Unproven } from "./scanner.ts";
import type { Shell } from "./types.ts";

/** The part of tree-sitter's node that the readers use. */
export interface SyntaxNode {
  readonly type: string;
  readonly startIndex: number;
  readonly endIndex: number;
  readonly hasError: boolean;
  readonly children: readonly SyntaxNode[];
  descendantsOfType(types: string[]): readonly SyntaxNode[];
}

/** Lends the tree to `read`. It lives in WebAssembly memory and is freed when `read` returns. */
export type Parse = <T>(source: string, read: (root: SyntaxNode) => T) => T;

/** Gives the `Parse` for one command. The scripts inside a command share its limits. */
export type StartCommand = (allowance?: Allowance) => Parse;

/** The lexer gets the text in chunks, so that it can be stopped. */
const CHUNK = 1024;
/** Tree-sitter reports its progress this often. */
const STEPS_PER_REPORT = 100;
const PAGES_PER_MIB = 16;

type TreeSitter = typeof import("web-tree-sitter");

let loaded: { runtime?: Promise<TreeSitter> } & Partial<Record<Shell, Promise<StartCommand>>> = {};

export function loadParser(shell: Shell): Promise<StartCommand> {
  loaded[shell] ??= createParser(shell);
  return loaded[shell];
}

/** The module keeps its WebAssembly instance for good, so a new instance takes a new copy of the module. */
async function loadRuntime(): Promise<TreeSitter> {
  const require = createRequire(import.meta.url);
  const path = require.resolve("web-tree-sitter");
  delete require.cache[path];
  const treeSitter: TreeSitter = require(path);
  delete require.cache[path];
  await treeSitter.Parser.init({ wasmMemory: createMemory(PARSER_MEMORY_MIB * PAGES_PER_MIB), printErr() {} });
  return treeSitter;
}

async function createParser(shell: Shell): Promise<StartCommand> {
  const own = loaded;
  own.runtime ??= loadRuntime();
  const { Language, Parser } = await own.runtime;
  const grammar = createRequire(import.meta.url).resolve(`tree-sitter-${shell}/tree-sitter-${shell}.wasm`);
  const parser = new Parser().setLanguage(Language.loadSync(compileUnoptimised(await readFile(grammar))));

  function treeOf(source: string, allowance: Allowance) {
    const readChunk = (at: number) => {
      const chunk = source.slice(at, at + CHUNK);
      return allowance.spend("characters", chunk.length) ? chunk : "";
    };
    const mustStop = ({ hasError }: { hasError: boolean }) =>
      !allowance.spend("stepsInError", hasError ? STEPS_PER_REPORT : 0);
    try {
      parser.reset();
      return parser.parse(readChunk, null, { progressCallback: mustStop });
    } catch {
      // The memory or the stack is used up, after which this instance cannot be trusted.
      loaded = {};
      return null;
    }
  }

  return (allowance = new Allowance()) => {
    return (source, read) => {
      const whole = { start: 0, end: source.length };
      if (own !== loaded) throw new Unproven("the parser ran out of memory earlier, and must be loaded again", whole);
      const tree = treeOf(source, allowance);
      try {
        const root = tree?.rootNode;
        if (root?.hasError) allowance.spend("nodesInError", root.descendantCount);
        if (root && !allowance.exceeded) return read(root);
        allowance.exceeded ??= OUT_OF_MEMORY;
        throw new Unproven(allowance.exceeded, whole);
      } finally {
        if (own === loaded) tree?.delete();
      }
    };
  };
}

// Node has this global, but only the DOM's types declare it.
declare const WebAssembly: {
  Memory: new (limits: { initial: number; maximum: number }) => object;
  Module: new (bytes: Uint8Array) => object;
};

/** V8's features that hand a module to its optimising compiler. All are on by default. */
const OPTIMISING = ["wasm-dynamic-tiering", "wasm-tier-up", "wasm-lazy-compilation"];

/** Bun has no such flags, and whoever started Node with one has made their own choice. */
const mayChangeFlags = () =>
  !process.versions.bun &&
  !process.versions.deno &&
  !process.execArgv.some((flag) => /wasm[-_](dynamic|tier|lazy)|liftoff/.test(flag));

/**
 * A grammar's lexer is one huge function, and optimising it takes V8 half a gigabyte. The flags are the whole
 * process's, so they are off only for this one synchronous step.
 */
function compileUnoptimised(bytes: Uint8Array): object {
  const flags = mayChangeFlags() ? OPTIMISING : [];
  for (const flag of flags) setFlagsFromString(`--no-${flag}`);
  try {
    return new WebAssembly.Module(bytes);
  } finally {
    for (const flag of flags) setFlagsFromString(`--${flag}`);
  }
}

/** A memory that cannot grow, in pages of 64 KiB. */
const createMemory = (pages: number): object => new WebAssembly.Memory({ initial: pages, maximum: pages });
