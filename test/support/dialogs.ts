/** An answer that leaves the dialog open: the wait returns, and the test may answer later with `pi.answer()`. */
export const LEAVE_OPEN = Symbol("leave open");

/** A label or text; true or false for `confirm`; undefined cancels. */
export type DialogAnswer = string | boolean | undefined;

export interface DialogRequest {
  method: "select" | "confirm" | "input" | "editor";
  title: string;
  options?: string[];
  message?: string;
  placeholder?: string;
  prefill?: string;
}

export interface Dialog extends DialogRequest {
  /** `withdrawn`: closed by the extension's signal or timeout, or by the end of Pi. */
  state: "asked" | "open" | "answered" | "withdrawn";
  answer?: DialogAnswer;
}

type Decision = DialogAnswer | typeof LEAVE_OPEN;
export type OnDialog = (dialog: Dialog) => Decision | Promise<Decision>;
export type Choice = Decision | RegExp;

/** In a `select`, the option that equals, else contains or matches, the choice. A miss fails the test. */
export function resolveChoice(dialog: Dialog, choice: Choice): Decision {
  if (typeof choice !== "string" && !(choice instanceof RegExp)) return choice;
  if (!dialog.options && typeof choice === "string") return choice;
  const options = dialog.options ?? [];
  const option =
    options.find((label) => label === choice) ??
    options.find((label) => (typeof choice === "string" ? label.includes(choice) : choice.test(label)));
  if (option === undefined) throw new Error(`"${dialog.title}" does not offer ${choice}: ${JSON.stringify(options)}`);
  return option;
}

/** An `onDialog` that gives these answers in order, then cancels. */
export const choose =
  (...choices: Choice[]): OnDialog =>
  (dialog) =>
    resolveChoice(dialog, choices.shift());
