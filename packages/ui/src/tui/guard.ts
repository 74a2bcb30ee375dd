import type { Key } from "./keys.ts";

const PAUSE_MS = 500;
/** Someone who is known to be writing may stop to think, so their pause must be longer. */
const WRITING_PAUSE_MS = 1_000;
/** This many letters and Enter in one run are a word, such as "green", even if each is a key of the screen. */
const WORD_LENGTH = 3;

/** Keeps a screen that opened unasked from taking the keys of someone who is still writing their prompt. */
export class TypingGuard {
  draft: string;
  /** Whether any typing has been kept from the screen. */
  caught = false;
  #holdUntil = Number.POSITIVE_INFINITY;
  #lineBreak = "";
  /** Letters that the screen took for commands, and that may yet turn out to begin a word. */
  #burst: { text: string; at: number; undo: () => void } | undefined;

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

  /** `deliver` gives the key to the screen and says whether it meant anything; `checkpoint` returns how to undo that. */
  press(key: Key, now: number, deliver: () => boolean, checkpoint: () => () => void): void {
    if (key.name === "cancel" || key.name === "interrupt") deliver();
    else if (this.remaining(now) > 0) this.#hold(key, now);
    else if (key.name === "text") this.#letter(key.text, now, deliver, checkpoint);
    else if (key.name === "confirm" && (this.#recentBurst(now)?.text.length ?? 0) >= WORD_LENGTH) {
      this.#takeBack("", now);
      this.#hold(key, now);
    } else {
      this.#burst = undefined;
      deliver();
    }
  }

  /** A screen's own text field is about to take the keys. */
  forgetBurst(): void {
    this.#burst = undefined;
  }

  #letter(text: string, now: number, deliver: () => boolean, checkpoint: () => () => void): void {
    const recent = this.#recentBurst(now);
    const burst = recent && recent.text !== text ? recent : { text: "", undo: checkpoint() };
    const endsWord = text === " " && burst.text !== "";
    this.#burst = { ...burst, at: now };
    if (!endsWord && deliver()) this.#burst.text += text;
    else this.#takeBack(text, now);
  }

  #recentBurst(now: number) {
    return this.#burst && now - this.#burst.at < PAUSE_MS ? this.#burst : undefined;
  }

  /** Undoes the burst, and puts it in the draft with the text that showed it to be typing. */
  #takeBack(text: string, now: number): void {
    this.#burst?.undo();
    this.#hold({ name: "text", text: (this.#burst?.text ?? "") + text }, now);
    this.#burst = undefined;
  }

  #hold({ name, text }: Pick<Key, "name" | "text">, now: number): void {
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
