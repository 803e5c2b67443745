import type { Call } from "../../context";
import { find } from "../../files/locate";
import { readInput } from "../../files/read";
import { HOLE } from "../../holes";
import { parentOf } from "../../paths";

const MOST_ENTRIES = 1000;
const MOST_FILES = 100;
const MANIFEST_NAME = /\.(json|ya?ml)$/;

const piped = new WeakMap<Call, Promise<string>>();

/** The text behind `-f`, or a hole. An approval is bound to it. */
export function readManifest(call: Call, file: string): Promise<string> {
  if (file !== "-") return readInput(call, file);
  // Standard input can be claimed only once.
  const text = piped.get(call) ?? call.stdin.claim()();
  piped.set(call, text);
  return text;
}

/** Like `readManifest`, but a folder gives its manifests, in kubectl's order. */
export async function readManifests(
  call: Call,
  source: string,
  isRecursive: boolean,
): Promise<string[]> {
  const place = source === "-" ? undefined : await find(call, source, true);
  if (place?.node?.type !== "folder") return [await readManifest(call, source)];
  const { entries, gap } = await call.disk.tree(place.path, MOST_ENTRIES);
  const files = entries
    .filter(({ type, path }) => type !== "folder" && MANIFEST_NAME.test(path))
    .map(({ path }) => path)
    .filter((path) => isRecursive || parentOf(path) === place.path)
    .sort();
  if (gap || place.unsure || files.length > MOST_FILES) return [HOLE];
  const texts: string[] = [];
  for (const file of files) texts.push(await readInput(call, file));
  return texts;
}
