import type { ReactNode } from "react";
import type { StoredAssessment } from "@/lib/policy/assessment";
import { ClusterObjects } from "./cluster-objects";
import { RehearsedChanges } from "./rehearsed-changes";

interface PreviewListProps {
  of: StoredAssessment;
  isWaiting: boolean;
  /** The step's changes were made from its rehearsal. */
  wasApplied: boolean;
}

/** One line for each kind in lib/policy/previews. */
export function PreviewList({ of, isWaiting, wasApplied }: PreviewListProps): ReactNode {
  return (
    <>
      {of.cluster && <ClusterObjects preview={of.cluster} isWaiting={isWaiting} />}
      {of.rehearsal && (
        <RehearsedChanges
          preview={of.rehearsal}
          affected={of.affected}
          {...{ isWaiting, wasApplied }}
        />
      )}
    </>
  );
}
