import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { MODELS, PROVIDER, type Script, textOf } from "./script.ts";

interface ChatRequest {
  model: string;
  reasoning_effort?: string;
  messages: { role: string; content: unknown }[];
  tools?: { function: { name: string } }[];
}

export interface ModelServer {
  /** The models.json that points Pi at this server. */
  modelsJson: object;
  close(): void;
}

/** Serves `script` as an OpenAI-compatible chat API on 127.0.0.1. */
export async function serveModel(script: Script, compat?: object): Promise<ModelServer> {
  // A request fails only when Pi dies in the middle of it.
  const server = createServer((request, response) =>
    respond(script, request, response).catch(() => response.destroy()),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  const models = MODELS.map((model) => ({ ...model, compat }));
  return {
    modelsJson: { providers: { [PROVIDER]: { api: "openai-completions", apiKey: "unused", baseUrl, models } } },
    close: () => server.close().closeAllConnections(),
  };
}

async function respond(script: Script, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const body = (await json(request)) as ChatRequest;
  const messages = body.messages.map(({ role, content }) => ({
    role: role === "tool" ? "toolResult" : role,
    text: textOf(content),
  }));
  const system = messages.filter(({ role }) => role === "system" || role === "developer");
  const answer = await script.answer({
    model: body.model,
    thinking: body.reasoning_effort ?? "off",
    system: system.map(({ text }) => text).join("\n"),
    tools: body.tools?.map((tool) => tool.function.name) ?? [],
    messages: messages.filter((message) => !system.includes(message)),
    raw: body,
  });
  if ("error" in answer) {
    response.writeHead(answer.status, { "content-type": "application/json" });
    response.end(JSON.stringify({ error: { message: answer.error } }));
    return;
  }
  const calls = answer.calls.map(({ name, args }, index) => ({
    index,
    id: randomUUID(),
    type: "function",
    function: { name, arguments: JSON.stringify(args) },
  }));
  const chunk = {
    id: randomUUID(),
    choices: [
      {
        index: 0,
        delta: { role: "assistant", content: answer.text, tool_calls: calls },
        finish_reason: calls.length > 0 ? "tool_calls" : "stop",
      },
    ],
    usage: { prompt_tokens: estimateTokens(body), completion_tokens: estimateTokens(answer) },
  };
  response.writeHead(200, { "content-type": "text/event-stream" });
  response.end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`);
}

const estimateTokens = (value: object) => Math.ceil(JSON.stringify(value).length / 4);
