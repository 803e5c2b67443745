import { actsAt, destination } from "../places";
import { emit, unknown, type Call, type Status } from "../context";
import { HOLE, isKnown } from "../holes";
import { parseArguments, type Grammar } from "../options";
import { runElsewhere } from "./elsewhere";
import { cannotFollow, type Family } from "./spec";

const SSH: Grammar = {
  flags: "-4 -6 -a -C -k -n -q -T -t -v -x -V -G",
  values: "-b -B -c -D -E -e -F -I -i -J -L -l -m -O -o -P -p -Q -R -S -W -w",
  ordered: true,
};
/** These load other settings or code, write a file or open a tunnel. */
const BEYOND_A_COMMAND = ["-D", "-E", "-F", "-I", "-L", "-O", "-R", "-S", "-W", "-w"];
const PLAIN_SETTING =
  /^(BatchMode|Connect(Timeout|ionAttempts)|ServerAlive\w+|StrictHostKeyChecking|LogLevel|Port|User|Identit(yFile|iesOnly)|PreferredAuthentications|(Password|Pubkey)Authentication|Compression|RequestTTY)[= ]|^UserKnownHostsFile[= ]\/dev\/null$/i;
const THIS_MACHINE = /(^|@)(localhost|127\.[\d.]+|::1|0\.0\.0\.0)$/i;

/** Programs that run a command on another machine, or with another view of this one. */
export const REMOTE: Family = {
  ssh,
  chroot: {
    flags: "--skip-chdir",
    values: "--userspec --groups",
    ordered: true,
    also: (call, { operands: [root = HOLE, ...command] }) => {
      // The program is whatever that folder holds under its name.
      if (!/^\/(host\/?)?$/.test(root)) unknown(call, "Belay cannot see the programs in a chroot.");
      return runElsewhere(call, command, { where: `under ${root}`, cwd: "/" });
    },
  },
  nsenter: {
    flags: "-a|--all -F|--no-fork --preserve-credentials",
    joined: "-m|--mount -u|--uts -i|--ipc -n|--net -p|--pid -C|--cgroup -U|--user -r|--root",
    values: "-t|--target -S|--setuid -G|--setgid",
    ordered: true,
    also: (call, args) => {
      emit(call, { kind: "privilege" });
      if (!args.has("-a", "-m", "-r") && args.operands.length > 0)
        return call.engine.invoke(args.operands, { ...call, elevated: true });
      return runElsewhere(call, args.operands, {
        where: `beside process ${args.last("-t") ?? HOLE}`,
      });
    },
  },
};

/** The arguments of `ssh` that come before the command. */
export function sshLogin(args: string[]): string[] {
  const { operands } = parseArguments(parseArguments(args, SSH).operands.slice(1), SSH);
  return args.slice(0, args.length - operands.length);
}

async function ssh(call: Call): Promise<Status | undefined> {
  const before = parseArguments(call.args, SSH);
  const [host, ...rest] = before.operands;
  // Options may follow the host too.
  const after = parseArguments(rest, SSH);
  for (const args of [before, after]) {
    const isPlain = args.all("-o").every((setting) => PLAIN_SETTING.test(setting));
    if (!isPlain || args.strangers.length > 0 || args.has(...BEYOND_A_COMMAND)) cannotFollow(call);
  }
  if (host === undefined) return before.has("-V", "-Q") ? undefined : cannotFollow(call);
  if (before.has("-G")) return undefined;
  emit(call, { kind: "network" });
  const name = host.replace(/^ssh:\/\/|[^@]*@|:\d+$/g, "").toLowerCase();
  // Other settings can send the name to another machine.
  actsAt(call, destination("host", call.by?.isOpaque ? undefined : name));
  if (!call.args.every(isKnown)) cannotFollow(call);
  if (THIS_MACHINE.test(host)) unknown(call, "Belay cannot check its own machine through ssh.");
  const script = after.operands.join(" ") || (await call.stdin.claim()());
  return runElsewhere(call, script, { where: `on ${host}` });
}
