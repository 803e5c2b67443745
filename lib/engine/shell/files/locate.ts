import { emit, type WalkContext } from "../context";
import type { Tree } from "../facts";
import { isKnown, showHoles } from "../holes";
import { LIMITS, pastLimit } from "../limits";
import { below, isWithin } from "../paths";
import type { Place } from "./disk";
import type { Node } from "./overlay";

/** A brief pass lists this many files in all, which is enough to suggest a better command. */
const BRIEF_FILES = 12_000;
/** Past the limit, a folder that a rule restricts is still listed this far. */
const FILES_PAST_LIMIT = 5000;

export function absolute(at: WalkContext, word: string): string {
  return word.startsWith("/") ? word : below(at.scope.cwd, word);
}

/** Where a word leads, or undefined if it holds something unknown. */
export async function find(
  at: WalkContext,
  word: string,
  follow: boolean,
): Promise<Place | undefined> {
  const path = absolute(at, word);
  if (!isKnown(path)) return undefined;
  // The empty word names no file at all.
  if (word === "") return { path: below(path, "''"), absence: "orphan", via: [] };
  return at.disk.resolve(path, follow);
}

/** Like `find`, for a path about to be changed: whatever cannot be seen is reported. */
export async function locate(
  at: WalkContext,
  word: string,
  follow: boolean,
): Promise<Place | undefined> {
  const place = await find(at, word, follow);
  if (!place) return unseen(at, whyUnresolved(word));
  if (at.by) at.trace.operands.push({ by: at.by, word, cwd: at.scope.cwd, path: place.path });
  if (place.unsure) unseen(at, `Where ${word} leads is only known once the command runs.`);
  else if (place.absence === "hidden") unseen(at, `Belay is not allowed to look at ${word}.`, true);
  return place;
}

function unseen(at: WalkContext, why: string, isHidden?: true): undefined {
  emit(at, { kind: "unknown", why, unseen: true, isHidden });
}

export function whyUnresolved(word: string): string {
  if (isKnown(word)) return `The working folder for ${word} is only known once the command runs.`;
  const shown = showHoles(word);
  return `${shown === "…" ? "A path" : `The path ${shown}`} is only known once the command runs.`;
}

export async function prefetch(at: WalkContext, words: string[]): Promise<void> {
  if (words.length < 2) return;
  await at.disk.prefetch(words.map((word) => absolute(at, word)).filter(isKnown));
}

/** What is below a folder. A part that cannot be listed is reported as unknown. */
export async function contents(
  at: WalkContext,
  folder: string,
  purpose: "read" | "change",
): Promise<Node[]> {
  const { entries, gap } = await treeWithinBudget(at, folder);
  const minor = purpose === "read";
  if (gap === "limit") {
    const isFull = at.trace.pass.effort === "full";
    const why = isFull ? pastLimit("files") : `Belay has not listed all of ${folder}.`;
    emit(at, { kind: "unknown", why, minor, unseen: true });
  }
  // What Belay cannot read, a command with the same privilege cannot read either.
  if (gap === "hidden" && (at.elevated || !minor)) {
    emit(at, {
      kind: "unknown",
      why: `Belay is not allowed to list all of ${folder}.`,
      minor,
      unseen: true,
    });
  }
  return entries;
}

export async function treeWithinBudget(
  at: WalkContext,
  folder: string,
): Promise<Tree & { entries: Node[] }> {
  const { budget, pass } = at.trace;
  const used = LIMITS.files.most - budget.left("files");
  const most = { glance: 0, brief: BRIEF_FILES - used, full: budget.left("files") }[pass.effort];
  const tree: Tree = most > 0 ? await at.disk.tree(folder, most) : { entries: [], gap: "limit" };
  budget.spend("files", tree.entries.length);
  if (tree.gap !== "limit") return tree;
  pass.isCut ||= pass.effort !== "full";
  if (pass.effort !== "full") return tree;

  // The part that was not listed may hold the very files that a rule is about.
  const entries = new Map(tree.entries.map((it) => [it.path, it]));
  for (const path of await pass.watched()) {
    const watched = isWithin(folder, path) ? folder : path;
    if (!isWithin(watched, folder)) continue;
    const { node, via } = await at.disk.resolve(watched, false);
    if (!node || via.length > 0) continue;
    const inside = node.type === "folder" ? await at.disk.tree(watched, FILES_PAST_LIMIT) : null;
    for (const entry of [node, ...(inside?.entries ?? [])]) entries.set(entry.path, entry);
  }
  entries.delete(folder);
  return { entries: [...entries.values()], gap: "limit" };
}
