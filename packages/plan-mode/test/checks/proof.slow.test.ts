import { expect, it } from "vitest";
import { told, write } from "../fixtures.ts";
import { startRevisable, states, tick } from "../implement/support.ts";

const planOf = (check: string) => `# Answer\n\n## Steps\n1. Create \`one.txt\`. Check: \`${check}\``;

it("a slow check is not proven at its tick, but before the report", async () => {
  const pi = await startRevisable({}, planOf("test -f one.txt && sleep 6.5"));
  const turn = await pi.prompt("/plan implement", [write("one.txt"), tick(1)]);
  expect(turn.toolResults.at(-1).text).toContain("Step 1 is passing");
  await pi.until(() => told(pi).includes("Done · 1 verified"));
});

it("Escape stops a proof, and leaves the step passing", async () => {
  const pi = await startRevisable({ config: { sandbox: "off" } }, planOf("sh check.sh"));
  const started = `${pi.workspace.env.HOME}/started`;
  pi.workspace.write({ "check.sh": `test -f one.txt || { touch ${started}; sleep 100; }` });
  pi.script([write("one.txt"), tick(1)]);
  await pi.send("/plan implement");
  await pi.until(() => pi.read(started) !== undefined);
  await pi.abort();
  expect(await states(pi)).toEqual(["passing"]);
});
