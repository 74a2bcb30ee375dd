const CHANNEL = "workflow:mutex:v1";
const GROUP = "agent-workflow";

/** The part of `pi.events` that the protocol needs. `emit` must start every listener before it returns. */
export interface WorkflowEvents {
  on(channel: string, listener: (message: unknown) => void): unknown;
  emit(channel: string, message: unknown): void;
}

export interface Lease {
  /** Call it last, once the workflow has stopped. It does nothing when the lease is no longer held. */
  release(): void;
  /** False after `release`, `unbind`, or `bind` to another session. */
  readonly held: boolean;
}

export interface WorkflowMutex {
  /** Call it in `session_start` with `ctx.sessionManager`. Binding to another session drops the lease. */
  bind(session: object): void;
  /** Call it in `session_shutdown`. Drops the lease. */
  unbind(): void;
  /** Gives `undefined`, and changes nothing, when unbound or when any workflow holds the session, ours included. */
  acquire(): Lease | undefined;
}

/** Joins Workflow Mutex v1. Call it once, in the extension factory, so that it answers before anyone restores state. */
export function createWorkflowMutex(events: WorkflowEvents): WorkflowMutex {
  let session: object | undefined;
  let owner: symbol | undefined;
  // Counts changes of session and of owner, so that an asker notices one made by a listener.
  let generation = 0;

  const become = (nextSession: object | undefined, nextOwner?: symbol) => {
    session = nextSession;
    owner = nextOwner;
    generation++;
  };

  /** True for a well-formed question about our session that nobody has answered. */
  const isUnanswered = (message: unknown): message is { busy: boolean } => {
    if (typeof message !== "object" || message === null || Array.isArray(message)) return false;
    const fields: { session?: unknown; group?: unknown; busy?: unknown } = message;
    return fields.session === session && fields.group === GROUP && fields.busy === false;
  };

  events.on(CHANNEL, (message) => {
    try {
      if (owner && isUnanswered(message)) message.busy = true;
    } catch {
      // A frozen message or a throwing getter is malformed, and the protocol skips those silently.
    }
  });

  const isFree = () => {
    const asked = generation;
    const message = { session, group: GROUP, busy: false };
    try {
      events.emit(CHANNEL, message);
      return isUnanswered(message) && generation === asked;
    } catch {
      return false;
    }
  };

  return {
    bind(next) {
      if (next !== session) become(next);
    },
    unbind: () => become(undefined),
    acquire() {
      if (!session || owner || !isFree()) return undefined;
      const token = Symbol(GROUP);
      become(session, token);
      return {
        release() {
          if (owner === token) become(session);
        },
        get held() {
          return owner === token;
        },
      };
    },
  };
}
