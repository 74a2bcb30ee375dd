// Each provider's protocol, as far as a scripted conversation needs it: how to read a request and write a reply.

import { crc32 } from "node:zlib";

export interface Turn {
  role: "system" | "user" | "assistant" | "tool";
  texts: string[];
  /** The ids of tool calls, or of the calls that it answers. */
  ids: string[];
}

export interface Reply {
  text: string;
  calls: { id: string; name: string; args: object }[];
}

export interface Wire {
  read(body): { turns: Turn[]; tools: { name: string; schema: object; strict?: boolean | null }[] };
  write(reply: Reply): string | Buffer;
}

const json = JSON.stringify;
const events = (...all: object[]) =>
  all.map((event) => `${"type" in event ? `event: ${event.type}\n` : ""}data: ${json(event)}\n\n`).join("");
const blocks = (content) => (typeof content === "string" ? [{ text: content }] : (content ?? []));
const textsOf = (content) => blocks(content).flatMap(({ text }) => text ?? []);

/** For the protocols in which a tool's result is a block of a user message. */
function turnOfBlocks(role, content, callId, resultId): Turn {
  const results = blocks(content).flatMap((block) => resultId(block) ?? []);
  const ids = [...results, ...blocks(content).flatMap((block) => callId(block) ?? [])];
  return { role: results.length > 0 ? "tool" : role, texts: textsOf(content), ids };
}

export const anthropic: Wire = {
  read: ({ messages, tools = [] }) => ({
    turns: messages.map(({ role, content }) =>
      turnOfBlocks(
        role,
        content,
        (block) => block.id,
        (block) => block.tool_use_id,
      ),
    ),
    tools: tools.map(({ name, input_schema, strict }) => ({ name, schema: input_schema, strict })),
  }),
  write({ text, calls }) {
    const parts = [
      ...(text
        ? [
            [
              { type: "text", text: "" },
              { type: "text_delta", text },
            ],
          ]
        : []),
      ...calls.map(({ id, name, args }) => [
        { type: "tool_use", id, name, input: {} },
        { type: "input_json_delta", partial_json: json(args) },
      ]),
    ];
    const usage = { input_tokens: 1, output_tokens: 1 };
    return events(
      { type: "message_start", message: { id: "msg", usage } },
      ...parts.flatMap(([content_block, delta], index) => [
        { type: "content_block_start", index, content_block },
        { type: "content_block_delta", index, delta },
        { type: "content_block_stop", index },
      ]),
      { type: "message_delta", delta: { stop_reason: calls.length > 0 ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    );
  },
};

/** OpenAI's chat completions, and Mistral's. */
export const completions: Wire = {
  read: ({ messages, tools = [] }) => ({
    turns: messages.map(({ role, content, tool_calls = [], tool_call_id }) => ({
      role: role === "developer" ? "system" : role,
      texts: textsOf(content),
      ids: tool_call_id ? [tool_call_id] : tool_calls.map(({ id }) => id),
    })),
    tools: tools.map(({ function: { name, parameters, strict } }) => ({ name, schema: parameters, strict })),
  }),
  write({ text, calls }) {
    const tool_calls = calls.map(({ id, name, args }, index) => ({
      index,
      id,
      type: "function",
      function: { name, arguments: json(args) },
    }));
    const finish_reason = calls.length > 0 ? "tool_calls" : "stop";
    const choices = [{ index: 0, delta: { role: "assistant", content: text, tool_calls }, finish_reason }];
    return `${events({ id: "reply", choices })}data: [DONE]\n\n`;
  },
};

/** OpenAI's Responses, and Codex. */
export const responses: Wire = {
  read: ({ input, tools = [] }) => ({
    turns: input.map(({ type, role, content, call_id }) => ({
      role:
        { function_call: "assistant", function_call_output: "tool" }[type] ??
        (role === "user" || role === "assistant" ? role : "system"),
      texts: textsOf(content),
      ids: call_id ? [call_id] : [],
    })),
    tools: [...tools, ...input.flatMap((item) => item.tools ?? [])].map(({ name, parameters, strict }) => ({
      name,
      schema: parameters,
      strict,
    })),
  }),
  write({ text, calls }) {
    const output = [
      ...(text ? [{ type: "message", id: "msg_1", role: "assistant", content: [{ type: "output_text", text }] }] : []),
      ...calls.map(({ id, name, args }) => ({
        type: "function_call",
        id: `fc_${id}`,
        call_id: id,
        name,
        arguments: json(args),
      })),
    ];
    return events(
      ...output.flatMap((item, output_index) => [
        { type: "response.output_item.added", output_index, item },
        { type: "response.output_item.done", output_index, item },
      ]),
      { type: "response.completed", response: { id: "resp", status: "completed", output } },
    );
  },
};

export const gemini: Wire = {
  read: ({ contents, tools = [] }) => ({
    turns: contents.map(({ role, parts }) =>
      turnOfBlocks(
        role === "model" ? "assistant" : role,
        parts,
        (part) => part.functionCall?.name,
        (part) => part.functionResponse?.name,
      ),
    ),
    tools: tools
      .flatMap(({ functionDeclarations }) => functionDeclarations)
      .map(({ name, parametersJsonSchema }) => ({ name, schema: parametersJsonSchema })),
  }),
  write({ text, calls }) {
    const parts = [...(text ? [{ text }] : []), ...calls.map((functionCall) => ({ functionCall }))];
    return events({ candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }] });
  },
};

/** One message of AWS's event stream: two lengths, their checksum, headers, the payload, and a checksum of it all. */
function awsEvent(type: string, payload: object): Buffer {
  const u32 = (value: number) => Buffer.from(value.toString(16).padStart(8, "0"), "hex");
  const checked = (bytes: Buffer) => Buffer.concat([bytes, u32(crc32(bytes))]);
  const STRING = 7;
  const headers = Buffer.concat(
    Object.entries({ ":event-type": type, ":message-type": "event", ":content-type": "application/json" }).map(
      ([name, value]) =>
        Buffer.from([name.length, ...Buffer.from(name), STRING, 0, value.length, ...Buffer.from(value)]),
    ),
  );
  const body = Buffer.from(json(payload));
  const prelude = checked(Buffer.concat([u32(16 + headers.length + body.length), u32(headers.length)]));
  return checked(Buffer.concat([prelude, headers, body]));
}

export const bedrock: Wire = {
  read: ({ messages, toolConfig }) => ({
    turns: messages.map(({ role, content }) =>
      turnOfBlocks(
        role,
        content,
        (block) => block.toolUse?.toolUseId,
        (block) => block.toolResult?.toolUseId,
      ),
    ),
    tools: (toolConfig?.tools ?? [])
      .flatMap(({ toolSpec }) => toolSpec ?? [])
      .map(({ name, inputSchema, strict }) => ({ name, schema: inputSchema.json, strict })),
  }),
  write: ({ text, calls }) =>
    Buffer.concat([
      awsEvent("messageStart", { role: "assistant" }),
      ...(text
        ? [
            awsEvent("contentBlockDelta", { contentBlockIndex: 0, delta: { text } }),
            awsEvent("contentBlockStop", { contentBlockIndex: 0 }),
          ]
        : []),
      ...calls.flatMap(({ id, name, args }, index) => {
        const contentBlockIndex = index + 1;
        return [
          awsEvent("contentBlockStart", { contentBlockIndex, start: { toolUse: { toolUseId: id, name } } }),
          awsEvent("contentBlockDelta", { contentBlockIndex, delta: { toolUse: { input: json(args) } } }),
          awsEvent("contentBlockStop", { contentBlockIndex }),
        ];
      }),
      awsEvent("messageStop", { stopReason: calls.length > 0 ? "tool_use" : "end_turn" }),
    ]),
};
