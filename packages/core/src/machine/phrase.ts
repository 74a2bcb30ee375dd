const PHRASES = ["implement the plan", "执行这个计划"];
const LONGEST_MESSAGE = 100;

/** Whether a message is just the approval phrase. A question mark makes it a question, so it is not ignored. */
export function isApprovalPhrase(message: string): boolean {
  if (message.length > LONGEST_MESSAGE) return false;
  const words = message.replace(/[\s.!,;:…。！，；：、．～]+$/u, "").trim();
  return PHRASES.includes(words.replace(/\s+/g, " ").toLowerCase());
}
