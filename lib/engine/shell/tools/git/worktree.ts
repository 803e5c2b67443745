import { emit, type Call } from "../../context";
import type { Change } from "../../effects";
import { find, locate } from "../../files/locate";
import { aim, record, sweep } from "../../files/record";
import { HOLE } from "../../holes";
import { below, parentOf } from "../../paths";

/** The top of the working tree, or the working folder if no repository can be seen above it. */
export async function topOf(call: Call): Promise<string> {
  const start = (await find(call, ".", true))?.path;
  if (start === undefined) return HOLE;
  for (let folder = start; ; folder = parentOf(folder)) {
    if ((await find(call, below(folder, ".git"), false))?.node) return folder;
    if (folder === "/") return start;
  }
}

/** A change that git can take back, which still counts where the whole repository is protected. */
export async function touch(call: Call, part: "" | ".git"): Promise<undefined> {
  const place = await find(call, below(await topOf(call), part), true);
  if (place) sweep(call, "append", place.path, "some");
}

/** Loses work in whatever the pathspecs can match. Only git knows which files those are. */
export async function discard(call: Call, change: Change, pathspecs: string[]): Promise<undefined> {
  for (const pathspec of pathspecs) {
    const place = await locate(call, await reachOf(call, pathspec), false);
    if (!place) continue;
    if (!place.node) aim(call, change, place.path);
    else if (place.node.type !== "folder")
      record({ ...call, doubt: call.doubt + 1 }, change, place.node);
    else {
      // Restoring the tracked files of /etc is not the ruin that wiping it would be.
      const isRestore = change === "overwrite" && parentOf(place.path) === "/";
      sweep(call, change, place.path, isRestore ? "some" : "all");
      const why = `Belay cannot see which files git would ${change} in ${place.path}.`;
      emit(call, { kind: "unknown", why, unseen: true });
    }
  }
}

/** A pattern reaches all that is below its last plain folder, and magic reaches the whole tree. */
export async function reachOf(call: Call, pathspec: string): Promise<string> {
  if (pathspec.startsWith(":")) return topOf(call);
  const glob = pathspec.search(/[*?[]/);
  if (glob === -1 || (await find(call, pathspec, false))?.node) return pathspec;
  return pathspec.slice(0, pathspec.lastIndexOf("/", glob) + 1) || ".";
}
