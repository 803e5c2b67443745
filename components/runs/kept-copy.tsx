import type { ReactNode } from "react";
import { freeCopyAction, restoreFilesAction } from "@/app/actions/runs";
import { describeCopy } from "@/components/approvals/copy-label";
import { ActionButton, Confirm, Notice, RelativeTime, Revealed } from "@/components/ui";
import { formatNumber } from "@/lib/base";
import type { Leftovers } from "@/lib/operations/undo";
import type { SomePaths, Undo } from "@/lib/platform/db";

interface KeptCopyProps {
  undo: Undo;
  leftovers?: Leftovers;
  mayAct: boolean;
}

export function KeptCopy({ undo, leftovers, mayAct }: KeptCopyProps): ReactNode {
  const { stepId, status, expiresAt } = undo;
  const what = describeCopy(undo);
  const notes = leftovers && (
    <>
      <Paths paths={leftovers.setAside}>What stood in the way was renamed to:</Paths>
      <Paths paths={leftovers.sockets}>
        A socket comes back only when its program is restarted:
      </Paths>
    </>
  );
  if (status === "restored") {
    return (
      <Notice tone="good" title={`Restored ${what}`}>
        {notes}
      </Notice>
    );
  }
  if (status === "discarded") {
    return (
      <div className="text-muted">
        <p>The copy of {what} is no longer kept.</p>
        {notes}
      </div>
    );
  }
  const actions = (
    <>
      <Confirm
        verb="Delete"
        noun="the copy"
        name="the copy"
        action={freeCopyAction}
        values={{ stepId }}
      >
        This frees the space that the copy of {what} takes. The command can then no longer be
        undone.
      </Confirm>
      <ActionButton
        action={restoreFilesAction}
        values={{ stepId }}
        variant="primary"
        label="Restore"
      />
    </>
  );
  return (
    <Notice tone="active" title={`A copy is kept: ${what}`} actions={mayAct && actions}>
      It takes up space in Belay&apos;s data folder, and is deleted <RelativeTime at={expiresAt} />.
      {notes}
    </Notice>
  );
}

function Paths({ paths, children }: { paths: SomePaths; children: ReactNode }): ReactNode {
  const { first, count } = paths;
  if (count === 0) return null;
  return (
    <div className="mt-1 wrap-anywhere">
      {children}
      <ul>
        {first.map((path) => (
          <li key={path} className="font-mono text-xs text-ink">
            <Revealed text={path} />
          </li>
        ))}
        {count > first.length && <li>and {formatNumber(count - first.length)} more</li>}
      </ul>
    </div>
  );
}
