import { mayBe } from "../value.ts";
import type { Call } from "./call.ts";
import { alters, harmless, lists, type Program, type Programs, RUNS_CODE, reads, runs, writes } from "./spec.ts";

/** `test -v 'a[$(cmd)]'` runs cmd, so no word that could be -v may come before one that could hold a subscript. */
function judgeTest(call: Call): void {
  const guilty = call.operands.find((arg, index) => {
    const next = call.operands[index + 1];
    if (arg.numeric || !mayBe(arg, "-v")) return false;
    return arg.many || (next !== undefined && !next.numeric && (!next.exact || next.text.includes("[")));
  });
  if (guilty) call.report("run", "may be given -v and a subscript, which bash evaluates; quote the word", guilty.span);
}

/** For Windows programs, whose switches start with a slash. */
const onlySwitches = (harmlessWord: RegExp): Program => ({
  ownSyntax: true,
  judge(call) {
    const other = call.operands.find((arg) => !arg.exact || !harmlessWord.test(arg.text));
    if (other) call.report("run", "is only proven with its local display and filter switches", other.span);
  },
});

export const SYSTEM: Programs = {
  [`true false : exit return break continue shift sleep dirs times which whereis type whoami id groups users who w last
    logname tty uname nproc getconf printenv locale uptime cal ncal getent`]: {
    ...harmless,
    examples: { "which rm": "read", "uname -a": "read" },
  },
  [`ps pgrep pidof pstree free vmstat vm_stat iostat lscpu lsblk lsusb lsmod lsb_release sw_vers netstat
    systeminfo system_profiler mpstat lsmem lsns lslocks`]: {
    ...harmless,
    examples: { "ps aux": "read", "pgrep -fl node": "read" },
  },
  "test [": {
    ownSyntax: true,
    ignoresEnvironment: true,
    judge: judgeTest,
    examples: { '[ "$a" = "$b" ]': "read", "test -v 'a[$(id)]'": "run", "[ -f $x ]": "run" },
  },
  wait: { ...reads("-n"), examples: { wait: "read", "wait -p PATH": "run" } },
  jobs: { ...reads("-l -p -r -s"), examples: { "jobs -l": "read", "jobs -x touch f": "run" } },
  "alias umask history arch": {
    ...reads(""),
    operands: ["run"],
    examples: { umask: "read", "alias ls=rm": "run" },
  },
  hash: { ...reads("-r -t"), examples: { "hash git": "read", "hash -p ./x ls": "run" } },
  "declare typeset": {
    ...reads("-p -f -F -x"),
    operands: ["run"],
    examples: { "declare -p": "read", "declare a=b": "run" },
  },
  ulimit: { ...reads("-a -c -n -s -u -H -S"), operands: ["run"], examples: { "ulimit -n": "read" } },
  date: {
    ...reads("-j -R -u --utc --universal --rfc-email", "-d -f -r -v --date --file --reference --rfc-3339", {
      "-I --iso-8601": "optional",
      "-s --set": "change",
    }),
    ignoresEnvironment: true,
    judge(call) {
      const time = call.operands.find(({ text }) => !text.startsWith("+"));
      if (time && !call.all("-j").some((option) => call.leads(option)))
        call.report("write", "sets the clock when given a time", time.span);
    },
    examples: { "date -u +%F": "read", "date -d yesterday": "read", "date 01020304": "write" },
  },
  hostname: {
    ...reads("-A -d -f -i -I -s --fqdn --short"),
    operands: ["run"],
    examples: { "hostname -f": "read", "hostname new": "run" },
  },
  lsof: {
    options: { "-i -s": "optional", "-D": "change" },
    otherOptions: "flag",
    examples: { "lsof -nP -iTCP -sTCP:ESTABLISHED": "read", "lsof -Db": "write" },
  },
  ss: {
    options: { "-K --kill": "change", "-D --diag": "write" },
    otherOptions: "flag",
    examples: { "ss -ltnp": "read", "ss -K dst 10.0.0.1": "write" },
  },
  top: { ...reads("-b -c -H", "-d -l -n -o -p -u"), examples: { "top -bn1": "read" } },
  tasklist: {
    ...onlySwitches(/^([/-]{1,2}(v|svc|apps|m|nh|fo|fi|\?)$|[^/-])/i),
    examples: { 'tasklist /fi "imagename eq node.exe" /fo csv': "read", "tasklist /s host": "run" },
  },
  sysctl: {
    ...reads("-a -n -N -e", "", { "-w -p --write --load --system": "change" }),
    judge(call) {
      const setting = call.operands.find(({ exact, text }) => !exact || text.includes("="));
      if (setting) call.report("write", "may set a kernel parameter", setting.span);
    },
    examples: { "sysctl -n hw.ncpu": "read", "sysctl a.b=1": "write" },
  },
  mount: { ...reads(""), operands: ["run"], examples: { mount: "read", "mount /dev/sda /mnt": "run" } },
  ifconfig: {
    ...reads("-a"),
    operands: ["read", "run"],
    examples: { "ifconfig en0": "read", "ifconfig en0 up": "run" },
  },
  ipconfig: {
    ...onlySwitches(/^[/-](all|displaydns)$/i),
    examples: { "ipconfig /all": "read", "ipconfig /renew": "run" },
  },
  lspci: reads("-k -m -n -t -v"),
  fuser: {
    ...reads("-a -m -u -v", "-n", { "-k --kill": "change" }),
    reach: "process",
    examples: { "fuser 3000/tcp": "read", "fuser -k 3000/tcp": "write" },
  },
  "nvidia-smi": {
    ...reads("-L -q --list-gpus", "-i --format --query-gpu --query-compute-apps"),
    syntax: { singleDashWords: true },
    operands: ["run"],
    examples: { "nvidia-smi -L": "read", "nvidia-smi -pm 1": "run" },
  },
  "hostnamectl timedatectl localectl": { subcommands: { "status show": {} } },
  launchctl: {
    effect: "run",
    subcommands: {
      "list print": {},
      "load unload start stop bootout kickstart": alters("service", "changes services"),
    },
  },
  compgen: {
    ...reads("-a -b -c -d -e -f -k -v", "-A"),
    operands: ["run"],
    examples: { "compgen -c": "read", "compgen -C ./x": "run" },
  },
  ip: {
    ...reads("-4 -6 -br -brief -j -json -o -s"),
    syntax: { singleDashWords: true },
    subcommands: { "a addr address r route link neigh": { subcommands: { "show list get": lists } } },
    examples: { "ip -br addr show": "read", "ip link set eth0 down": "run" },
  },
  dmesg: { ...reads("-H -k -T -t -x", "-l --level"), examples: { "dmesg -T": "read", "dmesg -C": "run" } },
  journalctl: {
    ...reads("-b -e -f -k -q -r -x --no-pager --user --reverse", "-g -o -p -S -U -u --unit --since --until", {
      "-n --lines": "optional",
    }),
    examples: { "journalctl -u nginx -n 50 --no-pager": "read", "journalctl --vacuum-time=1d": "run" },
  },
  systemctl: {
    ...reads("--user --no-pager --failed"),
    subcommands: {
      "status show cat is-active is-enabled is-failed list-units list-unit-files list-timers": reads(
        "-a -l --all --full --user --no-pager --failed --no-legend",
        "-n -p -t --lines --property --type --state",
      ),
      "start stop restart reload enable disable mask unmask daemon-reload": alters("service", "changes services"),
    },
    examples: { "systemctl status nginx": "read", "systemctl restart nginx": "write" },
  },
  crontab: {
    ...writes("changes scheduled jobs", reads("", "-u", { "-l": "query" })),
    syntax: { optionsFirst: true },
    examples: { "crontab -l": "read", "crontab -r": "write" },
  },
  "man whatis apropos": {
    ...reads("-a -f -k -w"),
    examples: { "man 1 sort": "read", "man -P ./x sort": "run" },
  },
  "help clear tput": harmless,
  defaults: {
    subcommands: { "read read-type domains find": lists, "write delete": writes("changes preferences") },
    examples: { "defaults read com.apple.dock": "read", "defaults write a b c": "write" },
  },
  kill: {
    ...alters("process", "signals processes", reads("", "", { "-0 -l": "query" })),
    syntax: { optionsFirst: true },
    judge(call) {
      const late = call.has("-0 -l") && call.operands.find(({ dashless }) => !dashless);
      if (late) call.report("run", "may take this word for another signal", late.span);
    },
    examples: { "kill -0 123": "read", "kill -0 123 -s KILL": "run", "kill 123 -0": "write" },
  },
  "pkill killall taskkill": alters("process", "signals processes"),
  "reboot shutdown umount useradd userdel passwd": alters("service", "changes the system"),
  "eval source . trap": runs("runs text as shell code"),
};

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
