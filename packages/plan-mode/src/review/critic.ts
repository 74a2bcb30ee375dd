// A second opinion: another model checks the ready plan against the code, or the finished code against the plan.

import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { type Comment, type In, implementedPlan, type Plan, planAtHand } from "@pi-plan/core/internal";
import { numberedChanges } from "@pi-plan/ui";
import * as z from "zod";
import { modelNamed, pickModel } from "../agents/candidates.ts";
import { Child, dollars, showActivity } from "../agents/child.ts";
import type { App } from "../app.ts";
import { shorten } from "../base/labels.ts";
import { messageOf } from "../base/values.ts";
import { answerLine, commented, notesOf, stepList, tagged } from "../briefing/plan-for-model.ts";
import { planAsItStands, showChanges } from "../implement/changes/show.ts";
import { textOf } from "../pi/entries.ts";
import { fail, notify, output } from "../pi/output.ts";
import { setLine, WIDGET } from "../pi/widget.ts";
import { REFUSALS, type Runtime } from "../session/runtime.ts";
import { type ModelChoice, modelName } from "../settings/settings.ts";
import { sectionsOf } from "../workspace/sections.ts";
import { bringUpPlan, sendToReview } from "./review.ts";

export const TIME_LIMIT_MS = 15 * 60_000;
const MAX_COMMENTS = 20;

/** What the second model reads, and where its comments go. */
interface Subject {
  instructions: string;
  /** The request's paragraphs. The numbered `lines` follow them. */
  background: string[];
  lines: readonly string[];
  /** A comment counts only if it names the file that shows it to be true. */
  needsFile: boolean;
  /** Resolves when comments can be stored. */
  untilFree?(): Promise<void>;
  /** Stores them for the user to keep or drop, and returns each as a script prints it. */
  suggest(comments: Comment[]): string[];
  /** The command that shows them, and the same as a function. */
  command: string;
  open(notice: string): unknown;
}

/** `/plan critique`, on the model that was typed or that the user picks. False if no second opinion was started. */
export async function secondOpinion(app: App, typed = ""): Promise<boolean> {
  const { rt, critic } = app;
  if (/^cancel$/i.test(typed)) return critic.cancel();
  const isBuilt = implementedPlan(rt.state) && implementedPlan(rt.state) === planAtHand(rt.state);
  if (isBuilt && !rt.ctx.isIdle()) return fail(rt.ctx, REFUSALS.busy);
  const code = isBuilt && (await codeSubject(app));
  if (isBuilt ? !code : !(await bringUpPlan(app))) return false;
  if (!typed && !rt.ctx.hasUI) return fail(rt.ctx, "Name the model: /plan critique provider/id");
  const choice = typed
    ? modelNamed(rt.ctx, typed, "/plan critique")
    : await pickModel(rt, "Second opinion from", undefined, { othersFirst: true });
  if (typeof choice === "string") return fail(rt.ctx, choice);
  const subject = code || (rt.state.phase === "ready" && planSubject(app, rt.state));
  if (!choice || !subject) return false;
  const done = critic.ask(subject, choice).catch((error) => rt.closed || fail(rt.ctx, messageOf(error)));
  // With a UI it works in the background, so that the user can go on reading, or approve.
  if (!rt.ctx.hasUI) await done;
  return true;
}

const decided = ({ task, decisions }: Pick<Plan, "task" | "decisions">): string[] => [
  ...(task ? [`The task:\n${task}`] : []),
  ...(decisions.length > 0 ? [`Already decided:\n${decisions.map((one) => `- ${answerLine(one)}`).join("\n")}`] : []),
];

const planSubject = (app: App, { plan, round }: In<"ready">): Subject => ({
  instructions: `You check a plan that another model wrote for the project in ${app.rt.ctx.cwd}. You can only read the project, and nobody can answer questions. Open the files that the plan names, and search for the callers of what it changes.

Report only what would make the plan fail: a wrong fact about the code, a missed caller or case, a check that proves nothing. Each finding needs the file that shows it. Say nothing of style or taste, or of what you did not confirm in the code. For a sound plan the right answer is no findings.

Your final reply is this JSON and nothing else. "from" and "to" are the numbers of the plan's lines that the finding is about:
{"findings": [{"from": 12, "to": 13, "file": "src/a.ts:40", "text": "What is wrong, and what the plan should do."}]}`,
  background: [...decided({ ...plan, task: round.task }), "The plan, with its lines numbered:"],
  lines: plan.text.split("\n"),
  needsFile: true,
  suggest(comments) {
    app.rt.dispatch({ type: "suggested", comments });
    return comments.map(commented);
  },
  command: "/plan review",
  open: (notice) => sendToReview(app, notice),
});

/** False if there is no code, and the user is told so. */
async function codeSubject(app: App): Promise<Subject | false> {
  const { rt } = app;
  const plan = await planAsItStands(app);
  const sections = await sectionsOf(rt.place, plan);
  const { lines, commentOn } = numberedChanges(sections.filter(({ author }) => author !== "user" && author !== "git"));
  if (!commentOn) return fail(rt.ctx, "No code has been written for this plan, so there is nothing to read.");
  return {
    instructions: `You check the code that another model wrote for a plan, in the project in ${rt.ctx.cwd}. You can only read the project, which has all the changes, and nobody can answer questions. Read the changed files, their tests and their callers.

Report only: what a finished step asks for and the code lacks; behaviour that the plan does not ask for; a bug; and code that is only made to satisfy a test, such as a hard-coded result, a special case for the test's input, or a test that was weakened. Say nothing of style or taste, of steps that are not done, or of what you did not confirm in the code. For sound work the right answer is no findings.

Your final reply is this JSON and nothing else. "from" and "to" are the numbers at the left of the changes as you are given them, not a file's own. For something missing, give the nearest changed line:
{"findings": [{"from": 12, "to": 13, "text": "What is wrong, and what the code should do."}]}`,
    background: [...decided(plan), tagged(plan.text), ...notesOf(plan), stepList(plan), "The changes, oldest first:"],
    lines,
    needsFile: false,
    // An open review of the code would store its own list of comments over these.
    untilFree: () => rt.screens.closed(),
    suggest(found) {
      const added = found.map(({ author, text, ...range }) => ({ ...commentOn(range), author, text, suggested: true }));
      const unsent = implementedPlan(rt.state)?.codeComments?.filter(({ sent }) => !sent) ?? [];
      rt.dispatch({ type: "codeCommented", comments: [...unsent, ...added] });
      return added.map(({ path, from, quote, text }) => `${path}:${from}\n${quote.replace(/^/gm, "> ")}\n\n${text}`);
    },
    command: "/plan changes",
    open: (notice) => showChanges(app, "", notice),
  };
}

/** Runs one second opinion at a time. */
export class Critic {
  readonly #rt: Runtime;
  #job: AbortController | undefined;

  constructor(rt: Runtime) {
    this.#rt = rt;
  }

  cancel(): false {
    notify(this.#rt.ctx, this.#job ? "The second opinion is cancelled." : "No second opinion is under way.");
    this.#job?.abort();
    return false;
  }

  async ask(subject: Subject, choice: ModelChoice): Promise<void> {
    const rt = this.#rt;
    const model = modelName(choice);
    const job = new AbortController();
    this.#job?.abort();
    this.#job = job;
    const show = (doing: string) => {
      const stopping = { stopCommand: "/plan critique cancel", stop: () => this.cancel() };
      const activity = { label: "Second opinion", doing, cost: child.cost, model, ...stopping };
      if (this.#job === job) showActivity(rt.ctx, WIDGET.critic, activity);
    };
    const child = new Child(rt, { kind: "critic", systemPrompt: subject.instructions, onActivity: show });
    const numbered = subject.lines.map((line, at) => `${at + 1}\t${line}`).join("\n");
    const request = [...subject.background, numbered].join("\n\n");
    const setting = { model: choice, thinkingLevel: choice.thinkingLevel ?? rt.pi.getThinkingLevel() };

    const converse = async (scope: AbortSignal) => {
      const timeLimit = AbortSignal.timeout(TIME_LIMIT_MS);
      const signal = AbortSignal.any([scope, job.signal, timeLimit]);
      try {
        show("starting");
        const asked = child.ask(request, setting, signal).finally(subject.untilFree);
        // A provider may be slow to notice that it was stopped.
        const reply = await Promise.race([once(signal, "abort").then(() => {}), asked]);
        if (timeLimit.aborted) throw new Error(`it did not finish in ${TIME_LIMIT_MS / 60_000} minutes.`);
        if (!reply || signal.aborted) return undefined;
        if (reply.stopReason !== "stop") throw new Error(`it stopped (${reply.errorMessage ?? reply.stopReason}).`);
        return commentsIn(textOf(reply), subject, model);
      } catch (error) {
        throw new Error(`No second opinion from ${model}: ${messageOf(error)} Try again, or with another model.`);
      } finally {
        this.#end(job, scope.aborted);
      }
    };
    await rt.task(converse, (found) => {
      if (!found) return undefined;
      const { length } = found.comments;
      const count = `${model} has ${length || "no"} comment${length === 1 ? "" : "s"}`;
      const left = found.unusable > 0 && `${found.unusable} left out (no such lines, no file, or past ${MAX_COMMENTS})`;
      const summary = [count, left, dollars(child.cost)].filter(Boolean).join(" · ");
      const printed = length > 0 ? subject.suggest(found.comments) : [];
      if (!rt.ctx.hasUI) return output(rt.ctx, [summary, ...printed].join("\n\n"));
      return rt.ctx.isIdle() ? subject.open(summary) : notify(rt.ctx, `${summary}. See ${subject.command}.`);
    });
  }

  #end(job: AbortController, isOvertaken: boolean): void {
    const { closed, ctx } = this.#rt;
    if (this.#job !== job) return;
    this.#job = undefined;
    if (closed) return;
    setLine(ctx, WIDGET.critic);
    if (isOvertaken) notify(ctx, "The plan has moved on, so the second opinion was stopped.");
  }
}

const lineNumber = z.coerce.number().int().positive();
const findingSchema = z.object({
  from: lineNumber,
  to: lineNumber.nullish(),
  file: z.string().trim().max(500).nullish(),
  text: z.string().trim().min(1).max(4000),
});
const replySchema = z.union([z.array(z.unknown()), z.object({ findings: z.array(z.unknown()) })]);

/** A reply's comments on the numbered lines, and how many more it has that cannot be used. Throws if it is of no use. */
export function commentsIn(reply: string, { lines, needsFile }: Pick<Subject, "lines" | "needsFile">, author: string) {
  const listed = replySchema.safeParse(jsonIn(reply)).data;
  if (!listed) throw new Error(`it gave no list of comments. It said: “${shorten(reply, 300)}”`);
  const findings = Array.isArray(listed) ? listed : listed.findings;
  const usable = findings.flatMap((given): Comment[] => {
    const finding = findingSchema.safeParse(given).data;
    if (!finding) return [];
    const { from, file, text } = finding;
    const to = finding.to ?? from;
    if (to < from || to > lines.length || (needsFile && !file)) return [];
    const quote = lines.slice(from - 1, to).join("\n");
    return [{ id: randomUUID().slice(0, 8), author, from, to, quote, text: file ? `${text} (${file})` : text }];
  });
  if (usable.length === 0 && findings.length > 0) throw new Error("none of its comments says where the fault is.");
  const comments = usable.slice(0, MAX_COMMENTS);
  return { comments, unusable: findings.length - comments.length };
}

/** Models put a fence or a sentence around their JSON. */
function jsonIn(reply: string): unknown {
  const start = reply.search(/\{\s*"findings"|^\s*\[\s*[{\]]/m);
  const end = reply.lastIndexOf(reply[start] === "{" ? "}" : "]");
  try {
    return JSON.parse(start < 0 ? "" : reply.slice(start, end + 1));
  } catch {
    return undefined;
  }
}
