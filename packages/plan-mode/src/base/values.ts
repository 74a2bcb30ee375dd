import { createHash } from "node:crypto";

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** A property of stored data that nothing has validated yet. */
export const field = (data: unknown, key: string): unknown => (data as Record<string, unknown> | null)?.[key];

export const digest = (text: string): string => createHash("sha256").update(text).digest("hex").slice(0, 24);

export const shellQuote = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;
