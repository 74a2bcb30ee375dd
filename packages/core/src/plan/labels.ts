/**
 * What a heading says about the lists below it.
 * - `steps`: they are the steps. `work`: they are, unless a `steps` section exists. `hint`: they may be.
 * - `tests`: steps beside other steps. `testing`: only inside a `steps` or `work` section.
 * - `summary`: only when there are no others. `proof`, which tells how to verify the work, and `aside`: never.
 */
export type Topic = "steps" | "work" | "hint" | "tests" | "testing" | "summary" | "proof" | "aside";

const ADJECTIVES =
  "(?:(?:the|key|main|open|known|potential|possible|proposed|recommended|suggested|detailed|high-level|ordered|concrete|" +
  "remaining|important|critical|relevant|additional|other|technical|design|manual|automated|final|overall|expected) )*";
const whole = (...alternatives: string[]) => new RegExp(`^${ADJECTIVES}(?:${alternatives.join("|")})$`, "u");

/** The first match decides. A label must match as a whole: "Notes" is an aside, "Notes endpoint" is not. */
const TOPICS: readonly (readonly [Topic, RegExp])[] = [
  [
    "summary",
    whole(
      "overview|(?:executive )?summary|tl;?dr|goal|objective",
      "(?:affected |new |modified |changed )?files?(?: (?:to|for|affected|changed|touched|involved|modified)\\b.*)?",
    ),
  ],
  [
    "aside",
    whole(
      "context|background|introduction|motivation|rationale|purpose|problem statement|(?:current )?(?:problem|issue|bug)s?(?: found| identified)?",
      "(?:non-?)?goals|objectives|requirements?|constraints?|prerequisites?|dependencies|assumptions?|defaults",
      "(?:in |out of |out-of-|not in )?scope|what .*(?:not|won['’]t).*|not (?:doing|included|changing)|why\\b.*",
      "risks?(?: assessment| analysis| mitigations?)?|risks .*|mitigations?|concerns|caveats|limitations|edge cases|pitfalls|gotchas|trade-?offs|pros|cons",
      "(?:unresolved |clarifying )?questions?(?: for .*)?|unknowns|decisions?(?: made| log)?|(?:\\w+ )?considerations",
      "alternatives(?: .*)?|alternative(?: approach(?:es)?| designs?)?|options?(?: considered)?|approaches|rejected .*|(?:implementation )?notes?",
      "references?|links|resources|appendix.*|findings|analysis|research|root causes?|diagnosis|symptoms|benefits",
      "current .*|existing (?:state|behaviou?r|flow|situation|architecture|implementation)(?: analysis)?",
      "expected .*|success looks like|what success .*",
      "how it works.*|what i found|(?:desired )?end state|outcomes?|results?|behaviou?r|impact|estimates?",
      "steps to reproduce|repro(?:duction)?(?: steps)?|roll ?back(?: plan| strategy| steps| procedure)?|follow[- ]?ups?(?: .*)?|future .*|later",
      "(?:acceptance|success|exit|completion) (?:criteria|metrics|tests)|acceptance|definition of done|done when",
      "(?:before|after) (?:merging|merge|you start|starting)|(?:pre|post)-\\w+ checklist|(?:data |user )?flow|discoveries",
      ".{0,4}(?:背景|目标|目標|目的|概述|概要|摘要|现状|风险|風險|假设|前提|问题|方案对比|备选方案|注意事项|验收标准|参考|回滚).{0,5}",
      "涉及文件|リスク.*|注意点|未解決.*|懸念.*|배경|목표|위험.*|리스크|미해결.*",
      "risiken|(?:offene )?fragen|ziele?|kontext|hintergrund|annahmen|entscheidungen",
      "riesgos|objetivos?|contexto|preguntas.*|supuestos|decisiones",
      "risques|contexte|objectifs?|questions ouvertes|hypothèses|décisions",
      "riscos|(?:perguntas|questões).*|premissas|decisões",
      "риски|цел[иь]|контекст|(?:открытые )?вопросы|допущения|решения",
    ),
  ],
  [
    "proof",
    whole(
      "(?:verification|validation|qa|review)(?: plan| steps| checklist| strategy| commands)?|verify|checks?|how to (?:verify|test).*",
      "test(?:ing)? (?:plan|strategy|cases|scenarios|steps|checklist)",
      "[验驗][证證](?:方式|方法|步骤)?|测试计划|検証(?:方法|手順)?|テスト(?:計画|リスト)|動作確認|검증(?: 방법)?|테스트 계획",
      "(?:über)?prüfung|verifi[kz]\\p{L}+|testplan|v[eé]rifica(?:ción|ção|tions?)|plano? de (?:pruebas|teste?s?)|проверка",
    ),
  ],
  ["tests", whole("(?:unit |integration |e2e )?tests|测试|テスト|테스트")],
  ["testing", whole("testing|pruebas|testes|тестирование")],
  [
    "steps",
    whole(
      "(?:(?:implementation|execution|action|plan|work) )?(?:steps|tasks|phases|milestones|stages|units)(?: (?:to|for|in) .*)?",
      "step[- ]by[- ]step.*|to[- ]?dos?(?: list)?|task (?:list|breakdown)|(?:action|work) items|work breakdown",
      "(?:implementation|execution) (?:order|sequence|checklist)|order of (?:work|operations)",
      ".{0,4}(?:步骤|步驟|任务|任務|待办|手順|ステップ|タスク|단계|작업)(?:列表|清单|一覧| 목록)?",
      "\\p{L}*schritte|aufgaben|(?:pasos|tareas|étapes|tâches|passos|etapas|tarefas)(?: (?:de |d['’]|a |à ).*)?",
      "(?:шаги|задачи|этапы)(?: реализации| работ)?",
    ),
  ],
  [
    "work",
    whole(
      "(?:(?:implementation|execution|action|work) )?plan(?: of (?:work|action|attack))?|implementation",
      "changes(?: required| needed)?|implementation changes|checklist|execution|work|roadmap",
      "(?:实施|实现|执行)(?:计划|方案)?|计划|計画|実装(?:計画)?|계획|구현(?: 계획)?",
      "umsetzung(?:splan)?|implementierung|vorgehen(?:sweise)?|план(?: работ| действий| реализации)?|реализация",
      "(?:plano? d(?:e |['’]))?(?:implementación|implementação|implémentation|mise en œuvre)",
    ),
  ],
  ["hint", /\b(?:steps|tasks|changes|approach|solution|implementation|plan|fix|to do|i will|i['’]ll)\b|方案|改动|変更/],
];

const MAX_LABEL_LENGTH = 120;

/** "Risks and mitigations" and "Steps (in order)" are judged by their first part. */
export function topicOf(label: string): Topic | undefined {
  if (label.length > MAX_LABEL_LENGTH) return undefined;
  const [first = ""] = label.toLowerCase().split(/ and | [&—–-] |[,/(:（：、与和]/);
  const words = first.replace(/^[^\p{L}]+|[^\p{L}]+$/gu, "");
  return TOPICS.find(([, pattern]) => pattern.test(words))?.[0];
}

/** A `step` is one unit of work, a `phase` may hold several, and a `bare` number may be either, or only a chapter. */
export interface Numbering {
  kind: "step" | "phase" | "bare";
  /** The label without its number. */
  rest: string;
}

const NUMBER =
  "(?:(?:(?<= )[a-z]{1,2}[.-]?)?\\d{1,3}(?:[.-]\\d{1,3})*[a-z]?|[ivx]{1,4}|[a-h]|one|two|three|four|five|six|seven|eight|nine|ten)";
const CJK_NUMBER = "[\\d０-９一二三四五六七八九十]{1,3}";
const numbered = (latin: string, before: string, after: string) =>
  new RegExp(
    `^(?:(?:${latin}) ?#?${NUMBER}(?: of \\d+|/\\d+)?(?=$|[ :：.)—–-])|(?:${before}) ?${CJK_NUMBER}|第? ?${CJK_NUMBER} ?(?:${after}))`,
    "iu",
  );

const NUMBERINGS: readonly (readonly [Numbering["kind"], RegExp])[] = [
  ["step", numbered("step|task|schritt|paso|passo|étape|шаг", "步骤|步驟|任务|ステップ|手順|タスク|단계", "步|단계")],
  ["step", /^(?:final|last) step(?=:| [—–-])/i],
  ["phase", numbered("phase|stage|milestone|part|pr|commit|fase|этап", "阶段|階段|フェーズ", "阶段|階段|段階|部分")],
  [
    "bare",
    new RegExp(
      `^(?:\\d{1,2}(?:\\.\\d{1,2})+\\.? |\\d{1,2}(?:[.):](?!\\d)| [—–-] |\uFE0F?\u20E3)|${CJK_NUMBER}[、．）])`,
      "u",
    ),
  ],
];

export function numberingOf(label: string): Numbering | undefined {
  const text = label.replace(/^(?:\p{Extended_Pictographic}|\uFE0F|\u200D| |\[[ xX]\])+/u, "");
  for (const [kind, pattern] of NUMBERINGS) {
    const match = pattern.exec(text);
    // "Steps" and "Parti" are words, not "Step s" and "Part i".
    if (!match || /^\p{Script=Latin}+$/u.test(match[0])) continue;
    return { kind, rest: text.slice(match[0].length).replace(/^(?:[\s:：、)—–]|[.-](?=\s|$))+/, "") };
  }
  return undefined;
}
