import { describe, expect, test } from "vitest";
import { loadClassifier } from "../src/index.ts";
import { CASE_FILES, effectsFor, labelOf, readCases } from "./cases.ts";

describe.each(CASE_FILES)("%s", (name) => {
  const cases = readCases(name);

  test.each([...new Set(cases.map(({ label }) => label))])("%s", async (label) => {
    const classify = await loadClassifier(name.includes("powershell") ? "powershell" : "bash");
    const wrong = cases
      .filter((each) => each.label === label)
      .map(({ command }) => ({ command, ...classify(command) }))
      .filter((result) => !effectsFor(label).includes(labelOf(result)))
      .map(({ command, effect, findings }) => [command, effect, ...findings.map(({ reason }) => reason)].join(" ⇒ "));
    expect(wrong).toEqual([]);
  });
});
