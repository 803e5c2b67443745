// The fence changes what a program can see and do on its machine. This says which commands it would
// break or mislead, and which reach past it.
import { formatList } from "@/lib/base";
import { BUILTINS, type Invocation, nameOf, TOOLS } from "@/lib/engine/shell";
import type { Assessment } from "../assessment";
import { SWITCHES_USER } from "../boundaries";
import type { Occupant } from "./walls";

export interface Fit extends Occupant {
  /** Why it must run outside the fence, as a sentence. */
  whyOutside?: string;
  /** What the fence will not hold of it, or will stop it from doing, as sentences. */
  cautions: string[];
}

/** They need the machine's own disks, mounts, network settings or processes, or start a server. */
const ADMINISTERS = names(`mount umount swapon swapoff fstrim losetup mkfs(\\..+)? mke2fs mkswap
  blkdiscard wipefs [cfs]?[fg]disk parted (e2)?fsck(\\..+)? xfs_\\w+ tune2fs e2label dumpe2fs partprobe
  fsfreeze badblocks blockdev blkid hdparm nvme multipath smartctl mdadm cryptsetup (rep)?quota
  (pv|vg|lv)(s|display|scan|create|remove|extend|reduce|resize|rename|change|convert|move) growpart
  resize2fs dmsetup zfs zpool btrfs exportfs drbdadm efibootmgr
  ip6?tables(-\\w+)? nft ufw ipset ipvsadm ip ifconfig route arp ifup ifdown dhclient ethtool tc bridge
  brctl conntrack netplan wg(-quick)? ping6? arping fping traceroute6? mtr tcpdump tshark nmap
  apt(-get)? aptitude dpkg dnf5? microdnf yum rpm zypper apk pacman snap flatpak dkms dracut
  update-(grub|initramfs) grub-install podman nerdctl ctr
  kill pkill killall5? renice taskset chrt prlimit lsof fuser ss netstat pmap pwdx iotop gcore
  sysctl modprobe insmod rmmod dmesg hwclock dmidecode lshw auditctl setenforce setsebool ipmitool
  service rc-service invoke-rc\\.d nginx haproxy apache2?ctl httpd php-fpm sshd postfix pg_ctl(cluster)?
  redis-server pm2 certbot logrotate crontab at batch atrm reboot poweroff halt shutdown
  passwd chsh chfn chage postqueue mailq chattr setcap mknod ntpdate udevadm semanage restorecon`);
const SETTING = /^(-s|--set|[^-+])/;
const DISK = /(^|=)\/dev\/([shv]d|xvd|nvme|mmcblk|md|dm-|loop|mapper\/|disk\/)/;

/** Inside the fence, other users are all "nobody", and each wall is one more mount. */
const SHOWS_OWNERS = names("stat getfacl namei id groups ps top htop pgrep pstree w df findmnt");
const SHOWS_OWNERS_WITH: Record<string, RegExp> = {
  ls: /^(-[a-zA-Z1]*[lngo]|--(format|full-time|numeric))/,
  find: /^-((no)?(user|group)|[ug]id|f?ls|f?printf)$/,
  tar: /^(-?[a-zA-Z]*[cru][a-zA-Z]*|--(create|append|update))$/,
};

const RENAMES = names("mv ln cp rsync rename");

/** What these ask for is done by a service that runs outside the fence. */
const ASKS_A_SERVICE = names(`systemctl systemd-run busctl machinectl supervisorctl monit sv
  docker(-compose)? crictl lxc incus virsh psql mysql mariadb redis-cli mongosh? clickhouse-client`);

/** `isRoot`: the command's user is root already, and so needs no new privilege. */
export function fitToFence(assessment: Assessment, isRoot: boolean): Fit {
  const calls = (assessment.calls ?? []).filter((it) => !it.elsewhere);
  const using = (isMeant: (call: Invocation) => boolean): string | undefined => {
    const found = [...new Set(calls.filter(isMeant).map(({ program }) => nameOf(program)))];
    return found.length > 0 ? formatList(found) : undefined;
  };
  const isBlind =
    (assessment.unread ?? []).some((it) => !ADMINISTERS.test(it.program)) ||
    calls.some((it) => isOnlyDescribed(it, calls));
  const raiser = isRoot ? undefined : using(({ program }) => SWITCHES_USER.test(program));
  const administrator = using(administers);
  const viewer = isRoot ? undefined : using(showsOwners);
  const client = using(({ program }) => ASKS_A_SERVICE.test(program));

  const whyOutside = [
    raiser && `${raiser} cannot raise privileges inside it.`,
    !isBlind && administrator && `${administrator} needs the machine itself.`,
    !isBlind && viewer && `Inside it, ${viewer} would show the wrong owners or mounts.`,
  ].find(Boolean);
  const cautions = [
    client && `${client} asks a service to act, and the fence does not hold that service.`,
    viewer && `${viewer} will show other users as nobody.`,
    administrator &&
      `${administrator} may fail: it is fenced too, as it runs with a program that Belay cannot read.`,
  ];
  const changes = [...assessment.affected, ...calls.flatMap((it) => it.rewrites ?? [])];
  return {
    isBlind,
    renames: !isBlind && calls.some(({ program }) => RENAMES.test(program)),
    changes: changes.map(({ path }) => path),
    whyOutside: whyOutside || undefined,
    cautions: whyOutside ? [] : cautions.flatMap((it) => it || []),
  };
}

/** A rule file's word for what a program does is no proof of it. */
function isOnlyDescribed(call: Invocation, calls: Invocation[]): boolean {
  const isKnown =
    TOOLS.has(call.program) || BUILTINS.has(call.program) || ADMINISTERS.test(call.program);
  return !isKnown && !calls.some(({ parent }) => parent === call);
}

function administers({ program, args }: Invocation): boolean {
  const setsMachine = /^(date|hostname)$/.test(program) && args.some((it) => SETTING.test(it));
  return ADMINISTERS.test(program) || setsMachine || args.some((it) => DISK.test(it));
}

function showsOwners({ program, args }: Invocation): boolean {
  const option = Object.hasOwn(SHOWS_OWNERS_WITH, program) && SHOWS_OWNERS_WITH[program];
  return option ? args.some((it) => option.test(it)) : SHOWS_OWNERS.test(program);
}

function names(patterns: string): RegExp {
  return new RegExp(`^(${patterns.split(/\s+/).join("|")})$`);
}
