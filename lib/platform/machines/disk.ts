import { statfs } from "node:fs/promises";
import { each, inSlices } from "@/lib/base";
import type { HostFacts } from "@/lib/engine/shell";
import { spaceAt } from "./space";

/** What an ordinary user may still write on the disk that holds `path`; null if it cannot be read. */
export async function freeBytes(path: string): Promise<number | null> {
  return (await spaceAt(path))?.freeBytes ?? null;
}

/** The same, on any host. */
export async function freeBytesAt(path: string, facts: HostFacts): Promise<number | null> {
  return (await facts.space?.(path))?.freeBytes ?? null;
}

/** Counts those of `files` that are gone. One that cannot be looked at does not count. */
export async function measureRemoved(
  files: { path: string; bytes: number }[],
  facts: HostFacts,
): Promise<{ files: number; bytes: number }> {
  const sizes = new Map<string, number>();
  await inSlices(each(files, ({ path, bytes }) => sizes.set(path, bytes)));
  const found = await (facts.root ?? facts).stat([...sizes.keys()]);
  const gone = [...sizes.values()].filter((_, index) => found[index] === "missing");
  return { files: gone.length, bytes: gone.reduce((sum, bytes) => sum + bytes, 0) };
}

export const NEARLY_FULL = 0.1;

export async function isNearlyFull(path: string): Promise<boolean> {
  const disk = await statfs(path).catch(() => null);
  return disk !== null && disk.bavail < disk.blocks * NEARLY_FULL;
}
