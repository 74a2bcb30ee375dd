import type { ToolCallEvent, ToolCallEventResult, ToolInfo, ToolResultEvent } from "@earendil-works/pi-coding-agent";
import { isPlanning, judgeTool, type Round, type Verdict } from "@pi-plan/core";
import { ensureScratch } from "@pi-plan/sandbox";
import { isOwnTool } from "../names.ts";
import { containedNote, KEEP_HAND_EDIT } from "../prompts/briefs.ts";
import type { Runtime } from "../runtime.ts";
import { despiteFailure, recordDraft, syncPlanFile } from "../working-copy.ts";
import { askUser, grantsOf, type Settled } from "./ask.ts";
import { loadCommandJudge, shellQuote, sshCommand } from "./commands.ts";
import type { Containment } from "./containment.ts";
import { factsOf } from "./facts.ts";
import { judgeFile } from "./files.ts";
import { pin } from "./pin.ts";
import { refusal, rejectRewrite } from "./refusal.ts";

interface Call {
  id: string;
  name: string;
  input: Record<string, unknown>;
  tool: ToolInfo | undefined;
  round: Round;
}

const RUN: Settled = { kind: "run" };

/** Judges every tool call while planning. An exception here stops the call, so the gate fails closed. */
export class Gate {
  readonly #rt: Runtime;
  readonly #containment: Containment;
  /** Allowed calls that have not ended, and that need something done when they do. */
  readonly #running = new Map<string, "plan" | "contained" | "withNetwork">();
  #ceiling: { release(): void } | undefined;

  constructor(rt: Runtime, containment: Containment) {
    this.#rt = rt;
    this.#containment = containment;
    rt.pi.on("tool_result", (event) => this.#finish(event));
    rt.pi.on("tool_execution_end", ({ toolCallId }) => void this.#running.delete(toolCallId));
  }

  async judge({ toolCallId: id, toolName: name, input }: ToolCallEvent): Promise<ToolCallEventResult | undefined> {
    const { state, pi } = this.#rt;
    if (!isPlanning(state) || isOwnTool(name)) return undefined;
    const tool = pi.getAllTools().find((known) => known.name === name);
    const verdict = await this.#route({ id, name, input: input as Call["input"], tool, round: state.round });
    return verdict.kind === "refuse" ? { block: true, reason: refusal(verdict.why) } : undefined;
  }

  endRound(): void {
    this.#ceiling?.release();
    this.#ceiling = undefined;
  }

  #route(call: Call): Settled | Promise<Settled> {
    const route = judgeTool(factsOf(call.name, call.tool), call.round.tools, grantsOf(this.#rt, call.round));
    switch (route.kind) {
      case "file":
        return this.#file(call);
      case "shell":
        return call.name === "ssh_exec" ? this.#ssh(call) : this.#shell(call);
      case "delegation":
        return this.#delegation(call);
      default:
        return this.#settle(route, `Use ${call.name} while planning?`, JSON.stringify(call.input, null, 2));
    }
  }

  #settle(verdict: Verdict, title: string, shown: string): Settled | Promise<Settled> {
    return verdict.kind === "ask" ? askUser(this.#rt, verdict, { title, shown }) : verdict;
  }

  #file({ id, name, input, round }: Call): Settled {
    const rt = this.#rt;
    const admit = (path: unknown) => {
      const verdict = judgeFile(path, input.content, round, rt.ctx.cwd);
      if (verdict.kind === "refuse") return verdict;
      if (verdict.kind === "plan") {
        if (syncPlanFile(rt) === "edited" && name === "write") return { kind: "refuse", why: KEEP_HAND_EDIT } as const;
        this.#running.set(id, "plan");
        return verdict;
      }
      // Contained code could swap the file for a link between this check and the write.
      if ([...this.#running.values()].some((kind) => kind !== "plan"))
        return {
          kind: "refuse",
          why: "A contained command is using that folder. Write the file once it has ended.",
        } as const;
      ensureScratch(round.scratch);
      return verdict;
    };
    const verdict = admit(input.path);
    if (verdict.kind === "refuse") return verdict;
    pin(input, "path", verdict.path, (changed) => {
      const again = admit(changed);
      return again.kind === "refuse" ? rejectRewrite(again) : again.path;
    });
    return RUN;
  }

  #commandJudge({ name, round }: Call, ownBash: boolean, contained: boolean) {
    const rt = this.#rt;
    const [cwd, settings, grants] = [rt.ctx.cwd, rt.settings.current, grantsOf(rt, round)];
    return loadCommandJudge({ tool: name, ownBash, contained, cwd, round, settings, grants });
  }

  async #shell(call: Call): Promise<Settled> {
    const { id, input, round } = call;
    const ownBash = call.name === "bash" && call.tool?.sourceInfo.source === "builtin";
    const offline = ownBash ? await this.#containment.prepare(round, false) : undefined;
    const judge = await this.#commandJudge(call, ownBash, offline !== undefined);

    let command = String(input.command);
    const judged = judge(input.command);
    if (judged.kind === "ask" && ownBash) await this.#containment.advise();
    const verdict = await this.#settle(judged, "Run this command while planning?", command);
    if (verdict.kind === "refuse") return verdict;
    const online =
      verdict.kind === "contain" && verdict.network ? await this.#containment.prepare(round, true) : undefined;

    const prepare = (allowed: Exclude<Settled, { kind: "refuse" }>): string => {
      this.#running.delete(id);
      if (allowed.kind === "run") {
        if (!ownBash || !/TMPDIR|mktemp/.test(command)) return command;
        ensureScratch(round.scratch);
        return `export TMPDIR=${shellQuote(round.scratch)}; ${command}`;
      }
      const wrap = allowed.network ? online : offline;
      if (!wrap) throw new Error(refusal("The sandbox is not ready for this command. Send it again."));
      this.#running.set(id, allowed.network ? "withNetwork" : "contained");
      return wrap(command);
    };
    pin(input, "command", prepare(verdict), (changed) => {
      // The other handler saw our wrapping; what it means to run is the model's command with its changes.
      command = String(changed).replace(String(input.command), () => command);
      const again = judge(command);
      return "why" in again ? rejectRewrite(again) : prepare(again);
    });
    return RUN;
  }

  async #ssh(call: Call): Promise<Settled> {
    const judgeCommand = await this.#commandJudge(call, false, false);
    const judge = (input: Call["input"]): Verdict => {
      const line = sshCommand(input);
      return "why" in line ? { kind: "refuse", why: line.why } : judgeCommand(line.command);
    };
    const { input } = call;
    const verdict = await this.#settle(
      judge(input),
      "Run this over ssh while planning?",
      JSON.stringify(input, null, 2),
    );
    if (verdict.kind === "refuse") return verdict;
    for (const key of ["host", "command", "cwd"])
      pin(input, key, input[key], (changed) => {
        const again = judge({ ...input, [key]: changed });
        return "why" in again ? rejectRewrite(again) : changed;
      });
    return RUN;
  }

  async #delegation({ name, input, tool }: Call): Promise<Settled> {
    if (!tool) return { kind: "refuse", why: `Pi does not say where ${name} comes from. Explore without it.` };
    const { pi, ctx, place } = this.#rt;
    const [{ holdCeiling }, { judgeDelegation }] = await Promise.all([
      import("../delegation/ceiling.ts"),
      import("../delegation/judge.ts"),
    ]);
    const session = { id: ctx.sessionManager.getSessionId(), file: ctx.sessionManager.getSessionFile() };
    this.#ceiling ??= await holdCeiling(pi.getAllTools(), session);
    const judged = judgeDelegation({ tool, input, ...place, ceilingHeld: this.#ceiling !== undefined });
    if (judged.kind === "query") return RUN;
    if (judged.kind === "unsafe") return { kind: "refuse", why: judged.reason };
    const ask: Verdict = { kind: "ask", why: "This agent can only read. Each delegation is asked anew.", offers: [] };
    return this.#settle(ask, "Start a sub-agent while planning?", judged.summary);
  }

  #finish({ toolCallId, content, structuredContent, isError }: ToolResultEvent) {
    const kind = this.#running.get(toolCallId);
    if (!kind) return undefined;
    if (kind === "plan") return despiteFailure(this.#rt, () => void (isError || recordDraft(this.#rt)));
    const text = containedNote(kind === "withNetwork", isError);
    return { content: [...content, { type: "text" as const, text }], structuredContent };
  }
}
