const MIB = 1024 * 1024;

export const LIMITS = {
  /** A larger file is left out. */
  fileBytes: 10 * MIB,
  /** What one plan may store. */
  planBytes: 512 * MIB,
  /** What all plans together may store; past it, those that were used longest ago are removed. */
  totalBytes: 2048 * MIB,
  /** How long a plan's checkpoints outlast its last one. */
  days: 30,
};
export type Limits = typeof LIMITS;

export const inMiB = (bytes: number): string => `${Number((bytes / MIB).toPrecision(3))} MiB`;
