import { emit } from "../context";
import { isKnown } from "../holes";
import { perform } from "./perform";
import { acts, OPAQUE, REPORTS, type Family } from "./spec";

const SETS_CLOCK = acts("Sets the", "clock", "outage");
const TUNES_KERNEL = acts("Changes", "kernel setting");
/** Settings that can stop the machine or cut it off. */
const GRAVE_SETTING =
  /^kernel[./](sysrq|panic|modules_disabled|pid_max)|disable_ipv6|ip_forward\W*0|overcommit|file-max/;

export const SYSTEM: Family = {
  "uname arch uptime free vmstat mpstat nproc getconf locale tty w who whoami id groups users last lastb":
    REPORTS,
  "lscpu lsmem lspci lsusb lsmod lsns lslocks lsipc lsb_release modinfo ipcs runlevel slabtop":
    REPORTS,
  "getenforce sestatus getsebool aa-status apparmor_status sw_vers vm_stat system_profiler ulimit numastat ntpstat lsinitramfs":
    REPORTS,
  lastlog: { when: { "-C|--clear -S|--set": OPAQUE } },
  lshw: { unbundled: true, roles: { "-dump": "overwrite" } },
  dmidecode: { roles: { "--dump-bin": "overwrite" } },
  sar: { when: { "-o": OPAQUE } },
  sensors: { when: { "-s|--set": OPAQUE } },
  ipmitool: {
    flags: "-v -c",
    commands: {
      "sel|sdr|sensor|fru|lan|mc": { commands: { "list|elist|info|print|type": REPORTS } },
      chassis: { commands: { status: REPORTS } },
    },
  },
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
  chronyc: {
    opaque: true,
    flags: "-n -v",
    commands: { "tracking|sources|sourcestats|activity": REPORTS, makestep: SETS_CLOCK },
  },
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
    when: { "-p|-f|--load --system": TUNES_KERNEL },
    also: async (call, args): Promise<undefined> => {
      const names = args.operands.filter((word) => word.includes("=") || !isKnown(word));
      const isGrave = names.some((name) => GRAVE_SETTING.test(name) || !isKnown(name));
      if (names.length > 0)
        perform(call, isGrave ? acts("Changes", "kernel setting", "outage") : TUNES_KERNEL, names);
    },
  },
  "modprobe insmod": {
    ...acts("Loads", "kernel module"),
    when: { "-r|--remove": acts("Unloads", "kernel module", "outage") },
  },
  rmmod: acts("Unloads", "kernel module", "outage"),
  "setsebool restorecon": acts("Changes", "SELinux setting"),
  ldconfig: {
    ...acts("Rebuilds the", "library cache"),
    flags: "-v",
    when: { "-p|--print-cache": { act: null } },
  },
  "updatedb mandb update-ca-certificates update-ca-trust locale-gen depmod": acts(
    "Rebuilds the",
    "system index",
  ),
  "update-grub update-initramfs grub-install dracut": acts("Rewrites the", "boot files", "outage"),
  localectl: {
    commands: {
      "status|list-locales|list-keymaps": REPORTS,
      "set-locale|set-keymap": acts("Changes the", "locale"),
    },
  },
  udevadm: {
    commands: {
      info: { flags: "-a -p -n -e -r", values: "-q|--query --name --path" },
      "trigger|settle|control": acts("Reloads", "device rule"),
    },
  },
  ntpq: {
    ...OPAQUE,
    flags: "-n|--numeric -w",
    network: true,
    when: { "-p|--peers": { opaque: false } },
  },
  ntpdate: { ...SETS_CLOCK, network: true, when: { "-q": { act: null } } },
  "ausearch aureport": {
    roles: { "--checkpoint": "overwrite", "-if|--input": "content" },
    unbundled: true,
  },
  auditctl: { flags: "-l -s", when: { "-D -e": acts("Changes", "audit rule", "data-loss") } },
  coredumpctl: {
    flags: "-1 -r --no-pager",
    values: "-S|--since -n",
    commands: { "list|info": REPORTS },
  },
  setenforce: acts("Changes", "SELinux mode", "lockout"),
  "logger wall": { ...acts("Sends a", "message"), roles: { "-f|--file": "content" } },
};
