import { expect, test } from "vitest";
import { loadClassifier } from "../src/index.ts";
import { FAMILIES } from "../src/programs/index.ts";
import { names } from "../src/programs/spec.ts";
import { programsPage } from "./programs-page.ts";

const PROGRAMS = Object.values(FAMILIES).flatMap((family) => Object.entries(family));
const repeated = (keys) => keys.flatMap(names).filter((name, index, all) => all.indexOf(name) !== index);

test.each(Object.keys(FAMILIES))("the examples hold: %s", async (family) => {
  const classify = await loadClassifier();
  const examples = Object.values(FAMILIES[family]).flatMap((program) => Object.entries(program.examples ?? {}));
  expect(examples).not.toEqual([]);
  expect(examples.map(([command]) => [command, classify(command).effect])).toEqual(examples);
});

test("no program is listed twice, and no option of one", () => {
  const optionsTwice = ([key, { options = {}, subcommands = {} }]) => [
    ...repeated(Object.keys(options)).map((option) => `${key} ${option}`),
    ...Object.entries(subcommands).flatMap(optionsTwice),
  ];
  expect(repeated(PROGRAMS.map(([key]) => key))).toEqual([]);
  expect(PROGRAMS.flatMap(optionsTwice)).toEqual([]);
});

test("docs/shell-programs.md is current", async () => {
  await expect(programsPage()).toMatchFileSnapshot("../../../docs/shell-programs.md");
});
