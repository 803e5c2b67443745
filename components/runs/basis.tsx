import { CircleHelp, Eye, FlaskConical, type LucideIcon, ScanText } from "lucide-react";
import type { ReactNode } from "react";
import type { StoredAssessment } from "@/lib/policy/assessment";

const BASES = {
  read: [ScanText, "Read", "Belay worked this out from the command’s text."],
  partlyRead: [ScanText, "Read in part", "Belay cannot list all that it changes."],
  previewed: [Eye, "Previewed", "The cluster listed these objects in a dry run."],
  partlyPreviewed: [Eye, "Previewed in part", "The cluster’s dry run leaves something out."],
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

/** How Belay knows what the card says. */
export function Basis({ assessment }: { assessment: StoredAssessment }): ReactNode {
  const [Icon, name, meaning] = BASES[basisOf(assessment)];
  return (
    <p className="flex gap-1.5 text-muted">
      <Icon className="mt-0.5" />
      <span>
        <b className="font-medium text-ink">{name}.</b> {meaning}
      </span>
    </p>
  );
}

function basisOf({ rehearsed, exact, cluster, labels }: StoredAssessment): keyof typeof BASES {
  if (rehearsed) return exact ? "rehearsed" : "partlyRehearsed";
  const isUnknown = !exact && labels.includes("unknown");
  if (cluster?.gaps.length === 0 && !isUnknown) return "previewed";
  if (cluster?.count) return "partlyPreviewed";
  if (isUnknown) return "unknown";
  return exact ? "read" : "partlyRead";
}
