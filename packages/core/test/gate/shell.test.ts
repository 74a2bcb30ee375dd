import { describe, expect, test } from "vitest";
import { judgeShell } from "../../src/index.ts";

describe("a command", () => {
  const WORDS = ["tool", "sub", "arg"];
  const COMMAND = WORDS.join(" ");
  const finding = (effect, more = {}) => ({ effect, reason: `it is a ${effect}`, command: WORDS, ...more });
  const FACTS = {
    read: {},
    network: { findings: [finding("network")] },
    run: { findings: [finding("run")] },
    "run and network": { findings: [finding("network"), finding("run")] },
    "scratch write": { findings: [finding("write", { targets: ["/scratch/a"] })] },
    "half a scratch write": { findings: [finding("write", { targets: ["/scratch/a", "b"] })] },
    "remote write": { findings: [finding("write", { targets: ["/scratch/a"], host: "box", command: undefined })] },
    "write to nowhere known": { findings: [finding("write", { targets: [] })] },
    write: { findings: [finding("run"), finding("write")] },
    redirect: { findings: [finding("run"), finding("write", { command: undefined, targets: ["b"] })] },
    "ssh read": { findings: [finding("network", { host: "box" })] },
    "ssh run": { findings: [finding("network", { host: "box" }), finding("run", { host: "box", command: undefined })] },
    "harmless query": { queries: [{ command: WORDS }] },
    query: { findings: [finding("run", { query: true })], queries: [{ command: WORDS }] },
    "remote query": { findings: [finding("network"), finding("run", { query: true })], queries: [{ command: WORDS }] },
    "git here": { gitDirectories: [{ path: "/project" }] },
    "git elsewhere": { gitDirectories: [{ path: "/other" }] },
    "git somewhere": { gitDirectories: [{ path: undefined }] },
  };

  function judge(name, { firstLine = "", command = COMMAND, ...policy } = {}) {
    const span = { start: firstLine.length, end: firstLine.length + command.length };
    const placed = (list = []) => list.map((item) => ({ ...item, span }));
    const { findings, gitDirectories, queries } = FACTS[name];
    return judgeShell(
      { command: firstLine + command, findings: placed(findings), gitDirectories: placed(gitDirectories), queries },
      {
        containment: "unproven",
        safePrefixes: [],
        grants: [],
        scratch: "/scratch",
        isInScratch: (path) => path.startsWith("/scratch/"),
        isTrustedDirectory: (path) => path === "/project",
        ...policy,
      },
    );
  }

  function outcome(name, options) {
    const { kind, network, offers } = judge(name, options);
    return [kind, network && "online", ...(offers ?? []).map((offer) => offer.kind)].filter(Boolean).join(" ");
  }

  const WAYS_OUT = "ask withNetwork uncontained";
  const OUTSIDE = "# outside: needs the database\n";
  const UNCONTAINED = "# uncontained: needs a socket\n";

  test.each([
    // With a sandbox, without one, and with reads contained too.
    ["read", "run", "run", "contain"],
    ["network", "run", "run", "contain online"],
    ["run", "contain", "ask commands", "contain"],
    ["run and network", WAYS_OUT, "ask commands", WAYS_OUT],
    ["harmless query", "contain", "run", "contain"],
    ["query", "contain", "ask commands", "contain"],
    ["remote query", "contain online", "ask commands", "contain online"],
    ["git here", "run", "run", "contain"],
    ["git elsewhere", "contain", "ask commands", "contain"],
    ["git somewhere", "contain", "ask commands", "contain"],
    ["ssh read", WAYS_OUT, "ask commands", WAYS_OUT],
    ["scratch write", "contain", "run", "contain"],
    ["half a scratch write", "refuse", "refuse", "refuse"],
    ["remote write", "refuse", "refuse", "refuse"],
    ["write to nowhere known", "refuse", "refuse", "refuse"],
    ["write", "refuse", "refuse", "refuse"],
    ["redirect", "contain", "refuse", "contain"],
  ])("%s: %s, %s, %s", (name, ...expected) => {
    expect(["unproven", "none", "all"].map((containment) => outcome(name, { containment }))).toEqual(expected);
  });

  test.each([
    ["run", [["tool", "sub"]], "run"],
    ["write", [["tool"]], "run"],
    ["remote query", [["tool"]], "run"],
    ["run", [["tool", "su"]], "contain"],
    ["run", [[...WORDS, "more"]], "contain"],
    ["run", [[]], "contain"],
    ["redirect", [["tool"]], "refuse"],
    ["ssh read", [["ssh", "box"]], "run"],
    ["ssh read", [["ssh", "other"]], WAYS_OUT],
    ["ssh run", [["ssh", "box"]], WAYS_OUT],
    ["remote write", [["ssh", "box"]], "refuse"],
  ])("%s with the safe prefixes %j: %s", (name, safePrefixes, expected) => {
    expect(outcome(name, { safePrefixes })).toBe(expected);
  });

  test.each([
    ["run", OUTSIDE, [], WAYS_OUT],
    ["run", "\n #OUTSIDE:\r\n", [], WAYS_OUT],
    ["run", "# a remark\n# outside: too late\n", [], "contain"],
    ["run", "# outside: a\rb\n", [], "contain"],
    ["read", OUTSIDE, [], "run"],
    ["write", OUTSIDE, ["uncontained", "withNetwork", "commands"], "refuse"],
    ["run", OUTSIDE, ["commands"], WAYS_OUT],
    ["run", OUTSIDE, ["uncontained"], "run"],
    ["run", OUTSIDE, ["uncontained", "withNetwork"], "contain online"],
    ["run", UNCONTAINED, ["withNetwork"], "ask uncontained"],
    ["run", UNCONTAINED, ["uncontained", "withNetwork"], "run"],
    ["run", "", ["withNetwork"], "contain online"],
    ["run", "", ["commands", "uncontained"], "contain"],
  ])("%s under %j with the grants %j: %s", (name, firstLine, kinds, expected) => {
    expect(outcome(name, { firstLine, grants: kinds.map((kind) => ({ kind, value: COMMAND })) })).toBe(expected);
  });

  test("a grant covers one exact command", () => {
    const options = { containment: "none", grants: [{ kind: "commands", value: COMMAND }] };
    expect(outcome("run", options)).toBe("run");
    expect(outcome("run", { ...options, command: `${COMMAND} more` })).toBe("ask commands");
  });

  test("a refusal quotes at most 200 characters, gives the reason and says what would work", () => {
    const { why } = judge("write", { command: "😀".repeat(5000) });
    expect(why).toMatch(/^`😀{99}.…`: it is a write\. Put the change in the plan\..* \/scratch/u);
    expect(why.isWellFormed()).toBe(true);
  });
});
