import { describe, expect, test } from "vitest";
import { judgeTool } from "../../src/index.ts";

describe("a tool", () => {
  const judge = (name, source, { hint = false, delegates = false, grants = [], ...tools } = {}) =>
    judgeTool(
      { name, source, readOnlyHint: hint, delegates },
      { chosen: [], deselected: [], onlyChosenBuiltIns: false, ...tools },
      grants,
    );
  const only = (...chosen) => ({ chosen, onlyChosenBuiltIns: true });
  const granted = (value, kind = "tools") => ({ grants: [{ kind, value }] });

  test.each([
    ["write", "built-in", {}, "file"],
    ["edit", "built-in", only(), "file"],
    ["edit", "built-in", { deselected: ["edit"] }, "file"],
    ["read", "built-in", { deselected: ["read"], chosen: ["read"] }, "refuse"],
    ["bash", "built-in", { deselected: ["bash"] }, "refuse"],
    ["subagent", "user", { delegates: true, deselected: ["subagent"] }, "refuse"],
    ["deploy", "user", { deselected: ["deploy"], ...granted("deploy") }, "refuse"],
    ["grep", "built-in", only("read"), "refuse"],
    ["codemode", "built-in", only("read"), "refuse"],
    ["bash", "built-in", only("read"), "refuse"],
    ["bash", "user", only("read"), "refuse"],
    ["bash", "built-in", only("bash"), "shell"],
    ["ssh_exec", "user", only("read"), "shell"],
    ["deploy", "project", { chosen: ["deploy"] }, "run"],
    ["Deploy", "project", { chosen: ["deploy"] }, "ask"],
    ["mcp__docs__read", "mcp", { chosen: ["mcp__docs__read"] }, "run"],
    ...["read", "grep", "find", "ls"].flatMap((name) => [
      [name, "built-in", {}, "run"],
      [name, "user", {}, "run"],
      [name, "user", only("bash"), "refuse"],
      [name, "project", {}, "ask"],
    ]),
    ["lookup", "user", { hint: true }, "run"],
    ["lookup", "user", { hint: true, ...only() }, "run"],
    ...["project", "mcp", "built-in", "unknown"].map((source) => ["lookup", source, { hint: true }, "ask"]),
    ["web_search", "user", {}, "run"],
    ["web_enable", "user", {}, "run"],
    ["web_search", "project", {}, "ask"],
    ["lsp_fix", "user", {}, "ask"],
    ["codemode", "built-in", {}, "ask"],
    ["deploy", "user", granted("deploy"), "run"],
    ["deploy", "user", granted("deploy", "commands"), "ask"],
  ])("%s from %s with %j: %s", (name, source, options, kind) => {
    expect(judge(name, source, options).kind).toBe(kind);
  });

  test.each([
    ["write", "file"],
    ["edit", "file"],
    ["bash", "shell"],
    ["powershell", "shell"],
    ["ssh_exec", "shell"],
    ["subagent", "delegation"],
    ["apply_patch", "refuse"],
    ["update_plan", "refuse"],
  ])("no list, hint or grant unlocks %s", (name, kind) => {
    const everything = { hint: true, chosen: [name], delegates: name === "subagent", ...granted(name) };
    expect(judge(name, "user", everything).kind).toBe(kind);
  });
});
