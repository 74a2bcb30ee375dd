import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { checkPlanText, MAX_PLAN_BYTES, proposedPlanBlock } from "../../src/plan/markdown.ts";

describe("checkPlanText", () => {
  test("normalises", () => expect(checkPlanText("\uFEFF\r\n# T  \r\n\r\nx\r\n")).toEqual({ text: "# T  \n\nx" }));

  test.each([
    [" \n\uFEFF", /empty/],
    ["a\0b", /NUL/],
    ["x".repeat(MAX_PLAN_BYTES + 1), /^.{0,40}200 KiB.{0,40}$/],
    ["表".repeat(MAX_PLAN_BYTES / 2), /300 KiB/],
  ])("refusal %#", (text, error) => expect(checkPlanText(text)).toEqual({ error: expect.stringMatching(error) }));

  test("takes a plan of exactly the limit", () => {
    expect(checkPlanText(`${"x".repeat(MAX_PLAN_BYTES)}\r\n`).text).toHaveLength(MAX_PLAN_BYTES);
  });

  test("its result survives saving and checking again", async () => {
    const unit = fc.constantFrom("a", "\r", "\n", " ", "\uFEFF", "\uD83D", "\uDE00");
    const property = fc.property(fc.string({ unit }), (raw) => {
      const { text } = checkPlanText(`${raw}x${raw}`);
      expect(checkPlanText(Buffer.from(`${text}\n`).toString())).toEqual({ text });
    });
    await fc.assert(property, { seed: 6 });
  });
});

describe("proposedPlanBlock", () => {
  const block = (body) => `<proposed_plan>\n${body}\n</proposed_plan>`;
  const fenced = (body, fence = "```") => `${fence}\n${body}\n${fence}`;

  test.each([
    [`Here:\n${block("# T\n\n1. a")}\nBye`, "# T\n\n1. a"],
    [`\uFEFF${block("a\nb").replaceAll("\n", " \r\n")}`, "a \nb"],
    [block(fenced(block("example"))), fenced(block("example"))],
    [`${fenced(block("example"))}\n${block("a")}`, "a"],
    [block("- ```sh\n  ls\n  ```"), "- ```sh\n  ls\n  ```"],
    [block("```inline``` code"), "```inline``` code"],
  ])("finds the plan in %j", (reply, text) => expect(proposedPlanBlock(reply)).toEqual({ text }));

  test.each([
    "No plan.",
    "I will use <proposed_plan>a</proposed_plan> later.",
    "</proposed_plan>",
    fenced(block("a")),
    fenced(`\`\`\`\n${block("a")}`, "````"),
    fenced(block("a"), "~~~"),
    "    <proposed_plan>\n    a\n    </proposed_plan>",
  ])("finds none in %j", (reply) => expect(proposedPlanBlock(reply)).toBeUndefined());

  test.each([
    [block(" "), /empty/],
    ["<proposed_plan>\na", /not closed/],
    [`${block("a")}\n${block("b")}`, /several/],
    [block(block("a")), /several/],
  ])("refuses %j", (reply, error) => expect(proposedPlanBlock(reply).error).toMatch(error));
});

test("nesting past the limit is refused by its line, but not in code", () => {
  const nested = (depth) => Array.from({ length: depth }, (_, level) => `${"  ".repeat(level)}- x`).join("\n");
  expect(checkPlanText(nested(30))).toHaveProperty("text");
  expect(checkPlanText(nested(420)).error).toMatch(/^Line 31 .* limit of 60 columns/);
  expect(checkPlanText(`${">".repeat(5000)} x`).error).toMatch(/^Line 1 /);
  expect(checkPlanText(`\`\`\`yaml\n${nested(40)}\n\`\`\``)).toHaveProperty("text");
});
