import type { ToolCallEvent, ToolCallEventResult } from "@earendil-works/pi-coding-agent";
import { judgeTool, type Verdict } from "@pi-plan/core";
import { isPlanning, type Round } from "@pi-plan/core/internal";
import { isOwnTool } from "../pi/names.ts";
import type { Runtime } from "../session/runtime.ts";
import type { Containment } from "../workspace/containment.ts";
import { refusal } from "../workspace/notes.ts";
import { createAsker, grantsOf } from "./ask.ts";
import { type Call, factsOf, type Input, OpenCalls, ScratchTurns, type Settled } from "./call.ts";
import { Delegation } from "./delegation/admit.ts";
import { admitFile } from "./files.ts";
import { firstInput, guardArguments, noteFirstInputs } from "./rewrites.ts";
import { admitShell, admitSsh } from "./shell.ts";

/** Judges every tool call while planning. An exception here stops the call, so the gate fails closed. */
export class Gate {
  readonly #rt: Runtime;
  readonly #containment: Containment;
  readonly #ask: ReturnType<typeof createAsker>;
  readonly calls = new OpenCalls();
  readonly #turns = new ScratchTurns();
  readonly #delegation = new Delegation();

  constructor(rt: Runtime, containment: Containment) {
    this.#rt = rt;
    this.#containment = containment;
    this.#ask = createAsker(rt);
    noteFirstInputs();
  }

  async judge(event: ToolCallEvent): Promise<ToolCallEventResult | undefined> {
    const { state } = this.#rt;
    if (!isPlanning(state) || isOwnTool(event.toolName)) return undefined;
    const verdict = await this.#route(this.#callOf(event, state.round));
    return verdict.kind === "refuse" ? { block: true, reason: refusal(verdict.why) } : undefined;
  }

  judgeUserShell() {
    if (!isPlanning(this.#rt.state) || this.#rt.settings.current.userShell !== "block") return undefined;
    const output =
      'Not run: userShell is "block" while planning. Leave with /plan exit, or change it in /plan settings.';
    return { result: { output, exitCode: 1, cancelled: false, truncated: false } };
  }

  endRound(): void {
    this.#delegation.release();
  }

  #route(call: Call): Settled | Promise<Settled> {
    const { toolName: name } = call.event;
    const route = judgeTool(factsOf(name, call.tool, call.input), call.round.tools, grantsOf(this.#rt, call.round));
    switch (route.kind) {
      case "file":
        return admitFile(call);
      case "shell":
        return name === "ssh_exec" ? admitSsh(call) : admitShell(call);
      case "delegation":
        return this.#delegation.admit(call);
      default:
        return admitOtherTool(call, route);
    }
  }

  #callOf(event: ToolCallEvent, round: Round): Call {
    const { toolCallId: id, parentToolCallId: parent } = event;
    const rt = this.#rt;
    // A script can end without waiting for its calls, whose dialogs then have no purpose.
    const wanted = new AbortController();
    if (parent) this.calls.listenersOf(parent).onEnd.push(() => wanted.abort());
    return {
      rt,
      containment: this.#containment,
      turns: this.#turns,
      round,
      event,
      input: firstInput(event) ?? (event.input as Input),
      tool: rt.pi.getAllTools().find(({ name }) => name === event.toolName),
      settle: async (verdict, question) =>
        verdict.kind === "ask" ? this.#ask(verdict, question, wanted.signal) : verdict,
      onResult: (listener) => void this.calls.listenersOf(id).onResult.push(listener),
      onEnd: (listener) => void this.calls.listenersOf(id).onEnd.push(listener),
    };
  }
}

/** A tool that has no judge of its own. */
async function admitOtherTool(call: Call, verdict: Verdict): Promise<Settled> {
  const { rt, round, event, input, tool } = call;
  const name = event.toolName;
  const settled = await call.settle(verdict, { title: `Use ${name} while planning?`, shown: readable(input) });
  if (settled.kind === "refuse") return settled;

  /** The grant that a call would need, had the user given none. */
  const needed = (given: Input) => {
    const ungranted = judgeTool(factsOf(name, tool, given), round.tools, []);
    return ungranted.kind === "ask" ? ungranted.offers[0]?.value : undefined;
  };
  const allowed = needed(input);
  // If only one action of the tool was allowed, a later handler must not swap it for another.
  const whole = judgeTool(factsOf(name, tool), round.tools, grantsOf(rt, round));
  if (whole.kind === "run" || allowed === name) return settled;
  guardArguments(call, (changed) =>
    [allowed, undefined].includes(needed(changed)) ? undefined : "It now asks for another action.",
  );
  return settled;
}

/** One argument after another, with text as it is: a script in JSON would be one line full of escapes. */
function readable(input: Input): string {
  const lines = Object.entries(input).map(([key, value]) => {
    const text = typeof value === "string" ? value : JSON.stringify(value, null, 2);
    return `${key}: ${text?.replaceAll("\n", "\n  ")}`;
  });
  return lines.join("\n") || "(no arguments)";
}
