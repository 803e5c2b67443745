import type { ReactNode } from "react";
import { freeCopyAction, restoreFilesAction } from "@/app/actions/runs";
import { ActionForm, Submit } from "@/components/ui/action-form";
import { Notice } from "@/components/ui/notice";
import { RelativeTime } from "@/components/ui/time";
import type { Undo } from "@/lib/db/generated/client";
import { formatBytes, plural } from "@/lib/text/format";

export function KeptCopy({ undo, mayAct }: { undo: Undo; mayAct: boolean }): ReactNode {
  const { stepId, status, files, bytes, expiresAt } = undo;
  const what = `${plural(files, "file")}, ${formatBytes(bytes)}`;
  if (status === "restored") return <Notice tone="good" title={`Restored ${what}`} />;
  if (status === "discarded")
    return <p className="text-muted">The copy of {what} is no longer kept.</p>;
  const actions = (
    <>
      <ActionForm action={freeCopyAction} values={{ stepId }} errorsAsToast>
        <Submit>Delete the copy</Submit>
      </ActionForm>
      <ActionForm action={restoreFilesAction} values={{ stepId }} errorsAsToast>
        <Submit variant="primary">Restore</Submit>
      </ActionForm>
    </>
  );
  return (
    <Notice tone="active" title={`A copy is kept: ${what}`} actions={mayAct && actions}>
      It takes up space in Belay&apos;s data folder, and is deleted <RelativeTime at={expiresAt} />.
    </Notice>
  );
}
