import { posix } from "node:path";

/** Any word may be a path here, in code blocks too: a file that really changed needs no guessing at what looks like one. */
const WORD = /(?:[\p{L}\p{M}\p{N}_./*@+$[\]-]|\{[^{}\s]{1,100}\})+/gu;
const CJK = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}]+/u;

/** Those of `changed` that the plan never names: as a file, by a folder above it, or by a glob. */
export function unplannedFiles(changed: readonly string[], text: string): string[] {
  const plan = text.normalize("NFC").replace(/(?<=\w)\\(?=\w)/g, "/");
  const spans = plan.match(/(?<=`)[^`\n]+(?=`)/g) ?? [];
  const words = (plan.match(WORD) ?? [])
    .filter((word) => word.length <= 300)
    .flatMap((word) => [word, ...word.split(CJK)]);
  const names = new Set([...spans, ...words.map(withoutMarkup)].map((name) => name.replace(/^(?:\.{0,2}\/|@)+/, "")));
  const globs = [...names].filter(isGlob).map((glob) => `**/${glob}`);
  const longer = [...names].filter((name) => name.includes("/"));

  // The word "test" in a sentence does not name the folder test/.
  const namesFolder = (folder: string) => names.has(`${folder}/`) || (folder.includes("/") && names.has(folder));

  return changed.filter((original) => {
    const file = original.normalize("NFC").replace(/^(?:\.\.\/)+/, "");
    const parts = file.split("/");
    const isNamed = parts.some((_, start) => {
      const tail = parts.slice(start);
      if (names.has(tail.join("/"))) return true;
      if (tail.length > 1 && names.has(tail.join("/").replace(/\.\w+$/, ""))) return true;
      return tail.some((_, length) => length > 0 && namesFolder(tail.slice(0, length).join("/")));
    });
    // The plan may spell a path from the repository's root, or in full.
    const isNamedFromAbove = longer.some((name) => name.endsWith(`/${file}`));
    return !isNamed && !isNamedFromAbove && !globs.some((glob) => posix.matchesGlob(file, glob));
  });
}

function withoutMarkup(word: string): string {
  return word
    .replace(/\.+$/, "")
    .replace(/^(\*{1,2})([^*/.].*?)\.?\1$/, "$2")
    .replace(/^_([^_].*)_$/, "$1")
    .replace(/^\[([^[\]]*)\]$/, "$1");
}

/** Not the stars of emphasis, and no pattern so loose or so branched that it means nothing or takes for ever. */
function isGlob(name: string): boolean {
  const wildcards = name.match(/\*+|\{/g)?.length ?? 0;
  return (
    wildcards > 0 && wildcards <= 4 && /^\S*[./]\S*$/.test(name) && /\p{L}/u.test(name) && !/\{[^}]*\.\./.test(name)
  );
}
