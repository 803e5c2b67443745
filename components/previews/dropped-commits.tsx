import type { ReactNode } from "react";
import { AffectedTable } from "@/components/runs/affected-table";
import { Disclosure, Notice, RelativeTime, Revealed } from "@/components/ui";
import { formatList, formatNumber, plural } from "@/lib/base";
import type { CommitsPreview } from "@/lib/policy/previews";
import { Gaps } from "./gaps";
import { Notes } from "./notes";

type Loss = CommitsPreview["losses"][number];

interface DroppedCommitsProps {
  preview: CommitsPreview;
  isWaiting: boolean;
}

export function DroppedCommits({ preview, isWaiting }: DroppedCommitsProps): ReactNode {
  const { losses, notes, gaps } = preview;
  const dropsAny = losses.some(({ count, unfetchedTip }) => count > 0 || unfetchedTip);
  return (
    <>
      {isWaiting && (
        <Gaps
          gaps={gaps}
          title={
            dropsAny
              ? "It may drop other commits than these"
              : "Belay cannot tell which commits it would drop"
          }
        />
      )}
      {isWaiting && !dropsAny && gaps.length === 0 && (
        <Notice tone="neutral" title="It drops no commit now">
          If that changes before it runs, it needs a new approval.
        </Notice>
      )}
      {losses.map((loss, index) => (
        <div key={index} className="space-y-2 empty:hidden">
          {isWaiting && loss.unfetchedTip && (
            <Notice tone="caution" title={`${loss.name} has commits that were never fetched`}>
              Someone else may have pushed them, and they would be lost. To see them, fetch first.
            </Notice>
          )}
          {loss.count > 0 && <Commits loss={loss} open={isWaiting} />}
        </div>
      ))}
      {isWaiting && <Notes notes={notes} />}
    </>
  );
}

function Commits({ loss, open }: { loss: Loss; open: boolean }): ReactNode {
  const { name, count, commits, strandedCount, unfetchedTip } = loss;
  const label = `${plural(count, "commit")} that ${name} loses${unfetchedTip ? ", as last fetched" : ""}`;
  return (
    <Disclosure label={label} open={open}>
      <AffectedTable
        label={label}
        headings={
          <tr>
            <th>Commit</th>
            <th>Author</th>
            <th>Date</th>
          </tr>
        }
        rest={count > commits.length && `And ${formatNumber(count - commits.length)} more.`}
      >
        {commits.map(({ id, subject, author, atMs }) => (
          <tr key={id} className="align-top">
            <td className="wrap-anywhere">
              <span className="font-mono text-muted">{id.slice(0, 7)}</span>{" "}
              <Revealed text={subject} />
            </td>
            <Revealed as="td" text={author} />
            <td>
              <RelativeTime at={new Date(atMs)} />
            </td>
          </tr>
        ))}
      </AffectedTable>
      <Revealed
        as="p"
        className={`mt-1.5 wrap-anywhere ${strandedCount > 0 ? "text-caution" : "text-muted"}`}
        text={describeHolders(loss)}
      />
    </Disclosure>
  );
}

function describeHolders({ count, strandedCount, heldBy }: Loss): string {
  const them = count === 1 ? "it" : "them";
  if (strandedCount === count) return `No other branch or tag here holds ${them}.`;
  if (strandedCount > 0)
    return `No other branch or tag here holds ${formatNumber(strandedCount)} of them.`;
  return `You can still find ${them} on ${heldBy.length > 0 ? formatList(heldBy) : "other branches or tags"}.`;
}
