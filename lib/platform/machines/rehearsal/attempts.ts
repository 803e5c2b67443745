// Puts into words the system calls that would reach outside a rehearsal, and so come to nothing in it.
import { existsSync } from "node:fs";
import type { SystemCall } from "./strace";

const MACHINE_CALLS =
  `mount umount2 fsopen open_tree setns unshare reboot swapon swapoff settimeofday
  clock_settime sethostname init_module finit_module delete_module syslog bpf ptrace open_by_handle_at
  shmget msgget semget mq_open`.split(/\s+/);
const SENDS = ["sendto", "sendmsg", "sendmmsg"];
const SIGNALS = ["kill", "pidfd_open"];
const ATTRIBUTES = ["set", "remove"].flatMap((verb) =>
  ["", "l", "f"].map((it) => `${it}${verb}xattr`),
);

export const ATTEMPT_CALLS = [
  ...["connect", "bind", "socket", ...SENDS, ...SIGNALS],
  ...[...ATTRIBUTES, ...MACHINE_CALLS],
];

/** The C library asks these for the names of users, and reads /etc/passwd if they do not answer. */
const NAME_SERVICE = /^(\/var)?\/(run\/(nscd|systemd\/userdb)|lib\/sss\/pipes)\//;
/** An access list of this size says no more than the file's mode does. `cp -p` and `sed -i` write one. */
const PLAIN_ACCESS_LIST = /, 28, 0$/;

/** To these, each overlay is a disk of its own, and a file is on another disk than its folder. */
const GOES_BY_MOUNTS =
  /^(mountpoint|findmnt|du .*(?<= )(-[a-zA-Z]*x[a-zA-Z]*|--one-file-system)|find .*-(xdev|mount|fstype))( |$)/s;

/** A sentence, if a rehearsal's own mounts would mislead the program. */
export function describeMisled(program: string, args: string[]): string | undefined {
  return GOES_BY_MOUNTS.test([program, ...args].join(" "))
    ? `Asked ${program} where disks are mounted, which a rehearsal cannot tell it.`
    : undefined;
}

/** A sentence, if the call is such an attempt. */
export function describeAttempt(call: SystemCall): string | undefined {
  const { name, printed, error } = call;
  if (name === "connect" || SENDS.includes(name)) return describeConnection(call);
  if (name === "bind") {
    // Libraries take any free port just to learn whether there is IPv6.
    const address = addressIn(call);
    return address && !address.endsWith(":0") ? `Tried to listen on ${address}.` : undefined;
  }
  if (name === "socket")
    return /^AF_(UNIX|INET)/.test(printed) ? undefined : "Tried to look at the machine's network.";
  if (SIGNALS.includes(name)) return describeSignal(call);
  if (ATTRIBUTES.includes(name)) {
    const isPlain = isAboutAcl(call)
      ? name.includes("remove") || PLAIN_ACCESS_LIST.test(printed)
      : error !== undefined;
    return isPlain ? undefined : "Changed a file's extended attributes, which are not rehearsed.";
  }
  return MACHINE_CALLS.includes(name) ? `Tried to use the system call ${name}.` : undefined;
}

export function isAboutAcl({ name, texts }: SystemCall): boolean {
  return (
    ATTRIBUTES.includes(name) && texts.some(({ text }) => text.startsWith("system.posix_acl_"))
  );
}

function describeConnection(call: SystemCall): string | undefined {
  const address = addressIn(call);
  if (!address) return call.name === "connect" ? "Tried to open a connection." : undefined;
  if (address.endsWith(":53")) return "Tried to look up a host's name.";
  // With no such socket, it would fail in the same way for real.
  if (address.startsWith("/") && (NAME_SERVICE.test(address) || !existsSync(address))) return;
  return `Tried to connect to ${address}.`;
}

function addressIn({ printed }: SystemCall): string | undefined {
  const [, port, host] = /_port=htons\((\d+)\).*?"(.*?)"/.exec(printed) ?? [];
  const [, isAbstract = "", socket] = /sun_path=(@?)"(.*?)"/.exec(printed) ?? [];
  const text = Buffer.from((host ?? socket ?? "").replaceAll("\\x", ""), "hex").toString();
  if (port) return text.includes(":") ? `[${text}]:${port}` : `${text}:${port}`;
  return socket && isAbstract + text;
}

function describeSignal({ printed, error }: SystemCall): string | undefined {
  const [target, signal] = printed.split(", ");
  // The rehearsal's first process asks this once the command has ended.
  if (target === "-1" && signal === "0")
    return error ? undefined : "Left a process running when it ended.";
  if (target === "-1") return "Tried to signal every process.";
  return error || target === "1" ? `Tried to signal process ${target}.` : undefined;
}
