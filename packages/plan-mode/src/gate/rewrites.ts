// Other extensions' handlers run before and after ours, and may change a call. They all get the same event, while
// the tool gets the object that `event.input` was at first. So that object is what we judge, and it can hold what is
// to run, while the event holds a stand-in for later handlers to read and change.

import { isDeepStrictEqual } from "node:util";
import { ExtensionRunner, type ToolCallEvent } from "@earendil-works/pi-coding-agent";
import { refusal } from "../workspace/notes.ts";
import type { Call, Input } from "./call.ts";

/** Shared by every copy of this module, since `/reload` makes a new one and Pi's class stays. */
const FIRST_INPUT = Symbol.for("pi-plan.firstInput");

/**
 * An earlier handler may put a copy in `event.input`, which Pi ignores. Its API offers no way to go first or to tell
 * a copy, so we wrap the method that hands out the event, and note the arguments there.
 */
export function noteFirstInputs(): void {
  const { prototype } = ExtensionRunner;
  if (FIRST_INPUT in prototype) return;
  const { emitToolCall } = prototype;
  Object.defineProperty(prototype, FIRST_INPUT, {});
  prototype.emitToolCall = function (event, ...rest) {
    if (!(FIRST_INPUT in event)) Object.defineProperty(event, FIRST_INPUT, { value: event.input });
    return emitToolCall.call(this, event, ...rest);
  };
}

/** The object that Pi will pass to the tool. Undefined for a call that began before `noteFirstInputs`. */
export const firstInput = (event: ToolCallEvent): Input | undefined => Reflect.get(event, FIRST_INPUT);

/** A later handler cannot wait for a dialog, so whatever would ask is refused. */
export function rejectRewrite(why: string): never {
  throw new Error(refusal(`Another extension changed the call after it was allowed. ${why}`));
}

/** Sets one argument. Each later assignment goes through `readmit`, which gives the new value or throws. */
export function pin<T>(input: Input, key: string, value: T, readmit: (changed: unknown) => T): void {
  if (Object.isFrozen(input)) return;
  let current = value;
  Object.defineProperty(input, key, {
    enumerable: true,
    configurable: false,
    get: () => current,
    set(changed: unknown) {
      if (changed !== current) current = readmit(changed);
    },
  });
}

/** Makes Pi's bash run `text()`. Later handlers see the model's command, in the stand-in that this returns. */
export function runInstead({ event, input, preamble }: Call, text: () => string): Input {
  const standIn = { ...input };
  Object.assign(event, { input: standIn });
  const forward = (key: string, get: () => unknown) => {
    const set = (value: unknown) => {
      standIn[key] = value;
    };
    Object.defineProperty(input, key, { enumerable: true, configurable: false, get, set });
  };
  forward("command", () => (preamble?.(String(standIn.command)) ?? "") + text());
  forward("timeout", () => standIn.timeout);
  return standIn;
}

/** For a call in which every argument counts. `objection` sees the arguments as a later handler wants them. */
export function guardArguments({ event, input }: Call, objection: (changed: Input) => string | undefined): void {
  const change = (key: string, value: unknown) => {
    if (isDeepStrictEqual(value, input[key])) return true;
    const why = objection({ ...input, [key]: value });
    if (why) rejectRewrite(why);
    input[key] = structuredClone(value);
    expose(key);
    return true;
  };
  // A proxy cannot be cloned, so it is only the prototype, where it sees the assignment of new arguments.
  const standIn: Input = Object.create(new Proxy({}, { set: (_target, key, value) => change(String(key), value) }));
  const expose = (key: string) =>
    Object.defineProperty(standIn, key, {
      enumerable: true,
      configurable: true,
      // Nested values are handed out as copies, so a change counts only once it is assigned.
      get: () => structuredClone(input[key]),
      set: (value) => change(key, value),
    });
  for (const key of Object.keys(input)) expose(key);
  Object.assign(event, { input: standIn });
}
