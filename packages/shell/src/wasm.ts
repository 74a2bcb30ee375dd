import { setFlagsFromString } from "node:v8";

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
export function compileUnoptimised(bytes: Uint8Array): object {
  const flags = mayChangeFlags() ? OPTIMISING : [];
  for (const flag of flags) setFlagsFromString(`--no-${flag}`);
  try {
    return new WebAssembly.Module(bytes);
  } finally {
    for (const flag of flags) setFlagsFromString(`--${flag}`);
  }
}

/** A memory that cannot grow, in pages of 64 KiB. */
export const createMemory = (pages: number): object => new WebAssembly.Memory({ initial: pages, maximum: pages });
