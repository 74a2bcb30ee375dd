import { describe, expect, it } from "vitest";
import { choose, startPi } from "../../../test/support/index.ts";
import { CASES } from "./support/cases.ts";
import { SHOW_EXTENSION, stage } from "./support/stage.ts";

describe("in dialogs", () => {
  it.each(CASES)("%s", async (_name, screen, _keys, choices, expected) => {
    const pi = await startPi({ extensions: [SHOW_EXTENSION], onDialog: choose(...choices) });
    const { load, answer } = stage(pi);
    load(screen);
    await pi.prompt("/show");
    expect(await answer()).toEqual(expected);
  });
});
