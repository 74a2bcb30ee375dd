import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import type { Socket } from "node:net";

const quote = (word: string) => `'${word.replaceAll("'", "'\\''")}'`;

/** Runs programs in turn from one small shell. Forking a test worker for each costs several times more than tmux does. */
export class Launcher {
  readonly #env: Record<string, string>;
  #shell: ChildProcessWithoutNullStreams | undefined;
  #last: Promise<unknown> = Promise.resolve();

  constructor(env: Record<string, string>) {
    this.#env = env;
  }

  /** Returns what the program printed, or throws that if it failed. */
  run(...words: string[]): Promise<string> {
    const result = this.#last.then(() => this.#run(words));
    this.#last = result.catch(() => {});
    return result;
  }

  /** Ends the shell. A later `run` starts another. */
  close(): void {
    this.#shell?.stdin.end();
    this.#shell = undefined;
  }

  #run(words: string[]): Promise<string> {
    this.#shell ??= this.#start();
    const { stdin, stdout } = this.#shell;
    const pipe = stdout as Socket;
    return new Promise((resolve, reject) => {
      let printed = "";
      const collect = (chunk: string) => {
        printed += chunk;
        const [output = "", status, end] = printed.split("\0");
        if (end === undefined) return;
        pipe.off("data", collect).unref();
        if (status === "0") resolve(output);
        else reject(new Error(`${words.join(" ")} ended with ${status}: ${output}`));
      };
      pipe.on("data", collect).ref();
      stdin.write(`${words.map(quote).join(" ")} </dev/null 2>&1; printf '\\000%s\\000' $?\n`);
    });
  }

  #start(): ChildProcessWithoutNullStreams {
    const shell = spawn("sh", { env: this.#env });
    shell.stdout.setEncoding("utf8");
    // An idle shell must not keep a script alive.
    for (const handle of [shell, shell.stdin as Socket, shell.stderr as Socket]) handle.unref();
    return shell;
  }
}
