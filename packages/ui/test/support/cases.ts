import { ALTERNATIVES, changes, review, SCOPE, TESTS } from "./samples.ts";

const plan = "# Title\r\n1. one\r\n2. **two**\r\n3. three\r\n";
const comment = { from: 2, to: 3, quote: "1. one\n2. **two**", text: "Merge" };
/** Two comments that a revision has brought to the same lines. */
const twins = [
  { ...comment, id: "c1", text: "First" },
  { ...comment, id: "c2", author: "other/model", text: "Second" },
];
const middleware = { section: "s2", path: "src/middleware.ts" };
const rows = [
  { id: "read", label: "read" },
  { id: "write", label: "write", disabled: true },
  { id: "web", label: "web_search" },
];
const menu = {
  kind: "menu",
  title: "Pick",
  choices: [
    { id: "a", label: "Same" },
    { id: "b", label: "Same" },
  ],
};
const asked = ({ id, header, question }) => ({ id, header, question });
const reviewed = (choice, comments = []) => ({ choice, comments });

/** Name, screen, tmux keys (a word that names no key is typed), answers to the dialogs, and the answer to both. */
export const CASES = [
  ["a menu with twin labels", menu, ["Down", "Enter"], ["Same (2)"], { id: "b" }],
  [
    "a choice behind More, after a look and a way back",
    { ...menu, more: rows },
    ["Up", "Enter", "Escape", "Enter", "Up", "Enter"],
    ["web_search"],
    { id: "web" },
  ],
  ["a cancelled menu", menu, ["Escape"], [], null],
  [
    "a picker",
    { kind: "picker", title: "Pick", rows },
    ["Down", "Enter", "wsrch", "Enter"],
    ["web_search"],
    { ids: ["web"] },
  ],
  [
    "a checklist",
    { kind: "picker", title: "Pick", rows, selected: ["read"], confirmLabel: "Start" },
    ["Down", "Space", "Down", "Space", "Down", "Enter", "Down", "Enter"],
    ["read", "web_search", "Start"],
    { ids: ["web"] },
  ],
  ["an input", { kind: "input", title: "Pick", text: "a" }, [".md", "Enter"], ["a.md"], { text: "a.md" }],
  ["a diff", { kind: "diff", title: "Pick", before: "a", after: "b" }, ["Escape"], [], null],
  [
    "one question",
    { kind: "questions", questions: [SCOPE] },
    ["2", "Enter"],
    ["Everything"],
    { answers: [{ ...asked(SCOPE), answer: "Everything", wasCustom: false, optionIndex: 2 }] },
  ],
  [
    "two questions, with a note and a typed answer",
    { kind: "questions", questions: [SCOPE, TESTS] },
    ["n", "for now", "Enter", "Enter", "3", "None", "Enter", "Enter"],
    ["Add a note…", "for now", "Public API", "Other…", "None"],
    {
      answers: [
        { ...asked(SCOPE), answer: "Public API", wasCustom: false, optionIndex: 1, note: "for now" },
        { ...asked(TESTS), answer: "None", wasCustom: true },
      ],
    },
  ],
  [
    "several answers",
    { kind: "questions", questions: [{ ...SCOPE, multiSelect: true }] },
    ["Space", "Down", "Down", "cron", "Enter", "Enter"],
    ["Everything", "Public API", "Everything", "Other…", "cron", "Done"],
    { answers: [{ ...asked(SCOPE), answer: "Public API\ncron", wasCustom: true, optionIndexes: [1] }] },
  ],
  [
    "questions cancelled half way",
    { kind: "questions", questions: [SCOPE, TESTS] },
    ["1", "Escape"],
    ["Public API"],
    null,
  ],
  ["an approval", review(), ["n", "Enter"], ["Start fresh and implement"], reviewed({ action: "fresh" })],
  ["Ctrl+G", review(), ["C-g"], ["Edit"], reviewed({ action: "edit" })],
  [
    "Escape",
    review({ plan, comments: [comment] }),
    ["Escape"],
    ["Stay in Plan mode"],
    reviewed({ action: "stay" }, [comment]),
  ],
  ["a closed review", review({ plan, comments: [comment] }), ["C-c"], [], reviewed("closed", [comment])],
  [
    "a comment on a range",
    review({ plan }),
    ["Down", "S-Down", "c", "Merge", "Enter", "r", "Enter"],
    ["Add a comment…", "2-9", "2-3", "Merge", "Revise"],
    reviewed({ action: "revise" }, [comment]),
  ],
  [
    "an edited comment",
    review({ plan, comments: [comment] }),
    ["!", "c", " both", "Enter", "h", "Enter"],
    ["Edit a comment…", "Merge", "Merge both", "Implement here"],
    reviewed({ action: "here" }, [{ ...comment, text: "Merge both" }]),
  ],
  [
    "a deleted comment",
    review({ plan, comments: [comment] }),
    ["Down", "x", "Enter"],
    ["Edit a comment…", "Merge", "", "Implement here"],
    reviewed({ action: "here" }),
  ],
  [
    "one of two comments on the same lines, edited",
    review({ plan, comments: twins }),
    ["!", "!", "c", " too", "Enter", "h", "Enter"],
    ["Edit a comment…", "by other/model: Second", "Second too", "Implement here"],
    reviewed({ action: "here" }, [twins[0], { ...twins[1], text: "Second too" }]),
  ],
  [
    "one of two comments on the same lines, deleted",
    review({ plan, comments: twins }),
    ["!", "x", "Enter"],
    ["Edit a comment…", "First", "", "Implement here"],
    reviewed({ action: "here" }, [twins[1]]),
  ],
  [
    "a comment beside another author's",
    review({ plan, comments: [twins[1]] }),
    ["Down", "S-Down", "c", "Merge", "Enter", "Enter"],
    ["Add a comment…", "2-3", "Merge", "Implement here"],
    reviewed({ action: "here" }, [twins[1], comment]),
  ],
  [
    "a suggestion kept and one dropped",
    review({ plan, comments: twins.map((twin) => ({ ...twin, author: "other/model", suggested: true })) }),
    ["x", "y", "Escape"],
    ["Keep or drop comments…", "Drop", "Keep", "Stay in Plan mode"],
    reviewed({ action: "stay" }, [twins[1]]),
  ],
  [
    "comments on added and on removed code",
    changes({ openAt: "s2" }),
    ["]", "Down", "S-Down", "c", "Why?", "Enter", "]", "c", "Keep", "Enter", "r", "Enter"],
    [
      "Add a comment…",
      "middleware",
      "99",
      "11-12",
      "Why?",
      "Add a comment…",
      "middleware",
      "old 41",
      "Keep",
      "Send comments",
    ],
    {
      ...reviewed({ action: "send" }, [
        {
          ...middleware,
          from: 11,
          to: 12,
          quote: "+  const limit = 100;\n+  if (!take(request.key, limit)) return refuse(429);",
          text: "Why?",
        },
        { ...middleware, from: 41, to: 41, removed: true, quote: "-const unused = true;", text: "Keep" },
      ]),
      section: "s2",
    },
  ],
  [
    "an alternative, after the recommended one",
    review({ alternatives: ALTERNATIVES }),
    ["a", "Enter", "a", "Down", "Enter"],
    ["Alternatives…", "(recommended)", "Alternatives…", "In-memory window"],
    reviewed({ alternative: 1 }),
  ],
];
