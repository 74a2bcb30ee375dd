import { is, type Value } from "../value.ts";
import type { Call } from "./call.ts";
import { cloneFolder } from "./git.ts";
import { judgeHeaders, judgeMethod } from "./network.ts";
import { alters, fetches, type Program, type Programs, reads, writes } from "./spec.ts";

const ASKS = "reads from GitHub";

const FILTERS =
  "-q -R -S -L --author --assignee --base --head --branch --jq --template --json --repo --search --limit --state --label";
/** These subcommands have many filters, and no harm in any option but the one that opens a browser. */
const query = fetches(ASKS, { options: { [FILTERS]: "text", "-w --web": "run" }, otherOptions: "flag" });
const changes = alters("remote", "changes something on GitHub");

/** A subcommand that saves what it reads from GitHub, in the place that `destination` gives. */
const downloads = (flags: string, values: string, destination: (call: Call) => readonly Value[]): Program => ({
  ...reads(flags, `-R --repo ${values}`),
  judge(call) {
    call.report("network", ASKS);
    const places = destination(call);
    if (places.length !== 1 || !is(places[0], "-")) call.aimsAt(places, "saves files");
  },
});
const clones = downloads("", "", cloneFolder);
const DOWNLOAD_PLACES = "-D -O --dir --output";
const download = downloads(
  "--clobber --skip-existing",
  `-A -n -p --archive --name --pattern ${DOWNLOAD_PLACES}`,
  (call) => call.values(DOWNLOAD_PLACES),
);

const group = (queries: string, changers: string, more: Programs = {}): Program => ({
  options: { "-R --repo": "text" },
  shortHelp: true,
  subcommands: { [queries]: query, [changers]: changes, ...more },
});

const FIELDS = "-f -F --field --raw-field";

function judgeApi(call: Call): void {
  judgeHeaders(call, call.values("-H --header"));
  const methods = call.values("-X --method");
  const [endpoint] = call.operands;
  if (endpoint?.exact && endpoint.text === "graphql") {
    judgeMethod(
      call,
      methods.filter(({ text }) => text !== "POST"),
    );
    const fields = call.values(FIELDS);
    const queries = fields.filter(({ text }) => !text.includes("=") || text.startsWith("query="));
    if (queries.some(({ text }) => /\bmutation\b/.test(text))) call.sends("sends a GraphQL mutation");
    else if (queries.some(({ exact, text }) => !exact || text.startsWith("query=@"))) {
      call.report("run", "sends a GraphQL document that cannot be seen");
    }
  } else if (methods.length > 0) {
    judgeMethod(call, methods);
  } else if (call.has(FIELDS)) call.sends("sends a POST request when given fields", call.all(FIELDS)[0]?.span);
}

const gitLabQuery = fetches("reads from GitLab", { options: { "-w --web": "run" }, otherOptions: "flag" });

export const GH: Programs = {
  glab: {
    alone: "--help --version",
    subcommands: {
      "mr issue release": {
        subcommands: {
          "list ls view diff": gitLabQuery,
          "create update close reopen merge note approve checkout delete": alters(
            "remote",
            "changes something on GitLab",
          ),
        },
      },
    },
    examples: { "glab mr view 1": "network", "glab mr merge 1": "write" },
  },
  gh: {
    alone: "--help --version",
    options: { "-R --repo": "text" },
    subcommands: {
      pr: group(
        "view list ls diff checks status",
        "create edit close reopen merge comment review ready lock unlock update-branch revert",
        { checkout: writes("changes this repository") },
      ),
      issue: group("view list ls status", "create edit close reopen comment delete develop lock unlock pin transfer"),
      repo: group("view list ls", "create fork edit delete rename archive sync set-default", { clone: clones }),
      run: group("view watch", "rerun cancel delete", {
        download,
        "list ls": { ...query, options: { [`${FILTERS} -w --workflow`]: "text" } },
      }),
      workflow: group("view list ls", "run enable disable"),
      release: group("view list ls", "create edit delete upload delete-asset", { download }),
      "gist label cache secret variable project ruleset": group(
        "view list ls get item-list field-list",
        "create edit delete set clone",
      ),
      search: group("code commits issues prs repos", ""),
      auth: group("status", "login logout refresh switch setup-git"),
      config: { subcommands: { "get list": reads("", "-h --host") } },
      status: query,
      "version help": {},
      api: {
        ...fetches(ASKS, {}),
        options: {
          "-i --include --paginate --slurp --silent --verbose": "flag",
          [`-X -H -q -t -p --method --header --jq --template --preview --hostname --cache ${FIELDS}`]: "text",
          "--input": "change",
        },
        reach: "remote",
        judge: judgeApi,
      },
    },
    examples: { "gh pr view 1 --json title -q .title": "network", "gh api repos/a/b/issues -f title=x": "write" },
  },
};
