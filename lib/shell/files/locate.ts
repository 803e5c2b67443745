import { emit, type Context } from "../context";
import { isKnown, showHoles } from "../holes";
import { pastLimit } from "../limits";
import { below } from "../paths";
import type { Place } from "./disk";
import type { Node } from "./overlay";

export function absolute(at: Context, word: string): string {
  return word.startsWith("/") ? word : below(at.scope.cwd, word);
}

/** Where a word leads, or undefined if it holds something unknown. */
export async function find(at: Context, word: string, follow: boolean): Promise<Place | undefined> {
  const path = absolute(at, word);
  if (!isKnown(path)) return undefined;
  // The empty word names no file at all.
  if (word === "") return { path: below(path, "''"), absence: "orphan", via: [] };
  return at.disk.resolve(path, follow);
}

/** Like `find`, for a path about to be changed: whatever cannot be seen is reported. */
export async function locate(
  at: Context,
  word: string,
  follow: boolean,
): Promise<Place | undefined> {
  const place = await find(at, word, follow);
  if (!place) return unseen(at, whyUnresolved(word));
  if (place.unsure) unseen(at, `Where ${word} leads is only known once the command runs.`);
  else if (place.absence === "hidden") unseen(at, `Belay is not allowed to look at ${word}.`);
  return place;
}

function unseen(at: Context, why: string): undefined {
  emit(at, { kind: "unknown", why, unseen: true });
}

export function whyUnresolved(word: string): string {
  if (isKnown(word)) return `The working folder for ${word} is only known once the command runs.`;
  const shown = showHoles(word);
  return `${shown === "…" ? "A path" : `The path ${shown}`} is only known once the command runs.`;
}

export async function prefetch(at: Context, words: string[]): Promise<void> {
  if (words.length < 2) return;
  await at.disk.prefetch(words.map((word) => absolute(at, word)).filter(isKnown));
}

/** What is below a folder. A part that cannot be listed is reported as unknown. */
export async function contents(
  at: Context,
  folder: string,
  purpose: "read" | "change",
): Promise<Node[]> {
  const { entries, gap } = await at.disk.tree(folder, at.trace.left("files"));
  at.trace.spend("files", entries.length);
  const minor = purpose === "read";
  if (gap === "limit") emit(at, { kind: "unknown", why: pastLimit("files"), minor, unseen: true });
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
