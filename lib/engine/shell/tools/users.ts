import type { Call } from "../context";
import { remove } from "../files/change";
import { readInput } from "../files/read";
import { isKnown } from "../holes";
import type { Arguments } from "../options";
import { perform } from "./perform";
import { acts, cannotFollow, OPAQUE, REPORTS, type Family, type Spec } from "./spec";

const LOCKS_OUT = acts("Changes the access of", "user", "lockout");
const CHANGES = acts("Changes", "user");
const JOINS = acts("Adds a member to", "group");
const OTHER_ROOT = { "-R|--root -P|--prefix": "opaque" } as const;
const DELETES_USER: Spec = {
  ...acts("Deletes", "user", "lockout"),
  flags: "-f|--force -r|--remove|--remove-home -q|--quiet --system --group",
  also: removeHome,
};

export const USERS: Family = {
  "lslogins finger pinky logname members lid": REPORTS,
  "useradd adduser": {
    ...acts("Adds", "user"),
    values:
      "-c|--comment|--gecos -d|--home-dir|--home -e -g|--gid -G|--groups -k -p -s|--shell -u|--uid",
    roles: OTHER_ROOT,
  },
  "groupadd addgroup": { ...acts("Adds", "group"), values: "-g|--gid", roles: OTHER_ROOT },
  "userdel deluser": DELETES_USER,
  "groupdel delgroup": acts("Deletes", "group", "lockout"),
  groupmod: {
    ...acts("Changes", "group"),
    values: "-n|--new-name -g|--gid",
    when: { "-g|--gid -U|--users": LOCKS_OUT },
  },
  usermod: {
    flags: "-a|--append -L|--lock -U|--unlock -m|--move-home",
    values:
      "-G|--groups -g|--gid -s|--shell -c|--comment -d|--home -e|--expiredate -l|--login -p|--password -u|--uid",
    also: modify,
  },
  chsh: {
    flags: "-l|--list-shells",
    values: "-s|--shell",
    also: async (call, args) =>
      args.has("-l") && !args.has("-s") ? undefined : modify(call, args),
  },
  chfn: CHANGES,
  passwd: {
    ...LOCKS_OUT,
    flags: "-a|--all -q|--quiet --stdin",
    values: "-n|--mindays -x|--maxdays -w|--warndays -i|--inactive",
    when: {
      "-S|--status": { act: null },
      "-u|--unlock -n -x -w": CHANGES,
      "-l|--lock -d|--delete -e|--expire -i": LOCKS_OUT,
    },
  },
  "chpasswd newusers": LOCKS_OUT,
  chage: {
    flags: "-l|--list -i|--iso8601",
    values: "-m|--mindays -M|--maxdays -W|--warndays -d|--lastday -E|--expiredate -I|--inactive",
    also: async (call, args): Promise<undefined> => {
      // -1 takes a limit away.
      const expires = [...args.all("-E"), ...args.all("-I")].some((value) => value !== "-1");
      if (!args.has("-l") || expires) perform(call, expires ? LOCKS_OUT : CHANGES, args.operands);
    },
  },
  gpasswd: {
    ...LOCKS_OUT,
    flags: "",
    values: "-a|--add -d|--delete -M|--members",
    when: { "-a|--add": JOINS, "-d|--delete -M|--members": LOCKS_OUT },
  },
  faillock: { flags: "", values: "--user", when: { "--reset": acts("Unlocks", "user") } },
  "pwck grpck": { ...OPAQUE, flags: "-q", when: { "-r|--read-only": { opaque: false } } },
  visudo: {
    ...OPAQUE,
    flags: "-q|--quiet -s|--strict",
    roles: { "-f|--file": "name" },
    when: { "-c|--check": { opaque: false } },
  },
};

async function modify(call: Call, args: Arguments): Promise<undefined> {
  // Without `-a`, `-G` takes the user out of every other group.
  const losesGroups = args.has("-G") && !args.has("-a");
  const losesShell = args.all("-s").some((shell) => !/\/(ba|z|da|k|fi|t?c)?sh$/.test(shell));
  const locks = losesGroups || losesShell || args.has("-L", "-e", "-p", "-l", "-u", "-d");
  perform(call, locks ? LOCKS_OUT : CHANGES, args.operands);
}

async function removeHome(call: Call, args: Arguments): Promise<undefined> {
  if (!args.has("-r")) return;
  perform(call, acts("Deletes the files of", "user", "data-loss"), args.operands);
  const accounts = await readInput(call, "/etc/passwd");
  const fields = accounts.split("\n").map((line) => line.split(":"));
  const home = fields.find(([name]) => name === args.operands[0])?.[5];
  if (home && isKnown(accounts)) await remove(call, [home], "trees");
  // Its mail goes too.
  cannotFollow(call);
}
