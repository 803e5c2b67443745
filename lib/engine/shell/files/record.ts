import { doubtAt, emit, type WalkContext } from "../context";
import type { Change } from "../effects";
import type { Entry } from "../facts";
import type { Node } from "./overlay";

const VACATES: ReadonlySet<Change> = new Set(["delete", "move", "convert"]);

/** Reports one change and carries it into the rest of the command. */
export function record(at: WalkContext, change: Change, node: Node): void {
  const { path } = node;
  if (at.idle) return aim(at, change, path);
  const certain = doubtAt(at) === 0;
  const folder = node.type === "folder";
  const file = folder || node.fresh ? undefined : asItIsToday(node);
  at.trace.effects.push({ kind: "change", change, path, folder, file, certain, by: at.by });

  const { overlay } = at.disk;
  if (change === "create") overlay.put(node, certain);
  else if (VACATES.has(change)) overlay.remove(node, certain);
  else overlay.alter(path);
}

/** For a change to the file itself and not to its name, which shows under each of its names. */
export function recordInPlace(at: WalkContext, change: Change, node: Node): void {
  record(at, change, node);
  const effect = at.trace.effects.at(-1);
  if (node.type !== "folder" && node.hardLinks > 1 && effect?.kind === "change")
    at.trace.sharedChanges.push({ effect, node });
}

export function aim(at: WalkContext, change: Change, path: string): void {
  emit(at, { kind: "aim", change, path });
}

export function sweep(at: WalkContext, change: Change, path: string, reach: "all" | "some"): void {
  if (at.idle) aim(at, change, path);
  else emit(at, { kind: "sweep", change, path, reach });
}

/** Something that the command makes, or that may be there unseen. */
export function freshNode(path: string, type: Node["type"]): Node {
  return { path, type, bytes: 0, modifiedMs: 0, hardLinks: 1, inode: 0, fresh: true };
}

function asItIsToday(node: Node): Entry {
  return node.origin ? { ...node, path: node.origin } : node;
}
