import { emit, inDoubt, unknown, type WalkContext } from "../context";
import { isKnown } from "../holes";
import { nameOf, parentOf } from "../paths";
import type { Place } from "./disk";
import { absolute, contents, locate, prefetch } from "./locate";
import { aim, freshNode, record, recordInPlace, sweep } from "./record";

const SINKS = /^\/dev\/(null|zero|stdout|stderr|tty|fd\/[12])$/;

/** Which kinds of thing a removal takes. */
type Removal = "files" | "empty-folders" | "files-and-empty-folders" | "trees";

/** Removes paths, and says whether each was there to remove. */
export async function remove(at: WalkContext, words: string[], takes: Removal): Promise<boolean> {
  const listed = takes === "empty-folders" ? [] : at.disk.recall(at.scope.cwd, words);
  for (const file of listed) record(at, "delete", file);
  const unlisted = words.slice(listed.length);
  await prefetch(at, unlisted);
  let tookAll = true;
  for (const word of unlisted) {
    const place = await locate(at, word, false);
    if (place && (await removeOne(at, word, place, takes))) continue;
    tookAll = false;
    if (place?.absence === "hidden") record(at, "delete", freshNode(place.path, "file"));
    else if (place) aim(at, "delete", place.path);
  }
  return tookAll;
}

/** Writes to a file, through links, making it if need be. */
export async function write(
  at: WalkContext,
  word: string,
  how: "overwrite" | "append",
): Promise<void> {
  if (SINKS.test(word)) return;
  const place = await locate(at, word, true);
  if (!place || SINKS.test(place.path)) return;
  const { path, node, absence } = place;

  if (/^\/(proc|sys)\//.test(path)) {
    const action = { verb: "Changes", resource: "kernel setting", harm: "outage" } as const;
    emit(at, { kind: "act", ...action, names: [path] });
  } else if (node?.type === "device" || /^\/dev\/(?!shm\/)/.test(path)) {
    const action = { verb: "Writes over", resource: "device", harm: "data-loss" } as const;
    emit(at, { kind: "act", ...action, names: [path] });
  } else if (absence === "orphan" || node?.type === "folder" || word.endsWith("/")) {
    aim(at, how, path);
  } else if (!node) {
    record(at, absence === "hidden" ? how : "create", freshNode(path, "file"));
  } else {
    if (node.type === "other") unknown(at, `${path} is a pipe or socket: a program reads it.`);
    recordInPlace(at, how, node);
  }
}

export async function makeFolder(
  at: WalkContext,
  word: string,
  withParents: boolean,
): Promise<void> {
  const path = absolute(at, word).replace(/(?<=.)\/+$/, "");
  if (withParents && isKnown(path) && (await at.disk.resolve(path, true)).absence === "orphan") {
    await makeFolder(at, parentOf(path), true);
  }
  const place = await locate(at, word, false);
  if (!place) return;
  if (place.node || place.absence === "orphan") aim(at, "create", place.path);
  else record(at, "create", freshNode(place.path, "folder"));
}

interface Reach {
  recursive: boolean;
  /** Whether a link that is named is followed. */
  follow: boolean;
  /** Whether links met on the way have an owner or mode to change. */
  links: boolean;
}

export async function setPermissions(
  at: WalkContext,
  words: string[],
  reach: Reach,
): Promise<void> {
  await prefetch(at, words);
  for (const word of words) {
    const place = await locate(at, word, reach.follow);
    if (!place) continue;
    const node = place.absence === "hidden" ? freshNode(place.path, "file") : place.node;
    if (node) recordInPlace(at, "permissions", node);
    else aim(at, "permissions", place.path);
    if (node?.type !== "folder" || !reach.recursive || at.idle) continue;

    sweep(at, "permissions", node.path, "all");
    for (const entry of await contents(at, node.path, "change")) {
      if (reach.links || entry.type !== "link") recordInPlace(at, "permissions", entry);
    }
  }
}

async function removeOne(
  at: WalkContext,
  word: string,
  { node, path }: Place,
  takes: Removal,
): Promise<boolean> {
  if (!node || /^\.\.?$/.test(nameOf(word))) return false;
  if (node.type !== "folder") {
    if (takes !== "empty-folders") record(at, "delete", node);
    return takes !== "empty-folders";
  }
  if (takes === "files") return false;
  // `rm -r link/` empties the folder behind the link. BSD rm then removes it, and GNU rm does not.
  const named = await at.disk.resolve(absolute(at, word).replace(/(?<=.)\/+$/, ""), false);
  if (takes === "trees") {
    sweep(at, "delete", path, "all");
    const entries = at.idle ? [] : await contents(at, path, "change");
    for (const entry of entries) record(at, "delete", entry);
  } else {
    const names = await at.disk.names(path);
    const mayBeEmptied = at.disk.overlay.shakyFolders.has(path);
    if (names !== "hidden" && names.length > 0 && !mayBeEmptied) return false;
  }
  record(named.node?.type === "link" ? inDoubt(at) : at, "delete", node);
  return true;
}
