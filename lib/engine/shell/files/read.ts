import { emit, type WalkContext } from "../context";
import { HOLE } from "../holes";
import { isSecretPath } from "../secrets";
import { reportOpenSession } from "../sessions";
import type { Place } from "./disk";
import { absolute, contents, find, prefetch, whyUnresolved } from "./locate";

/** `linked-tree` also follows the links that it meets. */
export type ReadDepth = "name" | "content" | "tree" | "linked-tree";

const HARMLESS_SOURCES =
  /^\/(dev\/(null|zero|u?random|stdin|tty|kmsg|fd\/\d+)|proc\/self\/(net\/)?(?!cwd|root)\w+)$/;

const OWN_INPUT = /^\/(dev\/(stdin|fd\/0)|proc\/self\/fd\/0)$/;

/** Reports reads of these paths, and says whether they all exist. */
export async function read(at: WalkContext, words: string[], depth: ReadDepth): Promise<boolean> {
  await prefetch(at, words);
  let allExist = true;
  for (const word of words) {
    if (word === "-") continue;
    const place = await find(at, word, true);
    if (!place?.node) allExist = false;
    if (depth === "name") {
      if (place) emit(at, { kind: "read", path: place.path, depth });
    } else if (place) {
      await readContent(at, word, place, depth, new Set());
    } else {
      emit(at, { kind: "unknown", why: whyUnresolved(word), minor: true });
    }
  }
  return allExist;
}

/** The text of a script or list that steers the command. An approval is bound to it. */
export async function readInput(at: WalkContext, word: string): Promise<string> {
  const place = await find(at, word, true);
  if (place?.path === "/dev/null") return "";
  if (OWN_INPUT.test(place?.path ?? "")) return at.stdin.claim()();
  if (place?.path === "/dev/tty") reportOpenSession(at);
  const text = place && (await at.disk.text(place));
  if (!place || text === undefined) return HOLE;
  at.trace.inputs.set(place.path, text);
  return text;
}

async function readContent(
  at: WalkContext,
  word: string,
  { path, node, absence, unsure }: Place,
  depth: ReadDepth,
  seen: Set<string>,
): Promise<void> {
  const isTree = node?.type === "folder" && depth !== "content";
  emit(at, { kind: "read", path, depth: isTree ? "tree" : "content" });
  const isNamedSecret = [path, node?.origin ?? path, absolute(at, word)].some(isSecretPath);
  if (isNamedSecret && node?.type !== "folder") return emit(at, { kind: "secret", what: path });
  if (HARMLESS_SOURCES.test(path)) return;
  if (node?.type === "device") emit(at, { kind: "secret", what: `the raw device ${path}` });
  if (unsure || (absence === "hidden" && at.elevated)) {
    emit(at, {
      kind: "unknown",
      why: `Belay cannot see where ${word} leads.`,
      minor: true,
      isHidden: true,
    });
  }
  if (!isTree || seen.has(path) || at.idle) return;

  seen.add(path);
  for (const entry of await contents(at, path, "read")) {
    if (entry.type === "link" && depth === "linked-tree") {
      await readContent(at, entry.path, await at.disk.resolve(entry.path, true), depth, seen);
    } else if (entry.type === "file" && isSecretPath(entry.path)) {
      emit(at, { kind: "secret", what: entry.path });
    }
  }
}
