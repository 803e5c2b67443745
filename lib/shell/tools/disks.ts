import { emit } from "../context";
import { acts, OPAQUE, REPORTS, type Family } from "./spec";

const ERASES = acts("Erases", "disk", "data-loss");
const PARTITIONS = acts("Repartitions", "disk", "data-loss");
const ONLY_LOOKS = { act: null };

export const DISKS: Family = {
  df: { values: "-t|--type -x|--exclude-type -B|--block-size" },
  "lsblk findmnt iostat lsscsi quota repquota sync dumpe2fs xfs_info filefrag": REPORTS,
  "pvs vgs lvs pvdisplay vgdisplay lvdisplay": REPORTS,
  blkid: { roles: { "-c|--cache-file": "opaque" }, when: { "-g|--garbage-collect": OPAQUE } },
  ncdu: { roles: { "-o": "overwrite" }, operands: ["name"] },

  mount: {
    values: "-t|--types -o|--options",
    sets: { verb: "Mounts", resource: "file system", harm: "outage" },
    when: { "-a|--all -L|--label -U|--uuid --source --target": acts("Mounts", "file system") },
  },
  umount: acts("Unmounts", "file system", "outage"),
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
      const onlyPrints =
        args.operands.length === 0 || /^(unit \w+ )?print( free| all)?$/.test(commands);
      if (!onlyPrints)
        emit(call, { kind: "act", ...PARTITIONS.act, names: args.operands.slice(0, 1) });
    },
  },
  "fsck e2fsck fsck.ext4 xfs_repair": {
    ...acts("Repairs", "file system", "data-loss"),
    when: { "-n -N": ONLY_LOOKS, "-y -p -a -L": acts("Repairs", "file system", "data-loss") },
  },
  "xfs_growfs growpart lvextend vgextend pvresize": acts("Grows", "volume"),
  "lvcreate vgcreate": acts("Creates", "volume"),
  "resize2fs lvresize lvreduce": acts("Resizes", "volume", "data-loss"),
  "lvremove vgremove pvremove vgreduce": acts("Removes", "volume", "data-loss"),
  tune2fs: { flags: "-l" },
  smartctl: {
    flags:
      "-a|--all -x|--xall -i|--info -H|--health -A|--attributes -c|--capabilities -j|--json --scan",
    values: "-d|--device -l|--log -t|--test",
    when: { "-t|--test": acts("Tests", "disk") },
  },
  mdadm: {
    flags: "-D|--detail -E|--examine -Q|--query -s|--scan -v|--verbose",
    when: {
      "-C|--create --zero-superblock -S|--stop -f|--fail -r|--remove": acts(
        "Changes",
        "disk array",
        "data-loss",
      ),
    },
  },
  cryptsetup: {
    commands: { "status|luksDump|isLuks": { flags: "" }, "luksFormat|erase|luksErase": ERASES },
  },
  zfs: {
    commands: {
      "list|get|diff|holds|version": REPORTS,
      "snapshot|create|clone": acts("Creates", "dataset"),
      "destroy|rollback": acts("Destroys", "dataset", "data-loss"),
    },
  },
  zpool: {
    commands: {
      "list|status|iostat|get|history": { when: { "-c": OPAQUE } },
      scrub: acts("Scrubs", "pool"),
      "destroy|labelclear|create": acts("Destroys", "pool", "data-loss"),
    },
  },
  btrfs: {
    commands: {
      "filesystem|fi": { commands: { "df|du|show|usage": REPORTS } },
      subvolume: {
        commands: { "list|show": REPORTS, delete: acts("Deletes", "subvolume", "data-loss") },
      },
    },
  },
  diskutil: {
    commands: { "list|info": REPORTS, "eraseDisk|eraseVolume|zeroDisk|partitionDisk": ERASES },
  },
};
