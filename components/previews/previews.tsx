import type { ReactNode } from "react";
import type { StoredAssessment } from "@/lib/policy/assessment";
import { ClusterObjects } from "./cluster-objects";
import { DroppedCommits } from "./dropped-commits";
import { FileDiffs } from "./file-diffs";
import { Gaps } from "./gaps";
import { HitProcesses } from "./hit-processes";
import { RehearsedChanges } from "./rehearsed-changes";
import { SqlRows } from "./sql-rows";
import { TerraformPlan } from "./terraform-plan";
import { WrittenFiles } from "./written-files";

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
      {of.previewFailure && <Gaps title="The preview failed" gaps={[of.previewFailure]} />}
      {of.sql && <SqlRows preview={of.sql} isWaiting={isWaiting} />}
      {of.cluster && <ClusterObjects preview={of.cluster} isWaiting={isWaiting} />}
      {of.dropped && <DroppedCommits preview={of.dropped} isWaiting={isWaiting} />}
      {of.signalled && <HitProcesses preview={of.signalled} isWaiting={isWaiting} />}
      {of.written && <WrittenFiles preview={of.written} isWaiting={isWaiting} />}
      {of.plan && (
        <TerraformPlan preview={of.plan} isWaiting={isWaiting} isDenied={of.verdict === "deny"} />
      )}
      {!!of.edit?.diffs.length && <FileDiffs diffs={of.edit.diffs} open={isWaiting} />}
      {of.edit?.isPartial && isWaiting && (
        <p className="pb-1 text-xs text-muted">
          Not all of the edit is shown. Long diffs are cut, and secret files have none.
        </p>
      )}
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
