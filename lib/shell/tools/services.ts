import type { Call, Status } from "../context";
import { HOLE } from "../holes";
import { acts, cannotFollow, OPAQUE, REPORTS, runSpec, type Family, type Spec } from "./spec";

const SHUTS_DOWN = acts("Shuts down or restarts the", "machine", "outage");
const SYSTEMCTL: Spec = {
  flags:
    "-a|--all -l|--full -q|--quiet -f|--force -r|--recursive --failed --user --system --now " +
    "--no-pager --no-legend --no-block --no-ask-password --plain --value --reverse --runtime " +
    "--after --before --wait --version -h|--help",
  values:
    "-t|--type --state -p|--property -P -n|--lines -o|--output -s|--signal --kill-whom --what",
  roles: { "-H|--host -M|--machine --root": "opaque" },
  commands: {
    "status|is-active|is-enabled|is-failed|is-system-running": { answers: true },
    "show|cat|help|get-default|list-units|list-unit-files|list-timers|list-sockets": REPORTS,
    "list-dependencies|list-jobs|list-machines|list-paths|list-automounts": REPORTS,
    "show-environment": { secret: "the service manager's environment" },
    start: acts("Starts", "service"),
    reload: acts("Reloads", "service"),
    "restart|try-restart|condrestart|reload-or-restart|try-reload-or-restart|force-reload": acts(
      "Restarts",
      "service",
    ),
    "stop|kill|freeze": acts("Stops", "service", "outage"),
    "enable|reenable|unmask": acts("Enables", "service"),
    "disable|mask": acts("Disables", "service", "outage"),
    "daemon-reload|daemon-reexec": acts("Reloads the", "service manager"),
    "reset-failed|set-property|thaw": acts("Changes", "service"),
    clean: acts("Deletes the data of", "service", "data-loss"),
    "reboot|poweroff|halt|kexec|soft-reboot|suspend|hibernate|rescue|emergency|isolate": SHUTS_DOWN,
  },
};

export const SERVICES: Family = {
  systemctl: SYSTEMCTL,
  "service rc-service": service,
  journalctl: {
    values:
      "-u|--unit -S|--since -U|--until -p|--priority -o|--output -t|--identifier -g|--grep " +
      "-c|--cursor --vacuum-time --vacuum-size --vacuum-files",
    roles: { "--cursor-file": "overwrite", "--file": "content", "-D|--directory": "name" },
    when: {
      "--rotate --flush --sync --relinquish-var --smart-relinquish-var --update-catalog": acts(
        "Rotates or flushes the",
        "journal",
      ),
      "--setup-keys": OPAQUE,
      "--vacuum-time --vacuum-size --vacuum-files": acts(
        "Deletes old entries of the",
        "journal",
        "data-loss",
      ),
    },
  },
  "systemd-analyze": {
    commands: {
      "time|blame|critical-chain|verify|security|calendar|cat-config|dump|plot": REPORTS,
    },
  },
  "systemd-cgls systemd-cgtop systemd-detect-virt": REPORTS,
  loginctl: {
    commands: {
      "list-sessions|list-users|session-status|user-status|show-session|show-user": REPORTS,
      "terminate-session|terminate-user|kill-session|kill-user": acts("Ends", "session", "lockout"),
    },
  },
  launchctl: {
    commands: {
      "list|print|print-disabled|blame|version": REPORTS,
      "load|bootstrap|start|kickstart|enable": acts("Starts", "service"),
      "unload|bootout|stop|kill|disable|remove": acts("Stops", "service", "outage"),
    },
  },
  supervisorctl: {
    commands: {
      "status|tail|pid|avail|version": REPORTS,
      "start|restart|reread|update": acts("Starts or restarts", "service"),
      "stop|shutdown|remove": acts("Stops", "service", "outage"),
    },
  },
  nginx: {
    flags: "-t -T -v -V -q",
    values: "-s",
    roles: { "-c -g -p -e": "opaque" },
    also: async (call, args) => {
      const signal = args.last("-s");
      if (signal === undefined && args.has("-t", "-T", "-v", "-V")) return "either";
      const verb =
        signal === undefined ? "start" : /^(reload|reopen)$/.test(signal) ? "reload" : "stop";
      return asSystemctl(call, [verb, "nginx"]);
    },
  },
  "reboot poweroff halt init telinit": SHUTS_DOWN,
  shutdown: { ...SHUTS_DOWN, when: { "-c": acts("Cancels the", "shutdown") } },
  crontab: {
    flags: "-i",
    values: "-u",
    ...acts("Replaces the", "crontab", "data-loss"),
    when: { "-l": { act: null }, "-e": OPAQUE, "-r": acts("Deletes the", "crontab", "data-loss") },
  },
  logrotate: {
    values: "-s|--state",
    roles: { "-l|--log": "overwrite" },
    opaque: true,
    when: { "-d|--debug": { opaque: false } },
  },
};

async function service(call: Call): Promise<Status | undefined> {
  const [name = HOLE, verb = HOLE, ...more] = call.args;
  if (name === "--status-all" && call.args.length === 1) return undefined;
  if (more.length > 0 || name.includes("/")) cannotFollow(call);
  return asSystemctl(call, [verb, name]);
}

/** So that a rule about `systemctl restart x` also holds for other ways to say it. */
function asSystemctl(call: Call, args: string[]): Promise<Status | undefined> {
  const by = { program: "systemctl", args, parent: call.by };
  call.trace.invocations.push(by);
  return runSpec(SYSTEMCTL, { ...call, by }, args);
}
