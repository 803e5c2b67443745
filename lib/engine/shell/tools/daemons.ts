// The control programs of name, mail, file and cluster servers, and of the machine's own agents.
import { isKnown } from "../holes";
import { onEach, target } from "./perform";
import { phrased } from "./phrases";
import { acts, OPAQUE, REPORTS, type Family, type Spec } from "./spec";

/** Only these options, and no operand. One that is listed in `needs` must be given. */
function shows(flags: string, needs?: string): Spec {
  const when = needs === undefined ? {} : { ...OPAQUE, when: { [needs]: { opaque: false } } };
  return { flags, operands: ["opaque"], ...when };
}

function controls(service: string, reads: string): Spec {
  const does = (verb: string, harm?: "outage"): Spec =>
    onEach(acts(verb, "service", harm), () => [target("service", service)]);
  return {
    ...OPAQUE,
    flags: "",
    commands: {
      [reads]: REPORTS,
      "reload|reconfig": does("Reloads"),
      "stop|halt": does("Stops", "outage"),
    },
  };
}

export const DAEMONS: Family = {
  rndc: controls("named", "status|zonestatus"),
  "unbound-control": controls("unbound", "status|stats_noreset|list_forwards|list_stubs"),
  postfix: controls("postfix", "status"),
  "named-checkconf named-checkzone unbound-checkconf": {
    flags: "-z -q",
    operands: ["name"],
    answers: true,
  },
  postconf: {
    flags: "-n -d -h -m -M -f",
    refine: ({ operands }) =>
      operands.some((it) => it.includes("=") || !isKnown(it)) ? OPAQUE : {},
  },
  newaliases: { flags: "", ...acts("Rebuilds the", "mail aliases") },
  "exim exim4": { ...shows("", "-bp -bpc -bV"), unbundled: true },
  httpd: shows("", "-t -S -M -v -V"),
  "php-fpm": shows("", "-t -v -m"),
  varnishstat: { ...shows("-1 -j"), values: "-f" },
  "smbstatus testparm": shows("-s -b -p -S -L -v"),
  exportfs: {
    ...shows("-v -s"),
    when: {
      "-a -r": acts("Changes the", "NFS exports"),
      "-u": acts("Withdraws", "NFS exports", "outage"),
    },
  },
  rpcinfo: { flags: "-p -s", network: true },
  ipvsadm: {
    ...shows("-L|-l|--list -n|--numeric -c --stats --rate"),
    when: { "-C|--clear": acts("Clears the", "load balancer", "outage") },
  },
  crm_mon: shows("-1|--one-shot -r -f -A -n"),
  pcs: phrased(
    "cluster resource",
    { reads: "status, cluster|resource|quorum status", stops: "cluster stop, resource disable" },
    { flags: "--full --all" },
  ),
  drbdadm: phrased("volume", {
    reads: "status|role|cstate|dstate",
    stops: "down|disconnect",
    deletes: "wipe-md|invalidate",
  }),
  gluster: phrased("volume", {
    reads: "volume status|info|list, peer status, pool list",
    stops: "volume stop",
    deletes: "volume delete",
  }),
  amtool: phrased(
    "silence",
    { reads: "alert|silence query", changes: "silence add|expire" },
    { network: true, values: "--alertmanager.url -o|--output -d|--duration -c|--comment" },
  ),

  bootctl: phrased("boot loader", { reads: "status|list|is-installed" }, { flags: "--no-pager" }),
  busctl: phrased("bus", { reads: "list|status|tree" }, { flags: "--no-pager --user" }),
  "dkms cloud-init pro subscription-manager": phrased(
    "system",
    { reads: "status" },
    { flags: "--long --all" },
  ),
  "tuned-adm": phrased("tuning profile", {
    reads: "active|list|recommend",
    changes: "profile|off",
  }),
  cpupower: phrased("processor", { reads: "frequency-info|idle-info|info" }),
  semanage: {
    flags: "-l|--list -n -C",
    values: "-t|--type -p|--proto",
    ...OPAQUE,
    when: {
      "-l|--list": { opaque: false },
      "-a|--add -m|--modify -d|--delete": { ...acts("Changes", "SELinux setting"), opaque: false },
    },
  },
  "systemd-delta aa-enabled efibootmgr mokutil": shows("--no-pager -v --sb-state"),
  numactl: shows("", "-H|--hardware -s|--show"),
  vnstat: { flags: "-d -h -m -5 -t -s --json --oneline", values: "-i" },
  dstat: { flags: "-c -d -n -m -g -y -l -t -a" },
  "arping fping": { flags: "-a -q", values: "-c -I -w", network: true, answers: true },
  jstack: { flags: "-l -e" },
};
