import type { AffectedFile, Assessment } from "@/lib/engine/guard";
import type { Move } from "@/lib/engine/shell";
import { isInAny } from "@/lib/platform/machines";

export interface Losses {
  /** The files to copy before the command runs. */
  files: AffectedFile[];
  folders: string[];
  moves: Move[];
}

export function isAtRisk({ change }: AffectedFile): boolean {
  return change === "delete" || change === "write";
}

/** What a command would destroy or move. Undefined if it deletes and overwrites nothing. */
export function findLosses({ affected, structure }: Assessment): Losses | undefined {
  const { folders = [], moves = [] } = structure ?? {};
  const renamed = new Set(moves.flatMap(({ origin, from }) => [origin, from]));
  if (!affected.some(isAtRisk) && folders.every((path) => isInAny(path, renamed))) return undefined;
  // A file that is compressed, or moved to an unknown place, cannot be renamed back.
  const files = affected.filter(
    (file) => isAtRisk(file) || (file.change === "move" && !isInAny(file.path, renamed)),
  );
  return { files, folders, moves };
}
