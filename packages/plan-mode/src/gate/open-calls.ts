import type { ToolResultEvent } from "@earendil-works/pi-coding-agent";

export type ResultListener = (result: ToolResultEvent) => string | undefined | Promise<string | undefined>;

/** What is to be done when a judged call has a result, and when it ends. */
export class OpenCalls {
  readonly #calls = new Map<string, { onResult: ResultListener[]; onEnd: (() => void)[] }>();

  end(id: string): void {
    const listeners = this.#calls.get(id)?.onEnd ?? [];
    this.#calls.delete(id);
    for (const listener of listeners) listener();
  }

  onResult(id: string, listener: ResultListener): void {
    this.#listenersOf(id).onResult.push(listener);
  }

  onEnd(id: string, listener: () => void): void {
    this.#listenersOf(id).onEnd.push(listener);
  }

  #listenersOf(id: string) {
    const listeners = this.#calls.get(id) ?? { onResult: [], onEnd: [] };
    this.#calls.set(id, listeners);
    return listeners;
  }

  async addNotes(result: ToolResultEvent) {
    const { toolCallId, parentToolCallId, content, structuredContent } = result;
    const lines = await Promise.all(this.#calls.get(toolCallId)?.onResult.map((listener) => listener(result)) ?? []);
    const notes = new Set(lines.flatMap((line) => line ?? []));
    if (notes.size === 0) return undefined;
    // A script gets only the structured result, so the model would never see the note.
    if (parentToolCallId) for (const note of notes) this.onResult(parentToolCallId, () => note);
    return { content: [...content, ...[...notes].map((text) => ({ type: "text" as const, text }))], structuredContent };
  }
}
