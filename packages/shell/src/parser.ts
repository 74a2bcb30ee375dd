import { createRequire } from "node:module";
import type { Shell } from "./types.ts";
import { Unproven } from "./unproven.ts";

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
const DEADLINE_MS = 3000;

let runtime: Promise<typeof import("web-tree-sitter")> | undefined;
const parsers: Partial<Record<Shell, Promise<Parse>>> = {};

export function loadParser(shell: Shell): Promise<Parse> {
  parsers[shell] ??= createParser(shell);
  return parsers[shell];
}

async function loadRuntime() {
  const treeSitter = await import("web-tree-sitter");
  await treeSitter.Parser.init();
  return treeSitter;
}

async function createParser(shell: Shell): Promise<Parse> {
  runtime ??= loadRuntime();
  const { Language, Parser } = await runtime;
  const grammar = createRequire(import.meta.url).resolve(`tree-sitter-${shell}/tree-sitter-${shell}.wasm`);
  const parser = new Parser().setLanguage(await Language.load(grammar));

  return (source, read) => {
    const deadline = performance.now() + DEADLINE_MS;
    let reportsInError = 0;
    parser.reset();
    const tree = parser.parse(source, null, {
      progressCallback: ({ hasError }) =>
        (hasError && ++reportsInError > MAX_REPORTS_IN_ERROR) || performance.now() > deadline,
    });
    if (!tree) throw new Unproven("the command is too tangled to parse", { start: 0, end: source.length });
    try {
      return read(tree.rootNode);
    } finally {
      tree.delete();
    }
  };
}
