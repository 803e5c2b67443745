import { acts, cannotFollow, REPORTS, type Family, type Spec } from "./spec";

const PROBES: Spec = { network: true, answers: true };
const CUTS = acts("Changes the", "network", "lockout");
const FIREWALL = acts("Changes the", "firewall", "lockout");
const IP_OBJECT: Spec = {
  commands: {
    "show|sh|list|ls|lst|get": REPORTS,
    "add|append|del|delete|change|replace|set|flush": CUTS,
  },
};

export const NETWORK: Family = {
  "netstat ipcalc": REPORTS,
  "iptables-save ip6tables-save": { flags: "-c|--counters", values: "-t|--table" },
  ss: {
    roles: { "-D|--diag": "overwrite", "-F|--filter": "content" },
    when: { "-K|--kill": acts("Closes", "connection", "outage") },
  },
  "ping ping6": { ...PROBES, when: { "-f": acts("Floods", "host", "outage") } },
  "traceroute traceroute6 tracepath host nslookup whois": PROBES,
  "dig mtr": { ...PROBES, roles: { "-f -F|--filename": "opaque" } },
  "nc ncat netcat": {
    ...PROBES,
    flags: "-v -n -u -4 -6",
    values: "-w",
    opaque: true,
    when: { "-z": { opaque: false } },
  },
  "telnet socat nmap tcpdump tshark scp sftp ftp": {
    network: true,
    opaque: true,
    operands: ["name"],
  },

  ip: {
    unbundled: true,
    flags: "-4 -6 -s|-stats -d|-details -br|-brief -o|-oneline -j|-json -p|-pretty -c|-color -h -r",
    commands: {
      "address|addr|a|link|l|route|r|ro|neighbour|neighbor|neigh|n|rule|maddr|tunnel": IP_OBJECT,
      netns: { commands: { "list|ls|identify|pids": REPORTS } },
      monitor: REPORTS,
    },
  },
  ifconfig: { flags: "-a -s -v -l", sets: { ...CUTS.act, above: 1 } },
  route: { flags: "-n -e -v -4 -6", commands: { get: REPORTS, "*": CUTS } },
  arp: { flags: "-a -n -e -v", values: "-i", when: { "-d -s -f": CUTS } },
  "ifup ifdown dhclient": CUTS,
  ethtool: { flags: "-i|--driver -S|--statistics -k|--show-features -g|--show-ring -a -c -l" },
  resolvectl: {
    commands: {
      "status|statistics": REPORTS,
      query: PROBES,
      "flush-caches": acts("Flushes the", "DNS cache"),
    },
  },
  networkctl: { commands: { "list|status|lldp": REPORTS } },
  nmcli: {
    values: "-f|--fields -g|--get-values",
    when: { "-s|--show-secrets": { secret: "network passwords" } },
    commands: {
      "general|g|device|dev|d|connection|con|c": {
        commands: { "status|show": REPORTS, "*": CUTS },
      },
    },
  },

  "iptables ip6tables": {
    flags:
      "-L|--list -S|--list-rules -n|--numeric -v|--verbose -x|--exact -w|--wait --line-numbers",
    values: "-t|--table -p -s -d -j -m -i -o --dport --sport",
    when: {
      "-A|--append -I|--insert -D|--delete -R|--replace -F|--flush -X|--delete-chain -P|--policy -N -Z":
        FIREWALL,
    },
  },
  nft: {
    flags: "-a -n -j -s",
    commands: {
      // A semicolon starts another command.
      list: {
        also: async (call) =>
          call.args.some((word) => /[;\n]/.test(word)) ? cannotFollow(call) : undefined,
      },
      "*": FIREWALL,
    },
  },
  ufw: {
    commands: {
      "status|show|version": REPORTS,
      allow: acts("Opens the", "firewall"),
      "*": FIREWALL,
    },
  },
  "firewall-cmd": {
    flags:
      "--state --list-all --list-all-zones --list-ports --list-services --get-active-zones --get-default-zone --permanent",
    values: "--zone",
    when: { "--reload": acts("Reloads the", "firewall") },
  },
};
