import { onEach, target } from "./perform";
import { acts, cannotFollow, REPORTS, type Family, type Spec } from "./spec";

const TUNES_CEPH = acts("Changes the", "storage cluster");
const LISTS: Spec = {
  commands: { "ls|list|stat|status|dump|dump_stuck|df|tree|get|info|services|ls-new|map": REPORTS },
};
const destroysVolume = (resource: string): Spec =>
  onEach(acts("Deletes", resource, "data-loss"), (name) => [
    target("volume", name),
    target("volume"),
  ]);

/** The admin tools of storage clusters, virtual machines, queues and monitoring. */
export const SERVERS: Family = {
  ceph: {
    network: true,
    // With no command, it takes commands from its input.
    also: async (call) =>
      /^(\w|-[sv]$|--(status|version)$)/.test(call.args[0] ?? "") ? undefined : cannotFollow(call),
    flags: "-s|--status -v|--version --yes-i-really-mean-it --yes-i-really-really-mean-it",
    values: "-f|--format --cluster",
    commands: {
      "status|df|versions|version|quorum_status": REPORTS,
      health: { commands: { detail: REPORTS, "mute|unmute": TUNES_CEPH } },
      "mon|mgr|mds|pg|fs|crash": LISTS,
      osd: {
        commands: {
          "ls|stat|status|dump|df|tree|perf|find|lspools|ok-to-stop|safe-to-destroy": REPORTS,
          "in|out|unset|reweight": TUNES_CEPH,
          set: { commands: { "noout|noscrub|nodeep-scrub|norebalance|nobackfill": TUNES_CEPH } },
          "rm|purge|destroy|lost": destroysVolume("storage daemon"),
          pool: {
            commands: {
              "ls|get|stats": REPORTS,
              create: TUNES_CEPH,
              "rm|delete": destroysVolume("pool"),
            },
          },
        },
      },
    },
  },
  rbd: {
    network: true,
    flags: "-l|--long",
    values: "-p|--pool --format -s|--size",
    commands: {
      "ls|list|info|du|status|showmapped|children": REPORTS,
      "create|map": acts("Creates or maps", "volume"),
      "rm|remove": destroysVolume("volume"),
      snap: {
        commands: {
          "ls|list": REPORTS,
          create: acts("Creates", "snapshot"),
          "rm|purge|rollback": destroysVolume("snapshot"),
        },
      },
    },
  },
  virsh: {
    // With no command, it takes commands from its input.
    opaque: true,
    flags: "-r|--readonly -q|--quiet --all --name --inactive --details",
    values: "-c|--connect",
    also: async (call, args): Promise<undefined> => {
      // An address can name a program to run, and a semicolon starts another command.
      const isLocal = args.all("-c").every((address) => /^\w+:\/\/\/\w*$/.test(address));
      if (!isLocal || args.operands.some((word) => word.includes(";"))) cannotFollow(call);
    },
    commands: {
      "list|dominfo|domstate|domstats|domblklist|domiflist|domifaddr|nodeinfo|version|net-list|pool-list|vol-list|snapshot-list":
        REPORTS,
      "start|resume|reboot|autostart|snapshot-create-as": acts(
        "Starts or changes",
        "virtual machine",
      ),
      "shutdown|destroy|suspend|reset": acts("Stops", "virtual machine", "outage"),
      "undefine|snapshot-revert|snapshot-delete|vol-delete|vol-wipe": acts(
        "Deletes data of",
        "virtual machine",
        "data-loss",
      ),
    },
  },
  "rabbitmqctl rabbitmq-diagnostics": {
    network: true,
    flags: "-q|--quiet -s|--silent --no-table-headers",
    values: "-n|--node -p|--vhost -t|--timeout --formatter",
    commands: {
      "status|cluster_status|ping|version|list_queues|list_exchanges|list_bindings|list_connections|list_channels|list_consumers|list_users|list_vhosts|list_permissions|list_policies|check_running|check_local_alarms|alarms|listeners|memory_breakdown":
        REPORTS,
      "start_app|add_user|add_vhost|set_policy|set_permissions|set_user_tags": acts(
        "Changes the",
        "message broker",
      ),
      "stop|stop_app|shutdown|close_all_connections": acts("Stops the", "message broker", "outage"),
      "delete_user|change_password|clear_permissions": acts(
        "Changes the access of",
        "user",
        "lockout",
      ),
      "purge_queue|delete_queue|delete_vhost|reset|force_reset": acts(
        "Deletes messages in",
        "queue",
        "data-loss",
      ),
    },
  },
  "kafka-topics kafka-topics.sh kafka-consumer-groups kafka-consumer-groups.sh": {
    network: true,
    flags: "--list --describe --all-groups --under-replicated-partitions --unavailable-partitions",
    values: "--bootstrap-server --topic --group --partitions --replication-factor",
    when: {
      "--create --alter": acts("Creates or changes", "topic"),
      "--delete": acts("Deletes", "topic or group", "data-loss"),
    },
  },
  nodetool: {
    network: true,
    flags: "-H -pr -full",
    unbundled: true,
    values: "-h|--host -p|--port -u|--username",
    commands: {
      "status|info|ring|version|describecluster|tpstats|tablestats|netstats|compactionstats|gossipinfo|listsnapshots":
        REPORTS,
      "flush|repair|compact|snapshot": acts("Maintains", "database node"),
      "drain|decommission|stopdaemon": acts("Stops", "database node", "outage"),
      "clearsnapshot|removenode|assassinate": acts("Deletes data of", "database node", "data-loss"),
    },
  },
  vault: {
    network: true,
    unbundled: true,
    flags: "-detailed",
    values: "-format -field -mount -namespace",
    commands: {
      "status|version|list": REPORTS,
      "secrets|auth|audit|policy": { commands: { list: REPORTS } },
      kv: {
        commands: {
          list: REPORTS,
          get: { secret: "a stored secret" },
          "put|patch": acts("Writes", "secret"),
          "delete|destroy": acts("Deletes", "secret", "data-loss"),
        },
      },
      operator: {
        commands: {
          raft: { commands: { "list-peers": REPORTS } },
          "seal|step-down": acts("Interrupts the", "secret store", "outage"),
        },
      },
    },
  },
  mailq: { flags: "" },
  postqueue: { flags: "-p -j", when: { "-f": acts("Sends the queued", "mail") } },
  postsuper: {
    flags: "",
    ...acts("Changes the queued", "mail"),
    values: "-d -h -H -r",
    when: { "-d": acts("Deletes queued", "mail", "data-loss") },
  },
  promtool: {
    flags: "",
    values: "--start --end --step --time --match -o|--format",
    commands: {
      check: { commands: { "config|rules|metrics": { operands: ["name"], answers: true } } },
      query: { network: true },
    },
  },
};
