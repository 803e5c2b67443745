import { formatBytes, plural } from "@/lib/base";
import type { UndoOffer } from "@/lib/policy/assessment";

const CAVEATS = {
  unwritable: "Belay's user cannot restore it all",
  foreign: "a restore changes owners",
};

export function describeCopy({ files, bytes }: Pick<UndoOffer, "files" | "bytes">): string {
  return files === 0 ? "the folders" : `${plural(files, "file")}, ${formatBytes(bytes)}`;
}

/** The choice of keeping a copy, with all that it would not undo. */
export function copyLabel({ files, bytes, fits, isPartial, barrier }: UndoOffer): string {
  const what = describeCopy({ files, bytes });
  if (barrier === "unreadable") return `No permission to copy ${what}`;
  const caveats = [barrier && CAVEATS[barrier], isPartial && "more may be lost"].filter(Boolean);
  const but = caveats.length > 0 ? `, but ${caveats.join(" and ")}` : "";
  return `${fits ? "Keep" : "No room for"} a copy of ${what}${but}`;
}
