import { emit } from "../context";
import { isKnown } from "../holes";
import { acts, OPAQUE, REPORTS, type Family } from "./spec";

const SETS_CLOCK = acts("Sets the", "clock", "outage");
const TUNES_KERNEL = acts("Changes", "kernel setting", "outage");

export const SYSTEM: Family = {
  "uname arch uptime free vmstat mpstat nproc getconf locale tty w who whoami id groups users last lastb":
    REPORTS,
  "lscpu lsmem lspci lsusb lsmod lsns lslocks lsipc lsb_release modinfo ipcs runlevel slabtop":
    REPORTS,
  "getenforce sestatus aa-status sw_vers vm_stat system_profiler ulimit": REPORTS,
  lastlog: { when: { "-C|--clear -S|--set": OPAQUE } },
  lshw: { unbundled: true, roles: { "-dump": "overwrite" } },
  dmidecode: { roles: { "--dump-bin": "overwrite" } },
  sar: { when: { "-o": OPAQUE } },
  sensors: { when: { "-s|--set": OPAQUE } },
  "nvidia-smi": {
    unbundled: true,
    flags: "-L -q --query-gpu --query-compute-apps --format",
    values: "-i -d -l",
  },
  getent: { commands: { "shadow|gshadow": { secret: "password hashes" }, "*": { answers: true } } },
  dmesg: {
    values: "-l|--level -f|--facility",
    roles: { "-F|--file": "content" },
    when: {
      "-D|--console-off -E|--console-on -n|--console-level": acts("Changes the", "console log"),
      "-C|--clear -c|--read-clear": acts("Clears the", "kernel log", "data-loss"),
    },
  },
  date: {
    values: "-d|--date -r|--reference -s|--set",
    joined: "-I|--iso-8601 -v",
    roles: { "-f|--file": "content" },
    when: { "-s|--set": SETS_CLOCK },
    also: async (call, args): Promise<undefined> => {
      const sets = !args.has("-j") && args.operands.some((word) => !word.startsWith("+"));
      if (sets) emit(call, { kind: "act", ...SETS_CLOCK.act, names: [] });
    },
  },
  hwclock: { flags: "-r|--show --get -u|--utc" },
  timedatectl: {
    commands: {
      "status|show|list-timezones|timesync-status|show-timesync": REPORTS,
      "set-timezone|set-ntp": acts("Changes", "time setting"),
      "set-time": SETS_CLOCK,
    },
  },
  chronyc: { flags: "-n -v", commands: { "tracking|sources|sourcestats|activity": REPORTS } },
  hostname: {
    sets: { verb: "Sets the", resource: "host name" },
    when: { "-F|--file -b|--boot": acts("Sets the", "host name") },
  },
  hostnamectl: {
    commands: {
      status: REPORTS,
      "hostname|set-hostname": { sets: { verb: "Sets the", resource: "host name" } },
    },
  },
  sysctl: {
    when: { "-w|--write -p|-f|--load --system": TUNES_KERNEL },
    also: async (call, args): Promise<undefined> => {
      const names = args.operands.filter((word) => word.includes("=") || !isKnown(word));
      if (names.length > 0 && !args.has("-w"))
        emit(call, { kind: "act", ...TUNES_KERNEL.act, names });
    },
  },
  "modprobe insmod": {
    ...acts("Loads", "kernel module"),
    when: { "-r|--remove": acts("Unloads", "kernel module", "outage") },
  },
  rmmod: acts("Unloads", "kernel module", "outage"),
  setenforce: acts("Changes", "SELinux mode", "lockout"),
  "logger wall": { ...acts("Sends a", "message"), roles: { "-f|--file": "content" } },
};
