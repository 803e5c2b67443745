// What each section of the file works with while it is applied.
import { isDeepStrictEqual } from "node:util";
import { isBelayError } from "@/lib/base";
import type { Context } from "@/lib/platform/context";
import type { Requester, Tx } from "@/lib/platform/db";
import type { Mistake, Path } from "./read";

export interface Work {
  ctx: Context;
  tx: Tx;
  by: Requester;
  changes: string[];
  /** The changes that take something away, which need `--prune`. */
  removals: string[];
  notes: string[];
  mistakes: Mistake[];
}

/** A refusal becomes a mistake at that place in the file, and the rest is still checked. */
export async function at<T>(
  mistakes: Mistake[],
  path: Path,
  step: () => Promise<T>,
): Promise<T | undefined> {
  try {
    return await step();
  } catch (error) {
    if (!isBelayError(error)) throw error;
    mistakes.push({ path, problem: error.message });
    return undefined;
  }
}

/** Such as "mode supervised → autonomous", for each key whose value differs. */
export function listDifferences(before: object, after: object): string[] {
  const [old, now] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  const spell = (value: unknown): string => [value ?? []].flat().join(", ") || "none";
  return [...new Set([...old.keys(), ...now.keys()])]
    .filter((key) => !isDeepStrictEqual(old.get(key), now.get(key)))
    .map((key) => `${key} ${spell(old.get(key))} → ${spell(now.get(key))}`);
}

export function findRepeats(section: string, entries: { name: string }[] = []): Mistake[] {
  const names = entries.map(({ name }) => name);
  return names.flatMap((name, index) =>
    names.indexOf(name) < index
      ? { path: [section, index], problem: `${name} is there twice. Keep one.` }
      : [],
  );
}

export function sortedOnce(items: string[]): string[] {
  return [...new Set(items)].sort();
}
