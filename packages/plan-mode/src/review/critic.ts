// A second model checks the ready plan against the code.

import { randomUUID } from "node:crypto";
import type { AssistantMessage } from "@earendil-works/pi-ai";
import type { Comment, In, Plan } from "@pi-plan/core/internal";
import * as z from "zod";
import { modelNamed, pickModel } from "../agents/candidates.ts";
import { Child, dollars, showActivity } from "../agents/child.ts";
import type { App } from "../app.ts";
import { shorten } from "../base/labels.ts";
import { messageOf } from "../base/values.ts";
import { answerLine, commented, tagged } from "../briefing/plan-for-model.ts";
import { textOf } from "../pi/entries.ts";
import { fail, notify, output } from "../pi/output.ts";
import { setLine, WIDGET } from "../pi/widget.ts";
import type { Runtime } from "../session/runtime.ts";
import { type ModelChoice, modelName } from "../settings/settings.ts";

export const TIME_LIMIT_MS = 15 * 60_000;

export class Critic {
  readonly #rt: Runtime;
  readonly #openReview: (notice: string) => void;
  /** Stops the critic that is at work. */
  #job: AbortController | undefined;

  constructor(rt: Runtime, openReview: (notice: string) => void) {
    this.#rt = rt;
    this.#openReview = openReview;
  }

  /** With a UI it works in the background, so that the user can go on reading, or approve. */
  async ask(choice: ModelChoice): Promise<void> {
    const { ctx, state } = this.#rt;
    if (state.phase !== "ready") return;
    this.#job?.abort();
    const done = this.#work(state, choice).catch((error) => {
      if (!this.#rt.closed) fail(ctx, `No second opinion from ${modelName(choice)}: ${messageOf(error)}`);
    });
    if (!ctx.hasUI) await done;
  }

  cancel(): void {
    const message = this.#job ? "The second opinion is cancelled." : "No second opinion is under way.";
    this.#job?.abort();
    notify(this.#rt.ctx, `${message} See the plan with /plan review.`);
  }

  async #work({ plan, round }: In<"ready">, choice: ModelChoice): Promise<void> {
    const rt = this.#rt;
    const model = modelName(choice);
    const job = new AbortController();
    this.#job = job;
    const show = (doing: string) => {
      if (this.#job !== job) return;
      const stopping = { stopCommand: "/plan critique cancel", stop: () => this.cancel() };
      showActivity(rt.ctx, WIDGET.critic, { label: "Second opinion", doing, cost: child.cost, model, ...stopping });
    };
    const child = new Child(rt, { kind: "critic", systemPrompt: criticPrompt(rt.ctx.cwd), onActivity: show });

    const converse = async (scope: AbortSignal) => {
      const timeLimit = AbortSignal.timeout(TIME_LIMIT_MS);
      const signal = AbortSignal.any([scope, job.signal, timeLimit]);
      // A provider may be slow to notice that it was stopped.
      const stopped = new Promise<undefined>((resolve) => signal.addEventListener("abort", () => resolve(undefined)));
      const setting = { model: choice, thinkingLevel: choice.thinkingLevel ?? rt.pi.getThinkingLevel() };
      try {
        show("starting");
        const reply = await Promise.race([stopped, child.ask(critiqueRequest(plan, round.task), setting, signal)]);
        if (timeLimit.aborted)
          throw new Error(`it did not finish in ${TIME_LIMIT_MS / 60_000} minutes. Try another model.`);
        return reply;
      } finally {
        this.#end(job, scope.aborted);
      }
    };
    await rt.task(converse, (reply) => reply && this.#deliver(findingsOf(reply, plan.text, model), model, child.cost));
  }

  #end(job: AbortController, isOvertaken: boolean): void {
    const { closed, ctx, state } = this.#rt;
    if (this.#job !== job) return;
    this.#job = undefined;
    if (closed) return;
    setLine(ctx, WIDGET.critic);
    // Approving and leaving speak for themselves.
    if (isOvertaken && state.phase === "ready")
      notify(ctx, "The plan has changed, so the second opinion was stopped. Ask again with /plan critique.", "warning");
  }

  async #deliver({ comments, unusable }: Findings, model: string, cost: number): Promise<void> {
    const rt = this.#rt;
    const found = comments.length === 1 ? "1 finding" : `${comments.length || "no"} findings`;
    const left = unusable > 0 ? `${unusable} left out (no such lines, no file, or past ${MAX_FINDINGS})` : undefined;
    const summary = [`${model} has ${found}`, left, dollars(cost)].filter(Boolean).join(" · ");
    if (comments.length > 0) rt.dispatch({ type: "suggested", comments });
    if (!rt.ctx.hasUI) await output(rt.ctx, [summary, ...comments.map(commented)].join("\n\n"));
    else if (rt.ctx.isIdle()) this.#openReview(summary);
    else notify(rt.ctx, `${summary}. See /plan review.`);
  }
}

function findingsOf(reply: AssistantMessage, plan: string, model: string): Findings {
  if (reply.stopReason !== "stop")
    throw new Error(`it stopped (${reply.errorMessage ?? reply.stopReason}). Try again.`);
  const findings = findingsIn(textOf(reply), plan, model);
  if (!findings)
    throw new Error(`it gave no list of findings. Try another model. It said: ${shorten(textOf(reply), 300)}`);
  if (findings.comments.length === 0 && findings.unusable > 0)
    throw new Error("none of its findings names both a file and lines of the plan. Try another model.");
  return findings;
}

// What is said to the model that gives a second opinion.

const criticPrompt = (cwd: string): string =>
  `You check a plan that another model wrote for the project in ${cwd}. You can only read the project, and nobody can answer questions. Open the files that the plan names, and search for the callers of what it changes.

Report only what would make the plan fail: a wrong fact about the code, a missed caller or case, a check that proves nothing. Each finding needs the file that shows it. Say nothing of style or taste, or of what you did not confirm in the code. For a sound plan the right answer is no findings.

Your final reply is this JSON and nothing else. "from" and "to" are the numbers of the plan's lines that the finding is about:
{"findings": [{"from": 12, "to": 13, "file": "src/a.ts:40", "text": "What is wrong, and what the plan should do."}]}`;

function critiqueRequest({ text, decisions }: Plan, task: string | undefined): string {
  const numbered = text.split("\n").map((line, at) => `${at + 1}\t${line}`);
  const answers = decisions.map((decision) => `- ${answerLine(decision)}`);
  return [
    task && `The task:\n${task}`,
    answers.length > 0 && `Already decided:\n${answers.join("\n")}`,
    `The plan, with its lines numbered:\n${tagged(numbered.join("\n"))}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

// A critic's reply, as comments on the plan.

const MAX_FINDINGS = 20;

const lineNumber = z.coerce.number().int().positive();
const findingSchema = z.object({
  from: lineNumber,
  to: lineNumber.nullish(),
  file: z.string().trim().min(1).max(500),
  text: z.string().trim().min(1).max(4000),
});
const replySchema = z.union([z.array(z.unknown()), z.object({ findings: z.array(z.unknown()) })]);

interface Findings {
  comments: Comment[];
  /** How many were left out: those with no file or no such lines, and those past the limit. */
  unusable: number;
}

/** Undefined if the reply holds no list of findings. */
export function findingsIn(reply: string, plan: string, author: string): Findings | undefined {
  const listed = replySchema.safeParse(jsonIn(reply)).data;
  if (!listed) return undefined;
  const findings = Array.isArray(listed) ? listed : listed.findings;
  const lines = plan.split("\n");
  const comments = findings.flatMap((given): Comment[] => {
    const finding = findingSchema.safeParse(given).data;
    if (!finding) return [];
    const { from, file, text } = finding;
    const to = finding.to ?? from;
    if (to < from || to > lines.length) return [];
    const quote = lines.slice(from - 1, to).join("\n");
    return [{ id: randomUUID().slice(0, 8), author, from, to, quote, text: `${text} (${file})` }];
  });
  const kept = comments.slice(0, MAX_FINDINGS);
  return { comments: kept, unusable: findings.length - kept.length };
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

/** Starts a second opinion on the model that was typed, or that the user picks. False if none was started. */
export async function secondOpinion({ rt, critic }: App, typed = ""): Promise<boolean> {
  if (!typed && !rt.ctx.hasUI) return fail(rt.ctx, "Name the model: /plan critique provider/id");
  const choice = typed
    ? modelNamed(rt.ctx, typed, "/plan critique")
    : await pickModel(rt, "Second opinion from", undefined, { othersFirst: true });
  if (typeof choice === "string") return fail(rt.ctx, choice);
  if (choice) await critic.ask(choice);
  return choice !== undefined;
}
