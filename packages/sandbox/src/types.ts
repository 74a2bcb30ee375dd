export type SandboxLevel = "overlay" | "read-only" | "none";

export interface ContainOptions {
  /** Where the command runs. The project is the repository around it, or this directory if there is none. */
  cwd: string;
  /** From `scratchPath`, created if missing. Writes there are real, and commands have it as `TMPDIR`. */
  scratch: string;
  /** Allows the network. Writes are contained as before. */
  network?: boolean;
  /** The shell that runs the command (Pi's `shellPath` setting). The default is bash. */
  shell?: string;
}

/** Gives shell text that runs the command contained, or fails without running it. Run it at once. Never throws. */
export type Wrap = (command: string) => string;

export type Sandbox =
  | {
      level: "none";
      /** Why there is no sandbox, and how to get one. */
      advice: string;
    }
  | {
      level: "overlay" | "read-only";
      /** What falls short of the best level, and how to get it. */
      advice?: string;
      /** Reads the project's and the machine's layout. Rejects if `cwd`, `scratch` or `shell` is unusable. */
      prepare(options: ContainOptions): Promise<Wrap>;
    };
