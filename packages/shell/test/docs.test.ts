import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { classify } from "../src/index.ts";

const PAGE = readFileSync(new URL("../../../docs/shell.md", import.meta.url), "utf8").replace(/ +\|/g, " |");
const README = readFileSync(new URL("../README.md", import.meta.url), "utf8");

const commandsIn = (cell) => [...cell.matchAll(/`([^`]+)`/g)].map(([, command]) => command.replaceAll("\\|", "|"));
const effectOf = async (command) => (await classify(command)).effect;

function rowsUnder(header) {
  const [, , ...rows] = PAGE.slice(PAGE.indexOf(header)).split("\n\n")[0].split("\n");
  expect(rows.length).toBeGreaterThan(3);
  return rows.map((row) => row.split(" | ").map(commandsIn));
}

test("the manual's examples have the effects that it gives them", async () => {
  for (const [[effect], , examples] of rowsUnder("| Effect | Meaning")) {
    for (const command of examples) expect(await effectOf(command), command).toBe(effect);
  }
});

test("each way around an unproven command is proven", async () => {
  for (const [[unproven], , [proven]] of rowsUnder("| Not proven |")) {
    expect([await effectOf(unproven), await effectOf(proven)], unproven).toEqual(["run", "read"]);
  }
});

test("the library's example gives the result shown", async () => {
  const [, command, result] = /await classify\("(.*)"\);\n```\n\n```json\n([^`]+)```/.exec(README);
  expect(await classify(command)).toEqual(JSON.parse(result));
});
