import type { Call } from "../context";
import type { Arguments } from "../options";
import { perform } from "./perform";
import { acts, cannotFollow, REPORTS, type Family } from "./spec";

const MAY_LOCK_OUT = acts("Changes the", "firewall", "lockout");
const OPENS = acts("Opens the", "firewall");
const BLOCKS_ONE = acts("Blocks an address at the", "firewall");
const EMPTY_TABLE = /^table( \w+){1,2}$/;
const ONE_ADDRESS = /^\d+(\.\d+){3}(\/32)?$/;

export const FIREWALLS: Family = {
  "iptables ip6tables iptables-legacy iptables-nft": {
    flags:
      "-L|--list -S|--list-rules -C|--check -n|--numeric -v|--verbose -x|--exact -w|--wait --line-numbers -A|--append -I|--insert -V|--version",
    values:
      "-t|--table -p|--protocol -s|--source -d|--destination -j|--jump -m|--match -i -o --dport --sport --dports --state --ctstate --comment",
    when: {
      "-N|--new-chain -Z|--zero": acts("Changes the", "firewall"),
      "-D|--delete -R|--replace -F|--flush -X|--delete-chain -P|--policy": MAY_LOCK_OUT,
    },
    answers: true,
    also: addRule,
  },
  "iptables-save ip6tables-save": { flags: "-c|--counters", values: "-t|--table" },
  "iptables-restore ip6tables-restore": MAY_LOCK_OUT,
  nft: {
    flags: "-a -n -j -s -t",
    when: { "-f|--file": MAY_LOCK_OUT },
    commands: {
      // A semicolon starts another command.
      list: {
        also: async (call) =>
          call.args.some((word) => /[;\n]/.test(word)) ? cannotFollow(call) : undefined,
      },
      "add|create": {
        also: async (call, { operands }) =>
          perform(
            call,
            EMPTY_TABLE.test(operands.join(" "))
              ? acts("Adds a table to the", "firewall")
              : MAY_LOCK_OUT,
            [],
          ),
      },
      "*": MAY_LOCK_OUT,
    },
  },
  ufw: {
    commands: {
      "status|show|version": REPORTS,
      app: { commands: { "list|info": REPORTS } },
      "allow|limit": OPENS,
      "reload|logging": acts("Reloads the", "firewall"),
      "deny|reject": {
        also: async (call, { operands: [from, address = ""] }) =>
          perform(
            call,
            from === "from" && ONE_ADDRESS.test(address) ? BLOCKS_ONE : MAY_LOCK_OUT,
            [],
          ),
      },
      "*": MAY_LOCK_OUT,
    },
  },
  "firewall-cmd": {
    flags:
      "--state --list-all --list-all-zones --list-ports --list-services --list-rich-rules --list-interfaces --list-sources --get-zones --get-services --get-active-zones --get-default-zone --query-port --query-service --permanent",
    values: "--zone",
    when: {
      "--reload --runtime-to-permanent": acts("Reloads the", "firewall"),
      "--add-port --add-service --panic-off": OPENS,
      "--remove-port --remove-service --set-default-zone --add-rich-rule --complete-reload --panic-on":
        MAY_LOCK_OUT,
    },
  },
  ipset: {
    flags: "-n -t",
    commands: {
      "list|test|save": REPORTS,
      "create|add|del": acts("Changes", "address set"),
      "flush|destroy|restore|swap": MAY_LOCK_OUT,
    },
  },
  "fail2ban-client": {
    flags: "",
    commands: {
      "status|ping|version|banned|get": REPORTS,
      "reload|unban": acts("Changes the", "ban list"),
      set: {
        also: async (call, { operands }) =>
          /^(un)?banip$/.test(operands[1] ?? "")
            ? perform(call, acts("Changes the", "ban list"), [])
            : cannotFollow(call),
      },
    },
  },
};

async function addRule(call: Call, args: Arguments): Promise<undefined> {
  if (!args.has("-A", "-I")) return;
  const isNarrow = ONE_ADDRESS.test(args.last("-s") ?? "") && !args.operands.includes("!");
  const letsThrough = /^(ACCEPT|LOG)$/.test(args.last("-j") ?? "");
  perform(call, letsThrough ? OPENS : isNarrow ? BLOCKS_ONE : MAY_LOCK_OUT, []);
}
