import type { ReactNode } from "react";
import { AffectedTable } from "@/components/runs/affected-table";
import { Disclosure, Revealed, TextBlock } from "@/components/ui";
import { formatNumber, plural } from "@/lib/base";
import type { AffectedFile } from "@/lib/engine/guard";
import type { RehearsalPreview } from "@/lib/policy/previews";
import { FileDiffs } from "./file-diffs";

interface RehearsedChangesProps {
  preview: RehearsalPreview;
  affected: AffectedFile[];
  isWaiting: boolean;
  /** The rehearsal's output has become the step's own, and is shown as that. */
  wasApplied: boolean;
}

/** What a rehearsal showed, beyond the existing files that every card lists. */
export function RehearsedChanges(props: RehearsedChangesProps): ReactNode {
  const { preview, isWaiting, wasApplied } = props;
  const written =
    props.affected.filter(({ change }) => change === "write").length +
    preview.created.filter((path) => !path.endsWith("/")).length;
  const printed = "What it printed in the rehearsal";
  return (
    <div className="empty:hidden">
      {preview.diffs.length > 0 && (
        <FileDiffs diffs={preview.diffs} areExamples={preview.varies} open={isWaiting} />
      )}
      {isWaiting && written > preview.diffs.length && (
        <p className="pb-1 text-xs text-muted">
          Not every file that it writes has a diff here. Large, binary and secret files never do.
        </p>
      )}
      {preview.createdCount > 0 && <Created preview={preview} open={isWaiting} />}
      {preview.output && !wasApplied && (
        <Disclosure label={printed}>
          <TextBlock label={printed} text={preview.output} />
        </Disclosure>
      )}
    </div>
  );
}

type PartProps = { preview: RehearsalPreview; open: boolean };

function Created({ preview: { created, createdCount }, open }: PartProps): ReactNode {
  const more = createdCount - created.length;
  const folders = created.filter((path) => path.endsWith("/")).length;
  const kind =
    folders === 0 && more === 0 ? "file" : folders === createdCount ? "folder" : undefined;
  const label = kind
    ? plural(createdCount, `new ${kind}`)
    : `${formatNumber(createdCount)} new files and folders`;
  return (
    <Disclosure label={label} open={open}>
      <AffectedTable
        label={label}
        headings={
          <tr>
            <th>Created</th>
          </tr>
        }
        rest={more > 0 && `And ${formatNumber(more)} more.`}
      >
        {created.map((path, index) => (
          <tr key={index}>
            <Revealed as="td" className="font-mono wrap-anywhere" text={path} />
          </tr>
        ))}
      </AffectedTable>
    </Disclosure>
  );
}
