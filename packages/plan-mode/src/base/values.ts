import { createHash } from "node:crypto";

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** A property of stored data that nothing has validated yet. */
export const field = (data: unknown, key: string): unknown => (data as Record<string, unknown> | null)?.[key];

export const digest = (text: string): string => createHash("sha256").update(text).digest("hex").slice(0, 24);

/** Backslashes stand outside the quotes too, since fish reads them inside. */
export const shellQuote = (text: string): string => `'${text.replace(/['\\]/g, "'\\$&'")}'`;

/** Gives a function that runs each piece of work after the one before it has ended, however that ended. */
export function createQueue(): <T>(work: () => T | Promise<T>) => Promise<T> {
  let last: Promise<unknown> = Promise.resolve();
  return (work) => {
    const done = last.then(work);
    last = done.catch(() => {});
    return done;
  };
}
