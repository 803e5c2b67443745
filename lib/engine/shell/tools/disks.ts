import { emit } from "../context";
import { contents, find } from "../files/locate";
import { perform } from "./perform";
import { acts, OPAQUE, REPORTS, type Family } from "./spec";

const ERASES = acts("Erases", "disk", "data-loss");
const PARTITIONS = acts("Repartitions", "disk", "data-loss");
const ONLY_LOOKS = { act: null };

export const DISKS: Family = {
  df: { values: "-t|--type -x|--exclude-type -B|--block-size" },
  "lsblk findmnt iostat lsscsi quota repquota sync dumpe2fs xfs_info filefrag": REPORTS,
  "nfsstat nfsiostat cifsiostat e2freefrag findfs": { flags: "-c -s -m -n -l -o -h" },
  duf: { unbundled: true },
  blkid: { roles: { "-c|--cache-file": "opaque" }, when: { "-g|--garbage-collect": OPAQUE } },
  ncdu: { roles: { "-o": "overwrite" }, operands: ["name"] },

  mount: {
    values: "-t|--types -o|--options",
    sets: { verb: "Mounts", resource: "file system" },
    also: async (call, args): Promise<undefined> => {
      const isReadOnly = args.has("-r") || args.all("-o").some((it) => /\bro\b/.test(it));
      if (isReadOnly && args.all("-o").some((it) => it.includes("remount")))
        perform(call, acts("Stops all writing to", "file system", "outage"), args.operands);
      // What the folder held is out of reach while something is mounted on it.
      const place =
        args.operands.length > 1 ? await find(call, args.operands.at(-1) ?? "", true) : undefined;
      const hidden = place?.node?.type === "folder" ? await contents(call, place.path, "read") : [];
      if (hidden.length > 0)
        perform(call, acts("Hides the files in", "folder", "outage"), args.operands.slice(-1));
    },
    when: { "-a|--all -L|--label -U|--uuid --source --target": acts("Mounts", "file system") },
  },
  // Unless forced, it refuses a file system that is in use.
  umount: {
    ...acts("Unmounts", "file system"),
    when: {
      "-f|--force -l|--lazy -a|--all -A|--all-targets -R|--recursive -r|--read-only": acts(
        "Unmounts",
        "file system",
        "outage",
      ),
    },
  },
  swapon: {
    ...acts("Turns on", "swap"),
    when: { "-s|--summary --show": ONLY_LOOKS, "-a|--all": acts("Turns on", "swap") },
  },
  swapoff: acts("Turns off", "swap", "outage"),
  fstrim: { ...acts("Trims", "file system"), when: { "-n|--dry-run": ONLY_LOOKS } },
  losetup: {
    sets: { verb: "Sets up", resource: "loop device" },
    when: { "-d|--detach -D|--detach-all": acts("Detaches", "loop device", "outage") },
  },

  "mkfs mkfs.ext2 mkfs.ext3 mkfs.ext4 mkfs.xfs mkfs.btrfs mkfs.vfat mkfs.fat mkfs.ntfs mke2fs mkswap blkdiscard pvcreate":
    { ...ERASES, values: "-t|--type -L -U -b -m -O -E", operands: ["overwrite"] },
  wipefs: { when: { "-a|--all -o|--offset": ERASES, "-n|--no-act": ONLY_LOOKS } },
  "fdisk gdisk cfdisk": { ...PARTITIONS, when: { "-l|--list": ONLY_LOOKS } },
  sfdisk: { ...PARTITIONS, flags: "", when: { "-l|--list -d|--dump -J|--json": ONLY_LOOKS } },
  sgdisk: {
    flags: "-p|--print -v|--verify",
    when: { "-Z|--zap-all -z|--zap -o|--clear -d|--delete": PARTITIONS },
  },
  parted: {
    flags: "-l|--list -s|--script -m|--machine",
    also: async (call, args): Promise<undefined> => {
      const commands = args.operands.slice(1).join(" ");
      const onlyPrints = args.has("-l") || /^(unit \w+ )?print( free| all)?$/.test(commands);
      if (!onlyPrints)
        emit(call, { kind: "act", ...PARTITIONS.act, names: args.operands.slice(0, 1) });
    },
  },
  "fsck e2fsck fsck.ext2 fsck.ext3 fsck.ext4 fsck.vfat xfs_repair": {
    ...acts("Repairs", "file system", "data-loss"),
    when: { "-n -N": ONLY_LOOKS, "-y -p -a -L": acts("Repairs", "file system", "data-loss") },
  },
  tune2fs: {
    flags: "-l",
    values: "-m -c -i -L -r -e",
    when: { "-m -c -i -L -r -e": acts("Tunes", "file system") },
  },
  "e2label fatlabel": { sets: { verb: "Labels", resource: "file system", above: 1 } },
  "partprobe e4defrag xfs_fsr": acts("Maintains", "disk"),
  fsfreeze: {
    when: {
      "-u|--unfreeze": acts("Thaws", "file system"),
      "-f|--freeze": acts("Freezes", "file system", "outage"),
    },
  },
  badblocks: {
    flags: "-s -v",
    values: "-b -c",
    roles: { "-o": "overwrite" },
    when: { "-w -n": ERASES },
  },
  blockdev: {
    flags: "--report --getsize64 --getsz --getss --getbsz --getpbsz --getro --getra",
    when: {
      "--setra --setrw --rereadpt --flushbufs": acts("Tunes", "disk"),
      "--setro": acts("Locks", "disk", "outage"),
    },
  },
  hdparm: {
    flags: "-I -i -C -g -t -T",
    when: {
      "--security-erase --security-erase-enhanced --trim-sector-ranges --write-sector": ERASES,
    },
  },
  nvme: {
    flags: "-H -v",
    values: "-o|--output-format",
    commands: {
      "list|list-subsys|smart-log|error-log|id-ctrl|id-ns|fw-log": REPORTS,
      "format|sanitize|delete-ns|write-zeroes": ERASES,
    },
  },
  multipath: { ...OPAQUE, flags: "", when: { "-l": { opaque: false } } },
  smartctl: {
    flags:
      "-a|--all -x|--xall -i|--info -H|--health -A|--attributes -c|--capabilities -j|--json --scan",
    values: "-d|--device -l|--log -t|--test",
    when: { "-t|--test": acts("Tests", "disk") },
  },
  mdadm: {
    flags: "-D|--detail -E|--examine -Q|--query -s|--scan -v|--verbose --manage",
    when: {
      "-a|--add --re-add -A|--assemble": acts("Extends", "disk array"),
      "-C|--create --zero-superblock -S|--stop -f|--fail -r|--remove": acts(
        "Changes",
        "disk array",
        "data-loss",
      ),
    },
  },
  cryptsetup: {
    commands: {
      "status|luksDump|isLuks|luksUUID": { flags: "" },
      "open|luksOpen|luksAddKey|resize": acts("Opens or extends", "encrypted disk"),
      "close|luksClose|luksSuspend": acts("Closes", "encrypted disk", "outage"),
      "luksRemoveKey|luksKillSlot|luksChangeKey": acts(
        "Removes a key of",
        "encrypted disk",
        "lockout",
      ),
      "luksFormat|erase|luksErase": ERASES,
    },
  },
  diskutil: {
    commands: { "list|info": REPORTS, "eraseDisk|eraseVolume|zeroDisk|partitionDisk": ERASES },
  },
};
