import { doubtAt, inDoubt, unknown, type WalkContext } from "../context";
import { below, nameOf } from "../paths";
import { write } from "./change";
import type { Place } from "./disk";
import { contents, find, locate } from "./locate";
import type { Node } from "./overlay";
import { read } from "./read";
import { aim, freshNode, record, sweep } from "./record";

/** What happens to a file that is already at the destination. */
export type Clobber = "always" | "never" | "maybe";

interface Copying {
  clobber: Clobber;
  recursive: boolean;
  /** Whether links are copied as the files that they point to. */
  follow: boolean;
  /** Whether a link at the destination is replaced, not written through. */
  replace?: boolean;
}

/** Pairs each source with its new path, as cp, mv and ln do with their last operand. */
export async function destinations(
  at: WalkContext,
  sources: string[],
  target: string,
  treatAs: "folder" | "file" | "either" | "either-unfollowed",
): Promise<[source: string, destination: string][]> {
  const place = await find(at, target, treatAs !== "either-unfollowed");
  const looksLikeFolder = place?.node?.type === "folder" || sources.length > 1;
  const into = treatAs === "folder" || (treatAs !== "file" && looksLikeFolder);
  return sources.map((source) => [source, into ? below(target, nameOf(source)) : target]);
}

export async function move(
  at: WalkContext,
  from: string,
  to: string,
  clobber: Clobber,
): Promise<void> {
  const source = await locate(at, from, false);
  const target = await locate(at, to, false);
  if (!source) return;
  const node = source.absence === "hidden" ? freshNode(source.path, "file") : source.node;
  const hasNoFolder = target?.absence === "orphan" || (to.endsWith("/") && node?.type === "file");
  const isBlocked = hasNoFolder || (target?.node && clobber === "never");
  if (!node || isBlocked || target?.path === source.path || at.idle) {
    if (target) aim(at, "overwrite", target.path);
    return aim(at, "move", source.path);
  }

  const here = target?.node && (clobber === "maybe" || node.type === "folder") ? inDoubt(at) : at;
  const inside = node.type === "folder" ? await contents(at, node.path, "change") : [];
  if (node.type === "folder") sweep(here, "move", node.path, "all");
  const since = at.trace.effects.length;
  if (target?.node) record(here, "overwrite", target.node);
  if (target && !node.fresh)
    at.trace.moves.push({ from: node.path, to: target.path, origin: node.origin ?? node.path });
  for (const entry of [node, ...inside]) {
    record(here, "move", entry);
    if (!target) continue;
    const path = target.path + entry.path.slice(node.path.length);
    arrive(here, target, { ...entry, path, origin: entry.origin ?? entry.path });
  }
  if (node.type === "file") noteCopy(at, since, node.path);
}

export async function copy(at: WalkContext, from: string, to: string, how: Copying): Promise<void> {
  const source = await find(at, from, how.follow);
  const node = source?.node;
  const depth = how.follow ? "linked-tree" : "tree";
  if (node?.type !== "link") await read(at, [from], how.recursive ? depth : "content");
  if (!node || (node.type === "folder" && !how.recursive)) {
    const mayExist = !source || source.absence === "hidden";
    if (mayExist && how.recursive) unknown(at, "Belay cannot see what would be copied.");
    const uncertain = mayExist ? inDoubt(at) : { ...at, idle: true };
    return write(uncertain, to, "overwrite");
  }

  await copyOne(at, node, to, how);
  if (node.type !== "folder" || at.idle) return;
  for (const entry of await contents(at, node.path, "change")) {
    if (entry.type === "link" && how.follow) {
      unknown(at, `The copy follows the link ${entry.path}, and Belay does not.`);
    }
    await copyOne(at, entry, to + entry.path.slice(node.path.length), how);
  }
}

/** Puts a new file or link at a path without following a link that is there. */
export async function place(
  at: WalkContext,
  word: string,
  made: Partial<Node>,
  clobber: Clobber,
): Promise<void> {
  const target = await locate(at, word, false);
  if (!target) return;
  if (target.absence === "orphan" || (target.node && clobber === "never")) {
    return aim(at, "create", target.path);
  }
  const here = target.node && clobber === "maybe" ? inDoubt(at) : at;
  if (target.node) record(here, "overwrite", target.node);
  arrive(here, target, { ...freshNode(target.path, "file"), ...made });
}

async function copyOne(at: WalkContext, node: Node, to: string, how: Copying): Promise<void> {
  if (node.type === "link")
    return place(at, to, { type: "link", target: node.target }, how.clobber);
  const existing = (await find(at, to, true))?.node;
  const since = at.trace.effects.length;
  if (node.type === "folder") {
    if (!existing) await place(at, to, { type: "folder" }, "never");
    else aim(at, "create", existing.path);
  } else if (how.replace || (existing && how.clobber === "never")) {
    await place(at, to, {}, how.clobber);
  } else {
    await write(existing && how.clobber === "maybe" ? inDoubt(at) : at, to, "overwrite");
  }
  if (node.type === "file") noteCopy(at, since, node.path);
}

export function noteCopy(at: WalkContext, since: number, from: string): void {
  at.trace.watcher?.wrote?.(at, since, { kind: "copied", from });
}

function arrive(at: WalkContext, target: Place, node: Node): void {
  if (target.node?.type === "link") at.disk.overlay.shaky.add(target.path);
  if (node.path !== target.path || !target.node) record(at, "create", { ...node, fresh: true });
  if (!at.idle) at.disk.overlay.put(node, doubtAt(at) === 0);
}
