import { emit, type Call } from "../../context";
import type { Arguments } from "../../options";
import { isOn } from "../choices";
import { acts, REPORTS, type Family, type Spec } from "../spec";

const WRITES = acts("Writes", "key");
const DELETES = acts("Deletes", "key", "data-loss");
const REMOVES_MEMBER = acts("Removes", "cluster member", "outage");
const RESTORES = acts("Replaces the cluster's data with", "snapshot", "data-loss");
const SAVES: Spec = { operands: ["overwrite"], secret: "the cluster's whole store" };

export const KEY_VALUE: Family = {
  etcdctl: {
    network: true,
    flags:
      "--cluster --prefix --keys-only --count-only --print-value-only --from-key --insecure-skip-tls-verify",
    values:
      "--endpoints --cacert --cert --key --user -w|--write-out --command-timeout --dial-timeout --limit --rev",
    commands: {
      version: REPORTS,
      get: { also: showValues },
      put: WRITES,
      del: DELETES,
      defrag: acts("Defragments the", "store"),
      "compact|compaction": acts("Discards history before", "revision", "data-loss"),
      "move-leader": acts("Moves the lead to", "cluster member"),
      endpoint: { commands: { "health|status|hashkv": { answers: true } } },
      alarm: { commands: { list: REPORTS, disarm: acts("Clears", "alarm") } },
      member: {
        commands: {
          list: REPORTS,
          "add|update|promote": acts("Changes", "cluster member"),
          remove: REMOVES_MEMBER,
        },
      },
      snapshot: { commands: { status: REPORTS, save: SAVES, restore: RESTORES } },
      "user|role|auth": {
        commands: { "list|get|status": REPORTS, "*": acts("Changes", "cluster access", "lockout") },
      },
    },
  },
  consul: {
    network: true,
    unbundled: true,
    flags: "-detailed -wan -recurse -keys -tags -stale",
    values: "-http-addr -datacenter -token -status -service -node -format -filter -id -address",
    commands: {
      "members|info|version|rtt|validate": REPORTS,
      catalog: { commands: { "datacenters|nodes|services": REPORTS } },
      kv: {
        commands: { "get|export": { also: showValues }, put: WRITES, "delete|import": DELETES },
      },
      "reload|join": acts("Changes the", "agent"),
      maint: {
        values: "-reason",
        when: { "-enable -disable": acts("Changes the", "maintenance mode") },
      },
      "leave|force-leave": REMOVES_MEMBER,
      operator: {
        commands: { raft: { commands: { "list-peers": REPORTS, "remove-peer": REMOVES_MEMBER } } },
      },
      snapshot: { commands: { inspect: REPORTS, save: SAVES, restore: RESTORES } },
    },
  },
};

/** These stores hold secrets among their other keys, and a range may take them in. */
async function showValues(call: Call, args: Arguments): Promise<undefined> {
  if (["--keys-only", "--count-only", "-keys"].some((it) => isOn(args, it))) return;
  const isRange =
    args.has("--prefix", "--from-key", "-recurse") ||
    args.operands.length > 1 ||
    call.args.includes("export");
  if (isRange || /secret|passw|token|credential|private/i.test(args.operands.join(" ")))
    emit(call, { kind: "secret", what: "stored values that may be secrets" });
}
