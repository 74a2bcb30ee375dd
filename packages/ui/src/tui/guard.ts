import type { Key } from "./keys.ts";

const PAUSE_MS = 500;
/** Someone who is known to be writing may stop to think, so their pause must be longer. */
const WRITING_PAUSE_MS = 1_000;
/** Three letters and Enter in one run are a word, such as "green", even if each is a key of the screen. */
const WORD = /\D{3}/;
/** A key that opened a field and the next one are one word if they come this close together and read as one. */
const SAME_WORD_MS = 300;
/** How a number goes on (`30`, `3 days`), and how words go on after the form's `n` (`none`, `npm`). */
const WORD_START = /^(?:\d+[\d .,:%]|n[aeiouygpv\P{ASCII}])$/u;

/** Keeps a screen that opened unasked from taking the keys of someone who is still writing their prompt. */
export class TypingGuard {
  draft: string;
  /** Whether any typing has been kept from the screen. */
  caught = false;
  #holdUntil = Number.POSITIVE_INFINITY;
  #lineBreak = "";
  /** Letters that the screen took for commands, and that may yet turn out to begin a word. */
  #burst: { text: string; at: number; undo: () => void } | undefined;
  /** What the burst asked for that cannot be undone. */
  #pending: { run: () => void; timer: NodeJS.Timeout } | undefined;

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
    if (key.name === "cancel" || key.name === "interrupt") {
      this.#cancelPending();
      deliver();
    } else if (this.remaining(now) > 0) this.#hold(key, now);
    else if (this.#pending && key.name === "confirm") this.#pending.run();
    else if (this.#pending && !key.text) this.#withdraw(deliver);
    else if (this.#pending || key.pasted) this.#takeBack(key.text, now);
    else if (key.name === "text") this.#letter(key.text, now, deliver, checkpoint);
    else if (key.name === "confirm" && WORD.test(this.#recentBurst(now)?.text ?? "")) {
      this.#takeBack("", now);
      this.#hold(key, now);
    } else {
      this.#burst = undefined;
      deliver();
    }
  }

  /** For a key while one of the screen's text fields has the keys. What opened it may have begun a word: `30 min`. */
  pressInField(key: Key, now: number, deliver: () => void): void {
    const opener = this.#burst && now - this.#burst.at < SAME_WORD_MS && !key.pasted ? this.#burst.text : "";
    if (opener && key.text && (WORD_START.test(opener + key.text) || this.draft.trim())) this.#takeBack(key.text, now);
    else {
      this.#burst = undefined;
      deliver();
    }
  }

  /** True while the key that is being delivered follows letters that the screen took for commands. */
  get inWord(): boolean {
    return Boolean(this.#burst?.text);
  }

  /** Runs an action that cannot be undone. If a letter or digit asked for it, it waits for a pause or Enter. */
  settle(action: () => void): void {
    if (!this.#burst) {
      action();
      return;
    }
    const run = () => {
      this.#cancelPending();
      action();
    };
    this.#pending = { run, timer: setTimeout(run, PAUSE_MS) };
  }

  #cancelPending(): void {
    clearTimeout(this.#pending?.timer);
    this.#pending = undefined;
  }

  /** A click ends a run of letters, as does the end of the screen. */
  forgetBurst(): void {
    this.#cancelPending();
    this.#burst = undefined;
  }

  #letter(text: string, now: number, deliver: () => boolean, checkpoint: () => () => void): void {
    const recent = this.#recentBurst(now);
    // A letter that repeats is held down, while a digit that repeats may be a number.
    const burst = recent && (recent.text !== text || /\d/.test(text)) ? recent : { text: "", undo: checkpoint() };
    const endsWord = text === " " && burst.text !== "";
    this.#burst = { ...burst, at: now };
    if (!endsWord && deliver()) this.#burst.text += text;
    else this.#takeBack(text, now);
  }

  /** An arrow or Backspace right after a choice is a change of mind. */
  #withdraw(deliver: () => void): void {
    this.#burst?.undo();
    this.forgetBurst();
    deliver();
  }

  #recentBurst(now: number) {
    return this.#burst && now - this.#burst.at < PAUSE_MS ? this.#burst : undefined;
  }

  /** Undoes the burst, and puts it in the draft with the text that showed it to be typing. */
  #takeBack(text: string, now: number): void {
    const burst = this.#pending ? this.#burst : this.#recentBurst(now);
    this.forgetBurst();
    burst?.undo();
    this.#hold({ name: "text", text: (burst?.text ?? "") + text }, now);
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
