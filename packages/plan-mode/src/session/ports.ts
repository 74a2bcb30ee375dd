// What a feature may ask of the runtime. A function names the ports that it uses, so its signature says what it can do.
import type { Runtime } from "./runtime.ts";

/** Reads the state and talks to the user. It changes nothing. */
export type SessionView = Pick<Runtime, "state" | "ctx" | "closed" | "warnOnce">;

/** Reads the settings, and knows the project and the agent directory. */
export type Configured = SessionView & Pick<Runtime, "settings" | "place">;

/** Changes the state. */
export type Dispatcher = SessionView & Pick<Runtime, "dispatch" | "act">;

/** Finds a plan's files, and reports what they hold. */
export type PlanFiles = Configured & Dispatcher & Pick<Runtime, "recordsSeen">;

/** Waits, or shows a screen, for a result that is dropped if the plan moves on meanwhile. */
export type Waiter = SessionView & Pick<Runtime, "task" | "show" | "screens">;

/** Sends messages, listens to Pi, and looks at its tools and models. */
export type WithPi = SessionView & Pick<Runtime, "pi">;

/** Reads and stores texts in the session. */
export type Journaled = SessionView & Pick<Runtime, "journal">;
