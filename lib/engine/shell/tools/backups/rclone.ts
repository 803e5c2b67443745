import type { Call } from "../../context";
import type { Action, Change } from "../../effects";
import { locate } from "../../files/locate";
import { read } from "../../files/read";
import { sweep } from "../../files/record";
import type { Arguments } from "../../options";
import { isOn } from "../choices";
import { perform, target } from "../perform";
import { isRemoteStore, SPAN, spanMs, storeAt } from "../retention";
import { acts, cannotFollow, REPORTS, type Family, type Spec } from "../spec";

const UNITS = {
  "|s": SPAN.second,
  m: SPAN.minute,
  h: SPAN.hour,
  d: SPAN.day,
  w: SPAN.week,
  M: SPAN.month,
  y: SPAN.year,
};
const DELETES = acts("Deletes files in", "store", "data-loss");

export const RCLONE: Family = {
  rclone: {
    network: true,
    shortEquals: true,
    flags:
      "-n|--dry-run -P|--progress -v|--verbose -q|--quiet -R|--recursive -c|--checksum -u|--update -i|--interactive --fast-list --size-only --one-way --json --rmdirs --ignore-existing " +
      "--files-only --dirs-only --human-readable --absolute --csv --no-traverse --download --immutable --stats-one-line --create-empty-src-dirs --track-renames --delete-after --delete-before --delete-during -M|--metadata",
    values:
      "--include --exclude --min-age --max-age --min-size --max-size --max-depth --transfers --checkers --bwlimit " +
      "-f|--filter --stats --log-level --retries --timeout --max-delete --order-by --tpslimit -F|--format",
    commands: {
      "ls|lsd|lsl|lsf|lsjson|tree|size|about|check|md5sum|sha1sum|hashsum|cryptcheck|listremotes|version":
        {
          also: refuseInlineRemotes,
        },
      cat: { secret: "files from a remote store" },
      config: {
        commands: { "file|paths": REPORTS, "show|dump": { secret: "rclone's keys" } },
        opaque: true,
      },
      "copy|copyto": changes(acts("Copies into", "store"), 1, "overwrite"),
      "mkdir|touch": changes(acts("Creates", "folder"), 0, "create"),
      "move|moveto": changes(acts("Moves files between", "store", "data-loss"), 0, "delete"),
      sync: changes(DELETES, 1, "delete"),
      "delete|deletefile|purge|rmdir|rmdirs|cleanup|dedupe|bisync": changes(DELETES, 0, "delete"),
    },
  },
};

/** A remote that is defined in its address can name a program to run. */
async function refuseInlineRemotes(call: Call, { operands }: Arguments): Promise<undefined> {
  if (operands.some((word) => /^:|^[^/:]*,/.test(word))) cannotFollow(call);
  await read(
    call,
    operands.filter((word) => !isRemoteStore(word)),
    "name",
  );
}

/** The operands from `first` on are changed. */
function changes(action: { act: Action }, first: number, change: Change): Spec {
  const also = async (call: Call, args: Arguments): Promise<undefined> => {
    await refuseInlineRemotes(call, args);
    if (isOn(args, "-n")) return;
    for (const address of args.operands.slice(first)) {
      const store = await storeAt(call, address);
      // `--min-age` spares young files, except where a sync removes what the source lacks.
      const keepsMs = first === 0 ? spanMs(args.last("--min-age"), UNITS) : undefined;
      const targets = isRemoteStore(address)
        ? [target("bucket", /:\/*([^/]*)/.exec(address)?.[1])]
        : [];
      perform(call, action, [store], { targets, retention: action.act.harm && { store, keepsMs } });
      const place = isRemoteStore(address) ? undefined : await locate(call, address, true);
      if (place) sweep(call, change, place.path, "some");
      if (place?.node || place?.absence === "hidden") cannotFollow(call);
    }
  };
  return { also };
}
