import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import type { Shell } from "./types.ts";
import { Unproven } from "./unproven.ts";
import { compileUnoptimised, createMemory } from "./wasm.ts";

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

/** Recovery from a syntax error can take quadratic time. Progress is reported every hundred parser steps. */
const MAX_REPORTS_IN_ERROR = 20;
/** So can the lexer, which may scan to the end for each token. It gets the text in chunks, and only so many. */
const CHUNK = 1024;
const MAX_PASSES = 8;
const SPARE_READS = 400;
/** A tree with errors is read only to name its writes, which is not worth a long wait. */
const MAX_NODES_WITH_ERROR = 5000;
const DEADLINE_MS = 3000;
/** In WebAssembly pages of 64 KiB. A command of the greatest length fits, and a runaway recovery ends soon. */
const MEMORY = { initial: 512, maximum: 1024 };

const isLargeAndBroken = (root: { hasError: boolean; descendantCount: number }) =>
  root.hasError && root.descendantCount > MAX_NODES_WITH_ERROR;

type TreeSitter = typeof import("web-tree-sitter");

let loaded: { runtime?: Promise<TreeSitter> } & Partial<Record<Shell, Promise<Parse>>> = {};

export function loadParser(shell: Shell): Promise<Parse> {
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
  await treeSitter.Parser.init({ wasmMemory: createMemory(MEMORY.initial, MEMORY.maximum), printErr() {} });
  return treeSitter;
}

async function createParser(shell: Shell): Promise<Parse> {
  const own = loaded;
  own.runtime ??= loadRuntime();
  const { Language, Parser } = await own.runtime;
  const grammar = createRequire(import.meta.url).resolve(`tree-sitter-${shell}/tree-sitter-${shell}.wasm`);
  const parser = new Parser().setLanguage(Language.loadSync(compileUnoptimised(await readFile(grammar))));

  function parse(source: string) {
    const deadline = performance.now() + DEADLINE_MS;
    let reportsInError = 0;
    let reads = MAX_PASSES * Math.ceil(source.length / CHUNK) + SPARE_READS;
    const read = (at: number) => (reads-- > 0 ? source.slice(at, at + CHUNK) : "");
    try {
      parser.reset();
      const tree = parser.parse(read, null, {
        progressCallback: ({ hasError }) =>
          reads < 0 || (hasError && ++reportsInError > MAX_REPORTS_IN_ERROR) || performance.now() > deadline,
      });
      if (tree && reads >= 0 && !isLargeAndBroken(tree.rootNode)) return tree;
      tree?.delete();
      return null;
    } catch {
      // Some syntax errors use up the memory or the stack, after which this instance cannot be trusted.
      loaded = {};
      return null;
    }
  }

  return (source, read) => {
    const whole = { start: 0, end: source.length };
    if (own !== loaded) throw new Unproven("an earlier command wore out the parser, which must be loaded again", whole);
    const tree = parse(source);
    if (!tree) throw new Unproven("the command is too tangled to parse", whole);
    try {
      return read(tree.rootNode);
    } finally {
      if (own === loaded) tree.delete();
    }
  };
}
