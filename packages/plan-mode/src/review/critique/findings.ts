// A critic's reply, as comments on the plan.
import { randomUUID } from "node:crypto";
import type { Comment } from "@pi-plan/core/internal";
import { z } from "zod";

export const MAX_FINDINGS = 20;

const lineNumber = z.coerce.number().int().positive();
const findingSchema = z.object({
  from: lineNumber,
  to: lineNumber.nullish(),
  file: z.string().trim().min(1).max(500),
  text: z.string().trim().min(1).max(4000),
});
const replySchema = z.union([z.array(z.unknown()), z.object({ findings: z.array(z.unknown()) })]);

export interface Findings {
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
