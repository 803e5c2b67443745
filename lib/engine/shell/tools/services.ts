import type { Call, Status } from "../context";
import type { Harm } from "../effects";
import { HOLE } from "../holes";
import { parseArguments, type Arguments } from "../options";
import { onEach, perform, target } from "./perform";
import { acts, cannotFollow, OPAQUE, REPORTS, runSpec, type Family, type Spec } from "./spec";
import { spell } from "./spellings";

const SHUTS_DOWN = onEach(
  acts("Shuts down or restarts the", "machine", "outage", ["stop", "restart"]),
  () => [target("service", "*")],
);

const SYSTEMCTL: Spec = {
  flags:
    "-a|--all -l|--full -q|--quiet -f|--force -r|--recursive --failed --user --system --now " +
    "--no-pager --no-legend --no-block --no-ask-password --plain --value --reverse --runtime " +
    "--after --before --wait --version -h|--help --no-wall --no-reload --show-types --with-dependencies " +
    "--legend -T|--show-transaction --global",
  values:
    "-t|--type --state -p|--property -P -n|--lines -o|--output -s|--signal --kill-whom --what --timestamp --job-mode",
  roles: { "-H|--host -M|--machine --root": "opaque" },
  commands: {
    "status|is-active|is-enabled|is-failed|is-system-running": { answers: true },
    show: {
      refine: (args) =>
        /Environment(,|$)|Credential/.test([...args.all("-p"), ...args.all("-P")].join())
          ? { secret: "a service's environment" }
          : {},
    },
    "cat|help|get-default|list-units|list-unit-files|list-timers|list-sockets": REPORTS,
    "list-dependencies|list-jobs|list-machines|list-paths|list-automounts": REPORTS,
    "show-environment": { secret: "the service manager's environment" },
    start: acts("Starts", "service"),
    reload: acts("Reloads", "service"),
    "restart|try-restart|condrestart|reload-or-restart|try-reload-or-restart|force-reload": acts(
      "Restarts",
      "service",
    ),
    "stop|kill|freeze": { also: stop },
    "enable|reenable|unmask": acts("Enables", "service"),
    // Until the next start of the machine, only `--now` stops anything.
    disable: {
      ...acts("Disables", "service"),
      when: { "--now": acts("Stops and disables", "service", "outage") },
    },
    mask: acts("Blocks", "service", "outage"),
    "set-default|preset|revert|link": acts("Changes the start-up of", "service"),
    "daemon-reload|daemon-reexec": acts("Reloads the", "service manager"),
    "reset-failed|set-property|thaw": acts("Changes", "service"),
    clean: acts("Deletes the data of", "service", "data-loss"),
    "reboot|poweroff|halt|kexec|soft-reboot|suspend|hibernate|hybrid-sleep|rescue|emergency|isolate":
      SHUTS_DOWN,
  },
};

export const SERVICES: Family = {
  systemctl: (call) => systemctl(call, call.args),
  "service rc-service invoke-rc.d": service,
  "systemd-analyze": {
    commands: {
      "time|blame|critical-chain|security|calendar|timespan|cat-config|unit-paths|dump|plot":
        REPORTS,
      verify: { when: { "--generators": OPAQUE } },
    },
  },
  "systemd-cgls systemd-cgtop systemd-detect-virt": REPORTS,
  loginctl: {
    commands: {
      "list-sessions|list-users|list-seats|session-status|user-status|show-session|show-user":
        REPORTS,
      "enable-linger|disable-linger": acts("Changes", "user"),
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
    // With no command, it takes commands from its input.
    opaque: true,
    commands: {
      "status|tail|pid|avail|version": REPORTS,
      "start|restart|reread|update": acts("Starts or restarts", "service"),
      "stop|shutdown|remove": acts("Stops", "service", "outage"),
    },
  },
  "pm2 monit": {
    flags: "--nostream --err --out --update-env -B",
    values: "--lines",
    opaque: true,
    commands: {
      "list|ls|status|summary|logs": REPORTS,
      "restart|reload": acts("Restarts", "service"),
      "stop|delete": acts("Stops", "service", "outage"),
    },
  },
  nginx: {
    flags: "-t -T -v -V -q",
    values: "-s -c",
    roles: { "-g -p -e": "opaque" },
    refine: (args) => ({ opaque: !args.all("-c").every(isInEtc) }),
    also: async (call, args) => {
      const signal = args.last("-s");
      if (signal === undefined && args.has("-t", "-T", "-v", "-V")) return "either";
      const verb =
        signal === undefined ? "start" : /^(reload|reopen)$/.test(signal) ? "reload" : "stop";
      return asSystemctl(call, [verb, "nginx"]);
    },
  },
  haproxy: {
    flags: "-c -V -q -v",
    values: "-f",
    answers: true,
    refine: (args) => ({ opaque: !args.has("-c", "-v") || !args.all("-f").every(isInEtc) }),
  },
  "reboot poweroff halt init telinit": SHUTS_DOWN,
  shutdown: (call) =>
    runSpec(call.args.includes("-c") ? acts("Cancels the", "shutdown") : SHUTS_DOWN, call),
  "apachectl apache2ctl": {
    flags: "-t -S -M -v -V -l",
    commands: {
      "configtest|status|fullstatus": { answers: true },
      "start|restart|graceful": controls("Restarts", "apache2"),
      "stop|graceful-stop": controls("Stops", "apache2", "outage"),
    },
    also: async (call) => (call.args.length === 0 ? cannotFollow(call) : undefined),
  },
  "a2ensite a2enmod a2enconf a2dissite a2dismod a2disconf": acts("Switches", "Apache setting"),
  sshd: { ...OPAQUE, flags: "", when: { "-t -T": { opaque: false } } },
  sv: {
    flags: "-v",
    values: "-w",
    commands: {
      "status|s": REPORTS,
      "up|start|restart|reload|hup|once": acts("Starts or restarts", "service"),
      "down|stop|kill|exit|shutdown|force-stop": acts("Stops", "service", "outage"),
    },
  },
  "gitlab-ctl": {
    flags: "",
    commands: {
      "status|service-list|tail": REPORTS,
      "start|restart|hup|reconfigure": onEach(
        acts("Starts or restarts", "service"),
        (name = "*") => [target("service", name)],
      ),
      "stop|kill|term|graceful-kill": onEach(acts("Stops", "service", "outage"), (name = "*") => [
        target("service", name),
      ]),
      "cleanse|uninstall": acts("Deletes the data of", "service", "data-loss"),
    },
  },
  "rc-status atq": REPORTS,
  atrm: acts("Cancels", "job"),
  "update-rc.d chkconfig rc-update": {
    flags: "--list",
    sets: { verb: "Changes the start-up of", resource: "service", above: 1 },
    when: { "--add --del": acts("Changes the start-up of", "service") },
  },
  certbot: {
    flags: "-q|--quiet -n|--non-interactive --nginx --apache --force-renewal --dry-run",
    values: "-d|--domain --cert-name",
    opaque: true,
    commands: {
      certificates: REPORTS,
      "renew|certonly": acts("Renews", "certificate"),
      "delete|revoke": acts("Withdraws", "certificate", "outage"),
    },
  },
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

/** Stopping a timer only puts off its next run. */
async function stop(call: Call, { operands }: Arguments): Promise<undefined> {
  const areTimers = operands.length > 0 && operands.every((unit) => unit.endsWith(".timer"));
  perform(call, acts("Stops", "service", areTimers ? undefined : "outage"), operands);
}

/** Settings from elsewhere can load code even while they are only being tested. */
function isInEtc(path: string): boolean {
  return path.startsWith("/etc/") && !path.includes("..");
}

function controls(verb: string, name: string, harm?: Harm): Spec {
  return onEach(acts(verb, "service", harm), () => [target("service", name)]);
}

async function service(call: Call): Promise<Status | undefined> {
  const words = call.args.filter((it) => !/^(-q|--quiet)$/.test(it));
  const [name = HOLE, verb = HOLE, ...more] = words;
  if (name === "--status-all" && call.args.length === 1) return undefined;
  if (more.length > 0 || name.includes("/")) cannotFollow(call);
  if (call.name !== "service") spell(call, ["service", ...words]);
  return asSystemctl(call, [verb, name]);
}

/** So that a rule about `systemctl restart x` also holds for other ways to say it. */
function asSystemctl(call: Call, args: string[]): Promise<Status | undefined> {
  const by = { program: "systemctl", args, parent: call.by };
  call.trace.invocations.push(by);
  return systemctl({ ...call, by }, args);
}

/** A ban on `restart postgresql` also means `try-restart`, and each instance of that unit. */
function systemctl(call: Call, words: string[]): Promise<Status | undefined> {
  const args = parseArguments(words, SYSTEMCTL);
  const [verb = "", ...units] = args.operands;
  const isNow = args.has("--now");
  const stops = (isNow && /^(disable|mask)$/.test(verb)) || (verb === "kill" && !args.has("-s"));
  const verbs = [
    verb,
    ...(/^(try-restart|condrestart)$/.test(verb) ? ["restart"] : []),
    ...(stops ? ["stop"] : []),
    ...(isNow && /^(re)?enable$/.test(verb) ? ["start"] : []),
  ];
  const names = new Set(units.flatMap((unit) => [unit, unit.replace(/@.*/s, "")]));
  const options = args.options.map(({ name }) => name);
  for (const it of verbs) spell(call, ["systemctl", it, ...names, ...options]);
  return runSpec(SYSTEMCTL, call, words);
}
