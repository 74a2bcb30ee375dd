import { alters, fetches, lists, type Program, type Programs, reads, runs, writes } from "./spec.ts";

const CLUSTER = "-n --namespace --context --request-timeout";
const clusterQuery = fetches(
  "reads from the cluster",
  reads(
    `-A -f -p -w --all-namespaces --all-containers --follow --previous --watch --show-labels --no-headers --timestamps
     --recursive --ignore-not-found --containers --prefix --list --namespaced --show-kind --show-events`,
    `${CLUSTER} -c -l -L -o --container --selector --output --field-selector --sort-by --since --since-time --tail`,
  ),
);
const changesCluster = alters("remote", "changes the cluster");

const changesContainers = alters("service", "changes containers, images or files");
const CONTAINER_CHANGES = "build pull push rm rmi start stop restart kill create cp commit tag save load login";
const DOCKER_QUERIES = "ls list ps inspect logs top port diff stats history df info";
const dockerGroup: Program = {
  subcommands: { [DOCKER_QUERIES]: lists, "create rm prune start stop kill pull push tag build": changesContainers },
};
const compose: Program = {
  ...reads("", "-f -p --file --project-name --profile --env-file"),
  subcommands: {
    "ps ls logs top images port version": lists,
    config: reads("-q --quiet --services --volumes --images --profiles", "--format", { "-o --output": "write" }),
    "up down start stop restart build pull push rm kill create": changesContainers,
  },
};

export const CONTAINERS: Programs = {
  kubectl: {
    ...reads("", CLUSTER),
    shortHelp: true,
    subcommands: {
      "get describe logs top explain events api-resources api-versions": clusterQuery,
      "cluster-info": { ...clusterQuery, subcommands: {} },
      version: { ...clusterQuery, options: { "-o --output": "text", "--short": "flag", "--client": "query" } },
      auth: { subcommands: { "can-i whoami": clusterQuery } },
      rollout: { subcommands: { "status history": clusterQuery, "restart undo pause resume": changesCluster } },
      config: {
        subcommands: {
          "view current-context get-contexts get-clusters": reads("--minify --no-headers", "-o --output"),
          "use-context set set-context set-cluster set-credentials unset delete-context": writes("changes kubeconfig"),
        },
      },
      "apply create delete edit patch replace scale label annotate set expose run drain cordon taint cp":
        changesCluster,
    },
    examples: { "kubectl config current-context": "read", "kubectl -n web get pods -o wide": "network" },
  },
  helm: {
    alone: "--help",
    subcommands: {
      version: reads("--short"),
      "list ls status history get": fetches(
        "reads from the cluster",
        reads("-A -a --all", "-n -o --namespace --output"),
      ),
      "install upgrade uninstall rollback": changesCluster,
    },
    examples: { "helm list -A": "network", "helm uninstall x": "write" },
  },
  docker: {
    alone: "--help --version -v",
    subcommands: {
      "ps images inspect logs top port diff stats history info version": lists,
      "container image network volume system context": dockerGroup,
      compose,
      buildx: { subcommands: { "ls version": {}, "build create rm prune": changesContainers } },
      manifest: { subcommands: { inspect: fetches("asks the image registry", reads("-v --verbose")) } },
      search: fetches("asks the image registry", reads("--no-trunc", "--limit --format")),
      "run exec": runs("runs a command in a container"),
      [CONTAINER_CHANGES]: changesContainers,
    },
    examples: { "docker ps -a": "read", "docker system prune": "write", "docker exec web ls": "run" },
  },
  "docker-compose": compose,
  // Its global options, which name programs and folders, may follow the subcommand.
  podman: {
    alone: "--help --version -v",
    subcommands: {
      "ps images inspect logs info version": reads("-a -q --all --quiet", "--filter --format --since --tail"),
      [CONTAINER_CHANGES]: changesContainers,
    },
    examples: { "podman ps -a": "read", "podman ps --runtime ./x": "run", "podman rm web": "write" },
  },
};
