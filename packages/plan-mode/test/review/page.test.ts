import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { VERSION } from "@earendil-works/pi-coding-agent";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { exportPlan } from "../../src/review/export.ts";
import { planPage } from "../../src/review/page.ts";
import { makeProject } from "../store/project.ts";
import { planWith } from "../store/records.ts";

const PLAN = "# Add login\n\n1. Add it. Check: `pnpm test`\n2. Wire it\n3. Ship it";

function setUp(files) {
  const project = makeProject(files, { repository: false });
  const request = {
    plan: { ...planWith(PLAN), file: join(project.home, "p.md") },
    cwd: project.cwd,
    defaultPath: "PLAN.md",
  };
  return { ...project, to: (destination, more) => exportPlan({ ...request, destination, ...more }) };
}

describe("destinations", () => {
  test.each([
    ["", "shop/PLAN.md"],
    [" docs/new/a b.md ", "shop/docs/new/a b.md"],
    ["@out.md", /^1\.(9|10)\./.test(VERSION) ? "shop/out.md" : "shop/@out.md"],
    ['"a b.md"', "shop/a b.md"],
    ["~/out.md", "home/out.md"],
    ["~out", "shop/~out"],
  ])("%j gets the exact Markdown", (typed, path) => {
    const { to, base } = setUp();
    expect(to(typed)).toBe(join(base, path));
    expect(readFileSync(join(base, path), "utf8")).toBe(`${PLAN}\n`);
  });

  test("a page goes to an .html path, or beside the plan under a free name", () => {
    const { to, at, home } = setUp();
    const pages = [to("out.HTML"), to("html"), to("HTML"), to("html", { plan: planWith(PLAN) })];
    expect(pages).toEqual([at("out.HTML"), join(home, "p.html"), join(home, "p.2.html"), at("PLAN.html")]);
    for (const page of pages) expect(readFileSync(page, "utf8")).toContain("<title>Add login</title>");
  });

  test("nothing is overwritten", () => {
    const { to, at } = setUp({ "PLAN.md": "Mine", "docs/a": "" });
    symlinkSync(at("target"), at("link.md"));
    for (const typed of ["", "docs", "link.md"]) expect(() => to(typed)).toThrow(/already exists/);
    expect(() => to("PLAN.md/a.md")).toThrow(/a file stands where a folder/);
    expect(() => to("fresh/")).toThrow(/names a folder/);
    expect(() => to("a\u001B.md")).toThrow(/control characters/);
    expect([readFileSync(at("PLAN.md"), "utf8"), existsSync(at("target"))]).toEqual(["Mine", false]);
  });
});

describe("the page", () => {
  const body = (text, done) => planPage(planWith(text, done), []).split("</head>")[1];
  const shown = (html) =>
    html
      .replace(/<[^>]*>/g, "")
      .replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code))
      .replaceAll("&lt;", "<")
      .replaceAll("&gt;", ">");

  test("shows progress, checks and evidence", () => {
    const ticked = (evidence) => ({ state: "ticked", by: "model", evidence });
    expect(shown(body(PLAN, { 1: ticked(""), 3: ticked("<b>12</b> pass") }))).toMatch(
      /2 of 3 done.*What was built.*Ship it.*<b>12<\/b> pass.*Not built\s+Step 2: Wire it.*pnpm test has not run/s,
    );
  });

  test("renders tables, code and web links", () => {
    expect(body("| a |\n|---|\n| b |\n\n```ts\na < b\n```\n\n[c](https://example.test)")).toMatch(
      /<td>b<\/td>.*<code class="language-ts">a &lt; b.*<a href="https:\/\/example\.test"/s,
    );
  });

  test.each([
    ["<script>alert(1)</script>"],
    ["a <script>b <img/src=x</script>"],
    ["<!-- a hidden order -->"],
    ["[unused]: hidden-order"],
    ["![x](https://example.test/a.png)", "https://example.test/a.png"],
    ["[x](javascript:alert(1))", "javascript:alert(1)"],
    ['[x](https://example.test "a hidden order")', "a hidden order"],
    ["---\nowner: <me>\n---\nText", "owner: <me>"],
    ["a\u202Eb\u001B", "a⟨U+202E⟩b⟨U+001B⟩"],
    [`${">".repeat(20_000)} deep`, "> deep"],
  ])("shows case %# as text", (text, visible = text) => expect(shown(body(text))).toContain(visible));

  test("no plan can add an element or an attribute", async () => {
    const pieces =
      '<script>|</script>|<pre>|<img src=x onerror=a|<x |>|\n|\n\n|# |1. |`|```|[a](|![|](|)|"|https://a|javascript:a|<!--|-->|\\';
    const ours =
      /<\/?(?:body|html|header|main|section|strong|input|span|small|h\d|p|pre|code|ol|ul|li|a|blockquote|hr|br)(?: (?:class|start|rel|type|disabled)="[^"<>]*"| href="https:[^"<>]*")*>/g;
    const property = fc.property(
      fc.array(fc.constantFrom(...pieces.split("|")), { maxLength: 20, size: "max" }),
      (parts) => {
        expect(body(parts.join("")).replace(ours, "")).not.toContain("<");
      },
    );
    await fc.assert(property, { seed: 6, numRuns: 1500 });
  });
});
