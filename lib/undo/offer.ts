import { dirname } from "node:path";
import type { AffectedFile, Assessment } from "@/lib/guard/types";
import { isNearlyFull } from "@/lib/hosts/disk";
import { spareBytes } from "@/lib/hosts/kept-files";
import { type Barrier, findBarrier } from "./barrier";

export interface UndoOffer {
  files: number;
  bytes: number;
  /** False when the data folder's disk cannot spare the room, or a file cannot be read. */
  fits: boolean;
  isDefault: boolean;
  /** The command may lose more than the guard can list. */
  isPartial: boolean;
  barrier?: Barrier;
}

export function isAtRisk({ change }: AffectedFile): boolean {
  return change === "delete" || change === "write";
}

/** Whether an approver can keep a copy, and whether that is chosen at first. */
export async function offerUndo(
  dataDir: string,
  assessment: Assessment,
): Promise<UndoOffer | undefined> {
  const files = assessment.affected.filter(isAtRisk);
  if (files.length === 0) return undefined;
  const largest = files.reduce((a, b) => (b.bytes > a.bytes ? b : a));
  const bytes = files.reduce((sum, file) => sum + file.bytes, 0);
  const barrier = await findBarrier(files);
  const fits = barrier !== "unreadable" && bytes < (await spareBytes(dataDir));
  // What the rules call routine is deleted to gain space, and so is anything on a full disk.
  const wantsSpace = assessment.verdict === "allow" || (await isNearlyFull(dirname(largest.path)));
  return {
    files: files.length,
    bytes,
    fits,
    isDefault: fits && !wantsSpace && !(await isNearlyFull(dataDir)),
    isPartial: !assessment.exact,
    barrier,
  };
}
