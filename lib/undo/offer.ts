import { dirname } from "node:path";
import type { AffectedFile, Assessment } from "@/lib/guard/types";
import { isNearlyFull } from "@/lib/hosts/disk";
import { spareBytes } from "@/lib/hosts/kept-files";

export interface UndoOffer {
  files: number;
  bytes: number;
  /** False when the data folder's disk cannot spare the room. */
  fits: boolean;
  isDefault: boolean;
  /** The command may lose more than the guard can list. */
  isPartial: boolean;
}

export function filesAtRisk({ affected }: Assessment): AffectedFile[] {
  return affected.filter(({ change }) => change === "delete" || change === "write");
}

/** Whether an approver can keep a copy, and whether that is chosen at first. */
export async function offerUndo(
  dataDir: string,
  assessment: Assessment,
): Promise<UndoOffer | undefined> {
  const files = filesAtRisk(assessment);
  const [first] = files;
  if (!first) return undefined;
  const bytes = files.reduce((sum, file) => sum + file.bytes, 0);
  const fits = bytes < (await spareBytes(dataDir));
  // What the rules call routine is deleted to gain space, and so is anything on a full disk.
  const wantsSpace = assessment.verdict === "allow" || (await isNearlyFull(dirname(first.path)));
  return {
    files: files.length,
    bytes,
    fits,
    isDefault: fits && !wantsSpace,
    isPartial: !assessment.exact,
  };
}
