// Hosting services, schedulers, hypervisors and object stores.
import { named } from "./choices";
import { phrased } from "./phrases";
import { acts, cannotFollow, OPAQUE, type Family, type Spec } from "./spec";

const DELETES_OBJECTS = {
  ...acts("Deletes", "objects", "data-loss"),
  targets: named("bucket", []),
};
const ANY_SERVICE: Spec = {
  network: true,
  refine: (_, { act }) => ({
    targets: named(act?.harm === "data-loss" ? "database" : "service", []),
  }),
};

export const PLATFORMS: Family = {
  heroku: phrased(
    "app",
    {
      reads: "ps|logs|apps|apps:info|releases|addons|domains|status|pg:info|pg:ps|pg:backups",
      reveals: "config|config:get|pg:credentials:url|auth:token",
      restarts: "restart|ps:restart",
      stops: "ps:stop|maintenance:on",
      deletes: "apps:destroy|addons:destroy|pg:reset",
    },
    {
      ...ANY_SERVICE,
      flags: "-t|--tail --json --all",
      values: "-a|--app -r|--remote -n|--num -d|--dyno --confirm",
      // Its subcommands can also be written with spaces, as in `heroku ps stop`.
      also: async (call, args) =>
        args.operands.length > 0 && !/restart/.test(call.args[0] ?? "")
          ? cannotFollow(call)
          : undefined,
    },
  ),
  "fly flyctl": phrased(
    "app",
    {
      reads:
        "status|logs, apps|machine|machines|volumes|secrets|ips|certs|checks list, machine status, scale show",
      restarts: "apps|machine restart, machine start",
      stops: "machine stop|kill",
      deletes: "apps|machine|volumes destroy, volumes delete",
    },
    {
      ...ANY_SERVICE,
      flags: "-j|--json -n|--no-tail --all -y|--yes",
      values: "-a|--app -r|--region",
    },
  ),
  nomad: phrased(
    "job",
    {
      reads:
        "status|version, job|node|alloc|deployment|eval status, job history|allocs, alloc logs, server members",
      restarts: "job|alloc restart",
      stops: "stop, job|alloc stop, node drain",
    },
    {
      ...ANY_SERVICE,
      unbundled: true,
      flags: "-verbose -short -stderr -f -tail -self",
      values: "-namespace -n",
    },
  ),
  "doctl hcloud": phrased(
    "cloud resources",
    {
      reads:
        "version, account get, server|volume|network|firewall|load-balancer|image list|describe, " +
        "compute droplet|volume|firewall|load-balancer|domain|snapshot list|get, kubernetes cluster list|get",
      stops: "server poweroff|shutdown|reset",
      deletes:
        "server|volume|image|databases delete, compute droplet|volume|snapshot delete, kubernetes cluster delete",
    },
    { network: true, flags: "--no-header -f|--force", values: "-o|--output --format" },
  ),
  "lxc incus": phrased(
    "container",
    {
      reads: "list|ls|info|version, image|storage|network|profile|remote|snapshot list",
      restarts: "start|restart",
      stops: "stop|pause",
      deletes: "delete|rm",
    },
    { flags: "--force --all-projects", values: "--format -c|--columns --project" },
  ),
  "qm pct multipass machinectl": phrased(
    "virtual machine",
    {
      reads: "list|status|info|listsnapshot|list-images",
      restarts: "start|reboot|restart|resume",
      stops: "stop|shutdown|suspend|poweroff|terminate",
      deletes: "destroy|delete|purge|remove",
    },
    { flags: "--verbose --full --all --no-pager --purge" },
  ),
  "pvesm pvecm": phrased("volume", { reads: "status|list|nodes", deletes: "free" }),
  "kind minikube": phrased(
    "local cluster",
    {
      reads: "status|ip, get clusters|nodes, profile|addons list",
      reveals: "get kubeconfig",
      stops: "stop",
      deletes: "delete",
    },
    { values: "--name -p|--profile" },
  ),
  s3cmd: {
    ...OPAQUE,
    network: true,
    flags: "-r|--recursive -H|--human-readable-sizes -l -f|--force",
    commands: { "ls|la|du|info": {}, "del|rm|rb": DELETES_OBJECTS },
  },
  "skopeo crane": phrased(
    "image",
    { reads: "list-tags|ls|digest|manifest|inspect", deletes: "delete" },
    { network: true, flags: "--raw" },
  ),
  tailscale: phrased(
    "private network",
    { reads: "status|ip|netcheck|ping|version|whois", stops: "down|logout" },
    { network: true, unbundled: true, flags: "--json -4 -6" },
  ),
};
