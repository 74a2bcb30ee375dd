import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { needs } from "../../../test/support/index.ts";
import { CASES } from "./support/cases.ts";
import { startTerminal } from "./support/stage.ts";

describe.runIf(needs("tmux"))("in a terminal", () => {
  let terminal: Awaited<ReturnType<typeof startTerminal>>;
  beforeAll(async () => {
    terminal = await startTerminal();
  });
  afterAll(() => terminal.dispose());

  it.each(CASES)("%s", async (_name, screen, keys, _choices, expected) => {
    await terminal.open(screen, /Pick|Which routes|Plan review|Code review/);
    await terminal.tui.keys(...keys);
    expect(await terminal.answer()).toEqual(expected);
  });
});
