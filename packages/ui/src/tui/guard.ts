import type { Key } from "./keys.ts";

const PAUSE_MS = 500;
/** Someone who may be in the middle of a sentence can stop to think, so their pause must be longer. */
const WRITING_PAUSE_MS = 1_000;
/** Three letters and Enter in one run are a word, such as "green", even if each is a key of the screen. */
const WORD = /\D{3}/;
/** No word is made of the two letters that move up and down. */
const ONLY_MOVES = /^[jk]*$/;
/** A key that opened a field and the next one may be one word if they come this close together. */
const SAME_WORD_MS = 300;
/** Words that begin with a key that opens a field: `30`, `3 days`, `3rd`, `4GB`, and `none`, `npm`, `n/a`. */
const BEGINS_WITH_OPENER = /^(?:\d+[\d .,:%-]|\d+(?:st|nd|rd|th|[kKMGT]B?|m?s|[hx])\P{L}|n[aeiouygpv /+\-\P{ASCII}])$/u;

/** The part of a screen that the guard drives. */
export interface Guarded {
  /** Returns false for a key that means nothing here. */
  key(key: Key): boolean;
  /** True while a text field has the keys. */
  writing?(): boolean;
  /** True while a number has picked what Enter would send. However long the pause, more text goes on from that number. */
  awaitsEnter?(): boolean;
  /** Opens the field for text that was typed outside any. False if there is none just now. */
  beginWriting?(): boolean;
  /** Returns a function that takes back every key from now on. */
  checkpoint?(): () => void;
}

/** Letters that the screen took for commands, and that may yet turn out to begin a word. */
interface Burst {
  keys: Key[];
  /** When the last of them came. */
  at: number;
  undo?: () => void;
  /** They opened a field, and the later ones went into it. */
  inField?: boolean;
}

/** An input method sends full-width letters and digits, such as `２`. As keys they are the plain ones. */
const plain = (text: string) => text.normalize("NFKC");

const textOf = (burst: Burst | undefined) => plain(burst?.keys.map(({ text }) => text).join("") ?? "");

/**
 * Tells typing from commands on a screen that opened unasked and has letters for keys. Typing goes to the user's draft
 * if they were writing a prompt, and otherwise to the screen's own field if it has one.
 */
export class TypingGuard {
  draft: string;
  /** Whether any typing has gone to the draft. */
  caught = false;
  #holdUntil = Number.POSITIVE_INFINITY;
  #lineBreak = "";
  #burst: Burst | undefined;

  constructor(draft: string) {
    this.draft = draft;
  }

  /** The pause counts from the first frame, however long that took to lay out. */
  shown(now: number): void {
    if (this.#holdUntil === Number.POSITIVE_INFINITY)
      this.#holdUntil = now + (this.draft ? WRITING_PAUSE_MS : PAUSE_MS);
  }

  remaining(now: number): number {
    return Math.max(0, this.#holdUntil - now);
  }

  press(key: Key, now: number, screen: Guarded): void {
    const word = textOf(this.#recentBurst(now, screen));
    if (screen.writing?.() && this.remaining(now) === 0) this.#pressInField(key, now, screen);
    else if (key.name === "cancel" || key.name === "interrupt") this.#command(key, screen);
    else if (this.remaining(now) > 0) this.#hold(key, now);
    else if (key.pasted || (key.text && screen.awaitsEnter?.())) this.#takeBack(key, now, screen);
    else if (key.name === "text") this.#letter(key, now, screen);
    else if (key.name === "confirm" && WORD.test(word) && !ONLY_MOVES.test(word)) this.#takeBack(key, now, screen);
    else this.#command(key, screen);
  }

  /** True while the key that is being delivered follows letters that the screen took for commands. */
  get inWord(): boolean {
    return textOf(this.#burst) !== "";
  }

  /** A click ends a run of letters. */
  forgetBurst(): void {
    this.#burst = undefined;
  }

  #command(key: Key, screen: Guarded): void {
    this.forgetBurst();
    screen.key(key);
  }

  #letter(key: Key, now: number, screen: Guarded): void {
    const recent = this.#recentBurst(now, screen);
    // A letter that repeats is held down, while a digit that repeats may be a number.
    const text = plain(key.text);
    const goesOn = recent && (textOf(recent) !== text || /\d/.test(text));
    const burst: Burst = { ...(goesOn ? recent : { keys: [], undo: screen.checkpoint?.() }), at: now };
    const endsWord = text === " " && !ONLY_MOVES.test(textOf(burst));
    this.#burst = burst;
    if (!endsWord && screen.key({ ...key, text })) burst.keys.push(key);
    else this.#takeBack(key, now, screen);
  }

  /** The key that opened the field may have begun a word, as in `30 min`. The word's end settles that. */
  #pressInField(key: Key, now: number, screen: Guarded): void {
    const burst = this.#burst;
    const typed = key.name === "confirm" ? "\n" : key.pasted ? "" : plain(key.text);
    if (!burst || !typed || (!burst.inField && now - burst.at >= SAME_WORD_MS)) this.#command(key, screen);
    else if (BEGINS_WITH_OPENER.test(textOf(burst) + typed) || (key.text && this.draft.trim())) {
      this.#takeBack(key, now, screen);
    } else if (/\p{L}/u.test(typed)) {
      this.#burst = { ...burst, keys: [...burst.keys, key], inField: true };
      screen.key(key);
    } else this.#command(key, screen);
  }

  #recentBurst(now: number, screen: Guarded): Burst | undefined {
    const burst = this.#burst;
    return burst && (screen.awaitsEnter?.() || burst.inField || now - burst.at < PAUSE_MS) ? burst : undefined;
  }

  /** Undoes the burst, and plays it again as text, with the key that showed it to be typing. */
  #takeBack(key: Key, now: number, screen: Guarded): void {
    const burst = this.#recentBurst(now, screen);
    this.forgetBurst();
    burst?.undo?.();
    const toField = !this.draft.trim() && screen.beginWriting?.();
    for (const typed of [...(burst?.keys ?? []), key]) {
      if (toField) screen.key(typed);
      else this.#hold(typed, now);
    }
  }

  #hold({ name, text }: Key, now: number): void {
    if (text) {
      this.draft += this.#lineBreak + text;
      this.#lineBreak = "";
    } else if (name === "backspace") this.draft = this.draft.replace(/.$/su, "");
    else if (name === "confirm" || name === "shift+enter") this.#lineBreak = this.draft && "\n";
    else return;
    this.caught = true;
    this.#holdUntil = now + WRITING_PAUSE_MS;
  }
}
