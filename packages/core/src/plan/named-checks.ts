// Where in a plan its checks stand.
import { type Block, type BlockOf, newlinesIn } from "./blocks.ts";
import { type Bar, type Check, checkOf, DECLARED, EXPECTED, lower, NO_CHECKS } from "./check.ts";
import { FITNESS, fitnessOf, isFragment, unwrap } from "./command.ts";
import { topicOf } from "./labels.ts";
import { barAfterLabel, ENDS_IN_RUN, mentionsIn } from "./mentions.ts";
import { leadIn, type Section } from "./outline.ts";

/** Of a heading or a caption: "Quality gates", "Build & smoke", "Run the tests". */
const ABOUT_CHECKING =
  /\b(?:verif|validat|test|check|acceptance|success|criteria|gate|smoke|done|run\b|qa\b)|[验驗][证證收]|测试|検証|確認|テスト|검증|테스트|pr[üu]f|prueba|провер/i;
const SHELLS = /^(?:|(?:ba|z)?sh|shell|console|terminal|powershell|pwsh)$/;
const SHOWS_OUTPUT = /\b(?:expected|output|prints?|shows?)[*_]*:[*_]*\s*$/i;
const SETS_UP = /^(?:cd|export|source|\.) [^&;|]*$|^\w+=\S*$/;
const MAX_SET_UP = 10;

/** `isInStep` tells the lines that belong to a step. Elsewhere, sections such as "Rollback" hold no checks. */
export function checksOf(section: Section, isInStep: (line: number) => boolean, outer: Bar = NO_CHECKS): Check[] {
  const label = section.depth === 0 ? "" : (section.numbering?.rest ?? section.label);
  const bar = barBelow(label, outer);
  const checks = [
    ...inText(section.depth === 0 ? "" : section.source, section.from, NO_CHECKS),
    ...inBlocks(section.blocks, bar),
    ...section.children.flatMap((child) => checksOf(child, isInStep, bar)),
  ];
  const isAside = topicOf(label) === "aside" && !ABOUT_CHECKING.test(label);
  return isAside ? checks.filter(({ line }) => isInStep(line)) : checks;
}

function barBelow(label: string, outer: Bar): Bar {
  if (/\bmanual/i.test(label)) return FITNESS.check;
  if (topicOf(label) === "proof") return FITNESS.unknown;
  // Below a caption of its own, such as "Try the migration", an unknown program is usually for a person to watch.
  if (outer === FITNESS.unknown && label !== "" && !ENDS_IN_RUN.test(label)) return FITNESS.script;
  const isAboutChecking = ABOUT_CHECKING.test(label) && !/^(?:add|create|write|update|edit|modify)\b/i.test(label);
  return isAboutChecking ? lower(outer, FITNESS.check) : outer;
}

/** `opening` is the bar for a command at the very start, as in a list item below `Check:`. */
function inBlocks(blocks: readonly Block[], bar: Bar, opening: Bar = NO_CHECKS): Check[] {
  const textAt = (at: number) => (blocks[at]?.kind === "text" ? blocks[at].text : "");
  return blocks.flatMap((block, at) => {
    const [before, after] = [textAt(at - 1).slice(-200), textAt(at + 1).slice(0, 200)];
    const below = () => barBelow(leadIn(blocks[at - 1]) ?? "", bar);
    switch (block.kind) {
      case "text":
        return inText(block.text, block.from, bar, at === 0 ? opening : NO_CHECKS, after);
      case "quote":
        return inBlocks(block.blocks, bar);
      case "list": {
        const [inner, labelled] = [below(), barAfterLabel(before)];
        return block.items.flatMap((item) => inBlocks(item.blocks, inner, labelled));
      }
      case "table":
        return block.rows.flatMap((row, n) => {
          const text = row.map((cell, column) => `${block.header[column]}: ${cell}`).join(" | ");
          return inText(text, block.from + 2 + n, below());
        });
      case "code": {
        const isRun = ENDS_IN_RUN.test(before) && EXPECTED.test(after);
        return inCode(block, lower(isRun ? FITNESS.unknown : below(), barAfterLabel(before)), before, after);
      }
      default:
        return [];
    }
  });
}

function inText(text: string, from: number, bar: Bar, opening: Bar = NO_CHECKS, next = ""): Check[] {
  let [line, counted] = [from, 0];
  return mentionsIn(text, bar, opening, next).map(({ command, expect, start }) => {
    line += newlinesIn(text.slice(counted, start));
    counted = start;
    return { command, expect, line };
  });
}

function inCode({ text, language, textFrom }: BlockOf<"code">, bar: Bar, before: string, after: string): Check[] {
  if (bar === NO_CHECKS || !SHELLS.test(language) || SHOWS_OUTPUT.test(before)) return [];
  // In a transcript, the lines with no prompt are output.
  const hasPrompts = /^ *\$ /m.test(text) && (bar !== DECLARED || !language.endsWith("sh"));
  let next = textFrom;
  const lines = text.split(/(?<!\\|&&|\|)\n/).map((source) => {
    const line = next;
    next += newlinesIn(source) + 1;
    const whole = hasPrompts && !/^ *[$#] /.test(source) ? "" : unwrap(source.replaceAll("\\\n", "\n"));
    const hash = whole.search(/^#|\s#(?![^'"#]*['"][^'"]*$)/);
    const [code, comment] = hash < 0 ? [whole, ""] : [whole.slice(0, hash), whole.slice(hash)];
    return { code: code.trim().replace(/^\$ /, ""), comment, line };
  });
  if (
    lines.some(({ code }) => isFragment(code)) ||
    lines.filter(({ code }) => SETS_UP.test(code)).length > MAX_SET_UP
  ) {
    return bar === DECLARED ? [{ command: text.trim(), expect: "pass", line: textFrom }] : [];
  }
  const remark = (at: number) => (lines[at]?.code === "" ? lines[at].comment : "");
  // Each check runs in a shell of its own, so it takes along the lines that set that shell up.
  const setUp: string[] = [];
  return lines.flatMap(({ code, comment, line }, at) => {
    if (SETS_UP.test(code)) setUp.push(code.replace(/^(?=\w+=)/, "export "));
    if (SETS_UP.test(code) || fitnessOf(code) === FITNESS.none) return [];
    const outcome = comment || ([remark(at + 1), after].find((words) => EXPECTED.test(words)) ?? "");
    const check = checkOf([...setUp, code].join(" && "), bar, remark(at - 1) || before, outcome);
    return check ? [{ ...check, line }] : [];
  });
}
