// Declared in every request, so every word here costs each user of Pi. The handlers load on first use.

import type { ExtensionAPI, ExtensionContext, ToolDefinition } from "@earendil-works/pi-coding-agent";
import { questionsSchema } from "@pi-plan/ui/internal";
import { type Static, type TSchema, Type } from "@sinclair/typebox";
import type { PlanMode } from "../app.ts";
import { TOOL } from "../pi/names.ts";
import { CONFIRMATION_MODE, readComplete, readEnter, readQuestion, readStepDone } from "./arguments.ts";

const question = Type.Object({
  questions: Type.Optional(questionsSchema),
  mode: Type.Optional(Type.String({ enum: [CONFIRMATION_MODE] })),
});

const alternative = Type.Object({
  title: Type.String(),
  summary: Type.String(),
  recommended: Type.Optional(Type.Boolean()),
});
const complete = Type.Object({
  plan: Type.Optional(Type.String({ description: "Markdown; omit for the plan file" })),
  alternatives: Type.Optional(Type.Array(alternative, { description: "Up to 3; recommend the plan's own" })),
});

const enter = Type.Object({ reason: Type.String() });
const stepDone = Type.Object({
  index: Type.Integer(),
  subject: Type.Optional(Type.String({ description: "Of its commit" })),
  evidence: Type.Optional(Type.String()),
  outcome: Type.Optional(Type.String({ enum: ["done", "skipped"] })),
});

export type QuestionInput = Static<typeof question> & { problem?: string };
export type CompleteInput = Static<typeof complete>;
export type EnterInput = Static<typeof enter>;
export type StepDoneInput = Static<typeof stepDone>;

export function registerTools(pi: ExtensionAPI, load: (ctx: ExtensionContext) => Promise<PlanMode>): void {
  /** `prepareArguments` must fit them to the schema: Pi's own error would echo them all, a whole plan among them. */
  function register<P extends TSchema>(
    tool: ToolDefinition<P> & Required<Pick<ToolDefinition<P>, "prepareArguments">>,
  ): void {
    pi.registerTool({
      // A sibling call is then judged after ours has changed the phase, and not beside it.
      executionMode: "sequential",
      // Without this, Codex makes the model fill in every optional field.
      constrainedSampling: { type: "json_schema", strict: "prefer" },
      ...tool,
    });
  }

  register({
    name: TOOL.question,
    label: "Plan question",
    description: "Ask the user, while planning or implementing.",
    parameters: question,
    prepareArguments: readQuestion,
    execute: async (_id, input, signal, _update, ctx) => (await load(ctx)).tools.question(input, signal),
  });
  register({
    name: TOOL.complete,
    label: "Propose plan",
    description: "Plan mode only: propose the plan and end the turn.",
    parameters: complete,
    prepareArguments: readComplete,
    execute: async (_id, input, _signal, _update, ctx) => (await load(ctx)).tools.complete(input, ctx),
  });
  register({
    name: TOOL.enter,
    label: "Enter plan mode",
    description: "Plan before a large or unclear change. Blocks writes.",
    parameters: enter,
    prepareArguments: readEnter,
    // It has no optional field, and a strict schema is longer.
    constrainedSampling: false,
    execute: async (_id, input, _signal, _update, ctx) => (await load(ctx)).tools.enter(input),
  });
  register({
    name: TOOL.stepDone,
    label: "Plan step done",
    description: "Tick an approved step, from 1. Runs its check.",
    parameters: stepDone,
    prepareArguments: readStepDone,
    execute: async (_id, input, signal, onUpdate, ctx) =>
      (await load(ctx)).tools.stepDone(input, { ctx, signal, onUpdate }),
  });
}
