// Looks at the real disk, beneath a rehearsal. Each look follows links, and none throws.
import { realpathSync, type Stats, statSync } from "node:fs";
import { nameFromBytes, onDisk } from "@/lib/base";

export function statOf(path: string): Stats | undefined {
  return quietly(() => statSync(onDisk(path), { throwIfNoEntry: false }));
}

export function realPath(path: string): string | undefined {
  // Looking first is many times faster than failing.
  return statOf(path) && quietly(() => nameFromBytes(realpathSync.native(onDisk(path), "buffer")));
}

/** For what may be gone or closed to this user. */
export function quietly<Result>(look: () => Result): Result | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}
