import type { ReactNode } from "react";
import { settleRunAction } from "@/app/actions/runs";
import { ActionForm, Field, Submit, Textarea } from "@/components/ui";

export function SettleForm({ runId }: { runId: number }): ReactNode {
  return (
    <ActionForm action={settleRunAction} values={{ runId }} className="grid gap-2">
      <Field label="Look at the host. What did you find?">
        <Textarea name="note" required />
      </Field>
      <div className="flex gap-2">
        <Submit name="succeeded" value="true">
          It succeeded
        </Submit>
        <Submit name="succeeded" value="false">
          It failed
        </Submit>
      </div>
    </ActionForm>
  );
}
