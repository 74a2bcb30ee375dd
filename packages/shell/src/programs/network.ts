import { isSink } from "../site.ts";
import { type Arg, exactly, is, spanning, toArg, type Value } from "../value.ts";
import type { Call } from "./call.ts";
import { fetches, type Programs, reads } from "./spec.ts";

export function judgeMethod(call: Call, methods: readonly Arg[]): void {
  const method = methods.find(({ exact, text }) => !exact || !/^(GET|HEAD|OPTIONS)$/i.test(text));
  const does = "sends a request that is not a GET";
  if (method?.exact) call.sends(does, method.span);
  else if (method) call.report("run", does, method.span);
}

export function judgeHeaders(call: Call, headers: readonly Arg[]): void {
  const header = headers.find(({ text }) => !/^[\w-]+[:;]/.test(text) || /^[\w-]*method/i.test(text));
  if (header) call.report("run", "is given a header that could override the request's method", header.span);
}

/** These values go into the request as they are, so a line break in one can start a second request. */
function judgeLineBreaks(call: Call, list: string): void {
  const broken = call.values(list).find(({ text }) => /[\r\n]/.test(text));
  if (broken) call.report("run", "is given a line break that could start another request", broken.span);
}

/** Other protocols, such as gopher and dict, can send any command to any server; curl guesses some from the host. */
function judgeUrls(call: Call, urls: readonly Arg[]): void {
  const isWeb = ({ exact, text }: Arg) =>
    /^https?:\/\//i.test(text) || (exact && /^(?!(dict|ftp|imap|ldap|pop3|smtp)\.)[\w.-]+(:\d+)?([/?]|$)/i.test(text));
  const other = urls.find((url) => !isWeb(url));
  if (other) call.report("run", "is only proven for http and https addresses", other.span);
}

const LOOPBACK = /^(https?:\/\/)?(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\])(:\d*)?([/?]|$)/i;

const areLoopback = (addresses: readonly Arg[]) =>
  addresses.length > 0 && addresses.every(({ text }) => LOOPBACK.test(text));

const isDiscarded = (file: Arg) => is(file, "-") || isSink(file);

function judgeOutputs(call: Call, list: string): void {
  const outputs = call.all(list).filter(({ value }) => value && !isDiscarded(value));
  const files = outputs.flatMap(({ value }) => value ?? []);
  // curl replaces #1 in a file name with a part of the address.
  const known = files.some(({ text }) => text.includes("#")) ? [] : files;
  if (outputs[0]) call.changes(known, `${outputs[0].name} writes a file`, outputs[0].span);
}

/** The names under which addresses are saved in the current directory, or none if one cannot be told. */
function savedNames(urls: readonly Arg[]): Value[] {
  const names = urls.flatMap(({ exact, text }) => (exact && /^https?:\/\/[^?#]+\/(\w[\w.-]*)$/.exec(text)?.[1]) || []);
  return names.length === urls.length ? names.map(exactly) : [];
}

function judgeUploads(call: Call, list: string): void {
  const [upload] = call.all(list);
  if (upload) call.sends(`${upload.name} sends data`, upload.span);
}

const CURL_OUTPUTS =
  "-o -D -c --output --dump-header --cookie-jar --trace --trace-ascii --stderr --etag-save --libcurl";
const CURL_DATA = "-d --data --data-raw --data-binary --data-ascii --data-urlencode";
const CURL_SAVES = "-O --remote-name --remote-name-all";
const CURL_UPLOADS = "-F -T --form --form-string --upload-file --json";

const urlsOf = (call: Call) => [...call.operands, ...call.values("--url")];

function judgeCurl(call: Call): void {
  judgeOutputs(call, CURL_OUTPUTS);
  judgeMethod(call, call.values("-X --request"));
  judgeHeaders(call, call.values("-H --header"));
  judgeLineBreaks(call, "-A -b -e -H -r --user-agent --cookie --referer --header --range --oauth2-bearer");
  judgeUrls(call, urlsOf(call));
  const [data] = call.all(CURL_DATA);
  if (data && !call.has("-G --get")) call.sends(`${data.name} sends a POST request`, data.span);
  judgeUploads(call, CURL_UPLOADS);
  if (call.has(CURL_SAVES)) call.aimsAt(savedNames(urlsOf(call)), "saves what it downloads");
  const format = call.values("-w --write-out").find(({ exact, text }) => !exact || /^@|%output/.test(text));
  if (format) call.report("run", "can write a file from this format", format.span);
}

const WGET_OUTPUTS = "-O -o -a --output-document --output-file --append-output";
const WGET_UPLOADS = "--post-data --post-file --method --body-data --body-file";

function judgeWget(call: Call): void {
  judgeUploads(call, WGET_UPLOADS);
  judgeOutputs(call, WGET_OUTPUTS);
  judgeHeaders(call, call.values("--header"));
  judgeLineBreaks(call, "-U --user-agent --header");
  judgeUrls(call, call.operands);
  if (!call.has("-O --output-document --spider")) call.aimsAt(savedNames(call.operands), "saves what it downloads");
}

export const HTTP: Programs = {
  curl: {
    ...fetches(
      "reads from the network",
      reads(
        `-f -g -G -i -I -k -L -N -q -s -S -v -0 -4 -6 -# --fail --fail-with-body --globoff --get --include --head
         --insecure --location --no-buffer --silent --show-error --verbose --compressed --http1.0 --http1.1 --http2
         --ipv4 --ipv6 --no-progress-meter --progress-bar --retry-connrefused --retry-all-errors --path-as-is --tlsv1.2
         --tlsv1.3 --no-keepalive --http3 --http2-prior-knowledge --fail-early --raw --basic --digest --ssl-no-revoke`,
        `-A -b -e -H -m -r -u -w -x -X --proxy --user-agent --cookie --referer --header --max-time --range --user --write-out
         --request --url --connect-timeout --retry --retry-delay --max-redirs --max-filesize --limit-rate --cacert
         --retry-max-time --url-query --resolve --noproxy --proto --oauth2-bearer ${CURL_OUTPUTS} ${CURL_DATA}
         ${CURL_UPLOADS}`,
        {
          [CURL_SAVES]: "flag",
          "--output-dir": "change",
          "-K --config": "run",
        },
      ),
    ),
    alone: "--help -h --version -V",
    judge: judgeCurl,
    isLoopback: (call) => areLoopback(urlsOf(call)),
    examples: { "curl -fsSL -D - https://example.com": "network", "curl -sSLo out https://example.com": "write" },
  },
  wget: {
    ...fetches(
      "reads from the network",
      reads(
        "-q -S -4 -6 --quiet --server-response --spider --no-verbose --no-check-certificate",
        `-n -T -t -U --timeout --tries --user-agent --header --max-redirect ${WGET_OUTPUTS} ${WGET_UPLOADS}`,
        { "-e --execute --use-askpass": "run" },
      ),
    ),
    judge: judgeWget,
    isLoopback: (call) => areLoopback(call.operands),
    examples: { "wget -qO- https://example.com": "network", "wget https://example.com/a": "write" },
  },
};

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
    examples: { "ssh -o BatchMode=yes box 'ls /srv | head'": "network", "ssh box ls '>' out": "write" },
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
