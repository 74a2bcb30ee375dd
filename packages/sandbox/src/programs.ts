import { accessSync, constants, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Relative entries are left out: through them a repository could supply the program that should contain it. */
export const searchPath = (): string[] => (process.env.PATH ?? "").split(delimiter).filter(isAbsolute);

export const findProgram = (name: string): string | undefined =>
  searchPath()
    .map((directory) => join(directory, name))
    .find(isExecutable);

export function requireProgram(name: string): string {
  const path = findProgram(name);
  if (!path) throw new Error(`${name} is not on PATH`);
  return path;
}

/** The bash that Pi itself picks. */
export const findBash = (): string => (isExecutable("/bin/bash") ? "/bin/bash" : requireProgram("bash"));

const quoteWord = (word: string) => (/^[\w/.:-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** Shell text for exactly these words. */
export const quote = (...words: readonly string[]): string => words.map(quoteWord).join(" ");
