import { alters, type Program, type Programs, RUNS_CODE, reads, runs, writes } from "./spec.ts";

/** In tmux a value can end in `;` to start another command, or hold a format that runs one. */
const tmuxQuery = (flags: string, values: string, needs?: string): Program => ({
  ...reads(flags, values),
  operands: ["run"],
  judge(call) {
    const odd = call.values(values).find(({ exact, text }) => !exact || /[;#]/.test(text));
    if (odd) call.report("run", "is given a value that could hold a command", odd.span);
    if (needs && !call.has(needs)) call.report("run", `is only proven with ${needs}`);
  },
});

export const APPLICATIONS: Programs = {
  "sqlite3 ffmpeg ffprobe": runs(RUNS_CODE, "-version --version"),
  nginx: runs(RUNS_CODE, "--version -v"),
  "zsh fish pwsh psql postgres mysql mongod mongosh redis-cli redis-server aws az gcloud ldd gpg code pi claude codex gemini":
    runs(RUNS_CODE, "--version"),
  tmux: {
    effect: "run",
    does: RUNS_CODE,
    alone: "-V",
    options: { "-L -S": "text" },
    subcommands: {
      "ls list-sessions list-windows list-panes has-session": tmuxQuery("-a -s", "-t"),
      "capture-pane": tmuxQuery("-a -e -p -q -J -N", "-t -E -S", "-p"),
      "kill-server kill-session kill-window kill-pane": alters("process", "ends processes"),
    },
    examples: { "tmux capture-pane -pt dev -S -50": "read", "tmux capture-pane": "run", "tmux -c ls": "run" },
  },
  bd: {
    ...runs(RUNS_CODE, "--version"),
    subcommands: {
      "init create update close reopen delete sync": writes("changes the Beads issue tracker"),
      "dep label comments": { effect: "run", subcommands: { "add remove": writes("changes the Beads issue tracker") } },
    },
    examples: { "bd ready": "run", "bd close x-1": "write" },
  },
};
