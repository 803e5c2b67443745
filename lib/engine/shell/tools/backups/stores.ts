import { emit, type Call } from "../../context";
import type { Action, Retention } from "../../effects";
import { locate } from "../../files/locate";
import { sweep } from "../../files/record";
import { HOLE } from "../../holes";
import { perform } from "../perform";
import { storeAt } from "../retention";
import { acts } from "../spec";

export const BACKS_UP = acts("Backs up", "folder");
export const MAINTAINS = acts("Maintains the", "backup store");
export const DELETES = acts("Deletes backups in", "store", "data-loss");
export const CHANGES_KEYS = acts("Changes the keys of the", "backup store", "lockout");

/** Reports that backups are deleted, and what is promised to stay. */
export async function prune(
  call: Call,
  address: string = HOLE,
  keeps: Omit<Retention, "store"> = {},
  action: { act: Action } = DELETES,
): Promise<undefined> {
  const store = await storeAt(call, address);
  perform(call, action, [store], { retention: { store, ...keeps } });
}

/** A restore may replace any file in the folder, unless it makes that folder itself. */
export async function restoreInto(call: Call, folder: string = HOLE): Promise<undefined> {
  const place = await locate(call, folder, true);
  const isNew = place?.absence === "missing" || place?.absence === "orphan";
  if (place) sweep(call, isNew ? "create" : "overwrite", place.path, "some");
  const action = acts("Restores into", "folder", isNew ? undefined : "data-loss");
  perform(call, action, [place?.path ?? folder]);
  if (!isNew)
    emit(call, {
      kind: "unknown",
      why: "Belay cannot tell which files a restore replaces.",
      unseen: true,
    });
}
