import { perform } from "./perform";
import { acts, cannotFollow, REPORTS, type Family, type Spec } from "./spec";

const PROBES: Spec = { network: true, answers: true };
const CUTS = acts("Changes the", "network", "lockout");
const BRINGS_UP = acts("Brings up", "interface");
const IP_OBJECT: Spec = {
  commands: {
    "show|sh|list|ls|lst|get|g": REPORTS,
    "add|a|append": acts("Adds to the", "network"),
    "del|delete|change|replace|flush": CUTS,
    set: {
      also: async (call, { operands }) =>
        perform(call, /^(dev )?\S+ up$/.test(operands.join(" ")) ? BRINGS_UP : CUTS, operands),
    },
  },
};

export const NETWORK: Family = {
  "netstat ipcalc nstat lnstat ifstat iwgetid": REPORTS,
  ss: {
    roles: { "-D|--diag": "overwrite", "-F|--filter": "content" },
    when: { "-K|--kill": acts("Closes", "connection", "outage") },
  },
  "ping ping6": { ...PROBES, when: { "-f": acts("Floods", "host", "outage") } },
  "traceroute traceroute6 tracepath tracepath6 host nslookup whois drill showmount": PROBES,
  "dig mtr": { ...PROBES, roles: { "-f -F|--filename": "opaque" } },
  "nc ncat netcat": {
    ...PROBES,
    flags: "-v -n -u -4 -6",
    values: "-w",
    opaque: true,
    when: { "-z": { opaque: false } },
  },
  tcpdump: {
    flags: "-n -v -q -e -t -p -l -A -X -S -D|--list-interfaces",
    values: "-i|--interface -c -s -G -W -C",
    roles: { "-r": "content", "-w": "overwrite" },
    secret: "network traffic",
    when: { "-D|--list-interfaces": { secret: undefined } },
    // These add a number or a date to the name of the file.
    also: async (call, args) =>
      args.has("-C") || args.last("-w")?.includes("%") ? cannotFollow(call) : undefined,
  },
  "telnet socat nmap tshark scp sftp ftp": {
    network: true,
    opaque: true,
    operands: ["name"],
  },

  ip: {
    unbundled: true,
    flags: "-4 -6 -s|-stats -d|-details -br|-brief -o|-oneline -j|-json -p|-pretty -c|-color -h -r",
    commands: {
      "address|addr|a|link|l|route|r|ro|neighbour|neighbor|neigh|n|rule|maddr|tunnel": IP_OBJECT,
      netns: {
        commands: {
          "list|ls|identify|pids": REPORTS,
          add: acts("Adds to the", "network"),
          "del|delete": CUTS,
        },
      },
      monitor: REPORTS,
    },
  },
  ifconfig: { flags: "-a -s -v -l", sets: { ...CUTS.act, above: 1 } },
  route: { flags: "-n -e -v -4 -6", commands: { get: REPORTS, "*": CUTS } },
  arp: { flags: "-a -n -e -v", values: "-i", when: { "-d -s -f": CUTS } },
  ifup: BRINGS_UP,
  "ifdown dhclient": CUTS,
  ethtool: {
    flags: "-i|--driver -S|--statistics -k|--show-features -g|--show-ring -a -c -l -m -P -T",
  },
  resolvectl: {
    commands: {
      "status|statistics": REPORTS,
      query: PROBES,
      "flush-caches": acts("Flushes the", "DNS cache"),
    },
  },
  networkctl: {
    commands: {
      "list|status|lldp": REPORTS,
      up: BRINGS_UP,
      "down|delete|reconfigure|reload": CUTS,
    },
  },
  nmcli: {
    values: "-f|--fields -g|--get-values",
    when: { "-s|--show-secrets": { secret: "network passwords" } },
    commands: {
      "general|g|device|dev|d|connection|con|c": {
        commands: { "status|show": REPORTS, "*": CUTS },
      },
    },
  },

  tc: {
    unbundled: true,
    flags: "-s -d -j -p",
    commands: { "qdisc|class|filter": { commands: { "show|list|ls": REPORTS, "*": CUTS } } },
  },
  bridge: { unbundled: true, flags: "-s -d -j -p", commands: { "link|fdb|vlan|mdb": IP_OBJECT } },
  brctl: { commands: { "show|showmacs|showstp": REPORTS, "*": CUTS } },
  conntrack: {
    flags: "-L|--dump -C|--count -S|--stats -G|--get -n",
    values: "-p -s -d -o --dport --sport --state",
    when: { "-F|--flush -D|--delete": acts("Drops", "connection", "outage") },
  },
  netplan: {
    commands: { status: REPORTS, get: { secret: "network passwords" }, "apply|try|set": CUTS },
  },
  wg: {
    commands: {
      show: {
        also: async (call, { operands }) => (operands.length > 1 ? cannotFollow(call) : undefined),
      },
      showconf: { secret: "WireGuard keys" },
      "set|setconf|syncconf": CUTS,
    },
  },
  "wg-quick": { commands: { "up|down": CUTS } },
};
