import { CircleHelp, Eye, FlaskConical, Hourglass, type LucideIcon, ScanText } from "lucide-react";
import type { ReactNode } from "react";
import type { StoredAssessment } from "@/lib/policy/assessment";

const BASES = {
  read: [ScanText, "Read from its text", "Belay worked out the effect without running anything."],
  partlyRead: [ScanText, "Read in part", "Belay cannot list all that it changes."],
  previewing: [Hourglass, "Previewing", "Belay is asking the real system what this would do."],
  previewed: [Eye, "Previewed", "Belay asked the real system, and changed nothing there."],
  partlyPreviewed: [Eye, "Not fully previewed", "The preview leaves something out."],
  rehearsed: [
    FlaskConical,
    "Rehearsed",
    "Belay ran it on a throwaway copy of the disk, and saw all that it does.",
  ],
  partlyRehearsed: [
    FlaskConical,
    "Rehearsed in part",
    "Belay ran it on a throwaway copy of the disk, but a real run may do more.",
  ],
  unknown: [CircleHelp, "Unknown", "Belay could not read all of it, and has not rehearsed it."],
} satisfies Record<string, [LucideIcon, string, string]>;

interface BasisProps {
  assessment: StoredAssessment;
  isWaiting?: boolean;
}

/** How Belay knows what the card says. */
export function Basis({ assessment, isWaiting = false }: BasisProps): ReactNode {
  const [Icon, name, meaning] = BASES[basisOf(assessment, isWaiting)];
  return (
    <p className="flex gap-1.5 text-muted">
      <Icon className="mt-0.5" />
      <span>
        <b className="font-medium text-ink">{name}.</b> {meaning}
      </span>
    </p>
  );
}

function basisOf(assessment: StoredAssessment, isWaiting: boolean): keyof typeof BASES {
  const { rehearsed, exact, labels, isPreviewing } = assessment;
  if (isPreviewing && isWaiting) return "previewing";
  if (rehearsed) return exact ? "rehearsed" : "partlyRehearsed";
  const isUnknown = !exact && labels.includes("unknown") && !assessment.plan?.isAll;
  // Each preview that asks a real system says what it left out.
  const gapLists = Object.values(assessment).flatMap((it) =>
    typeof it === "object" && "gaps" in it ? [it.gaps] : [],
  );
  if (gapLists.length > 0)
    return gapLists.flat().length === 0 && !isUnknown ? "previewed" : "partlyPreviewed";
  if (isUnknown) return "unknown";
  return exact ? "read" : "partlyRead";
}
