import type { JsonObject } from "@earendil-works/pi-ai";

export const PROVIDER = "scripted";
export const MODELS = ["main", "other", "third"].map((id) => ({
  id,
  reasoning: true,
  contextWindow: 1_000_000,
  maxTokens: 8192,
}));

export interface ModelRequest {
  model: string;
  thinking: string;
  system: string;
  tools: string[];
  /** Everything but system messages. Roles are `user`, `assistant` and `toolResult`; hidden messages come as `user`. */
  messages: { role: string; text: string }[];
  /** The text of all `messages`, for `toContain`. */
  text: string;
  /** In process, Pi's own transcript; from the binary, the HTTP body. */
  raw: { messages: unknown[]; tools?: unknown[] };
}

export interface ToolCall {
  name: string;
  args: JsonObject;
}
export interface ProviderError {
  error: string;
  status: number;
}
type Answer = string | ToolCall | ProviderError | (string | ToolCall)[];
/** One model response. An array is several parts of one message. */
export type Reply = Answer | ((request: ModelRequest) => Answer | Promise<Answer>);

export const call = (name: string, args: JsonObject = {}): ToolCall => ({ name, args });
export const providerError = (error: string, status = 400): ProviderError => ({ error, status });

/** The text of a message's `content`, be it a string or blocks. */
export function textOf(content: unknown): string {
  if (Array.isArray(content)) return content.map((block) => block.text ?? "").join("");
  return typeof content === "string" ? content : "";
}

/** The model's side of a conversation: queued replies out, requests recorded. */
export class Script {
  readonly queue: Reply[] = [];
  readonly requests: ModelRequest[] = [];
  /** Requests that found the queue empty. They are answered with "ok". */
  readonly unscripted: ModelRequest[] = [];
  /** Errors thrown by reply functions, such as failed assertions; the next wait rethrows them. */
  readonly failures: unknown[] = [];
  /** While set, answers every request and leaves the queue alone. */
  override: Reply | undefined;

  async answer(seen: Omit<ModelRequest, "text">): Promise<ProviderError | { text: string; calls: ToolCall[] }> {
    const request = { ...seen, text: seen.messages.map((message) => message.text).join("\n") };
    this.requests.push(request);
    const reply = this.override ?? this.queue.shift();
    if (reply === undefined) this.unscripted.push(request);
    try {
      const answer = typeof reply === "function" ? await reply(request) : (reply ?? "ok");
      if (typeof answer === "object" && "error" in answer) return answer;
      const parts = [answer].flat();
      return {
        text: parts.filter((part) => typeof part === "string").join(""),
        calls: parts.filter((part) => typeof part !== "string"),
      };
    } catch (error) {
      this.failures.push(error);
      return providerError(String(error));
    }
  }
}
