import type { Call } from "../context";
import type { Action, Target } from "../effects";
import type { Arguments } from "../options";
import { onEach, perform, target } from "./perform";
import { acts, OPAQUE, REPORTS, type Family, type Spec } from "./spec";

/** A volume goes by its whole name and by each part: `vg0/data` is also `vg0` and `data`. */
function volumesIn(operand?: string): Target[] {
  const path = operand?.replace(/^\/dev\/(mapper\/)?|[@#].*/g, "");
  const names = new Set([path, ...(path?.split("/").filter(Boolean) ?? [])]);
  return [...names].map((name) => target("volume", name));
}

function changes(verb: string, harm?: Action["harm"]): Spec {
  return onEach(acts(verb, "volume", harm), volumesIn);
}

/** What lies inside a pool or a group goes with it, and is not named. */
function destroysAllOf(resource: string): Spec {
  return onEach(acts("Destroys", resource, "data-loss"), (it) => [
    ...volumesIn(it),
    target("volume"),
  ]);
}

function resize(grows: (args: Arguments) => boolean): Spec["also"] {
  return async (call: Call, args: Arguments) => {
    const action = grows(args) ? acts("Grows", "volume") : acts("Resizes", "volume", "data-loss");
    const [volume] = args.operands;
    return perform(call, action, args.operands.slice(0, 1), { targets: volumesIn(volume) });
  };
}

const SIZE = "-L|--size -l|--extents -n|--name";
const ZFS_DESTROY = destroysAllOf("dataset");
const LVM_REPORT: Spec = { roles: { "--config": "opaque" } };

/** Logical volumes, pools and their snapshots. */
export const VOLUMES: Family = {
  "pvs vgs lvs pvdisplay vgdisplay lvdisplay lvscan lvmdiskscan": LVM_REPORT,
  "pvscan vgscan": { flags: "-v|--verbose -s|--short" },
  "xfs_growfs growpart lvextend vgextend pvresize": { values: SIZE, ...changes("Grows") },
  "lvcreate vgcreate": { values: SIZE, ...acts("Creates", "volume") },
  "pvmove lvrename vgrename": changes("Moves"),
  "lvchange vgchange lvconvert": changes("Changes", "outage"),
  lvreduce: { values: SIZE, ...changes("Shrinks", "data-loss") },
  lvresize: {
    values: SIZE,
    also: resize((args) => /^\+/.test(args.last("-L") ?? args.last("-l") ?? "")),
  },
  // Without a size, it fills the device.
  resize2fs: { also: resize((args) => !args.has("-M") && args.operands.length < 2) },
  lvremove: changes("Removes", "data-loss"),
  "vgremove pvremove vgreduce": destroysAllOf("volume"),
  dmsetup: {
    flags: "-c --tree",
    commands: {
      "ls|info|status|deps": REPORTS,
      "remove|remove_all|suspend|wipe_table": destroysAllOf("volume"),
    },
  },

  zfs: {
    commands: {
      "list|get|diff|holds|version|userspace|groupspace": REPORTS,
      "snapshot|snap|create|clone|bookmark|hold": {
        values: "-o -V",
        ...acts("Creates", "dataset"),
      },
      "set|inherit|release|rename|promote|mount|share": changes("Changes"),
      "unmount|umount|unshare|unload-key": changes("Takes offline", "outage"),
      send: { secret: "a whole dataset", when: { "-n|--dryrun": { secret: undefined } } },
      "receive|recv": {
        ...changes("Receives into"),
        when: { "-F": acts("Rolls back", "dataset", "data-loss") },
      },
      destroy: {
        flags: "-n -v -p -r -R -f -d",
        also: async (call, args) => (args.has("-n") ? undefined : ZFS_DESTROY.also?.(call, args)),
      },
      rollback: changes("Rolls back", "data-loss"),
    },
  },
  zpool: {
    commands: {
      "list|status|iostat|get|history|version": { when: { "-c": OPAQUE } },
      "scrub|trim|clear|online|set|import|add|attach|replace": changes("Maintains"),
      "export|offline|detach|remove|split": changes("Takes offline", "outage"),
      "destroy|labelclear|create": destroysAllOf("pool"),
    },
  },
  btrfs: {
    commands: {
      "filesystem|fi|f": {
        commands: {
          "df|du|show|usage": REPORTS,
          "defragment|sync": changes("Maintains"),
          resize: changes("Resizes"),
        },
      },
      "subvolume|subvol|sub|su": {
        commands: {
          "list|l|li|show|sh|get-default": REPORTS,
          "create|c|cr|snapshot|snap|sn": acts("Creates", "subvolume"),
          "delete|del|d": {
            ...OPAQUE,
            operands: ["overwrite"],
            ...changes("Deletes", "data-loss"),
          },
        },
      },
      "scrub|balance": {
        commands: { status: REPORTS, "start|cancel|pause|resume": changes("Maintains") },
      },
      "device|dev": {
        commands: {
          "usage|stats": { flags: "-c -h" },
          add: changes("Grows"),
          "remove|delete": changes("Shrinks", "data-loss"),
        },
      },
      check: {
        flags: "--readonly -p",
        when: {
          "--repair --init-csum-tree --init-extent-tree": acts(
            "Repairs",
            "file system",
            "data-loss",
          ),
        },
      },
    },
  },
};
