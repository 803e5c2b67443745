import { accessSync, constants, lstatSync, type Stats } from "node:fs";
import { dirname } from "node:path";
import { setImmediate as yieldToOthers } from "node:timers/promises";
import { onDisk } from "@/lib/base";
import { type Barrier, BARRIERS } from "./files";

/** Synchronous calls are several times faster, so they run in slices of this many files. */
const SLICE = 1000;

export async function findBarrier(files: { path: string }[]): Promise<Barrier | undefined> {
  const met = new Set<Barrier | undefined>();
  for (const [index, { path }] of files.entries()) {
    if (met.add(barrierAt(path)).has("unreadable")) break;
    if (index % SLICE === SLICE - 1) await yieldToOthers();
  }
  return BARRIERS.find((barrier) => met.has(barrier));
}

function barrierAt(path: string): Barrier | undefined {
  let stats: Stats | undefined;
  try {
    stats = lstatSync(onDisk(path), { throwIfNoEntry: false });
  } catch {
    return "unreadable";
  }
  if (!stats) return undefined;
  if (stats.isFile() && !may(constants.R_OK, path)) return "unreadable";
  if (!may(constants.W_OK, dirname(path))) return "unwritable";
  const user = process.geteuid?.() ?? 0;
  // Only root can make a device file.
  if (user !== 0 && (stats.isBlockDevice() || stats.isCharacterDevice())) return "unwritable";
  return [0, stats.uid].includes(user) ? undefined : "foreign";
}

function may(mode: number, path: string): boolean {
  try {
    accessSync(onDisk(path), mode);
    return true;
  } catch {
    return false;
  }
}
