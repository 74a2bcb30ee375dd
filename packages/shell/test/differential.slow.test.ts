import { describe, expect, test } from "vitest";
import { needs } from "../../../test/support/index.ts";
import { CMDLETS } from "../src/powershell/cmdlets.ts";
import { findProgram } from "../src/programs/index.ts";
import { byName } from "../src/programs/spec.ts";
import { compareWithBash } from "./differential/bash.ts";
import { askPowerShell, compareWithPowerShell } from "./differential/powershell.ts";
import { compareWithPrograms } from "./differential/programs.ts";

test("no generated command that changes a folder in real bash is called a read", async () => {
  const { reads, writers, escaped } = await compareWithBash(800, 1);
  expect(escaped).toEqual([]);
  expect(Math.min(reads, writers)).toBeGreaterThan(100);
});

test.runIf(process.platform === "linux" && needs("rg", "xz"))(
  "real programs read their options as the specs say",
  async () => {
    const { reads, escaped, inert } = await compareWithPrograms();
    expect({ escaped, inert }).toEqual({ escaped: [], inert: [] });
    expect(reads).toBeGreaterThan(100);
  },
);

describe.runIf(needs("pwsh"))("real PowerShell", () => {
  test("sees no command, method, redirect or assignment in a read that the audit missed", async () => {
    const { reads, escaped } = await compareWithPowerShell(10_000, 1);
    expect(escaped).toEqual([]);
    expect(reads).toBeGreaterThan(500);
  });

  test("resolves each alias to a cmdlet that is judged alike", () => {
    const cmdlets = byName(CMDLETS);
    const aliases = askPowerShell("Get-Alias | Select-Object Name, Definition", []);
    const known = aliases.filter(({ Name }) => cmdlets.has(Name));
    expect(known.length).toBeGreaterThan(40);
    expect(known.filter(({ Name, Definition }) => cmdlets.get(Name) !== cmdlets.get(Definition))).toEqual([]);
    // These would be judged as the native program of that name, so the cmdlet must be harmless too.
    const shadowing = aliases.filter(({ Name }) => !cmdlets.has(Name) && findProgram(Name));
    expect(shadowing.map(({ Definition }) => Definition).sort()).toEqual(["Get-History"]);
  });
});
