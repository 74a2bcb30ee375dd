import { type AssistantMessage, isRetryableAssistantError } from "@earendil-works/pi-ai";

/** Wordings of Codex, Anthropic, OpenRouter and DeepSeek that Pi's own list lacks. */
const SPENT = /usage.?limit|credit balance|insufficient.(credits|balance|funds)|^402\b/i;

/** A limit that waiting a moment will not lift. Rate limits and outages are left to Pi's retries. */
export function isOutOfQuota(reply: AssistantMessage | undefined): boolean {
  if (reply?.stopReason !== "error" || !reply.errorMessage) return false;
  // Pi does not export its list of lasting limits, but it retries a 429 unless the message is on that list.
  const lasting = !isRetryableAssistantError({ ...reply, errorMessage: `429 ${reply.errorMessage}` });
  return lasting || SPENT.test(reply.errorMessage);
}
