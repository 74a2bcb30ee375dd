import { exactly, spanning, toArg } from "../value.ts";
import type { Call } from "./call.ts";
import { areLoopback } from "./http.ts";
import { fetches, type Programs, reads } from "./spec.ts";

/** Settings that neither run a program, write a file nor lead to another host. */
const HARMLESS_SSH_SETTING =
  /^((BatchMode|ConnectTimeout|ConnectionAttempts|LogLevel|ServerAlive(Interval|CountMax)|IdentitiesOnly|PasswordAuthentication)[= ]\w+|StrictHostKeyChecking[= ]yes)$/i;

function judgeSsh(call: Call): void {
  const setting = call.values("-o").find(({ exact, text }) => !exact || !HARMLESS_SSH_SETTING.test(text));
  if (setting) call.report("run", "-o can run a program or write a file", setting.span);
  const [destination, ...words] = call.operands;
  const [first] = words;
  // ssh goes on reading options after the destination.
  if (!destination?.exact || !first?.dashless || words.some((word) => !word.exact)) {
    call.report("run", "is only proven with a literal destination followed by a literal command");
    return;
  }
  const host = destination.text;
  call.report("network", "runs a command on another machine", call.span, { host });
  const script = toArg(exactly(words.map((word) => word.text).join(" ")), spanning(first.span, words.at(-1)?.span));
  call.site.judgeScript(script, "posix", { ...call.site, host, directory: undefined, depth: call.site.depth + 1 });
}

export const REMOTE: Programs = {
  ssh: {
    ...reads("-4 -6 -C -n -q -T -t -v -x", "-i -l -o -p", { "-E": "write", "-F -J": "run" }),
    alone: "-V",
    syntax: { optionsFirst: true },
    judge: judgeSsh,
    examples: {
      "ssh -o BatchMode=yes box 'ls /srv | head'": "network",
      "ssh box": "run",
      "ssh -o ProxyCommand=./x box ls": "run",
      "ssh box ls '>' out": "write",
    },
  },
  "dig host nslookup whois": {
    ...fetches("looks a name up", reads("-4 -6", "-t -x")),
    examples: { "dig +short example.com": "network" },
  },
  nc: {
    ...fetches("probes a port", reads("-4 -6 -n -v -z", "-w")),
    isLoopback: (call) => areLoopback(call.operands.slice(0, 1)),
    judge(call) {
      if (!call.has("-z")) call.report("run", "can send anything unless it is given -z");
    },
    examples: { "nc -zv localhost 5432": "network", "nc localhost 6379": "run" },
  },
  ping: {
    ...fetches("reaches another machine", reads("-4 -6 -n -q", "-c -t -W -w")),
    examples: { "ping -c1 box": "network" },
  },
};
