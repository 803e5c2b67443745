import { dirname } from "node:path";
import { isBelayError } from "@/lib/base";
import type { Assessment } from "@/lib/engine/guard";
import { type Files, isNearlyFull, spareBytes } from "@/lib/platform/machines";
import type { UndoOffer } from "@/lib/policy/assessment";
import { findLosses } from "./at-risk";

/** Whether an approver can ask for an undo copy, and whether the box starts out ticked. */
export async function offerUndo(
  machine: Files,
  dataDir: string,
  assessment: Assessment,
  wasAsked: boolean = false,
): Promise<UndoOffer | undefined> {
  const losses = findLosses(assessment);
  if (!losses) return undefined;
  const { files, folders } = losses;
  const places = [...files, ...folders.map((path) => ({ path, bytes: 0 }))];
  const largest = places.reduce((a, b) => (b.bytes > a.bytes ? b : a));
  const bytes = files.reduce((sum, file) => sum + file.bytes, 0);
  const seen = await Promise.all([
    machine.findBarrier(places),
    machine.isNearlyFull(dirname(largest.path)),
  ]).catch((error: unknown) => {
    // A host that does not answer gets no offer, but a wish for a copy is never dropped unseen.
    if (wasAsked || !isBelayError(error, "unavailable")) throw error;
  });
  if (!seen) return undefined;
  const [barrier, isHostFull] = seen;
  const fits = barrier !== "unreadable" && bytes < (await spareBytes(dataDir));
  // A copy would defeat a deletion meant to free space: one the rules allow, or one on a full disk.
  const isRoutine = assessment.verdict === "allow" && !assessment.rehearsed;
  const wantsSpace = isRoutine || isHostFull;
  return {
    files: files.length,
    bytes,
    fits,
    isDefault: fits && (wasAsked || (!wantsSpace && !(await isNearlyFull(dataDir)))),
    isPartial: !assessment.exact,
    barrier,
    wasAsked,
  };
}
